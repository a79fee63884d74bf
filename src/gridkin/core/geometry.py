"""Cells and their neighbours. A cell is (y, x), with y downwards."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

State = NDArray[np.unsignedinteger[Any]]  # a lattice of state codes, (height, width); 0 is empty
Live = NDArray[np.bool_]  # a pattern of live and dead cells
Counts = NDArray[np.int64]
Cell = tuple[int, int]
Numbers = NDArray[np.float64]  # (height, width, number): what each site carries besides its state code


class Frame(NamedTuple):
    """All that a generation hands to the next."""

    state: State
    numbers: Numbers | None = None  # None if the model's players carry none


# The steps to a cell's neighbours in reading order, by their number.
STEPS: dict[int, tuple[Cell, ...]] = {
    4: ((-1, 0), (0, -1), (0, 1), (1, 0)),
    8: ((-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)),
}


def neighbours(cell: Cell, shape: Cell, connectivity: int, periodic: bool) -> dict[Cell, Cell]:
    """The neighbours that a cell has, by the step that leads to each."""
    (y, x), (height, width) = cell, shape
    return {
        (dy, dx): ((y + dy) % height, (x + dx) % width)
        for dy, dx in STEPS[connectivity]
        if periodic or (0 <= y + dy < height and 0 <= x + dx < width)
    }


def with_margin(field: NDArray[Any], periodic: bool) -> NDArray[Any]:
    """One more cell all round: from the far side of a torus, or empty. `np.pad` is slow on small lattices."""
    padded = np.zeros((field.shape[0] + 2, field.shape[1] + 2), field.dtype)
    padded[1:-1, 1:-1] = field
    if periodic:
        padded[0], padded[-1] = padded[-2], padded[1]
        padded[:, 0], padded[:, -1] = padded[:, -2], padded[:, 1]
    return padded


def census(state: State) -> tuple[Counts, Counts]:
    """The codes of the cells that are not empty, in order, and how many cells have each."""
    codes, counts = np.unique(np.compress(state.ravel() != 0, state), return_counts=True)
    return codes.astype(np.int64), counts
