"""What a start file holds, whatever its format."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from gridkin.core.errors import Refusal, quoted
from gridkin.core.geometry import Cell, Counts, Live, Numbers, State
from gridkin.core.limits import check_shape

_TOPOLOGIES = {"P": "plane", "T": "torus", "K": "Klein bottle", "C": "cross-surface", "S": "sphere"}
_SIDE = r"([0-9]{1,20})\*?([-+][0-9]{1,20})?\*?"


class BoundedGrid(NamedTuple):
    """A bounded grid, as Golly writes it after a rule: `T30,20` is a torus 30 wide and 20 high."""

    topology: str
    size: Cell  # a side of 0 has no end

    @classmethod
    def parse(cls, text: str) -> Self:
        if not (match := re.fullmatch(rf"([PTKCS]){_SIDE}(?:,{_SIDE})?", text.upper())):
            raise Refusal(f"{quoted(text)} is not a bounded grid such as T30,20")
        letter, width, shift, height, other_shift = match.groups()
        shifted = "shifted " if int(shift or 0) or int(other_shift or 0) else ""
        return cls(shifted + _TOPOLOGIES[letter], (int(height or width), int(width)))

    def __str__(self) -> str:
        return f"{self.topology[0].upper()}{self.size[1]},{self.size[0]}"


class Setting(NamedTuple):
    """The world that a file says its pattern lives in. The model judges the rule."""

    rule: str | None = None
    grid: BoundedGrid | None = None

    @classmethod
    def parse(cls, comments: str, rule: str | None = None) -> Self:
        """From the rule in a header or, failing that, from a comment: `#r 23/3`, `#R 23/3` or `!Rule: B3/S23`."""
        if not rule and (
            line := re.search(r"(?mi)^[ \t]*(?:#r[ \t]|![ \t]*rule[ \t]*[:=])[ \t]*(\S+)[ \t]*$", comments)
        ):
            rule = line[1]
        rule, _, grid = "".join((rule or "").split()).partition(":")
        if not grid and (line := re.search(r"(?m)^(?:#C |!)Grid: ([PT][0-9]+,[0-9]+)[ \t]*$", comments)):
            grid = line[1]
        if re.fullmatch("[BS][0-8]*", rule, re.IGNORECASE):  # Golly lets an empty half be left out
            rule += "/S" if rule[0] in "Bb" else "/B"
        return cls(rule or None, BoundedGrid.parse(grid) if grid else None)


@dataclass(frozen=True, eq=False)
class FileStart:
    """Cells in a *frame*, which is the rectangle that the file draws or declares."""

    cells: State | Live  # state codes, or a pattern's live cells: a rectangle, or a row with one for each of `listed`
    frame: Cell  # height and width
    size: Cell | None  # of the lattice that it asks for, where a side of 0 is to be room enough; None if it cannot say
    inset: Cell = (0, 0)  # of `cells` in the frame
    setting: Setting = Setting()  # noqa: RUF009 - it is immutable
    position: Cell | None = None  # of the frame, from the middle of a bounded grid, if the file gives one
    listed: tuple[Counts, Counts] | None = None  # for a list of cells, their y and x from the lattice's top left
    numbers: Numbers | None = None  # what a cube's sites carry

    @classmethod
    def of_grid(cls, cells: State | Live) -> Self:
        height, width = cells.shape
        return cls(cells, (height, width), (height, width))

    @classmethod
    def of_pattern(cls, live: Live, setting: Setting, frame: Cell = (0, 0), position: Cell | None = None) -> Self:
        """`live` starts at the frame's top left, and is cut to its live cells. A frame that is too small grows."""
        frame = max(frame[0], live.shape[0]), max(frame[1], live.shape[1])
        ys, xs = np.flatnonzero(live.any(axis=1)), np.flatnonzero(live.any(axis=0))
        inset = (int(ys[0]), int(xs[0])) if len(ys) else (0, 0)
        live = live[ys[0] : ys[-1] + 1, xs[0] : xs[-1] + 1] if len(ys) else live[:0, :0]
        return cls(live, frame, setting.grid.size if setting.grid else (0, 0), inset, setting, position)

    @classmethod
    def of_list(cls, places: NDArray[Any], states: State | Live | None, most_cells: int) -> Self:
        """From the two columns of y and x, and the one of states if there is one."""
        if places.shape[1] != 2 or (states is not None and states.shape[1] != 1):
            raise Refusal("a list of cells has the columns y, x and perhaps the state, and no others")
        ys, xs = places.T.astype(np.int64)
        frame = int(ys.max()) + 1, int(xs.max()) + 1
        check_shape(*frame, most_cells)
        _, firsts = np.unique(ys * frame[1] + xs, return_index=True)
        if len(repeated := np.setdiff1d(np.arange(len(ys)), firsts)):
            raise Refusal(f"the cell y = {ys[repeated[0]]}, x = {xs[repeated[0]]} is listed twice")
        return cls(np.ones(len(ys), np.bool_) if states is None else states[:, 0], frame, None, listed=(ys, xs))

    @property
    def extent(self) -> Cell:
        """The height and width that must fit on the lattice."""
        return self.frame if self.listed else (self.cells.shape[0], self.cells.shape[1])

    def as_grid_if_whole(self, size: Cell | None) -> Self:
        """A list that gives every cell of the lattice a state is a grid. It may count from any number: R counts from 1.

        With no `size`, that is any list of several states that fills a rectangle.
        """
        if self.listed is None:
            return self
        ys, xs = self.listed
        spanned = int(np.ptp(ys)) + 1, int(np.ptp(xs)) + 1
        is_lattice = spanned == size if size else self.cells.min() != self.cells.max()
        if not is_lattice or len(ys) != spanned[0] * spanned[1]:
            return self
        return self.of_grid(self.cells[np.lexsort((xs, ys))].reshape(spanned))


def refusal_at(text: str, index: int, problem: str) -> Refusal:
    line = 1 + text.count("\n", 0, index)
    return Refusal(f"line {line}: {problem}")
