"""The two forms of a table or an array, and when its numbers alone cannot tell which it has."""

from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

SAYS_GRID = "# table: grid"  # as a table's first line, it stands for the key
GRID_OR_LIST = (
    "it may be a grid or a list of cells; set initial.table: grid, or initial.table: cells if each row is one cell, as "
    "y, x and perhaps its state"
)


class Form(NamedTuple):
    """`initial.table` and `initial.labels`, and on a network its number of nodes."""

    table: Literal["grid", "cells"] | None = None
    labels: Literal["none", "top", "left", "both"] | None = None
    nodes: int | None = None


def counts_on(numbers: NDArray[Any]) -> bool:
    """Whether they go up or down in ones, as labels do."""
    steps = np.diff(numbers.astype(np.int64))
    return len(numbers) > 1 and numbers.min() >= 0 and bool((steps == 1).all() or (steps == -1).all())


def doubt_about_form(numbers: NDArray[Any], kinds: int) -> str | None:
    """Why a grid of these numbers may be a list, or have labels, and the keys that settle it."""
    largest = int(numbers.max())
    if numbers.shape[1] == 2 or (numbers.shape[1] == 3 and largest > 1):
        return GRID_OR_LIST
    # Labels pass the last kind's code, unless the grid is very small.
    if largest <= 1 or largest < kinds < min(numbers.shape):
        return None
    top, left = (counts_on(line) or counts_on(line[1:]) for line in (numbers[0], numbers[:, 0]))
    if not (top or left):
        return None
    lines, labels = ("row and column", "both") if top and left else ("row", "top") if top else ("column", "left")
    return f"its first {lines} may be labels or cells; set initial.labels: {labels}, or initial.table: grid"


def doubt_about_codes(numbers: NDArray[Any], kinds: int) -> str | None:
    """Why these numbers may not be state codes: in Life, any number up to 512 is one."""
    if (largest := int(numbers.max())) < kinds:
        return None
    return (
        f"{largest} may be a state code, a label, a coordinate or a grey level; set initial.table: grid if the "
        "numbers are state codes, or else write the cells as 0 and 1, or as genomes such as g001100000"
    )
