"""One generation on an array of situations, under the synchronous or the random sequential timing.

Updates are planned a batch at a time: see `plans.py`. A site copies the neighbour that it drew with a chance that is
looked up. Or, with two strategies under `best` and `proportional`, it chooses among itself and all its neighbours. A
mutation ends a batch.
"""

import numpy as np

from gridkin.core.compiled import inline, subroutine
from gridkin.core.geometry import Counts
from gridkin.core.links import Indices, Links, follow
from gridkin.core.randomness import Bits, draw, stream, uniform
from gridkin.core.vectors import prefetch
from gridkin.models.games.clocks import MUTATION, UPDATE
from gridkin.models.games.keys import EMPTY
from gridkin.models.games.plans import AHEAD, CACHED, DICE, LINKS, OTHERS, PLACES, SITES, batch_size, plan
from gridkin.models.games.situation_cells import Cells, convert, convert_in_interior
from gridkin.models.games.situations import BIN_BITS, MOST_IN_SIGHT, Situations, Tables
from gridkin.models.games.update_rules import BEST, Rule, chance_to_copy, games_of_pair, is_pairwise, mutant_of

_IS_FIRST = np.array([0.0, 1.0])  # by the lowest bit of a situation with two strategies
_ONE = np.uint64(1)


@inline
def _meeting(offsets: Indices, odds: Counts, seen: Cells, plans: Counts, at: Bits, site: int) -> tuple[int, int, int]:
    """The situations of a site and of the neighbour that it drew, and a mask of all ones if it copies that one."""
    own, theirs = seen[np.uint64(site)], seen[np.uint64(site + offsets[np.uint64(plans[LINKS + at])])]
    dice = np.uint64(plans[DICE + at]) >> np.uint64(11)
    return own, theirs, np.int64(dice - np.uint64(odds[own, theirs])) >> 63  # a comparison would become a branch


@inline
def _fetch_ahead(cells: Cells, plans: Counts, at: Bits, width: int) -> None:
    if cells.size > CACHED:
        for row in range(-1, 2):
            prefetch(cells, plans[at + AHEAD] + row * width)


@inline
def _copy(situations: Situations, seen: Cells, cells: Cells, plans: Counts, at: Bits) -> None:
    site, code_bits = plans[SITES + at], np.uint64(situations.code_bits)
    own, theirs = seen[np.uint64(site)], seen[np.uint64(follow(situations.links, site, plans[LINKS + at]))]
    convert(situations, cells, site, plans[PLACES + at], own & code_bits, theirs & code_bits)


@subroutine
def _next_to_copy(
    links: Links, odds: Counts, cells: Cells, plans: Counts, start: int, stop: int, sequential: bool
) -> int:
    for at in range(np.uint64(start), np.uint64(stop)):
        if sequential:
            _fetch_ahead(cells, plans, at, links.width)
        if _meeting(links.offsets, odds, cells, plans, at, plans[SITES + at])[2]:
            return np.int64(at)
    return stop


@subroutine
def _copy_in_interior(situations: Situations, odds: Counts, cells: Cells, plans: Counts, start: int, stop: int) -> int:
    """Like `_next_to_copy`, but it makes the changes of interior cells itself. That pays if the reach has three rows.

    There is no branch on the outcome, which no processor could predict: a cell that stays adds zero to its reach. A
    site is read one update early, since many processors hold back each load until earlier stores have their addresses.
    """
    next_site, code_bits = plans[start], np.uint64(situations.code_bits)
    for at in range(np.uint64(start), np.uint64(stop)):
        site, next_site = next_site, plans[at + _ONE]
        _fetch_ahead(cells, plans, at, situations.links.width)
        own, theirs, copies = _meeting(situations.links.offsets, odds, cells, plans, at, site)
        if plans[PLACES + at] == situations.interior:
            convert_in_interior(situations, cells, site, own & code_bits, theirs & code_bits, copies)
        elif copies:
            return np.int64(at)
    return stop


@inline
def _copy_by_odds(tables: Tables, seen: Cells, cells: Cells, plans: Counts, count: int, sequential: bool) -> None:
    situations, at = tables.situations, 0
    while at < count:
        if sequential and len(situations.rows) == 3:
            at = _copy_in_interior(situations, tables.odds, cells, plans, at, count)
        else:
            at = _next_to_copy(situations.links, tables.odds, seen, plans, at, count, sequential)
        if at < count:
            _copy(situations, seen, cells, plans, np.uint64(at))
        at += 1


@subroutine
def _follow_links(links: Links, seen: Cells, count: int, plans: Counts) -> None:
    for at in range(np.uint64(count)):
        site, link = plans[SITES + at], plans[LINKS + at]
        plans[OTHERS + at] = other = follow(links, site, link) if link >= 0 else site
        prefetch(seen, site)
        prefetch(seen, other)


@inline
def gains_enough(tables: Tables, rule: Rule, site: int, other: int, own: int, theirs: int, bits: Bits) -> bool:
    """Whether a site takes another's strategy, given their situations. The top bits of the dice nearly always tell."""
    scores, dice_bin = tables.situations.scores, bits >> np.uint64(64 - BIN_BITS)
    gain = scores[theirs] - scores[own] + tables.bars[(own ^ theirs) & np.uint64(tables.situations.code_bits)]
    return gain > tables.least_gains[dice_bin] and (
        gain > tables.sure_gains[dice_bin]
        or uniform(bits) < chance_to_copy(rule, gain, games_of_pair(rule, tables.situations.links, site, other))
    )


@subroutine
def _copy_by_gain(tables: Tables, rule: Rule, seen: Cells, cells: Cells, plans: Counts, count: int) -> None:
    """For too many situations to list every pair."""
    situations, code_bits = tables.situations, np.uint64(tables.situations.code_bits)
    for at in range(np.uint64(count)):
        site, other = plans[SITES + at], plans[OTHERS + at]
        own, theirs = seen[np.uint64(site)], seen[np.uint64(other)]
        if gains_enough(tables, rule, site, other, own, theirs, np.uint64(plans[DICE + at])):
            convert(situations, cells, site, plans[PLACES + at], own & code_bits, theirs & code_bits)


@inline
def _ranks_in_sight(tables: Tables, cells: Cells, site: int, first: Bits) -> tuple[int, int]:
    """The highest and the lowest. A loop of a fixed length is unrolled."""
    high = low = np.int64(tables.ranks[cells[np.uint64(site)]])
    for index in range(MOST_IN_SIGHT):
        rank = np.int64(tables.ranks[cells[np.uint64(site + tables.in_sight[first + np.uint64(index)])]])
        high, low = max(high, rank), min(low, rank)
    return high, low


@inline
def _weights_in_sight(tables: Tables, rule: Rule, cells: Cells, site: int, place: int) -> tuple[float, float]:
    """The weight of the first strategy's players in sight, and of all the players."""
    own, first = cells[np.uint64(site)], np.uint64(MOST_IN_SIGHT * place)
    if rule.update == BEST:
        high, low = _ranks_in_sight(tables, cells, site, first)
        return 1.0 * (high > -low), 1.0 * (high != -low)
    weights = tables.weights[np.uint64(_ranks_in_sight(tables, cells, site, first)[0])]
    of_first, of_all = weights[own] * _IS_FIRST[own & _ONE], weights[own]
    for index in range(MOST_IN_SIGHT):
        offset = tables.in_sight[first + np.uint64(index)]
        if offset:
            other = cells[np.uint64(site + offset)]
            of_first, of_all = of_first + weights[other] * _IS_FIRST[other & _ONE], of_all + weights[other]
    return of_first, of_all


@subroutine
def _copy_by_weight(
    tables: Tables, rule: Rule, seen: Cells, cells: Cells, plans: Counts, count: int, sequential: bool
) -> None:
    for at in range(np.uint64(count)):
        site, place = plans[SITES + at], plans[PLACES + at]
        if sequential:
            _fetch_ahead(seen, plans, at, tables.situations.links.width)
        own = seen[np.uint64(site)]
        if tables.has_unlike_in_reach[own]:
            of_first, of_all = _weights_in_sight(tables, rule, seen, site, place)
            old = own & np.uint64(tables.situations.code_bits)
            new = np.uint64(2 - (uniform(np.uint64(plans[DICE + at])) * of_all < of_first))
            if (new != old) & (of_all > 0):
                convert(tables.situations, cells, site, place, old, new)


@subroutine
def _until_mutation(rule: Rule, mutations: Bits, strategies: int, first: int, count: int) -> tuple[int, int]:
    """How many of `count` updates to make, up to the first that ends in a mutation; and its strategy, or EMPTY."""
    for index in range(count if rule.mutation > 0 else 0):
        mutant = mutant_of(rule, draw(mutations, first + index), strategies)
        if mutant != EMPTY:
            return index + 1, mutant
    return count, EMPTY


@inline
def run_batches(
    tables: Tables, rule: Rule, seen: Cells, cells: Cells, seed: int, generation: int, plans: Counts, sequential: bool
) -> None:
    """Change `cells`, judging by `seen`: the same array if sequential, and else a copy."""
    situations, links, done = tables.situations, tables.situations.links, 0
    updates, mutations = stream(seed, generation, UPDATE), stream(seed, generation, MUTATION)
    while done < links.height * links.width:
        count = batch_size(links, done, sequential)
        count, mutant = _until_mutation(rule, mutations, len(situations.increments) - 1, done, count)
        plan(links, tables.degree, updates, done, count, plans, sequential)
        if not is_pairwise(rule):
            _copy_by_weight(tables, rule, seen, cells, plans, count, sequential)
        elif len(tables.odds):
            _copy_by_odds(tables, seen, cells, plans, count, sequential)
        else:
            _follow_links(links, seen, count, plans)
            _copy_by_gain(tables, rule, seen, cells, plans, count)
        site, place = plans[SITES + np.uint64(count - 1)], plans[PLACES + np.uint64(count - 1)]
        code = cells[site] & np.uint64(situations.code_bits)
        if mutant != EMPTY and code != EMPTY:
            convert(situations, cells, site, place, code, np.uint64(mutant))
        done += count
