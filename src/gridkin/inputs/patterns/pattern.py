"""What a pattern file holds, whatever its format."""

import re
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from gridkin.errors import Refusal, shown
from gridkin.lattice.geometry import Cell

Live = NDArray[np.bool_]
_TOPOLOGIES = {"P": "plane", "T": "torus", "K": "Klein bottle", "C": "cross-surface", "S": "sphere"}
_SIDE = r"([0-9]{1,20})\*?([-+][0-9]{1,20})?\*?"


class Grid(NamedTuple):
    """A bounded grid, as Golly writes it after a rule: `T30,20` is a torus 30 wide and 20 high."""

    topology: str
    size: Cell  # a side of 0 has no end

    @classmethod
    def parse(cls, text: str) -> Self:
        if not (match := re.fullmatch(rf"([PTKCS]){_SIDE}(?:,{_SIDE})?", text.upper())):
            raise Refusal(f"{shown(text)} is not a bounded grid such as T30,20")
        letter, width, shift, height, other_shift = match.groups()
        shifted = "shifted " if int(shift or 0) or int(other_shift or 0) else ""
        return cls(shifted + _TOPOLOGIES[letter], (int(height or width), int(width)))

    def __str__(self) -> str:
        return f"{self.topology[0].upper()}{self.size[1]},{self.size[0]}"


class Setting(NamedTuple):
    """The world that a file says its pattern lives in. The model judges the rule."""

    rule: str | None = None
    grid: Grid | None = None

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
        return cls(rule or None, Grid.parse(grid) if grid else None)


@dataclass(frozen=True, eq=False)
class Pattern:
    """Live cells in a frame, which is the rectangle that the file draws or declares."""

    live: Live  # cut to their bounding box
    inset: Cell  # of that box in the frame
    frame: Cell  # height and width
    setting: Setting
    position: Cell | None  # of the frame, from the middle of a bounded grid, if the file gives one

    @classmethod
    def drawn(cls, live: Live, setting: Setting, frame: Cell = (0, 0), position: Cell | None = None) -> Self:
        """`live` starts at the frame's top left. A frame that is too small grows."""
        frame = max(frame[0], live.shape[0]), max(frame[1], live.shape[1])
        ys, xs = np.flatnonzero(live.any(axis=1)), np.flatnonzero(live.any(axis=0))
        if not len(ys):
            return cls(live[:0, :0], (0, 0), frame, setting, position)
        return cls(live[ys[0] : ys[-1] + 1, xs[0] : xs[-1] + 1], (int(ys[0]), int(xs[0])), frame, setting, position)


def refusal_at(text: str, index: int, problem: str) -> Refusal:
    line = 1 + text.count("\n", 0, index)
    return Refusal(f"line {line}: {problem}")
