"""What is measured in a rule's runs: what a game has, and the means of its numbers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridkin.core.geometry import Counts, Frame
from gridkin.models.games.measures import GameMeasures, means_by_player
from gridkin.models.games.own.dynamics import OwnPart
from gridkin.models.measures import Measure


class OwnMeasures(OwnPart, GameMeasures):
    def fates(self, populations: Counts) -> dict[str, NDArray[np.bool_]]:
        """An update of the user's own may bring a lost strategy back."""
        return {} if "update" in self.rule.functions else super().fates(populations)

    @property
    def variables(self) -> dict[str, Measure]:
        means = {f"mean_{name}": self._by_player(f"mean of {name}") for name in self.codes.numbers}
        in_tables = {name: measure._replace(in_runs_table=True) for name, measure in means.items()}
        return (super().variables if self.knows_scores else {}) | in_tables

    @property
    def possible_variables(self) -> dict[str, Measure]:
        return (super().variables if self.rule.has_scores else {}) | self.variables

    def measure(self, frame: Frame) -> dict[str, Any]:
        values, players = {"payoff": self.scores(frame)} if self.knows_scores else {}, self._players(frame.state)
        if frame.numbers is not None:
            values |= {name: frame.numbers[..., index] for index, name in enumerate(self.codes.numbers)}
        return {
            f"mean_{name}": means_by_player(self._totals(frame.state, at_sites), players)
            for name, at_sites in values.items()
        }
