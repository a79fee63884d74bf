"""Clusters: connected cells that have the same non-zero value.

In general, each site is joined to its like neighbours by union-find. A plain square lattice has a faster way.

Each row is cut into *runs* of equal cells. Runs that touch in neighbouring rows are joined by union-find.

    cells      the lattice, with a column of zeros on its left, and zeros on its right up to a multiple of 64
    starts     (rows, words): a bit for each cell, set where a run starts
    firsts     (rows, words): the number of the first run that starts in each word
    parents    by run: the run that it was joined to or, for a root, minus the size of its cluster

Libraries label every cell and then count the labels. Adding sizes as runs join needs no labels, and comparing 64 cells
at once skips the long stretches where nothing starts. docs/performance.md has the gain over cc3d.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridkin.core.compiled import inline, kernel, subroutine
from gridkin.core.geometry import State
from gridkin.core.links import Indices, Links, follow, links_of
from gridkin.core.structure import Lattice, Structure
from gridkin.core.vectors import BITS, as_bits, count_bits, load, lowest_bit

Sizes = NDArray[np.int32]
Words = NDArray[np.uint64]
_ONE = np.uint64(1)


class Clusters(NamedTuple):
    """One entry for each cluster."""

    values: State
    sizes: Sizes


@inline
def _root(parents: Indices, run: int) -> int:
    """It halves the path on the way. Unsigned indices spare numba its test for a negative one."""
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


@subroutine
def _find_runs(cells: State, width: int, starts: Words, firsts: Indices, values: State, parents: Indices) -> None:
    """Number the runs in reading order. Each gets its value, and is a root with its own length."""
    stride, lanes, count = cells.shape[1], BITS // 8 // cells.itemsize, 0
    for y in range(len(cells)):
        line, run_start = cells[y], 0
        for word in range(starts.shape[1]):
            like_left = np.uint64(0)
            for lane in range(0, 64, lanes):
                at = y * stride + 64 * word + lane
                like_left |= as_bits(load(cells, at) == load(cells, at + 1)) << np.uint64(lane)
            inside = ~np.uint64(0) >> np.uint64(max(0, 64 * word + 64 - width))
            bits = (~like_left | np.uint64(word == 0)) & inside
            starts[y, word], firsts[y, word] = bits, count
            while bits:
                x = 64 * word + lowest_bit(bits)
                if x:
                    parents[np.uint64(count - 1)] = run_start - x
                values[np.uint64(count)] = line[np.uint64(x + 1)]
                bits, run_start, count = bits & (bits - _ONE), x, count + 1
        parents[count - 1] = run_start - width


@subroutine
def _join_rows(
    cells: State, y: int, above: int, diagonal: bool, starts: Words, firsts: Indices, parents: Indices
) -> None:
    """Join the runs of two rows.

    Two runs first touch in a column where one of them starts. If they touch only by a corner, a run starts there in
    both rows. So only those columns are looked at, each as a block of four cells: a b above, and c d below.
    """
    stride, lanes = cells.shape[1], BITS // 8 // cells.itemsize
    for word in range(starts.shape[1]):
        b_is_d = a_is_d = b_is_c = np.uint64(0)
        for lane in range(0, 64, lanes):
            upper, lower = above * stride + 64 * word + lane, y * stride + 64 * word + lane
            a, b, c, d = load(cells, upper), load(cells, upper + 1), load(cells, lower), load(cells, lower + 1)
            c_is_occupied, d_is_occupied = (c == 0) ^ -1, (d == 0) ^ -1
            b_is_d |= as_bits((b == d) & d_is_occupied) << np.uint64(lane)
            a_is_d |= as_bits((a == d) & d_is_occupied) << np.uint64(lane)
            b_is_c |= as_bits((b == c) & c_is_occupied) << np.uint64(lane)
        lower_starts, upper_starts = starts[y, word], starts[above, word]
        corners = lower_starts & upper_starts if diagonal else np.uint64(0)
        a_is_d &= corners
        joins_of_d, joins_of_c = (b_is_d & (lower_starts | upper_starts)) | a_is_d, b_is_c & corners
        for is_c, bits in enumerate((joins_of_d, joins_of_c)):
            while bits:
                so_far = bits ^ (bits - _ONE)  # the columns up to and including the lowest set bit
                is_a = not is_c and bits & so_far & a_is_d != 0
                lower_run = firsts[y, word] + count_bits(lower_starts & so_far) - 1 - is_c
                upper_run = firsts[above, word] + count_bits(upper_starts & so_far) - 1 - is_a
                _join(parents, lower_run, upper_run)
                bits &= ~so_far


@kernel
def _join_runs(cells: State, width: int, diagonal: bool, periodic: bool, values: State, parents: Indices) -> None:
    height, shape = len(cells), (len(cells), cells.shape[1] // 64)
    starts, firsts = np.empty(shape, np.uint64), np.empty(shape, np.int32)
    _find_runs(cells, width, starts, firsts, values, parents)
    for y in range(height):
        above = (y - 1) % height
        if y or periodic:
            _join_rows(cells, y, above, diagonal, starts, firsts, parents)
        if periodic:  # the first run of one row meets the last run of another
            for left, right in ((y, y), (y, above), (above, y)):
                if (diagonal or left == right) and cells[left, 1] == cells[right, width]:
                    _join(parents, firsts[left, 0], firsts[right, -1] + count_bits(starts[right, -1]) - 1)


def _joined_runs(field: State, lattice: Lattice) -> tuple[State, Indices]:
    """Each run's value, and `parents`."""
    height, width = field.shape
    cells = np.zeros((height, 1 + -(-width // 64) * 64), field.dtype)
    cells[:, 1 : 1 + width] = field
    run_count = height + int(np.count_nonzero(field[:, 1:] != field[:, :-1]))
    values, parents = np.empty(run_count, field.dtype), np.empty(run_count, np.int32)
    _join_runs(cells, width, lattice.connectivity == 8, lattice.periodic, values, parents)
    return values, parents


@kernel
def _joined_sites(values: State, links: Links) -> Indices:
    """`parents`, when each site is a run of its own."""
    parents = np.full(values.size, -1, np.int32)
    for site, value in enumerate(values):
        first, end = links_of(links, site)
        for link in range(first, end if value else first):
            other = follow(links, site, link)
            if other < site and values[other] == value:
                _join(parents, site, other)
    return parents


def _joined(field: State, structure: Structure) -> tuple[State, Indices]:
    if isinstance(structure, Lattice) and structure.is_plain:
        return _joined_runs(field, structure)
    return field.ravel(), _joined_sites(field.ravel(), structure.links)


@kernel
def _size_by_cell(field: State, parents: Indices) -> Sizes:
    sizes, run, has_longer_runs = np.empty(field.shape, np.int32), -1, parents.size < field.size
    for y in range(field.shape[0]):
        for x in range(field.shape[1]):
            run += not (has_longer_runs and x > 0 and field[y, x] == field[y, x - 1])
            sizes[y, x] = -parents[_root(parents, run)] if field[y, x] else 0
    return sizes


def find_clusters(field: State, structure: Structure) -> Clusters:
    values, parents = _joined(field, structure)
    roots = np.flatnonzero((parents < 0) & (values != 0))
    return Clusters(values[roots], -parents[roots])


def cluster_size_by_cell(field: State, structure: Structure) -> Sizes:
    """The size of the cluster that each cell belongs to, and 0 for an empty cell."""
    field = np.ascontiguousarray(field)
    return _size_by_cell(field, _joined(field, structure)[1])
