"""A progress bar, for a terminal or a notebook."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from gridkin.core.threads import Progress

_DELAY = 0.5  # seconds


def shows_bars() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


@contextmanager
def progress_bar(unit: str) -> Iterator[Progress]:
    """It is made only once the work has taken a while, so that a short call does not pay for it."""
    bars: list[Any] = []
    due = time.monotonic() + _DELAY

    def show(done: int, total: int) -> None:
        if not bars and time.monotonic() > due and shows_bars():
            from tqdm import tqdm

            look: dict[str, Any] = {
                "unit": f" {unit}",
                "unit_scale": total >= 10**5,
                "leave": False,
                "dynamic_ncols": True,
            }
            bars.append(stack.enter_context(tqdm(total=total, initial=done, **look)))
        for bar in bars:
            bar.total = total
            bar.update(done - bar.n)

    with ExitStack() as stack:
        yield show
