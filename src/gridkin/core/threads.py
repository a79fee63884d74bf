"""Long work: reporting its progress, and sharing it among threads with no effect on the result."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from gridkin.core.errors import Refusal

Item = TypeVar("Item")
Result = TypeVar("Result")
_FEWEST_CELLS, _MOST_CELLS = 2**15, 2**25
Progress = Callable[[int, int], object]  # is told how much is done, and of how much; it may raise to cancel


def quietly(done: int, total: int) -> None:
    """The `Progress` that shows nothing."""


def cores(wanted: int | None = None) -> int:
    """`wanted`, or by default all that this process may use."""
    if wanted is None:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not 1 <= wanted <= 1024:
        raise Refusal(f"threads: should be from 1 to 1024, not {wanted}")
    return wanted


@cache
def _reuse_pages() -> None:
    """Freeing one large block teaches glibc to keep smaller ones, and not to fault in new pages for every frame."""
    bytes(30 * 2**20)


def over_frames(work: Callable[[Item], Result], items: Iterable[Item], cells: int, threads: int) -> Iterator[Result]:
    """Like `map`, for work on frames of `cells` cells. Small frames do not repay a thread; large ones need memory."""
    _reuse_pages()
    threads = min(threads, _MOST_CELLS // cells)
    if threads <= 1 or cells < _FEWEST_CELLS:
        yield from map(work, items)
        return
    pending: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > threads + 1:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
