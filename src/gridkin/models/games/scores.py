"""Scores, from how many players of each strategy a site has around it.

Every game is a table of payoffs by the size of the group: what a player gets for each other member, and what it gets
besides. A game between two players has a table of one size. The counts are whole numbers and are kept up to date, and
a score is worked out from them when it is needed. So it never depends on the path by which a state was reached.

Ties are exact. Where they fit, payoffs are whole numbers of a common `unit`, which floats add without error. Where they
do not, two scores that are close are subtracted again in long arithmetic, digit by digit.
"""

import math
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridkin.core.compiled import inline, kernel, subroutine
from gridkin.core.links import Indices, Links, follow, itself_or_neighbour, links_of
from gridkin.core.structure import Network, Structure
from gridkin.models.games.keys import EMPTY, PlayersScenario

Floats = NDArray[np.float64]
ITSELF = 0  # the column of a table with what a player gets besides
_LARGEST_EXACT_GROUP = 441  # that of the widest neighbourhood; beyond it, the common unit has too many digits
_TIE = 1e-9


class Population(NamedTuple):
    links: Links
    cells: NDArray[np.uint8]  # by site: its state code
    around: Indices  # (site, state code): how many of its neighbours have that code


class Payoffs(NamedTuple):
    table: Floats  # (group size, own code, other's code or ITSELF), in units
    unit: float  # how many units make a payoff of 1
    in_groups: int  # 0 or 1, as are the next two
    self_play: int
    is_mean: int
    doubt: float  # scores that are closer than this may be in the wrong order; 0 if `table` is exact
    digits: NDArray[np.int64]  # (digit, *table.shape): the exact table, lowest digit first; with none, doubt is a tie
    digit_bits: int
    digit_values: Floats


@inline
def _players_around(population: Population, site: int) -> int:
    players = 0
    for code in range(1, population.around.shape[1]):
        players += population.around[np.uint64(site), code]
    return players


@inline
def _from_neighbours(population: Population, table: NDArray[Any], size: int, own: int, site: int) -> Any:
    total = table[size, own, ITSELF]
    for code in range(1, population.around.shape[1]):
        total += table[size, own, code] * population.around[np.uint64(site), code]
    return total


@inline
def _total_and_games(population: Population, payoffs: Payoffs, table: NDArray[Any], site: int) -> tuple[Any, int]:
    """A player's payoffs added up by `table`, and the number of games or groups that they come from."""
    own = population.cells[np.uint64(site)]
    if not payoffs.in_groups:
        return _from_neighbours(population, table, 0, own, site), _players_around(population, site) + payoffs.self_play
    total, groups = table[0, EMPTY, ITSELF], 0  # zero, in the table's type
    first, end = links_of(population.links, site)
    for link in range(first - 1, end):
        head = itself_or_neighbour(population.links, site, first, link)
        size = 1 + _players_around(population, head)
        if population.cells[head] != EMPTY and size > 1:
            # The other members are the head's neighbours, with the head in the place of the player itself.
            head_for_itself = table[size, own, population.cells[head]] - table[size, own, own]
            total, groups = total + _from_neighbours(population, table, size, own, head) + head_for_itself, groups + 1
    return total, groups


@inline
def score_of(population: Population, payoffs: Payoffs, site: int) -> float:
    """A player's score, in units."""
    total, games = _total_and_games(population, payoffs, payoffs.table, site)
    return float(total / max(games, 1) if payoffs.is_mean else total)


@subroutine
def _exact_gain(population: Population, payoffs: Payoffs, site: int, other: int) -> float:
    """Digits may be negative, and are carried so that each is small. Then the highest that is not 0 gives the sign."""
    gain, carry, half, divisor = 0.0, 0, 1 << payoffs.digit_bits - 1, 1
    for index in range(len(payoffs.digits)):
        mine, my_games = _total_and_games(population, payoffs, payoffs.digits[index], site)
        theirs, their_games = _total_and_games(population, payoffs, payoffs.digits[index], other)
        if payoffs.is_mean:
            my_games, their_games = max(my_games, 1), max(their_games, 1)
            mine, theirs, divisor = mine * their_games, theirs * my_games, my_games * their_games
        carry += theirs - mine
        digit = carry if index == len(payoffs.digits) - 1 else (carry + half) % (2 * half) - half
        gain, carry = gain + digit * payoffs.digit_values[index], (carry - digit) >> payoffs.digit_bits
    return gain / divisor


@inline
def gain_of(population: Population, payoffs: Payoffs, site: int, other: int, rough: float) -> float:
    """How much more `other` scores than `site`, given the difference of their `score_of`."""
    return _exact_gain(population, payoffs, site, other) if abs(rough) < payoffs.doubt else rough


@inline
def count_around(population: Population, site: int) -> None:
    first, end = links_of(population.links, site)
    population.around[site] = 0
    for link in range(first, end):
        population.around[site, population.cells[follow(population.links, site, link)]] += 1


@kernel
def count_all(population: Population) -> None:
    for site in range(len(population.cells)):
        count_around(population, site)


@kernel
def scores_of_all(population: Population, payoffs: Payoffs) -> Floats:
    """In units, and 0 for an empty site."""
    return np.array([score_of(population, payoffs, site) for site in range(len(population.cells))])


@kernel
def score_with_no_counts(population: Population, payoffs: Payoffs, site: int) -> float:
    """It counts only what this one score needs."""
    first, end = links_of(population.links, site)
    for link in range(first - 1, end):
        count_around(population, itself_or_neighbour(population.links, site, first, link))
    return score_of(population, payoffs, site)


def uncounted(state: NDArray[Any], structure: Structure, strategies: int) -> Population:
    return Population(
        structure.links, state.astype(np.uint8, copy=False).ravel(), np.zeros((state.size, 1 + strategies), np.int32)
    )


def population_of(state: NDArray[Any], structure: Structure, strategies: int) -> Population:
    """It has a copy of the state."""
    count_all(population := uncounted(state.copy(), structure, strategies))
    return population


def _table(scenario: PlayersScenario, largest_group: int, dtype: type) -> NDArray[Any]:
    """Of floats, or of fractions if the type is `object`."""
    codes = 1 + len(scenario.strategies)
    table: NDArray[Any] = np.zeros((largest_group + 1, codes, codes), dtype)
    sizes: Any = range(2, largest_group + 1) if dtype is object else [np.arange(2, largest_group + 1)]
    for size in sizes if scenario.plays_in_groups else [0]:
        rows = zip(scenario.payoffs_from_itself(size), scenario.payoffs_from_others(size), strict=True)
        for own, (from_itself, from_others) in enumerate(rows, 1):
            for column, payoff in enumerate([from_itself, *from_others]):
                table[size, own, column] = payoff
    return table


def _in_digits(whole: NDArray[Any], bits: int, unit: int) -> tuple[NDArray[np.int64], int, Floats]:
    places = range(0, int(np.abs(whole).max()).bit_length() + 1, bits)
    digits = np.array([np.sign(whole) * ((np.abs(whole) >> place) % 2**bits) for place in places], np.int64)
    return digits, bits, np.array([2**place / unit for place in places])


def payoffs_of(scenario: PlayersScenario, structure: Structure) -> Payoffs:
    in_groups, is_mean, most_games = scenario.plays_in_groups, scenario.score == "mean", structure.largest_degree + 1
    largest_group, kind = most_games if in_groups else 0, (int(in_groups), int(scenario.self_interaction), int(is_mean))
    no_digits = np.zeros((0, 0, 0, 0), np.int64), 1, np.zeros(0)
    is_irregular_network = isinstance(structure, Network) and np.ptp(structure.degrees) > 0
    if largest_group > _LARGEST_EXACT_GROUP or (in_groups and is_irregular_network):
        return Payoffs(_table(scenario, largest_group, float), 1.0, *kind, _TIE, *no_digits)
    exact = _table(scenario, largest_group, object)
    unit = math.lcm(*(payoff.denominator for payoff in exact.flat))
    whole = np.frompyfunc(int, 1, 1)(exact * unit)
    # How many payoffs a score adds up. Comparing two means multiplies by a number of games too.
    terms = most_games * (most_games + 2 if in_groups else 1) * (most_games if is_mean else 1)
    if max(np.abs(whole).max() * terms, unit) < 2**52:
        return Payoffs(whole.astype(float), float(unit), *kind, 0.0, *no_digits)
    table = exact.astype(float)
    doubt = _TIE * np.abs(table).max() * most_games
    return Payoffs(table, 1.0, *kind, doubt, *_in_digits(whole, 60 - terms.bit_length(), unit))


def score_range(payoffs: Payoffs, degree: int) -> tuple[float, float]:
    """Bounds on the score of a player with at most this many neighbours. They include 0."""
    table = payoffs.table[: degree + 2, 1:] / payoffs.unit
    itself, others, games = table[:, :, ITSELF], table[:, :, 1:], 1 if payoffs.is_mean else degree + 1
    if payoffs.in_groups:
        members = np.arange(len(table))[:, None] - 1
        ends = [games * (itself + members * others.min(axis=2)), games * (itself + members * others.max(axis=2))]
    else:
        ends = [itself, others] if payoffs.is_mean else [itself, itself[:, :, None] + degree * others]
    return min(0, *(float(end.min()) for end in ends)), max(0, *(float(end.max()) for end in ends))


def as_text(score: float, payoffs: Payoffs, most_games: int) -> str:
    """A score in units, for people. It is a fraction if a short decimal would hide what a comparison may turn on."""
    short = f"{score / payoffs.unit + 0:.10g}"
    if payoffs.doubt:
        return short
    exact = Fraction(score).limit_denominator(most_games) / int(payoffs.unit)
    return short if Fraction(short) == exact else str(exact)
