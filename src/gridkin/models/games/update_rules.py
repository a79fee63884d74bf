"""The built-in update rules. Like a user's own, each is a function of the `Player` whose turn it is.

docs/architecture.md lists the steps to add one.
"""

import math
from typing import TYPE_CHECKING, NamedTuple, get_args

from gridkin.core.compiled import inline, subroutine
from gridkin.core.links import Links, links_of
from gridkin.core.randomness import Bits, below, uniform
from gridkin.core.structure import Structure
from gridkin.models.games.games import MatrixScenario
from gridkin.models.games.keys import EMPTY, PlayersScenario, Update
from gridkin.models.games.scores import Floats, Payoffs

if TYPE_CHECKING:
    from gridkin.models.games.player import Player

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
def _compare_with_neighbour(me: "Player", rule: Rule) -> None:
    """`fermi` and `replicator`."""
    other = me.random_neighbour()
    if other.strategy == EMPTY:
        chance = 0.0
    elif me.strategy in (EMPTY, other.strategy):
        chance = 1.0
    else:
        gain = other._lead_over(me, other._units - me._units)
        chance = chance_to_copy(rule, gain, games_of_pair(rule, me._world.population.links, me.site, other.site))
    me._consider(other, chance)
    if me.random() < chance:
        me.strategy = other.strategy


@subroutine
def _copy_best(me: "Player") -> None:
    """The highest scorer among the site and its neighbours. If different strategies share that score, it stays."""
    best, best_score, is_tie = me, me._units, False
    for other in me.neighbours:
        if other.strategy != EMPTY:
            score = other._units
            gain = 1.0 if best.strategy == EMPTY else other._lead_over(best, score - best_score)
            if gain > 0:
                best, best_score, is_tie = other, score, False
            elif gain == 0 and other.strategy != best.strategy:
                is_tie = True
    if best.strategy != EMPTY:
        me._consider(best, 0.0 if is_tie else 1.0)
        if not is_tie:
            me.strategy = best.strategy


@subroutine
def _copy_by_weight(me: "Player", rule: Rule, strategies: int, weights: Floats) -> None:
    """A player drawn by weight from the neighbours and, under `proportional`, the site itself. `weights` is room."""
    candidates = me._neighbourhood(rule.update == PROPORTIONAL)
    best = total = 0.0
    for index, other in enumerate(candidates):
        weights[index] = other._units
        best = max(best, weights[index])
    for index, other in enumerate(candidates):
        weights[index] = 0.0 if other.strategy == EMPTY else weight_of(rule, weights[index], best)
        total += weights[index]
    # The weights are laid end to end: by strategy, and then by position.
    dice, chosen, passed = me.random() * total, me, 0.0
    for strategy in range(1, 1 + strategies):
        for index, other in enumerate(candidates):
            if other.strategy == strategy and weights[index] > 0 and passed <= dice:
                chosen, passed = other, passed + weights[index]
                me._consider(other, weights[index] / total)
    me.strategy = chosen.strategy


@inline
def update_by_rule(me: "Player", rule: Rule, strategies: int, weights: Floats) -> None:
    """Any rule but `birth_death`, which is in `timings.py`."""
    if is_pairwise(rule):
        _compare_with_neighbour(me, rule)
    elif rule.update == BEST:
        _copy_best(me)
    else:
        _copy_by_weight(me, rule, strategies, weights)


@inline
def mutant_of(rule: Rule, bits: Bits, strategies: int) -> int:
    """The strategy that an updated player mutates to, or EMPTY if it does not mutate."""
    strategy, bits = below(bits, strategies)
    return 1 + strategy if uniform(bits) < rule.mutation else EMPTY
