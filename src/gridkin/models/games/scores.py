"""Exact scores, by situation.

A cell's *situation* is its kind and how many of its neighbours cooperate and defect, in one byte:
`81 * kind + 9 * cooperators + defectors`. Its score depends on nothing else, so the kernels look it up.
"""

import math
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridkin.core.geometry import State, sum_over_neighbours
from gridkin.models.codes import Codes
from gridkin.models.games.keys import DilemmaScenario, Payoff

EMPTY, COOPERATOR, DEFECTOR = 0, 1, 2
CODES = Codes(("empty", "cooperator", "defector"), ((1, 1), (1, 2), (2, 1), (2, 2)), background=DEFECTOR)
PER_KIND, SITUATIONS = 81, 243
AS_NEIGHBOUR = np.array([0, 9, 1], np.uint8)  # what a cell of each kind adds to its neighbours' situations
KINDS = np.arange(SITUATIONS) // PER_KIND  # by situation


class Scores:
    """Payoffs and scores are Python integers, in units of 1 / `unit`, so that ties are exact."""

    def __init__(self, payoff: Payoff, neighbours: int, self_play: bool) -> None:
        self.neighbours, self.unit = neighbours, math.lcm(*(value.denominator for _, value in payoff))
        self.payoffs = reward, sucker, temptation, punishment = [int(value * self.unit) for _, value in payoff]
        scores = {}  # only for the situations that a player can be in
        for c in range(neighbours + 1):
            for d in range(neighbours + 1 - c):
                scores[PER_KIND * COOPERATOR + 9 * c + d] = (c + self_play) * reward + d * sucker
                scores[PER_KIND * DEFECTOR + 9 * c + d] = c * temptation + (d + self_play) * punishment
        self._by_situation = scores
        self.possible: NDArray[np.int64] = np.array(list(scores))
        self.exact: NDArray[Any] = np.array(list(scores.values()), object)  # for each possible situation

    def situations(self, state: State, periodic: bool) -> NDArray[np.uint8]:
        kinds = state.astype(np.uint8, copy=False)
        added = (kinds == COOPERATOR) * AS_NEIGHBOUR[COOPERATOR] + (kinds == DEFECTOR)
        return sum_over_neighbours(added, self.neighbours, periodic) + kinds * np.uint8(PER_KIND)

    def score(self, situation: int) -> Fraction:
        return Fraction(self._by_situation.get(situation, 0), self.unit)

    @cached_property
    def rounded(self) -> NDArray[np.float64]:
        """The score by situation: for showing, never for comparing."""
        scores = np.zeros(SITUATIONS)
        scores[self.possible] = self.exact / self.unit
        return scores

    @cached_property
    def ranks(self) -> NDArray[np.int8]:
        """By situation, the score's place in the order of all scores, from 1: negated for defectors, 0 if empty."""
        place = {score: index + 1 for index, score in enumerate(sorted(set(self._by_situation.values())))}
        ranks = np.zeros(SITUATIONS, np.int8)
        ranks[self.possible] = [place[score] for score in self._by_situation.values()]
        return np.where(KINDS == DEFECTOR, -ranks, ranks)


_cached_scores = lru_cache(maxsize=32)(Scores)


def scores_of(scenario: DilemmaScenario) -> Scores:
    return _cached_scores(scenario.payoff, scenario.connectivity, scenario.self_interaction)
