"""How the dilemma is shown."""

import numpy as np

from gridkin.core.geometry import Cell, State
from gridkin.core.pictures import Picture, ramp
from gridkin.models.games.explanation import describe, explain
from gridkin.models.games.keys import DilemmaScenario
from gridkin.models.games.scores import COOPERATOR, DEFECTOR, EMPTY, KINDS, scores_of
from gridkin.models.presentation import Brush, Colouring, Explanation, KindStyle, LabLayout, Matrix, Presentation, View

GREY, YELLOW, RED, BLUE, GREEN = "#b8b8b8", "#f6d32d", "#d7301f", "#2456c4", "#2fa84f"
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


class DilemmaPresentation(Presentation[DilemmaScenario]):
    kinds = (
        KindStyle("Empty", GREY, "#e0e0e0"),
        KindStyle("Lemming (cooperator)", YELLOW, "#e69f00"),
        KindStyle("Rat (defector)", RED, "#0060a0"),
    )

    def colourings(self) -> dict[str, Colouring]:
        common = super().colourings()
        return {
            "kinds": common.pop("kinds")._replace(label="Rats and Lemmings"),
            "nowak_may": Colouring("Nowak and May's four colours", _by_last_two_generations, needs_previous=True),
            "score": Colouring("Score", self._by_score),
        } | common

    def _by_score(self, view: View) -> Picture:
        scores, palette = scores_of(self.scenario), (GREY, *ramp(_SHADES + 1))
        low, high = scores.rounded.min(), scores.rounded.max()
        shades = np.where(KINDS == EMPTY, 0, 1 + np.rint((scores.rounded - low) / (high - low or 1) * _SHADES))
        legend = {f"{low + (high - low) * n / _SHADES:.3g}": palette[1 + n] for n in range(0, _SHADES + 1, 16)}
        return Picture(shades.astype(np.uint8)[scores.situations(view.state, self.scenario.periodic)], palette, legend)

    def explain(self, before: State | None, state: State, generation: int, cell: Cell) -> Explanation:
        return explain(self.scenario, before, state, generation, cell)

    def describe(self, state: State, cell: Cell) -> str:
        return describe(self.scenario, state, cell)

    def lab_layout(self) -> LabLayout:
        rows = {"Lemming": ("payoff.R", "payoff.S"), "Rat": ("payoff.T", "payoff.P")}
        return LabLayout(
            [Brush("Lemming", COOPERATOR), Brush("Rat", DEFECTOR), Brush("Empty", EMPTY)],
            ("update", "timing"),
            Matrix("Payoff matrix", ("meets a Lemming", "meets a Rat"), rows),
        )
