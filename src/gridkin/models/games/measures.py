"""What is measured in the games."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridkin.core.geometry import Counts, Frame, State, with_margin
from gridkin.core.structure import Lattice
from gridkin.models.games.dynamics import GamePart
from gridkin.models.games.games import MatrixScenario
from gridkin.models.games.keys import PlayersScenario
from gridkin.models.games.scores import Floats, population_of, scores_of_all
from gridkin.models.measures import Measure, Measures


def _totals_from_pairs(state: State, players: Counts, scenario: MatrixScenario, lattice: Lattice) -> list[Any]:
    """The two strategies' total scores follow from how many pairs of neighbours there are of each sort."""
    (height, width), padded, pairs = state.shape, with_margin(state, lattice.periodic), np.zeros(3, np.int64)
    for dy, dx in lattice.steps[: lattice.connectivity // 2]:  # one of each two opposite steps, so a pair counts once
        products = state * padded[1 + dy : 1 + dy + height, 1 + dx : 1 + dx + width]
        pairs += [np.count_nonzero(products == product) for product in (1 * 1, 1 * 2, 2 * 2)]
    among_own, mixed = (2 * pairs[::2] + scenario.self_interaction * players).tolist(), int(pairs[1])
    return [row[own] * among_own[own] + row[1 - own] * mixed for own, row in enumerate(scenario.matrix)]


def means_by_player(totals: list[Any], players: Counts) -> list[float]:
    """For each strategy, and then for all."""
    groups = zip([*totals, sum(totals)], [*players.tolist(), int(players.sum())], strict=True)
    return [float(total / count) if count else np.nan for total, count in groups]


class GameMeasures(GamePart, Measures[PlayersScenario]):
    @property
    def _main_kind(self) -> int:
        """The cooperators', or else the first strategy's."""
        return self.codes.kinds.index("cooperator") if "cooperator" in self.codes.kinds else 1

    @property
    def headline(self) -> str:  # type: ignore[override]
        return f"{self.codes.kinds[self._main_kind]}_fraction"

    def _fraction(self, populations: Counts, code: int) -> NDArray[np.float64]:
        """A strategy's share of the players, and 0 where there are none."""
        fraction: NDArray[np.float64] = populations[..., code] / np.maximum(populations[..., 1:].sum(axis=-1), 1)
        return fraction

    def level(self, populations: Counts) -> NDArray[np.float64]:
        return self._fraction(populations, self._main_kind)

    def levels(self, populations: Counts) -> dict[str, NDArray[np.float64]]:
        names = enumerate(self.scenario.strategies, 1)
        return super().levels(populations) | {f"{name}_fraction": self._fraction(populations, n) for n, name in names}

    def ending(self, populations: Counts) -> dict[str, str]:
        return {
            "survivors": ", ".join(name for code, name in enumerate(self.codes.kinds) if code and populations[code])
        }

    def fates(self, populations: Counts) -> dict[str, NDArray[np.bool_]]:
        strategies_left = np.count_nonzero(populations[..., 1:], axis=-1)
        return {} if self.scenario.mutation else {"extinction": strategies_left == 0, "fixation": strategies_left == 1}

    @property
    def largest_cluster_columns(self) -> dict[str, int]:
        return {f"largest_cluster_{name}": code for code, name in enumerate(self.scenario.strategies, 1)}

    def _by_player(self, description: str) -> Measure:
        return Measure(description, axis="player", labels=(*self.codes.kinds[1:], "all"))

    @property
    def variables(self) -> dict[str, Measure]:
        return {"mean_payoff": self._by_player("mean score")}

    def _players(self, state: State) -> Counts:
        return np.array([np.count_nonzero(state == code) for code in range(1, len(self.codes.kinds))])

    def _totals(self, state: State, values: Floats) -> list[float]:
        """Of a value at each site, by strategy."""
        return list(np.bincount(state.ravel(), values.ravel(), len(self.codes.kinds))[1:])

    def measure(self, frame: Frame) -> dict[str, Any]:
        state, players = frame.state, self._players(frame.state)
        if plain := self.plain_matrix_game:
            return {"mean_payoff": means_by_player(_totals_from_pairs(state, players, *plain), players)}
        scores = scores_of_all(population_of(state, self.structure, len(players)), self.game.payoffs)
        totals = [total / self.game.payoffs.unit for total in self._totals(state, scores)]
        return {"mean_payoff": means_by_player(totals, players)}


class DilemmaMeasures(GameMeasures):
    """It speaks only of cooperators, since defectors are the rest."""

    def levels(self, populations: Counts) -> dict[str, NDArray[np.float64]]:
        return {self.headline: self.level(populations)}

    def ending(self, populations: Counts) -> dict[str, str]:
        return {}

    @property
    def largest_cluster_columns(self) -> dict[str, int]:
        return {"largest_cluster": 1}

    def fates(self, populations: Counts) -> dict[str, NDArray[np.bool_]]:
        """The extinction or the fixation of cooperators."""
        fates = {"extinction": populations[..., 1] == 0, "fixation": populations[..., 2] == 0}
        return {} if self.scenario.mutation else fates
