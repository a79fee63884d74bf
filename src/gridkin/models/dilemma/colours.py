"""The dilemma's own colourings."""

import numpy as np

from gridkin.lattice.pictures import Picture, ramp
from gridkin.models.base import Kind, View
from gridkin.models.dilemma.game import EMPTY, KINDS, game_of
from gridkin.models.dilemma.keys import DilemmaScenario

GREY, YELLOW, RED, BLUE, GREEN = "#b8b8b8", "#f6d32d", "#d7301f", "#2456c4", "#2fa84f"
KIND_LIST = (
    Kind("empty", "Empty", GREY, "#e0e0e0"),
    Kind("cooperator", "Lemming (cooperator)", YELLOW, "#e69f00"),
    Kind("defector", "Rat (defector)", RED, "#0060a0"),
)
_SHADES = 64


def by_last_two_generations(view: View) -> Picture:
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


def by_score(scenario: DilemmaScenario, view: View) -> Picture:
    game, palette = game_of(scenario), (GREY, *ramp(_SHADES + 1))
    low, high = game.scores.min(), game.scores.max()
    shades = np.where(KINDS == EMPTY, 0, 1 + np.rint((game.scores - low) / (high - low or 1) * _SHADES)).astype(
        np.uint8
    )
    legend = {f"{low + (high - low) * shade / _SHADES:.3g}": palette[1 + shade] for shade in range(0, _SHADES + 1, 16)}
    return Picture(shades[game.situations(view.state, scenario.periodic)], palette, legend)
