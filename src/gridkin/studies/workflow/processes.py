"""Each job runs in a process of its own, which ends when the workflow does, however that is stopped."""

import multiprocessing
import os
import pkgutil
import signal
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from gridkin.core.errors import as_command
from gridkin.core.signals import exit_at_once

# Forking is safe only on Linux. Elsewhere each job starts Python anew.
_CONTEXT: Any = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
_SECONDS_TO_STOP = 3  # then a job is killed
_SECONDS_TO_EXIT = 8
_BOOKKEEPING = threading.Lock()  # starting a process polls the others, and two threads must not poll one at once
_stop_signals: list[int] = []


class JobFailed(Exception):
    """Its log says why."""


def preload_jobs() -> None:
    """Begin to import what the jobs need, while Snakemake goes on."""
    if sys.platform == "linux":
        from multiprocessing import forkserver

        # A new process runs the main script again, so what that imports is loaded too.
        front = "snakemake.cli" if Path(sys.argv[0]).stem == "snakemake" else "gridkin.cli"
        forkserver.set_forkserver_preload(["gridkin.studies.workflow.preload", front])
        forkserver.ensure_running()


def stop(number: int) -> None:
    """A signal handler. Snakemake cancels its jobs on a KeyboardInterrupt, and on SIGTERM it would wait for them.

    On a cluster it then waits for a thread that may be asleep for minutes, so the wait is cut short.
    """
    _stop_signals.append(number)
    if len(_stop_signals) == 1:
        with suppress(OSError):  # after SIGHUP there may be no terminal
            os.write(2, b"\ngridkin: stopping; the finished runs are kept, and the same command goes on from them\n")
        deadline = threading.Timer(_SECONDS_TO_EXIT, exit_at_once, [number])
        deadline.daemon = True
        deadline.start()
        raise KeyboardInterrupt


def stop_signal() -> int | None:
    return _stop_signals[0] if _stop_signals else None


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    exit_at_once(signal.SIGTERM)


def _work(job: str, arguments: Iterable[Any], log: Path, alive: Connection) -> None:
    """`alive` closes when this process ends."""
    with log.open("wb") as file:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(file.fileno(), stream.fileno())
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with as_command():
        pkgutil.resolve_name(job)(*arguments)


def run_job(job: str, log: Path, *arguments: Any) -> None:
    """Call `module:function` in a new process, with its output in `log`. The workflow need not import the function."""
    ended, alive = _CONTEXT.Pipe(duplex=False)
    process = _CONTEXT.Process(target=_work, args=(job, arguments, log, alive))
    with ended:
        with _BOOKKEEPING, alive:
            if _stop_signals:
                raise JobFailed("the workflow was stopped")
            process.start()
        with suppress(BrokenPipeError):  # which is how Windows tells that the other end has closed
            while not ended.poll(0.1) and not _stop_signals:
                pass
            if _stop_signals:
                process.terminate()
                if not ended.poll(_SECONDS_TO_STOP):
                    process.kill()
    with _BOOKKEEPING:
        process.join()
    if process.exitcode < 0:
        with log.open("a") as file:
            print(
                f"the job was killed by {signal.Signals(-process.exitcode).name}, perhaps for lack of memory", file=file
            )
    if process.exitcode:
        raise JobFailed(f"see {log}")
