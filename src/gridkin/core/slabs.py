"""Cutting a lattice for a synchronous kernel: into *slabs*, one for each thread, and those into *bands* of rows.

A band is small enough to stay in the cache. However the lattice is cut, the result is the same.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gridkin.core.compiled import inline
from gridkin.core.geometry import Counts

# Runs (rows, wrap them?, first counted row, end of counted rows, generations) in place; returns counts by generation.
Kernel = Callable[[NDArray[Any], bool, int, int, int], Counts]

# Less than these does not repay the copies and the threads.
_LEAST_SPAN = 4  # generations
_LEAST_WORK = 2**23  # bytes times generations


def aligned(rows: int, columns: int, dtype: DTypeLike) -> NDArray[Any]:
    """Zeros that begin on a cache line, so that a kernel's stores do not straddle two."""
    size = rows * columns * np.dtype(dtype).itemsize
    raw = np.zeros(size + 64, np.uint8)
    skip = -raw.__array_interface__["data"][0] % 64
    return raw[skip : skip + size].view(dtype).reshape(rows, columns)


@inline
def band_height(top: int, most: int, counted_from: int, counted_to: int, end: int) -> int:
    """How many rows the band from row `top` has. It never mixes a slab's counted rows with those of its margins."""
    stop = counted_from if top < counted_from else counted_to if top < counted_to else end
    return min(most, stop - top)


def advance(run: Kernel, rows: NDArray[Any], reach: int, periodic: bool, generations: int, threads: int) -> Counts:
    """Advance `rows` in place. Its first and last `reach` rows are ghosts: as far as a cell's influence goes in a step.

    A slab is copied with a margin, and runs alone for as many generations as the errors from its cut edges take to
    cross that margin.
    """
    height = len(rows) - 2 * reach
    count = max(1, min(threads, height // (reach * 16 * _LEAST_SPAN)))
    span = min(generations, height // (count * reach * 16))  # margins add an eighth at most
    if count == 1 or span < _LEAST_SPAN or rows.nbytes * span < _LEAST_WORK:
        return run(rows, periodic, reach, reach + height, generations)

    edges = np.linspace(0, height, count + 1).astype(int)
    source, target = rows, rows.copy()

    def run_slab(top: int, bottom: int, steps: int) -> Counts:
        wanted = np.arange(top - reach * steps, bottom + reach * steps)
        if not periodic:
            wanted = wanted[(wanted >= -reach) & (wanted < height + reach)]
        slab = aligned(len(wanted), rows.shape[1], rows.dtype)
        np.take(source, reach + (wanted % height if periodic else wanted), axis=0, out=slab, mode="clip")
        first, end = int(top - wanted[0]), int(bottom - wanted[0])
        counts = run(slab, False, first, end, steps)
        target[reach + top : reach + bottom] = slab[first:end]
        return counts

    parts = []
    with ThreadPoolExecutor(count) as pool:
        for done in range(0, generations, span):
            steps = [min(span, generations - done)] * count
            parts.append(np.sum(list(pool.map(run_slab, edges[:-1], edges[1:], steps)), axis=0))
            source, target = target, source
    if source is not rows:
        rows[:] = source
    return np.concatenate(parts)
