"""An accelerator for synchronous `best` with two strategies on a plain square lattice, 32 cells at a time.

Every cell copies the highest scorer among itself and its neighbours. If a cooperator and a defector tie, it stays.
Those words stand for the first and the second strategy of any game.

    cells    a byte each: 0 (defector), 1 (cooperator) or 16 (missing: empty, or beyond a fixed edge). Each row has 32
             spare bytes on either side, and there are two ghost rows above and below.
    ranks    for one band of rows: each score's place in the order of all scores, negated for defectors
    table    rows of 32 bytes, from which a neighbourhood's sum is looked up as a rank

Comparing scores would need wide numbers and branches. With these bytes, one sum counts both cooperators and missing
cells. The largest rank in sight is the best cooperator's, the smallest is the best defector's, and the sign of their
sum says who wins. A band is walked down in strips of 32 columns, so that a row's sums stay in registers for two more.
"""

import math
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridkin.core import slabs
from gridkin.core.compiled import inline, kernel
from gridkin.core.geometry import Counts, State
from gridkin.core.structure import Lattice
from gridkin.core.vectors import (
    add_saturating,
    byte_shuffle,
    is_zero,
    load,
    look_up,
    look_up_pairs,
    maximum,
    minimum,
    select,
    store,
    total,
)
from gridkin.models.dynamics import Stepper
from gridkin.models.games.games import MatrixScenario
from gridkin.models.games.keys import EMPTY, Matrix

Bytes = NDArray[np.uint8]
COOPERATOR, DEFECTOR = 1, 2
LANES, MISSING, GHOSTS = 32, 16, 2
BAND, BAND_WITH_GAPS = 20, 15  # rows; with empty cells, as many as half a byte can count
PAGES, FIRST_COOPERATOR = 6, 48
# Rows of the table, each of 16 entries given twice. The pages of ranks come first.
OFFSETS, FULL_COOPERATOR, FULL_DEFECTOR, LAST_STRIP, OTHER_STRIPS = range(PAGES, PAGES + 5)
HAS_SHUFFLE = byte_shuffle() is not None
PAIRS = OTHER_STRIPS + 1  # without one, the rows from here hold the ranks for every pair of sums


@inline
def _rank_with_gaps(table: Bytes, cell: Any, sums: Any) -> Any:
    """The signed ranks of cells whose neighbourhoods, themselves included, add up to `sums`."""
    index = look_up(load(table, OFFSETS * LANES), sums >> 4) + (sums & 15) + ((cell == 1) & FIRST_COOPERATOR - 1)
    entry = index & 15
    rank = look_up(load(table, 0), entry)
    for page in range(1, PAGES):
        rank = select(index > 16 * page - 1, look_up(load(table, page * LANES), entry), rank)
    return select(cell == MISSING, 0, rank)


@inline
def _rank_by_pairs(table: Bytes, cell: Any, sums: Any) -> Any:
    """The same for any cells, with no instruction for tables. A cooperator's sum is inverted; a gap is 255."""
    return look_up_pairs(table, PAIRS * LANES, (sums ^ (cell == 1)) | (cell == MISSING))


@inline
def _rank_rows(
    cells: Bytes, width: int, top: int, count: int, ranks: Bytes, first: int, table: Bytes, moore: bool
) -> None:
    """Write the ranks of `count` rows of cells, from `top`, to the rows of `ranks` from `first`."""
    stride = cells.shape[1]
    shift = (first - top) * stride
    cooperator, defector = load(table, FULL_COOPERATOR * LANES), load(table, FULL_DEFECTOR * LANES)
    for x in range(LANES, LANES + width, LANES):
        at = top * stride + x
        above, cell = load(cells, at - stride), load(cells, at)
        if moore:
            above = above + load(cells, at - stride - 1) + load(cells, at - stride + 1)
        level = cell + load(cells, at - 1) + load(cells, at + 1)
        for _ in range(count):
            under = load(cells, at + stride)
            below = under + load(cells, at + stride - 1) + load(cells, at + stride + 1)
            if moore:
                sums, above = above + level + below, level
            else:
                sums, above = above + level + under, cell
            if not HAS_SHUFFLE:
                rank = _rank_by_pairs(table, cell, sums)
            elif is_zero(sums & 0xF0):
                rank = select(cell == 0, look_up(defector, sums), look_up(cooperator, sums))
            else:
                rank = _rank_with_gaps(table, cell, sums)
            store(ranks, at + shift, rank)
            cell, level, at = under, below, at + stride


@inline
def _extremes(ranks: Bytes, at: int) -> tuple[Any, Any, Any]:
    left, middle, right = load(ranks, at - 1), load(ranks, at), load(ranks, at + 1)
    return middle, maximum(maximum(left, middle), right), minimum(minimum(left, middle), right)


@inline
def _copy_best(
    cells: Bytes, width: int, top: int, count: int, ranks: Bytes, table: Bytes, moore: bool, unchanging: int, full: bool
) -> tuple[int, int, int, int]:
    """Update `count` rows from `top`, whose ranks are in `ranks` from row 1. Cells equal to `unchanging` never change.

    `full` says that no cell is empty. The column beyond a fixed edge is overwritten.

    Returns how many now cooperate, how many are empty, and how many of the first were cooperators and were empty.
    """
    stride = cells.shape[1]
    shift = (1 - top) * stride
    cooperators = empty = stayed = colonised = 0
    for x in range(LANES, LANES + width, LANES):
        inside = load(table, (LAST_STRIP if x >= width else OTHER_STRIPS) * LANES)
        at = top * stride + x
        rank, high_above, low_above = _extremes(ranks, x)
        if not moore:
            high_above = low_above = rank
        rank, high, low = _extremes(ranks, x + stride)
        now = before = zero = inside & 0
        for _ in range(count):
            under, high_below, low_below = _extremes(ranks, at + shift + stride)
            if moore:
                best, worst = (
                    maximum(maximum(high_above, high), high_below),
                    minimum(minimum(low_above, low), low_below),
                )
                high_above, low_above = high, low
            else:
                best, worst = maximum(maximum(high_above, high), under), minimum(minimum(low_above, low), under)
                high_above = low_above = rank
            old, lead = load(cells, at), add_saturating(best, worst)
            if full:
                new = minimum(maximum(add_saturating(old, lead), zero), zero + 1)
                before = before + (old & new)
            else:
                new = select((lead == 0) | (old == unchanging), old, (lead > 0) & 1)
                before = before + (old & (new == 1))
            store(cells, at, new)
            now = now + new
            rank, high, low, at = under, high_below, low_below, at + stride
        now, before = now & inside, before & inside
        if full:
            cooperators, stayed = cooperators + total(now), stayed + total(before)
        else:
            cooperators, stayed = cooperators + total(now & 15), stayed + total(before & 15)
            empty, colonised = empty + total(now >> 4), colonised + total(before >> 4)
    return cooperators, empty, stayed, colonised


@inline
def _wrap_columns(rows: Bytes, top: int, count: int, width: int) -> None:
    for y in range(top, top + count):
        rows[y, LANES - 1], rows[y, LANES + width] = rows[y, LANES + width - 1], rows[y, LANES]


@inline
def _copy_row(rows: Bytes, source: int, target: int) -> None:
    stride = rows.shape[1]
    for x in range(0, stride, LANES):
        store(rows, target * stride + x, load(rows, source * stride + x))


@kernel
def _run(
    cells: Bytes,
    wrap_rows: bool,
    counted_from: int,
    counted_to: int,
    generations: int,
    width: int,
    wrap_columns: bool,
    table: Bytes,
    ranks: Bytes,
    moore: bool,
    unchanging: int,
    full: bool,
) -> Counts:
    counts = np.zeros((generations, 4), np.int64)
    end = len(cells) - GHOSTS
    for generation in range(generations):
        if wrap_rows:
            for ghost in range(GHOSTS):
                _copy_row(cells, end - GHOSTS + ghost, ghost)
                _copy_row(cells, GHOSTS + ghost, end + ghost)
        if wrap_columns:
            _wrap_columns(cells, 0, len(cells), width)
        top, ready = GHOSTS, 0
        while top < end:
            count = slabs.band_height(top, BAND if full else BAND_WITH_GAPS, counted_from, counted_to, end)
            # Each call with constant flags is compiled to a loop of its own, with no test of them inside.
            if moore:
                _rank_rows(cells, width, top - 1 + ready, count + 2 - ready, ranks, ready, table, True)
            else:
                _rank_rows(cells, width, top - 1 + ready, count + 2 - ready, ranks, ready, table, False)
            if wrap_columns:
                _wrap_columns(ranks, 0, count + 2, width)
            if full and moore:
                counted = _copy_best(cells, width, top, count, ranks, table, True, unchanging, True)
            else:
                counted = _copy_best(cells, width, top, count, ranks, table, moore, unchanging, full)
            if not wrap_columns:
                for y in range(top, top + count):
                    cells[y, LANES + width] = MISSING
            if counted_from <= top < counted_to:
                for column in range(4):
                    counts[generation, column] += counted[column]
            # The next band needs the last two rows of ranks, whose cells have partly changed by now.
            _copy_row(ranks, count, 0)
            _copy_row(ranks, count + 1, 1)
            top, ready = top + count, 2
    return counts


@kernel
def _tallies(counts: Counts, cells: int, cooperators: int, empty: int) -> tuple[Counts, int, int]:
    """Populations and transitions, from `_run`'s counts and the populations before them; then the last populations."""
    tallies = np.empty((len(counts), 7), np.int64)
    for row in range(len(counts)):
        defectors, stayed = cells - cooperators - empty, counts[row, 2]
        converted = counts[row, 0] - stayed - counts[row, 3]
        tallies[row, 3], tallies[row, 4] = stayed, cooperators - stayed
        tallies[row, 5], tallies[row, 6] = converted, defectors - converted
        cooperators, empty = counts[row, 0], counts[row, 1]
        tallies[row, 0], tallies[row, 1], tallies[row, 2] = empty, cooperators, cells - cooperators - empty
    return tallies, cooperators, empty


@cache
def _places(neighbours: int) -> tuple[NDArray[np.int8], Counts, Counts, list[tuple[int, int]]]:
    """The entries of `OFFSETS`; then for each rank, its place in the pages, its place by sum, and its neighbours."""
    offsets = np.cumsum([0, *range(neighbours + 1, 1, -1)], dtype=np.int8)
    places, by_sum, around = [], [], []
    for missing, offset in enumerate(offsets.tolist()):
        for cooperators in range(neighbours - missing + 1):
            places += [offset + cooperators, FIRST_COOPERATOR + offset + cooperators]
            by_sum += [MISSING * missing + cooperators, 255 - (MISSING * missing + cooperators + 1)]
            around.append((cooperators, neighbours - missing - cooperators))
    return offsets, np.array(places), np.array(by_sum), around


def _ranks(matrix: Matrix, self_play: bool, around: list[tuple[int, int]]) -> NDArray[np.int8]:
    """A defector's and a cooperator's, for each number of cooperators and defectors around. Whole numbers are exact."""
    unit = math.lcm(*(payoff.denominator for row in matrix for payoff in row))
    reward, sucker, temptation, punishment = (int(payoff * unit) for row in matrix for payoff in row)
    scores = [(c * temptation + (d + self_play) * punishment, (c + self_play) * reward + d * sucker) for c, d in around]
    place = {score: index for index, score in enumerate(sorted({score for both in scores for score in both}), 1)}
    return np.array([(-place[defector], place[cooperator]) for defector, cooperator in scores], np.int8).ravel()


@lru_cache(maxsize=32)
def _table(matrix: Matrix, self_play: bool, neighbours: int, width: int) -> Bytes:
    """A defector's rank is at `OFFSETS[missing] + cooperators`, and a cooperator's is `FIRST_COOPERATOR` further."""
    offsets, places, by_sum, around = _places(neighbours)
    entries = np.zeros(16 * (FULL_DEFECTOR + 1), np.int8)
    entries[places] = _ranks(matrix, self_play, around)
    entries[16 * OFFSETS :][: len(offsets)] = offsets
    entries[16 * FULL_DEFECTOR :][:9] = entries[:9]
    entries[16 * FULL_COOPERATOR + 1 :][:9] = entries[FIRST_COOPERATOR:][:9]
    table = slabs.aligned(PAIRS if HAS_SHUFFLE else PAIRS + 2 * 256**2 // LANES, LANES, np.uint8)
    table[:LAST_STRIP] = np.tile(entries.reshape(-1, 16), 2).view(np.uint8)
    table[LAST_STRIP, : (width - 1) % LANES + 1] = table[OTHER_STRIPS] = 0xFF
    if not HAS_SHUFFLE:
        ranks = np.zeros(256, np.uint16)
        ranks[by_sum] = entries[places].view(np.uint8)
        table[PAIRS:].view(np.uint16).reshape(256, 256)[:] = ranks[:, None] << 8 | ranks
    return table


def _stride(width: int) -> int:
    """The bytes in a padded row. At a multiple of 512, the rows of a strip would compete for the same cache lines."""
    stride = LANES * (2 + -(-width // LANES))
    return stride + 2 * LANES if stride % 512 == 0 else stride


class BestStepper(Stepper):
    def __init__(
        self, state: State, scenario: MatrixScenario, lattice: Lattice, transitions: int, threads: int
    ) -> None:
        """`transitions` is how many of those its tallies have: all four, or none."""
        self._columns = 3 + transitions
        height, self._width = state.shape
        self._moore, self._periodic, self._threads = lattice.connectivity == 8, scenario.periodic, threads
        self._unchanging = MISSING if scenario.empty == "vacant" else -1
        self._table = _table(scenario.matrix, scenario.self_interaction, lattice.connectivity, self._width)
        self._cells = slabs.aligned(height + 2 * GHOSTS, _stride(self._width), np.uint8)
        self._cells[:] = 0 if scenario.periodic else MISSING
        self._lattice = self._cells[GHOSTS:-GHOSTS, LANES : LANES + self._width]
        self._lattice[:] = (state == EMPTY) * np.uint8(MISSING) + (state == COOPERATOR)
        self._cooperators, self._empty = (int(np.count_nonzero(state == kind)) for kind in (COOPERATOR, EMPTY))

    def _run(self, rows: Bytes, wrap: bool, first: int, end: int, count: int) -> Counts:
        ranks = slabs.aligned(BAND + 2, rows.shape[1], np.uint8)
        rule = self._table, ranks, self._moore, self._unchanging, self._empty == 0
        return _run(rows, wrap, first, end, count, self._width, self._periodic, *rule)

    def advance(self, generation: int, count: int) -> Counts:
        counts = slabs.advance(self._run, self._cells, GHOSTS, self._periodic, count, self._threads)
        tallies, self._cooperators, self._empty = _tallies(counts, self._lattice.size, self._cooperators, self._empty)
        return tallies[:, : self._columns]

    def state(self) -> State:
        state: State = (self._lattice == 0) * np.uint8(DEFECTOR) + (self._lattice & 1)
        return state
