"""Stopping on Ctrl-C, SIGTERM and SIGHUP.

An exception from a signal handler is not enough: Python drops it if it is raised inside a finaliser, and h5py and numba
run those all the time.
"""

import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

STOP_SIGNALS = tuple(getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name))
UNFINISHED_FILES: set[Path] = set()  # `exit_at_once` removes them


def _may_handle(number: int) -> bool:
    """`nohup` ignores SIGHUP, and that must stay so."""
    return signal.Signals(number).name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN


def handle(handler: Callable[[int], object], numbers: Iterable[int] = STOP_SIGNALS) -> dict[int, Any]:
    """From now on, call `handler` with the number of each signal. Returns the handlers that it replaces."""
    if threading.current_thread() is not threading.main_thread():
        return {}
    return {n: signal.signal(n, lambda number, _: handler(number)) for n in numbers if _may_handle(n)}


@contextmanager
def handling(handler: Callable[[int], object], numbers: Iterable[int] = STOP_SIGNALS) -> Iterator[None]:
    before = handle(handler, numbers)
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, signal.SIG_DFL if earlier is None else earlier)


def exit_at_once(number: int) -> NoReturn:
    """End the process with the exit status of this signal, and leave no half-written file."""
    try:
        for path in UNFINISHED_FILES.copy():
            path.unlink(missing_ok=True)
    finally:
        os._exit(128 + number)


def interrupt(number: int) -> NoReturn:
    """Treat any signal as Ctrl-C."""
    raise KeyboardInterrupt


@contextmanager
def keeping_ctrl_c() -> Iterator[Callable[..., None]]:
    """Keep a long call from losing Ctrl-C. Call the function that this gives often: it raises one that was dropped."""
    pressed = False

    def note(number: int) -> None:
        nonlocal pressed
        pressed = True
        check()

    def check(*_: object) -> None:
        if pressed:
            raise KeyboardInterrupt

    with handling(note, [signal.SIGINT] if signal.getsignal(signal.SIGINT) is signal.default_int_handler else []):
        try:
            yield check
        finally:
            check()
