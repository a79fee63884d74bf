"""Room enough around a pattern that the lattice's edges cannot matter."""

import re
from typing import Any

import numpy as np

from gridkin.errors import Refusal
from gridkin.lattice.geometry import Cell
from gridkin.models.base import Model

_SIGHT = 2  # a cell's fate depends on its neighbours' scores or moves, and those on their own neighbours
_HALF_SPEED = re.compile("B[3-8]*/S[0-36-8]*")


def margins(model: Model[Any], frame: Cell, open_plane: bool) -> Cell:
    """The rows to leave above and below `frame`, and the columns to its left and right.

    A pattern spreads by a cell in each generation, or by two where cells may move before they breed. On the open plane,
    a Life-like rule without B1, B2, S4 and S5 needs two generations to pass each diagonal, as in Conway's proof of the
    speed limit: the pattern stays in a diamond around its frame, whose corners travel at half that speed.
    """
    scenario = model.scenario
    if (timing := getattr(scenario, "timing", "synchronous")) != "synchronous":
        raise Refusal(f"with {timing} timing a pattern may spread any distance in a generation; give a size")
    generations = scenario.generations
    if not model.deterministic(np.array([[0, *model.start_codes()]], np.uint32)):
        return 2 * generations + _SIGHT, 2 * generations + _SIGHT
    if open_plane and _HALF_SPEED.fullmatch(str(getattr(scenario, "rule", None))):
        down, across = (min(generations, (generations + 1) // 2 + side // 2) for side in reversed(frame))
        return down + _SIGHT, across + _SIGHT
    return generations + _SIGHT, generations + _SIGHT
