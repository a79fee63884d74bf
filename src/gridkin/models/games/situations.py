"""The tables of `imitation.py`, for any game whose scores follow from a few counts.

A site's *situation* is one number. Its low bits are the site's state code, and the rest says how many of the sites in
its *reach* have each code. So a change of one site adds a fixed amount to the situations around it. The reach is the
neighbours; or in public goods on a full torus, the members of its groups, each counted once for each group.
"""

import math
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridkin.core.compiled import kernel
from gridkin.core.geometry import Counts
from gridkin.core.links import Indices, Links
from gridkin.core.structure import Lattice
from gridkin.models.games.engine import Game
from gridkin.models.games.keys import EMPTY
from gridkin.models.games.plans import common_degree
from gridkin.models.games.scores import ITSELF, Floats
from gridkin.models.games.update_rules import BEST, PAIRWISE, PROPORTIONAL, Rule, chance_to_copy, weight_of

BIN_BITS = 9
CODES = 8  # at most, in a situation
WORDS = 4  # for each change: one for the site's own row, and one for each of up to three rows below it
MOST_IN_SIGHT = 8  # neighbours, under `best` and `proportional`
_MOST_SITUATIONS, _MOST_FOR_PAIRS = 2**21, 2**9 + 2**8
_NOWHERE = -1


class Situations(NamedTuple):
    links: Links  # to the neighbours
    reach: Links  # with the same places
    times: Indices  # for the first, second ... of a site's links in `reach`: how often it counts
    code_bits: int  # the mask of a situation's state code
    increments: Counts  # by state code: what it adds to a situation around it
    firsts: Counts  # by place: the first of its block of situations
    scores: Floats  # by situation, in units
    interior: int  # the place of a square lattice's cells that are far from the edges, if words serve for them
    rows: tuple[int, ...]  # dy of each row in such a cell's reach; a kernel is compiled for each number of them
    words: Counts  # (CODES, CODES, WORDS), flat: by old and new code, what to add to a row, packed like its cells


class Tables(NamedTuple):
    """Those that the update rule does not need are empty."""

    situations: Situations
    degree: int  # the number of neighbours on a torus, and else 1
    has_unlike_in_reach: NDArray[np.bool_]  # by situation: a player of another strategy, unless the site cannot copy
    # For a pairwise rule: the chance to copy by (own, their) situation, in units of 2**-53. Or else:
    odds: Counts = np.zeros((0, 0), np.int64)
    bars: Floats = np.zeros(0)  # by the bits in which two codes differ: minus infinity if there are none, and else 0
    least_gains: Floats = np.zeros(0)  # by the top bits of the dice: a gain up to this is not copied
    sure_gains: Floats = np.zeros(0)  # and a gain above this is
    # For `best` and `proportional`, by situation:
    ranks: NDArray[np.int16] = np.zeros(0, np.int16)  # of its score, from 1; `best` negates the second strategy's
    weights: Floats = np.zeros((0, 0))  # (rank of the best in sight, situation)
    in_sight: Indices = np.zeros(0, np.int32)  # (place, MOST_IN_SIGHT), flat: its neighbours' offsets, then zeros


@kernel
def _odds(rule: Rule, own: Counts, scores: Floats) -> Counts:
    odds = np.zeros((len(own), len(own)), np.int64)
    for mine in range(len(own)):
        for theirs in range(len(own)):
            gain = scores[theirs] - scores[mine]
            if own[mine] != own[theirs] and gain > -np.inf:
                odds[mine, theirs] = math.ceil(chance_to_copy(rule, gain, rule.games) * 2**53)
    return odds


@kernel
def _gains_by_dice(rule: Rule, games: int, widest: float) -> tuple[Floats, Floats]:
    """By bisection on the rule itself: for each bin, a gain too low for all its dice, and one enough for all."""
    too_low, enough = np.full(2**BIN_BITS + 1, -2 * widest), np.full(2**BIN_BITS + 1, 2 * widest)
    for edge in range(len(enough)):
        for _ in range(24):
            gain = (too_low[edge] + enough[edge]) / 2
            if chance_to_copy(rule, gain, games) > edge / 2**BIN_BITS:
                enough[edge] = gain
            else:
                too_low[edge] = gain
    return too_low[:-1], enough[1:]


@kernel
def _weights(rule: Rule, own: Counts, scores: Floats, ranked_scores: Floats) -> Floats:
    weights = np.zeros((1 + len(ranked_scores), len(scores)))
    for rank, best in enumerate(ranked_scores, 1):
        for situation, score in enumerate(scores):
            if own[situation] != EMPTY and score <= best:
                weights[rank, situation] = weight_of(rule, score, best)
    return weights


def _scores(game: Game, own: Counts, around: Counts) -> Floats:
    """An empty site has a score that makes it copy any player, or none."""
    payoffs, games = game.payoffs, around[:, 1:].sum(axis=1) + game.payoffs.self_play
    table, groups = payoffs.table[-1][own], 1
    if payoffs.in_groups:
        games = groups = 1 + game.structure.largest_degree
    totals = groups * table[:, ITSELF] + (table * around)[:, 1:].sum(axis=1)
    scores = totals / np.maximum(games, 1) if payoffs.is_mean else totals
    return np.where(own == EMPTY, -np.inf if game.rule.colonises else np.nan, scores)


def _interior(
    game: Game, reach: Links, times: Indices, increments: Counts, cell_bytes: int
) -> tuple[int, tuple[int, ...], Counts]:
    """`Situations.interior`, `rows` and `words`."""
    margin, side = reach.top, 2 * reach.top + 1
    has_interior = isinstance(game.structure, Lattice) and min(reach.height, reach.width) >= side
    if not has_interior or reach.is_hexagonal or side * cell_bytes > 8:
        return _NOWHERE, (-1, 0, 1), np.zeros(0, np.int64)
    place, added = margin * side + margin, np.zeros((CODES, side, side), np.int64)  # by code, to each cell in reach
    links = slice(*reach.first[place : place + 2])
    rows, columns = np.divmod(reach.offsets[links] + margin * (reach.width + 1), reach.width)
    added[: len(increments), rows, columns] = np.outer(increments, times)
    added[:, margin, margin] = range(CODES)
    words = np.zeros((CODES, WORDS), np.int64)
    words[:, : margin + 1] = (added[:, margin:] << 8 * cell_bytes * np.arange(side)).sum(axis=2)
    return place, tuple(range(-margin, margin + 1)), (words - words[:, None]).ravel()


def _situations(game: Game, has_empty_sites: bool, most: int) -> tuple[Situations, Counts, Counts] | None:
    """With them, by situation: its own code, and the counts of each code. None if there are more than `most`."""
    structure, codes = game.structure, len(game.codes.kinds)
    if not game.payoffs.in_groups:
        links, reach, times = structure.links, structure.links, np.ones(structure.largest_degree, np.int32)
    elif isinstance(structure, Lattice) and structure.periodic and not has_empty_sites:
        links, reach, times = structure.group_links()
    else:
        return None
    # The counts have a known total, so that of one code is left out. Each total has a block of situations, in which the
    # other counts are the digits of a number.
    total_by_place = np.r_[0, times.cumsum()][np.diff(reach.first)]
    totals, (left_out, *counted) = np.unique(total_by_place), range(0 if has_empty_sites else 1, codes)
    radix, code_count = 1 + int(totals[-1]), 1 << (codes - 1).bit_length()
    digit_values = [code_count * radix**digit for digit in range(len(counted))]
    if codes > CODES or digit_values[-1] * int((1 + totals).sum()) > most:
        return None
    sizes = digit_values[-1] * (1 + totals)
    firsts, increments = sizes.cumsum() - sizes, np.array([0] * (codes - len(counted)) + digit_values)

    in_block = np.arange(sizes.sum()) - firsts.repeat(sizes)
    own, around = in_block % code_count, np.zeros((len(in_block), codes), np.int64)
    around[:, counted] = in_block[:, None] // digit_values % radix
    around[:, left_out] = totals.repeat(sizes) - around.sum(axis=1)
    own[(own >= codes) | (around[:, left_out] < 0)] = EMPTY  # no site is ever in these situations

    scores, first_by_place = _scores(game, own, around), firsts[np.searchsorted(totals, total_by_place)]
    interior = _interior(game, reach, times, increments, np.min_scalar_type(len(own) - 1).itemsize)
    return Situations(links, reach, times, code_count - 1, increments, first_by_place, scores, *interior), own, around


@dataclass(frozen=True)
class _Request:
    """Games that differ only in their seeds or their starts share their tables, which cost as much as a small run."""

    game: Game = field(compare=False)
    has_empty_sites: bool
    by_weight: bool
    all_that_matters: Hashable


def tables_of(game: Game, has_empty_sites: bool) -> Tables | None:
    """None if `imitation.py` cannot run this game."""
    scenario, _, structure, payoffs, rule, _ = game
    is_small = len(scenario.strategies) == 2 and structure.largest_degree <= MOST_IN_SIGHT and not payoffs.in_groups
    by_weight = rule.update in (BEST, PROPORTIONAL) and is_small and scenario.timing != "continuous"
    if (
        (rule.mutation and scenario.timing == "continuous")
        or payoffs.doubt
        or not (by_weight or rule.update in PAIRWISE)
    ):
        return None
    scoring = payoffs.table.tobytes(), payoffs.in_groups, payoffs.is_mean
    return _tables(_Request(game, has_empty_sites, by_weight, (structure, rule, scoring)))


@lru_cache(maxsize=2)
def _tables(request: _Request) -> Tables | None:
    game, by_weight, rule = request.game, request.by_weight, request.game.rule
    if not (found := _situations(game, request.has_empty_sites, _MOST_FOR_PAIRS if by_weight else _MOST_SITUATIONS)):
        return None
    situations, own, around = found
    scores, degrees = situations.scores, np.diff(situations.links.first)
    ranked_scores = np.unique(scores[own != EMPTY])
    fewest_neighbours, most_neighbours = int(degrees.min()), int(degrees.max())
    unlike = around[:, 1:].sum(axis=1) - around[np.arange(len(own)), own] * (own != EMPTY)
    has_unlike_in_reach = (unlike > 0) & ((own != EMPTY) | rule.colonises)
    tables = Tables(situations, common_degree(situations.links), has_unlike_in_reach)
    if by_weight:
        ranks = np.choose(own, [0, 1, -1 if rule.update == BEST else 1]) * (1 + np.searchsorted(ranked_scores, scores))
        in_sight = np.zeros((len(degrees), MOST_IN_SIGHT), np.int32)
        in_sight[np.arange(MOST_IN_SIGHT) < degrees[:, None]] = situations.links.offsets
        return tables._replace(
            in_sight=in_sight.ravel(),
            ranks=ranks.astype(np.int16),
            weights=_weights(rule, own, scores, ranked_scores) if rule.update == PROPORTIONAL else tables.weights,
        )
    if situations.interior != _NOWHERE and len(scores) <= _MOST_FOR_PAIRS:
        return tables._replace(odds=_odds(rule, own, scores))
    widest = 1 + float(np.ptp(ranked_scores))
    least_gains, _ = _gains_by_dice(rule, rule.games or max(fewest_neighbours, 1) + rule.self_play, widest)
    _, sure_gains = _gains_by_dice(rule, rule.games or most_neighbours + rule.self_play, widest)
    bars = np.array([-np.inf] + [0.0] * situations.code_bits)
    return tables._replace(degree=1, bars=bars, least_gains=least_gains, sure_gains=sure_gains)
