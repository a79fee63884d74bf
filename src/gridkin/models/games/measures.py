"""What is measured in the dilemma."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridkin.core.geometry import STEPS, Counts, State, with_margin
from gridkin.models.games.keys import DilemmaScenario
from gridkin.models.games.scores import COOPERATOR, DEFECTOR
from gridkin.models.measures import Measure, Measures


def _count_games(state: State, connectivity: int, periodic: bool) -> list[int]:
    """How many pairs of neighbours both cooperate, differ, and both defect."""
    (height, width), padded = state.shape, with_margin(state, periodic)
    products_of_codes = COOPERATOR * COOPERATOR, COOPERATOR * DEFECTOR, DEFECTOR * DEFECTOR
    counts = np.zeros(3, np.int64)
    for dy, dx in STEPS[connectivity][: connectivity // 2]:  # one of each two opposite steps, so a pair counts once
        products = state * padded[1 + dy : 1 + dy + height, 1 + dx : 1 + dx + width]
        counts += [np.count_nonzero(products == product) for product in products_of_codes]
    return list(map(int, counts))


class DilemmaMeasures(Measures[DilemmaScenario]):
    headline = "cooperator_fraction"

    def level(self, populations: Counts) -> NDArray[np.float64]:
        """The cooperators' share of the players, and 0 where there are none."""
        level: NDArray[np.float64] = populations[..., COOPERATOR] / np.maximum(populations[..., 1:].sum(axis=-1), 1)
        return level

    def fates(self, populations: Counts) -> dict[str, NDArray[np.bool_]]:
        """The extinction or the fixation of cooperators."""
        return {"extinction": populations[..., COOPERATOR] == 0, "fixation": populations[..., DEFECTOR] == 0}

    @property
    def variables(self) -> dict[str, Measure]:
        return {"mean_payoff": Measure("mean score", axis="player", labels=(*self.codes.kinds[1:], "all"))}

    def measure(self, state: State) -> dict[str, Any]:
        return {"mean_payoff": self._mean_scores(state)}

    def _mean_scores(self, state: State) -> list[float]:
        """Total scores follow from how many games each pair of kinds plays."""
        payoff, self_play = self.scenario.payoff, self.scenario.self_interaction
        cooperators, defectors = (int(np.count_nonzero(state == kind)) for kind in (COOPERATOR, DEFECTOR))
        both_cooperate, mixed, both_defect = _count_games(state, self.scenario.connectivity, self.scenario.periodic)
        of_cooperators = payoff.R * (2 * both_cooperate + self_play * cooperators) + payoff.S * mixed
        of_defectors = payoff.P * (2 * both_defect + self_play * defectors) + payoff.T * mixed
        totals = (of_cooperators, of_defectors, of_cooperators + of_defectors)
        players = (cooperators, defectors, cooperators + defectors)
        return [float(total / count) if count else np.nan for total, count in zip(totals, players, strict=True)]
