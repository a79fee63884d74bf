"""Clusters: connected cells that have the same non-zero value."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridkin.lattice.compiled import apart, inline, kernel
from gridkin.lattice.geometry import State
from gridkin.lattice.vectors import BITS, as_bits, count_bits, load

Indices = NDArray[np.int32]
Words = NDArray[np.uint64]
_ONE = np.uint64(1)


class Clusters(NamedTuple):
    """One entry for each cluster."""

    values: State
    sizes: Indices


@inline
def _root(parents: Indices, run: int) -> int:
    while parents[np.uint32(run)] >= 0:
        above = parents[np.uint32(run)]
        if parents[np.uint32(above)] >= 0:
            parents[np.uint32(run)] = parents[np.uint32(above)]
        run = above
    return run


@inline
def _join(parents: Indices, a: int, b: int) -> None:
    a, b = _root(parents, a), _root(parents, b)
    if a != b:
        low, high = np.uint32(min(a, b)), np.uint32(max(a, b))
        parents[low] += parents[high]
        parents[high] = low


@apart
def _find_runs(cells: State, width: int, begins: Words, counts: Indices, values: State, parents: Indices) -> None:
    """Number the runs. `begins` gets a bit where each starts, and `counts` the number of runs before each word."""
    stride, lanes, count = cells.shape[1], BITS // 8 // cells.itemsize, 0
    for y in range(len(cells)):
        line, begun = cells[y], 0
        for word in range(begins.shape[1]):
            same = np.uint64(0)
            for lane in range(0, 64, lanes):
                at = y * stride + 64 * word + lane
                same |= as_bits(load(cells, at) == load(cells, at + 1)) << np.uint64(lane)
            bits = (~same | np.uint64(word == 0)) & ~np.uint64(0) >> np.uint64(max(0, 64 * word + 64 - width))
            begins[y, word], counts[y, word] = bits, count
            while bits:
                x = 64 * word + count_bits(~bits & bits - _ONE)
                if x:
                    parents[np.uint64(count - 1)] = begun - x
                values[np.uint64(count)] = line[np.uint64(x + 1)]
                bits, begun, count = bits & bits - _ONE, x, count + 1
        parents[count - 1] = begun - width


@apart
def _join_rows(
    cells: State, y: int, above: int, diagonal: bool, begins: Words, counts: Indices, parents: Indices
) -> None:
    """Join the runs of two rows. Runs first touch in a column where one of them begins."""
    stride, lanes = cells.shape[1], BITS // 8 // cells.itemsize
    for word in range(begins.shape[1]):
        upright = up_left = down_left = np.uint64(0)
        for lane in range(0, 64, lanes):
            upper, lower = above * stride + 64 * word + lane, y * stride + 64 * word + lane
            a, b, c, d = load(cells, upper), load(cells, upper + 1), load(cells, lower), load(cells, lower + 1)
            upright |= as_bits((b == d) & ((d == 0) ^ -1)) << np.uint64(lane)
            up_left |= as_bits((a == d) & ((d == 0) ^ -1)) << np.uint64(lane)
            down_left |= as_bits((b == c) & ((c == 0) ^ -1)) << np.uint64(lane)
        mine, theirs = begins[y, word], begins[above, word]
        corners = mine & theirs if diagonal else np.uint64(0)
        up_left &= corners
        for back, bits in enumerate((upright & (mine | theirs) | up_left, down_left & corners)):
            while bits:
                through = bits ^ bits - _ONE
                slants = not back and bits & through & up_left != 0
                run = counts[y, word] + count_bits(mine & through) - 1 - back
                _join(parents, run, counts[above, word] + count_bits(theirs & through) - 1 - slants)
                bits &= ~through


@kernel
def _label(cells: State, width: int, diagonal: bool, periodic: bool, values: State, parents: Indices) -> None:
    height, shape = len(cells), (len(cells), cells.shape[1] // 64)
    begins, counts = np.empty(shape, np.uint64), np.empty(shape, np.int32)
    _find_runs(cells, width, begins, counts, values, parents)
    for y in range(height):
        above = (y - 1) % height
        if y or periodic:
            _join_rows(cells, y, above, diagonal, begins, counts, parents)
        if periodic:
            for left, right in ((y, y), (y, above), (above, y)):
                if (diagonal or left == right) and cells[left, 1] == cells[right, width]:
                    _join(parents, counts[left, 0], counts[right, -1] + count_bits(begins[right, -1]) - 1)


def _runs(field: State, connectivity: int, periodic: bool) -> tuple[State, Indices]:
    """Union-find over the runs of equal values within rows, in reading order.

    Returns each run's value, and its parent run or, for a root, minus the size of its cluster. Working on runs, and
    adding sizes as they join, needs no array of labels, and is faster than to label and then count.
    """
    height, width = field.shape
    cells = np.zeros((height, 1 + -(-width // 64) * 64), field.dtype)
    cells[:, 1 : 1 + width] = field
    room = height + int(np.count_nonzero(field[:, 1:] != field[:, :-1]))
    values, parents = np.empty(room, field.dtype), np.empty(room, np.int32)
    _label(cells, width, connectivity == 8, periodic, values, parents)
    return values, parents


@kernel
def _size_by_cell(field: State, parents: Indices) -> Indices:
    sizes, run = np.empty(field.shape, np.int32), -1
    for y in range(field.shape[0]):
        for x in range(field.shape[1]):
            run += x == 0 or field[y, x] != field[y, x - 1]
            sizes[y, x] = -parents[_root(parents, run)] if field[y, x] else 0
    return sizes


def find_clusters(field: State, connectivity: int, periodic: bool) -> Clusters:
    values, parents = _runs(field, connectivity, periodic)
    roots = np.flatnonzero((parents < 0) & (values != 0))
    return Clusters(values[roots], -parents[roots])


def cluster_size_by_cell(field: State, connectivity: int, periodic: bool) -> Indices:
    """The size of the cluster that each cell belongs to, and 0 for an empty cell."""
    field = np.ascontiguousarray(field)
    return _size_by_cell(field, _runs(field, connectivity, periodic)[1])
