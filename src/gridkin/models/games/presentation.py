"""How the games are shown."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gridkin.core.geometry import Cell, Frame, State
from gridkin.core.keys import fold
from gridkin.core.pictures import Picture, ramp
from gridkin.core.structure import Network
from gridkin.models.games.dynamics import GamePart
from gridkin.models.games.explanation import Explainer
from gridkin.models.games.games import MatrixScenario
from gridkin.models.games.keys import EMPTY, PlayersScenario
from gridkin.models.games.lab_options import hidden_keys, keys_with_option
from gridkin.models.games.scores import Floats, population_of, score_range, scores_of_all
from gridkin.models.games.wording import methods_of, words_for
from gridkin.models.presentation import Colouring, Explanation, KindStyle, LabLayout, Matrix, Presentation, View

GREY, YELLOW, RED, BLUE, GREEN = "#b8b8b8", "#f6d32d", "#d7301f", "#0072b2", "#2fa84f"
# Okabe and Ito's colours first, which colour-blind readers can tell apart, and then some of Paul Tol's.
_STRATEGY_COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#e8cc1e", "#cc79a7", "#56b4e9", "#e69f00", "#1a1a1a"),
    *("#332288", "#882255", "#999933", "#44aa99", "#ee99aa", "#663333", "#bbccee", "#777777"),
)
_IN_FIGURES = {"Empty": "#e0e0e0", "cooperator": _STRATEGY_COLOURS[0], "defector": _STRATEGY_COLOURS[1]}
_USUAL = ("cooperator", "defector", "moralist", "immoralist")
_SHADES = 64


def _by_last_two_generations(view: View) -> Picture:
    """Nowak and May's code. A cell with no player before it counts as staying."""
    before = view.state if view.previous is None else view.previous
    changed = (before != view.state) & (before != EMPTY) & (view.state != EMPTY)
    legend = {
        "stays cooperator": BLUE,
        "stays defector": RED,
        "defector to cooperator": GREEN,
        "cooperator to defector": YELLOW,
    }
    return Picture((view.state + changed * np.uint8(2)).astype(np.uint8), (GREY, *legend.values()), legend)


def _by_strategy(view: View) -> Picture:
    """The dilemma in the colours that these strategies have in every other game."""
    return Picture(view.state.astype(np.uint8), tuple(_IN_FIGURES.values()), _IN_FIGURES)


class GamePresentation(GamePart, Presentation[PlayersScenario]):
    def words_for(self, key: str) -> list[str]:
        return words_for(key) or super().words_for(key)

    def methods(self) -> dict[str, str]:
        return methods_of(self.scenario)

    @property
    def kinds(self) -> Sequence[KindStyle]:
        """The usual strategies keep their colours, whatever their order. The others take those that are left."""
        names = self.scenario.strategies
        own = {name: _STRATEGY_COLOURS[_USUAL.index(fold(name))] for name in names if fold(name) in _USUAL}
        spare = (colour for colour in _STRATEGY_COLOURS if colour not in own.values())
        colours = {"Empty": "#e0e0e0"} | {name: own.get(name) or next(spare) for name in names}
        return [KindStyle(name, colour, colour) for name, colour in colours.items()]

    @property
    def _nouns(self) -> Sequence[str]:
        """By state code, as a sentence has them."""
        return self.codes.kinds

    def colourings(self) -> dict[str, Colouring]:
        common = super().colourings()
        strategies, by_score = common["kinds"]._replace(label="Strategies"), Colouring("Score", self._by_score)
        return {"kinds": strategies, "score": by_score, "cluster_size": common["cluster_size"]}

    def _on_scale(
        self, state: State, values: Floats, ends: tuple[float, float], limits: tuple[float, float]
    ) -> Picture:
        """The scale runs between `ends`, and no value can pass `limits`."""
        (low, high), palette = ends, (self.kinds[0].colour, *ramp(_SHADES + 1))
        shares = (np.nan_to_num(values, nan=low).clip(low, high) - low) / (high - low or 1)
        shades = 1 + np.rint(shares * _SHADES).astype(np.uint8)
        labels = {shade: f"{low + (high - low) * shade / _SHADES:.3g}" for shade in range(0, _SHADES + 1, 16)}
        labels[0] += " or less" if limits[0] < low else ""
        labels[_SHADES] += " or more" if limits[1] > high else ""
        legend = {label: palette[1 + shade] for shade, label in labels.items()}
        return Picture(shades.reshape(state.shape) * (state != EMPTY), palette, legend)

    @property
    def _usual_scores(self) -> tuple[float, float]:
        """For all but the hubs of a network, whose scores would leave the rest in one colour."""
        structure = self.structure
        degree = np.quantile(structure.degrees, 0.95) if isinstance(structure, Network) else structure.largest_degree
        return score_range(self.game.payoffs, int(degree))

    def _by_score(self, view: View) -> Picture:
        payoffs, population = self.game.payoffs, population_of(view.state, self.structure, len(self.codes.kinds) - 1)
        scores, limits = scores_of_all(population, payoffs), score_range(payoffs, self.structure.largest_degree)
        return self._on_scale(view.state, scores / payoffs.unit, self._usual_scores, limits)

    def _explainer(self, cell: Cell) -> Explainer:
        return Explainer(self.game, self._nouns, cell[0] * self.structure.shape[1] + cell[1])

    def explain(self, before: Frame | None, frame: Frame, generation: int, cell: Cell) -> Explanation:
        return self._explainer(cell).explain(before, frame, generation)

    def describe(self, frame: Frame, cell: Cell) -> str:
        return self._explainer(cell).describe(frame)

    def lab_layout(self) -> LabLayout:
        scenario, nouns, matrix = self.scenario, self._nouns[1:], None
        if isinstance(scenario, MatrixScenario):
            rows = dict(zip(nouns, map(tuple, scenario.payoff_keys), strict=True))
            matrix = Matrix("Payoff matrix", tuple(f"meets {noun}" if len(nouns) < 3 else noun for noun in nouns), rows)
        featured: tuple[str, ...] = "strategies", "r", "fine", "punishment_cost", "update", "selection", "timing"
        featured += tuple(f"network.{key}" for key in ("kind", "nodes", "degree", "rewiring", "size"))
        choices = {"initial.background": list(map(fold, self.codes.kinds))}
        return LabLayout(super().lab_layout().brushes, featured, matrix, hidden_keys(scenario), choices)

    def with_option(self, key: str, value: Any) -> dict[str, Any]:
        return keys_with_option(self.scenario, key, value)


class DilemmaPresentation(GamePresentation):
    kinds = (
        KindStyle("Empty", GREY, "#e0e0e0"),
        KindStyle("Lemming (cooperator)", YELLOW, "#e69f00"),
        KindStyle("Rat (defector)", RED, "#0060a0"),
    )
    _nouns = ("empty", "Lemming", "Rat")
    figure_colouring = "strategies"

    def figure_colours(self) -> dict[str, str]:
        return dict(zip(self.codes.kinds, _IN_FIGURES.values(), strict=True))

    def colourings(self) -> dict[str, Colouring]:
        common = Presentation.colourings(self)
        return {
            "kinds": common.pop("kinds")._replace(label="Rats and Lemmings"),
            "strategies": Colouring("Cooperators and defectors", _by_strategy),
            "nowak_may": Colouring("Nowak and May's four colours", _by_last_two_generations, needs_previous=True),
            "score": Colouring("Score", self._by_score),
        } | common

    def lab_layout(self) -> LabLayout:
        layout = super().lab_layout()
        return layout._replace(brushes=[brush._replace(label=brush.label.split()[0]) for brush in layout.brushes])
