"""Life with no active gene, 256 cells at a time.

A dead cell is born, and a living one survives, if its number of living neighbours is among those that the rule lists.

    cells    a bit each, in 64-bit words. Each row has four spare words on either side, and there is a ghost row above
             and below.

With no genome to carry, a cell needs only one bit, and logic gates on whole words add the neighbours of all at once.
Strips of four words are walked downwards, so that each row's sum is made once and used three times.
"""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridkin.core import slabs
from gridkin.core.compiled import inline, kernel
from gridkin.core.geometry import Counts, State
from gridkin.core.vectors import load, ones, store, total
from gridkin.models.life.keys import LifeScenario
from gridkin.models.life.rules import CONWAY_BITS, ScheduledStepper

Words = NDArray[np.uint64]
LANES = 4
BAND = 24  # rows: few enough to be in the cache still when the next strip reads them


@inline
def _add(a: Any, b: Any, c: Any) -> tuple[Any, Any]:
    """The ones and the twos of the sum of three bits."""
    odd = a ^ b
    return odd ^ c, (a & b) | (odd & c)


@inline
def _row(cells: Words, at: int) -> tuple[Any, Any, Any]:
    """Cells, and the ones and twos of each one's sum with its left and right neighbours."""
    middle = load(cells, at)
    low, high = _add(middle << 1 | load(cells, at - 1) >> 63, middle >> 1 | load(cells, at + 1) << 63, middle)
    return middle, low, high


@inline
def _either(condition: Any, chosen: Any, otherwise: Any) -> Any:
    return otherwise ^ (condition & (chosen ^ otherwise))


@inline
def _pair(rule: int, even: int, alive: Any, odd: Any) -> Any:
    """The next state if the block holds `even + odd` living cells."""
    born, survives, nothing = rule >> even, rule >> 15 + even, alive & 0
    if_even = _either(alive, nothing | -(survives & 1), nothing | -(born & 1))
    return _either(odd, _either(alive, nothing | -(survives >> 1 & 1), nothing | -(born >> 1 & 1)), if_even)


@inline
def _apply(rule: int, alive: Any, units: Any, carry: Any, twos: Any, fours: Any) -> Any:
    """The next state, where the 3 x 3 block holds `units + 2 * (carry + twos) + 4 * fours` living cells."""
    twos, carry = twos ^ carry, twos & carry
    if rule == CONWAY_BITS:  # three in the block, or four with the cell itself
        return (units ^ fours ^ carry) & (units ^ twos ^ -1) & (units | alive)
    fours, eights = fours ^ carry, fours & carry
    low = _either(twos, _pair(rule, 2, alive, units), _pair(rule, 0, alive, units))
    high = _either(twos, _pair(rule, 6, alive, units), _pair(rule, 4, alive, units))
    return _either(eights, _pair(rule, 8, alive, units), _either(fours, high, low))


@inline
def _step_rows(cells: Words, following: Words, top: int, count: int, inside: Words, rule: int) -> int:
    stride, population = cells.shape[1], 0
    for x in range(LANES, stride - LANES, LANES):
        at, mask = top * stride + x, load(inside, x)
        _, low_above, high_above = _row(cells, at - stride)
        alive, low, high = _row(cells, at)
        living = mask & 0
        for _ in range(count):
            under, low_below, high_below = _row(cells, at + stride)
            units, carry = _add(low_above, low, low_below)
            twos, fours = _add(high_above, high, high_below)
            new = _apply(rule, alive, units, carry, twos, fours) & mask
            store(following, at, new)
            living = living + ones(new)
            low_above, high_above, alive, low, high, at = low, high, under, low_below, high_below, at + stride
        population += total(living)
    return population


@inline
def _wrap_columns(cells: Words, width: int) -> None:
    one, last, beyond = np.uint64(1), np.uint64((width - 1) % 64), np.uint64(width % 64)
    for y in range(len(cells)):
        row, end = cells[y], np.uint64(LANES + width // 64)
        row[LANES - 1] = row[np.uint64(LANES + (width - 1) // 64)] >> last << np.uint64(63)
        row[end] = row[end] & ((one << beyond) - one) | (row[LANES] & one) << beyond


@kernel
def _run(
    rule: int,
    width: int,
    wrap_columns: bool,
    inside: Words,
    spare: Words,
    cells: Words,
    wrap_rows: bool,
    counted_from: int,
    counted_to: int,
    generations: int,
) -> Counts:
    """Advance `cells`, with `spare` as the second buffer: the result is in `spare` if `generations` is odd."""
    populations, end = np.zeros(generations, np.int64), len(cells) - 1
    for generation in range(generations):
        if wrap_rows:
            for x in range(cells.shape[1]):
                cells[0, x], cells[end, x] = cells[end - 1, x], cells[1, x]
        if wrap_columns:
            _wrap_columns(cells, width)
        top = 1
        while top < end:
            count = slabs.band_height(top, BAND, counted_from, counted_to, end)
            if rule == CONWAY_BITS:
                population = _step_rows(cells, spare, top, count, inside, CONWAY_BITS)
            else:
                population = _step_rows(cells, spare, top, count, inside, rule)
            if counted_from <= top < counted_to:
                populations[generation] += population
            top += count
        cells, spare = spare, cells
    return populations


class ConwayStepper(ScheduledStepper):
    def __init__(self, state: State, scenario: LifeScenario, threads: int) -> None:
        super().__init__(scenario)
        (height, width), self._threads = state.shape, threads
        self._cells = slabs.aligned(height + 2, LANES * (2 + -(-width // (64 * LANES))), np.uint64)
        self._inside = np.zeros(self._cells.shape[1], np.uint64)
        self._bytes = slice(8 * LANES, 8 * LANES + -(-width // 8))
        self._cells.view(np.uint8)[1:-1, self._bytes] = np.packbits(state, axis=1, bitorder="little")
        self._inside.view(np.uint8)[self._bytes] = np.packbits(np.ones(width, np.uint8), bitorder="little")

    def _run(self, rule: int, rows: Words, wrap: bool, first: int, end: int, count: int) -> Counts:
        spare, scenario = slabs.aligned(len(rows), rows.shape[1], np.uint64), self._scenario
        populations = _run(
            rule, scenario.size[1], scenario.periodic, self._inside, spare, rows, wrap, first, end, count
        )
        if count % 2:
            rows[:] = spare
        return populations

    def _advance_under(self, rule: int, generation: int, count: int) -> Counts:
        return slabs.advance(partial(self._run, rule), self._cells, 1, self._scenario.periodic, count, self._threads)

    def state(self) -> State:
        packed = self._cells.view(np.uint8)[1:-1, self._bytes]
        return np.unpackbits(packed, axis=1, count=self._scenario.size[1], bitorder="little")
