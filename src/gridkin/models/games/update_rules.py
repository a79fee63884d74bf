"""The update rules. Each says whom a site copies, and every timing and every explanation goes by that.

docs/architecture.md lists the steps to add one.
"""

import math
from typing import NamedTuple, get_args

from gridkin.core.compiled import inline, subroutine
from gridkin.core.links import Links, itself_or_neighbour, links_of
from gridkin.core.randomness import Bits, below, uniform
from gridkin.core.structure import Structure
from gridkin.models.games.games import MatrixScenario
from gridkin.models.games.keys import EMPTY, PlayersScenario, Update
from gridkin.models.games.scores import Floats, Payoffs, Population, gain_of, score_of

BEST, FERMI, REPLICATOR, PROPORTIONAL, DEATH_BIRTH, BIRTH_DEATH = range(len(get_args(Update)))
PAIRWISE = (FERMI, REPLICATOR)  # they compare a player with one random neighbour
NOBODY = -1


class Rule(NamedTuple):
    update: int
    colonises: bool
    noise: float
    exponent: float
    selection: float
    mutation: float
    unit: float  # as in `Payoffs`
    payoff_range: float  # the largest less the smallest payoff, in units
    games: int  # what `replicator` divides by; 0 on a network, where the two players decide it
    self_play: int


class Decision(NamedTuple):
    copied: int  # the site whose strategy it takes: itself, if it stays
    considered: int  # the one that it drew or found best, or NOBODY
    chance: float  # that it would copy that one


def rule_of(scenario: PlayersScenario, structure: Structure, payoffs: Payoffs) -> Rule:
    entries = sum(scenario.matrix, ()) if isinstance(scenario, MatrixScenario) else (0,)
    games = structure.connectivity + payoffs.self_play if structure.connectivity else 0
    return Rule(
        get_args(Update).index(scenario.update),
        scenario.empty == "colonised",
        *(scenario.noise, scenario.exponent, scenario.selection or 0.0, scenario.mutation),
        payoffs.unit,
        float((max(entries) - min(entries)) * int(payoffs.unit)),
        1 if payoffs.is_mean else games,
        payoffs.self_play,
    )


@inline
def is_pairwise(rule: Rule) -> bool:
    return rule.update in PAIRWISE


@inline
def chance_to_copy(rule: Rule, gain: float, games: int) -> float:
    """Under a pairwise rule. It never falls as `gain`, the neighbour's score less the player's own, rises."""
    if rule.update == FERMI:
        return 1 / (1 + math.exp(-gain / rule.unit / rule.noise))
    # With equal payoffs, a player with more neighbours still gains. The formula's limit is then to copy it.
    return min(gain / (games * rule.payoff_range), 1.0) if gain > 0 else 0.0


@inline
def games_of_pair(rule: Rule, links: Links, site: int, other: int) -> int:
    if rule.games:
        return rule.games
    (first, end), (their_first, their_end) = links_of(links, site), links_of(links, other)
    return max(end - first, their_end - their_first) + rule.self_play


@inline
def weight_of(rule: Rule, score: float, best: float) -> float:
    """A player's weight in a draw. Dividing by the `best` score in sight keeps a high power finite."""
    if rule.update == PROPORTIONAL:
        return float((score / best if best > 0 else 0.0) ** rule.exponent)
    return max(1 - rule.selection + rule.selection * score / rule.unit, 0.0)


@inline
def _pairwise(population: Population, payoffs: Payoffs, rule: Rule, site: int, other: int, dice: float) -> Decision:
    own, theirs = population.cells[site], population.cells[other]
    if theirs == EMPTY:
        return Decision(site, other, 0.0)
    if (own == theirs) | (own == EMPTY):
        return Decision(other, other, 1.0)
    rough = score_of(population, payoffs, other) - score_of(population, payoffs, site)
    gain = gain_of(population, payoffs, site, other, rough)
    chance = chance_to_copy(rule, gain, games_of_pair(rule, population.links, site, other))
    return Decision(other if dice < chance else site, other, chance)


@subroutine
def _best(population: Population, payoffs: Payoffs, site: int) -> Decision:
    """The highest scorer among the site and its neighbours. If different strategies share that score, it stays."""
    first, end = links_of(population.links, site)
    best, best_score, is_tie = NOBODY, 0.0, False
    for link in range(first - 1, end):
        other = itself_or_neighbour(population.links, site, first, link)
        if population.cells[other] != EMPTY:
            score = score_of(population, payoffs, other)
            gain = 1.0 if best == NOBODY else gain_of(population, payoffs, best, other, score - best_score)
            if gain > 0:
                best, best_score, is_tie = other, score, False
            elif gain == 0 and population.cells[other] != population.cells[best]:
                is_tie = True
    return Decision(site, best, 0.0) if is_tie or best == NOBODY else Decision(best, best, 1.0)


@subroutine
def _by_weight(
    population: Population, payoffs: Payoffs, rule: Rule, site: int, dice: float, weights: Floats
) -> Decision:
    """A player drawn by weight from the neighbours and, under `proportional`, the site itself. `weights` is room."""
    first, end = links_of(population.links, site)
    candidates = range(first - (rule.update == PROPORTIONAL), end)
    best = total = 0.0
    for index, link in enumerate(candidates):
        weights[index] = score_of(population, payoffs, itself_or_neighbour(population.links, site, first, link))
        best = max(best, weights[index])
    for index, link in enumerate(candidates):
        is_player = population.cells[itself_or_neighbour(population.links, site, first, link)] != EMPTY
        weights[index] = weight_of(rule, weights[index], best) if is_player else 0.0
        total += weights[index]
    # The weights are laid end to end: by strategy, and then by position.
    decision, passed = Decision(site, NOBODY, 0.0), 0.0
    for code in range(1, population.around.shape[1]):
        for index, link in enumerate(candidates):
            other = itself_or_neighbour(population.links, site, first, link)
            if population.cells[other] == code and weights[index] > 0:
                decision, passed = Decision(other, other, weights[index] / total), passed + weights[index]
                if dice * total < passed:
                    return decision
    return decision


@inline
def decide(
    population: Population, payoffs: Payoffs, rule: Rule, site: int, drawn: int, dice: float, weights: Floats
) -> Decision:
    """`drawn` is a random neighbour or NOBODY, and `dice` is uniform in [0, 1). `birth_death` is in `timings.py`."""
    if drawn == NOBODY or (population.cells[site] == EMPTY and not rule.colonises):
        return Decision(site, NOBODY, 0.0)
    if is_pairwise(rule):
        return _pairwise(population, payoffs, rule, site, drawn, dice)
    if rule.update == BEST:
        return _best(population, payoffs, site)
    return _by_weight(population, payoffs, rule, site, dice, weights)


@inline
def mutant_of(rule: Rule, bits: Bits, strategies: int) -> int:
    """The strategy that an updated player mutates to, or EMPTY if it does not mutate."""
    strategy, bits = below(bits, strategies)
    return 1 + strategy if uniform(bits) < rule.mutation else EMPTY
