"""The two forms of a table or an array, and when its numbers alone cannot tell which it has."""

from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridkin.errors import Refusal
from gridkin.inputs.patterns.pattern import Live
from gridkin.lattice.geometry import Counts, State

SAYS_GRID = "# table: grid"  # as a table's first line, it stands for the key
GRID_OR_LIST = (
    "it may be a grid or a list of cells; set initial.table: grid, or initial.table: cells if each row is one cell, as "
    "y, x and perhaps its state"
)


class Form(NamedTuple):
    """`initial.table` and `initial.labels`."""

    table: Literal["grid", "cells"] | None = None
    labels: Literal["none", "top", "left", "both"] | None = None


class CellList(NamedTuple):
    """Some cells of a lattice, counted from its top left corner."""

    ys: Counts
    xs: Counts
    states: State | Live  # of each: its code, or whether it is a pattern's live cell

    @property
    def shape(self) -> tuple[int, int]:
        return int(self.ys.max()) + 1, int(self.xs.max()) + 1


def counts_on(numbers: NDArray[Any]) -> bool:
    """Whether they go up or down in ones, as labels do."""
    steps = np.diff(numbers.astype(np.int64))
    return len(numbers) > 1 and numbers.min() >= 0 and bool((steps == 1).all() or (steps == -1).all())


def other_reading(numbers: NDArray[Any], kinds: int) -> str | None:
    """Why a grid of these numbers may be something else, and the keys that settle it. Names count as 0 here."""
    largest = int(numbers.max())
    if numbers.shape[1] == 2 or (numbers.shape[1] == 3 and largest > 1):
        return GRID_OR_LIST
    if largest <= 1:
        return None
    top, left = (
        counts_on(numbers[0]) or counts_on(numbers[0, 1:]),
        counts_on(numbers[:, 0]) or counts_on(numbers[1:, 0]),
    )
    is_small = largest < kinds and min(numbers.shape) <= kinds  # labels can hide among the kinds only of a small grid
    if (top or left) and (largest >= kinds or is_small):
        lines, labels = ("row and column", "both") if top and left else ("row", "top") if top else ("column", "left")
        return f"its first {lines} may be labels or cells; set initial.labels: {labels}, or initial.table: grid"
    if largest >= kinds:
        return (
            f"{largest} may be a state code, a label, a coordinate or a grey level; set initial.table: grid if the "
            "numbers are state codes, or else write the cells as 0 and 1, or as genomes such as g001100000"
        )
    return None


def cells_or_grid(ys: Counts, xs: Counts, states: State | Live) -> CellList | State | Live:
    """A list that gives the state of every cell of a rectangle is that grid, whichever number it counts from."""
    places = (ys - ys.min()) * (width := int(xs.max() - xs.min()) + 1) + xs - xs.min()
    if len(np.unique(places)) < len(places):
        twice = np.setdiff1d(np.arange(len(places)), np.unique(places, return_index=True)[1])[0]
        raise Refusal(f"the cell y = {ys[twice]}, x = {xs[twice]} is listed twice")
    height = int(ys.max() - ys.min()) + 1
    if len(places) == height * width and min(height, width) >= 3 and states.min() != states.max():
        return states[np.argsort(places)].reshape(height, width)
    return CellList(ys, xs, states)
