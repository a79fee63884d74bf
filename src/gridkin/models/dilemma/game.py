"""Exact scores, and the tables that the kernels read them from.

A cell's *situation* is its kind and how many of its neighbours cooperate and defect, in one byte:
`81 * kind + 9 * cooperators + defectors`. Its score depends on nothing else.
"""

import math
from fractions import Fraction
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from gridkin.lattice.geometry import STEPS, State, sum_over_neighbours, with_margin
from gridkin.models.dilemma.keys import DilemmaScenario, Payoff

EMPTY, COOPERATOR, DEFECTOR = 0, 1, 2
PER_KIND, SITUATIONS = 81, 243
AS_NEIGHBOUR = np.array([0, 9, 1], np.uint8)  # what a cell of each kind adds to its neighbours' situations
KINDS = np.arange(SITUATIONS) // PER_KIND


class Game:
    def __init__(self, payoff: Payoff, neighbours: int, self_interaction: bool) -> None:
        self.payoff, self.neighbours, self.self_interaction = payoff, neighbours, self_interaction
        self._unit = math.lcm(*(value.denominator for _, value in payoff))
        reward, sucker, temptation, punishment = (int(value * self._unit) for _, value in payoff)
        # Python integers, in units of 1 / _unit, for the situations that a player can be in.
        scores = {}
        for c in range(neighbours + 1):
            for d in range(neighbours + 1 - c):
                scores[PER_KIND * COOPERATOR + 9 * c + d] = (c + self_interaction) * reward + d * sucker
                scores[PER_KIND * DEFECTOR + 9 * c + d] = c * temptation + (d + self_interaction) * punishment
        self._scores = scores
        self._players, self._column = np.array(list(scores)), np.array(list(scores.values()), object)[:, None]

    def situations(self, state: State, periodic: bool) -> NDArray[np.uint8]:
        kinds = state.astype(np.uint8, copy=False)
        added = (kinds == COOPERATOR) * AS_NEIGHBOUR[COOPERATOR] + (kinds == DEFECTOR)
        return sum_over_neighbours(added, self.neighbours, periodic) + kinds * np.uint8(PER_KIND)

    def score(self, situation: int) -> Fraction:
        return Fraction(self._scores.get(situation, 0), self._unit)

    @cached_property
    def scores(self) -> NDArray[np.float64]:
        """By situation, rounded: for showing and averaging, never for comparing."""
        scores = np.zeros(SITUATIONS)
        scores[self._players] = self._column[:, 0] / self._unit
        return scores

    @cached_property
    def ranks(self) -> NDArray[np.int8]:
        """By situation, the score's place in the order of all scores, from 1: negated for defectors, 0 if empty."""
        place = {score: index + 1 for index, score in enumerate(sorted(set(self._scores.values())))}
        ranks = np.zeros(SITUATIONS, np.int8)
        ranks[self._players] = [place[score] for score in self._scores.values()]
        return np.where(KINDS == DEFECTOR, -ranks, ranks)

    def _by_pair(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        table = np.zeros((SITUATIONS, SITUATIONS))
        table[np.ix_(self._players, self._players)] = values
        return table

    def fermi(self, noise: float) -> NDArray[np.float64]:
        """`[mine, theirs]`: the chance to copy, `1 / (1 + exp(-gain / noise))`."""
        gains = ((self._column.T - self._column) / self._unit).astype(float)
        with np.errstate(over="ignore"):
            return self._by_pair(1 / (1 + np.exp(-gains / noise)))

    def replicator(self) -> NDArray[np.float64]:
        """`[mine, theirs]`: the chance to copy, `max(0, gain) / (games * (largest - smallest payoff))`."""
        payoffs = [int(value * self._unit) for _, value in self.payoff]
        widest = (self.neighbours + self.self_interaction) * (max(payoffs) - min(payoffs))
        gains = self._column.T - self._column
        # With four equal payoffs a cell with more neighbours still gains; the formula's limit is to copy it.
        return self._by_pair(np.clip((gains / widest if widest else gains).astype(float), 0, 1))

    def proportional(self, exponent: float) -> NDArray[np.float64]:
        """`[best in sight, player]`: the player's weight. Dividing by the best score first keeps the power finite."""
        ratios = (self._column.T / np.maximum(self._column, 1)).astype(float)
        return self._by_pair(np.minimum(ratios, 1) ** exponent)


@lru_cache(maxsize=32)
def _game(payoff: Payoff, neighbours: int, self_interaction: bool) -> Game:
    return Game(payoff, neighbours, self_interaction)


def game_of(scenario: DilemmaScenario) -> Game:
    return _game(scenario.payoff, scenario.neighbours, scenario.self_interaction)


def count_games(state: State, connectivity: int, periodic: bool) -> tuple[int, int, int]:
    """How many pairs of neighbours both cooperate, differ, and both defect. The product of their codes tells which."""
    (height, width), padded = state.shape, with_margin(state, periodic)
    counts = np.zeros(3, np.int64)
    for dy, dx in STEPS[connectivity][: connectivity // 2]:
        products = state * padded[1 + dy : 1 + dy + height, 1 + dx : 1 + dx + width]
        counts += [np.count_nonzero(products == product) for product in (1, 2, 4)]
    return int(counts[0]), int(counts[1]), int(counts[2])
