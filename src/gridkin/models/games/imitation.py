"""The general kernel: every update rule and timing, one cell at a time.

A cell draws a neighbour and copies it with a chance that depends on both scores. Or, under `best` and `proportional`,
it chooses among itself and all its neighbours.

    cells    flat, in reading order: each cell's situation (see `scores.py`), mended when a neighbour changes
    plans    for a batch of updates: their sites, then their links (see `Rule`), then their remaining random bits

Keeping situations makes an update one look into a table, with no score to add up. Update i of a generation takes one
draw, which does not depend on the lattice. So a batch of draws is made ahead, in a loop that vectorises.
"""

import numpy as np
from numpy.typing import NDArray

from gridkin.core.compiled import inline, kernel, subroutine
from gridkin.core.geometry import Counts, State
from gridkin.core.randomness import Bits, below_in_lanes, draw, stream, uniform
from gridkin.core.vectors import add_to_four, load, prefetch, store, total
from gridkin.models.dynamics import Stepper
from gridkin.models.games.kernel_tables import BEST, INTERIOR, PAIRWISE, Rule, rule_of
from gridkin.models.games.keys import DilemmaScenario
from gridkin.models.games.scores import (
    AS_NEIGHBOUR,
    COOPERATOR,
    DEFECTOR,
    EMPTY,
    KINDS,
    PER_KIND,
    SITUATIONS,
    scores_of,
)

Bytes = NDArray[np.uint8]
UPDATE = 1  # the purpose of the random stream
BATCH, LANES = 256, 32
SITES, LINKS, DICE = (np.uint64(part * BATCH) for part in range(3))  # the parts of a batch of plans
CACHED, AHEAD = 2**18, np.uint64(16)  # on a lattice of more cells, they are fetched this many updates early
COOPERATES = (KINDS == COOPERATOR).astype(float)


@inline
def _place(rule: Rule, y: int, x: int) -> int:
    return 3 * ((y > 0) + (y == rule.height - 1)) + (x > 0) + (x == rule.width - 1)


@inline
def _degree(rule: Rule, place: int) -> int:
    return np.int64(np.uint64(rule.degrees) >> np.uint64(4 * place)) & 15


@inline
def _plan(rule: Rule, bits: Bits, y: int, x: int, sequential: bool) -> tuple[int, int, Bits]:
    """An update's site, the link to the neighbour drawn, and the bits left. (y, x) is the site if synchronous."""
    if sequential:
        y, bits = below_in_lanes(bits, rule.height)
        x, bits = below_in_lanes(bits, rule.width)
    place = _place(rule, y, x)
    neighbour, bits = below_in_lanes(bits, _degree(rule, place))
    return np.int64(np.uint32(y) * np.uint32(rule.width)) + x, 8 * place + neighbour, bits


@inline
def _plan_batch(rule: Rule, key: Bits, first: int, count: int, plans: Counts, sequential: bool) -> None:
    """A synchronous batch lies within one row."""
    y, x = divmod(first, rule.width)
    for index in range(count):
        at, bits = np.uint64(index), draw(key, first + index)
        plans[SITES + at], plans[LINKS + at], plans[DICE + at] = _plan(rule, bits, y, x + index, sequential)


@inline
def _weights_in_sight(rule: Rule, cells: Bytes, site: int, place: int) -> tuple[float, float]:
    """Under `best` or `proportional`, the weight of the cooperators in sight, and of all the players."""
    own, links, degree = cells[np.uint64(site)], 8 * place, _degree(rule, place)
    if rule.family == BEST:
        high = low = np.int64(rule.ranks[own])
        for index in range(8):  # a link to no neighbour leads to the cell itself
            rank = np.int64(rule.ranks[cells[np.uint64(site + rule.offsets[np.uint64(links + index)])]])
            high, low = max(high, rank), min(low, rank)
        return 1.0 * (high > -low), 1.0 * (high != -low)
    top = rule.score_order[own]
    for index in range(8):
        top = max(top, rule.score_order[cells[np.uint64(site + rule.offsets[np.uint64(links + index)])]])
    weights = rule.table[np.uint8(top)]
    cooperators, players = weights[own] * COOPERATES[own], weights[own]
    for index in range(8):
        if index < degree:
            other = cells[np.uint64(site + rule.offsets[np.uint64(links + index)])]
            cooperators, players = cooperators + weights[other] * COOPERATES[other], players + weights[other]
    return cooperators, players


@inline
def _convert(rule: Rule, cells: Bytes, site: int, place: int, old: int, new: int) -> None:
    cells[np.uint64(site)] += PER_KIND * (new - old)
    change, degree = AS_NEIGHBOUR[np.uint64(new)] - AS_NEIGHBOUR[np.uint64(old)], _degree(rule, place)
    for index in range(8):
        if index < degree:
            cells[np.uint64(site + rule.offsets[np.uint64(8 * place + index)])] += change


@subroutine
def _copy_by_weight(rule: Rule, seen: Bytes, cells: Bytes, plans: Counts, count: int) -> None:
    for at in range(np.uint64(count)):
        site, place = plans[SITES + at], plans[LINKS + at] >> 3
        own = seen[np.uint64(site)]
        if rule.has_unlike_neighbour[own]:
            cooperators, players = _weights_in_sight(rule, seen, site, place)
            new = DEFECTOR - (uniform(np.uint64(plans[DICE + at])) * players < cooperators)
            if (new != KINDS[own]) & (players > 0):
                _convert(rule, cells, site, place, KINDS[own], new)


@inline
def _copies(seen: Bytes, site: int, plans: Counts, at: Bits, offsets: Counts, odds: Counts) -> tuple[int, int, bool]:
    """The situations of a site and of the neighbour that it drew, and whether it copies that one."""
    own, theirs = seen[np.uint64(site)], seen[np.uint64(site + offsets[np.uint64(plans[LINKS + at])])]
    dice = np.int64(np.uint64(plans[DICE + at]) >> np.uint64(11))
    return own, theirs, dice < odds[np.uint64(own * SITUATIONS + theirs)]


@subroutine
def _copy_in_interior(
    cells: Bytes, plans: Counts, offsets: Counts, odds: Counts, increments: Counts, width: int, start: int, stop: int
) -> int:
    """Make sequential pairwise updates until one would change a cell on an edge, and return that one's index.

    There is no branch on the outcome, which no processor could predict: a cell that stays adds zero to its block. A
    site is read one update early, since many processors hold back each load until earlier stores have their addresses.
    """
    next_site = plans[start]
    for at in range(np.uint64(start), np.uint64(stop)):
        site, next_site = next_site, plans[at + np.uint64(1)]
        if cells.size > CACHED:
            for row in range(-1, 2):
                prefetch(cells, plans[at + AHEAD] + row * width)
        own, theirs, copies = _copies(cells, site, plans, at, offsets, odds)
        if plans[LINKS + at] >> 3 == INTERIOR:
            to_own_row = (increments[theirs] - increments[own]) & -np.int64(copies)  # only its low half is added
            to_next_row = (to_own_row + 2**31) >> 32
            add_to_four(cells, site - width - 1, to_next_row)
            add_to_four(cells, site - 1, to_own_row)
            add_to_four(cells, site + width - 1, to_next_row)
        elif copies:
            return np.int64(at)
    return stop


@inline
def _copy_pairwise(rule: Rule, seen: Bytes, cells: Bytes, plans: Counts, count: int) -> None:
    at = 0
    while at < count:
        if rule.sequential:
            at = _copy_in_interior(
                cells, plans, rule.offsets, rule.odds, rule.neighbour_increments, rule.width, at, count
            )
            if at == count:
                return
        site = plans[np.uint64(at)]
        own, theirs, copies = _copies(seen, site, plans, np.uint64(at), rule.offsets, rule.odds)
        if copies:
            _convert(rule, cells, site, plans[LINKS + np.uint64(at)] >> 3, KINDS[own], KINDS[theirs])
        at += 1


@subroutine
def _update(rule: Rule, seen: Bytes, cells: Bytes, key: Bits, start: int, stop: int, plans: Counts) -> None:
    """Carry out updates `start` to `stop` on `cells`, judging by `seen`: the same array, unless synchronous."""
    while start < stop:
        count = min(BATCH, stop - start)
        if rule.sequential:
            _plan_batch(rule, key, start, count, plans, True)
        else:
            count = min(count, rule.width - start % rule.width)
            _plan_batch(rule, key, start, count, plans, False)
        if rule.family == PAIRWISE:
            _copy_pairwise(rule, seen, cells, plans, count)
        else:
            _copy_by_weight(rule, seen, cells, plans, count)
        start += count


@inline
def _tally(before: Bytes, cells: Bytes, size: int, row: Counts) -> None:
    """Both arrays are padded with empty cells to whole vectors. Adding 128 lets a signed comparison order bytes."""
    for at in range(0, cells.size, LANES):
        old, new = load(before, at) + 128, load(cells, at) + 128
        was_defector, defects = old > PER_KIND * DEFECTOR - 129, new > PER_KIND * DEFECTOR - 129
        was_cooperator, cooperates = (old > PER_KIND - 129) ^ was_defector, (new > PER_KIND - 129) ^ defects
        row[COOPERATOR] += total(cooperates & 1)
        row[DEFECTOR] += total(defects & 1)
        row[3] += total(was_cooperator & cooperates & 1)
        row[4] += total(was_cooperator & defects & 1)
        row[5] += total(was_defector & cooperates & 1)
        row[6] += total(was_defector & defects & 1)
    row[EMPTY] = size - row[COOPERATOR] - row[DEFECTOR]


@kernel
def run_updates(rule: Rule, cells: Bytes, generation: int, count: int, start: int, stop: int) -> Counts:
    """Make `count` generations after `generation` in place, with the updates from `start` to `stop` of each."""
    tallies, plans, before = np.zeros((count, 7), np.int64), np.zeros(3 * BATCH, np.int64), np.empty_like(cells)
    for step in range(count):
        for at in range(0, cells.size, LANES):
            store(before, at, load(cells, at))
        key = stream(rule.seed, generation + step + 1, UPDATE)
        _update(rule, cells if rule.sequential else before, cells, key, start, stop, plans)
        _tally(before, cells, rule.height * rule.width, tallies[step])
    return tallies


@kernel
def updates_of_cell(rule: Rule, generation: int, y: int, x: int) -> list[tuple[int, int, float]]:
    """The updates of one cell in the making of `generation`: each one's number, neighbour drawn and uniform number."""
    key, cell, found = stream(rule.seed, generation, UPDATE), y * rule.width + x, []
    for update in range(rule.height * rule.width) if rule.sequential else range(cell, cell + 1):
        site, link, bits = _plan(rule, draw(key, update), y, x, rule.sequential)
        if site == cell:
            found.append((update, site + rule.offsets[link], uniform(bits)))
    return found


@kernel
def _is_frozen(rule: Rule, cells: Bytes) -> bool:
    for site in range(rule.height * rule.width):
        own = cells[site]
        if not rule.has_unlike_neighbour[own]:
            continue
        place = _place(rule, site // rule.width, site % rule.width)
        if rule.family == PAIRWISE:
            for link in range(8 * place, 8 * place + 8):
                if rule.table[own, cells[site + rule.offsets[link]]] > 0:
                    return False
        else:
            cooperators, players = _weights_in_sight(rule, cells, site, place)
            if (cooperators > 0 and KINDS[own] != COOPERATOR) or (players > cooperators and KINDS[own] != DEFECTOR):
                return False
    return True


class ImitationStepper(Stepper):
    def __init__(self, state: State, scenario: DilemmaScenario) -> None:
        self.rule = rule_of(scenario)
        self.cells = np.zeros((1 + state.size // LANES) * LANES, np.uint8)
        self.situations = self.cells[: state.size].reshape(state.shape)
        self.situations[:] = scores_of(scenario).situations(state, scenario.periodic)

    def advance(self, generation: int, count: int) -> Counts:
        return run_updates(self.rule, self.cells, generation, count, 0, self.situations.size)

    def state(self) -> State:
        return self.situations // np.uint8(PER_KIND)

    def is_frozen(self) -> bool:
        return _is_frozen(self.rule, self.cells)
