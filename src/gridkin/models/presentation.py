"""How a model is shown: its colours, the explanation of a cell, and its place in the lab."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np

from gridkin.core.clusters import cluster_size_by_cell
from gridkin.core.geometry import Cell, Frame, Numbers, State
from gridkin.core.keys import fold, with_keys
from gridkin.core.pictures import DISTINCT_COLOURS, Picture, ramp
from gridkin.models.codes import Keys, ModelPart

Step = tuple[int, float]  # (dy, dx); a row of hexagons lies half a cell to the side


class KindStyle(NamedTuple):
    label: str
    colour: str
    safe_colour: str  # for colour-blind readers


class View(NamedTuple):
    """What a colouring may look at."""

    state: State
    previous: State | None = None  # the generation before, given if the colouring asks for it and there is one
    picked: int | None = None  # a state code to pick out
    numbers: Numbers | None = None


class Colouring(NamedTuple):
    label: str
    paint: Callable[[View], Picture]
    needs_previous: bool = False
    needs_pick: bool = False
    # For a still, if the picture's own legend does not name each colour: those that are there, by label.
    legend_of: Callable[[View, Picture], dict[str, str]] | None = None


class DiagramCell(NamedTuple):
    code: int
    text: str = ""
    marked: bool = False


@dataclass(frozen=True)
class Explanation:
    """Sentences about a cell, and a diagram of the 3 x 3 block around it, keyed by the step (dy, dx) from it."""

    title: str
    sentences: list[str]
    caption: str = ""
    diagram: dict[Any, DiagramCell] = field(default_factory=dict)  # by `Step`


class Brush(NamedTuple):
    label: str
    code: int
    chosen: bool = False  # it paints the state code that the user chooses, which at first is `code`


class Matrix(NamedTuple):
    """Keys that the lab lays out as a table."""

    title: str
    columns: tuple[str, ...]
    rows: Mapping[str, tuple[str, ...]]  # heading: a dotted key for each column


class LabLayout(NamedTuple):
    brushes: list[Brush]
    featured_keys: tuple[str, ...] = ("size",)  # shown first; the others are folded away
    matrix: Matrix | None = None
    hidden_keys: tuple[str, ...] = ()  # those that mean nothing beside the present values of the others
    choices: Mapping[str, Sequence[str]] = {}  # for keys whose values depend on other keys


class Control(NamedTuple):
    """A control run to show beside a run: the same cells, recoded, with some keys held at other values."""

    title: str
    keys: Mapping[str, Any]
    recode: Callable[[State], State]


class Presentation(ModelPart[Keys]):
    figure_colouring: str | None = None  # the default in a study's figure, if it is not the first of `colourings`

    def figure_colours(self) -> dict[str, str]:
        """Of each kind, in a study's figure."""
        return {kind: style.colour for kind, style in zip(self.codes.kinds, self.kinds, strict=True)}

    def words_for(self, key: str) -> list[str]:
        """A dotted key on an axis: its name, and then its symbol if it has one."""
        if fold(key) == "size":
            return ["side of the lattice", "L"]
        return [re.sub(r"[._]", " ", key.replace("initial.", "starting "))]

    def methods(self) -> dict[str, str]:
        """Sentences for a paper's methods, by topic. A dotted key in braces stands for its values."""
        return {}

    @property
    def kinds(self) -> Sequence[KindStyle]:
        """The label and the colours of each kind, by state code."""
        colours = ["#e0e0e0", *(colour for _, colour in zip(self.codes.kinds[1:], cycle(DISTINCT_COLOURS)))]
        labels = (kind.replace("_", " ").capitalize() for kind in self.codes.kinds)
        return [KindStyle(label, colour, colour) for label, colour in zip(labels, colours, strict=True)]

    @property
    def cluster_labels(self) -> list[str]:
        """A label for each of `Measures.cluster_kinds`."""
        return [kind.label for kind in self.kinds[1:]]

    def colourings(self) -> dict[str, Colouring]:
        """The ways to colour the lattice. The first is the default."""
        return {
            "kinds": Colouring("Kinds", lambda view: self._paint_kinds(view, safe=False)),
            "colour_blind": Colouring("Safe for colour-blind readers", lambda view: self._paint_kinds(view, safe=True)),
            "cluster_size": Colouring("Cluster size", self._paint_cluster_sizes),
        }

    def _paint_kinds(self, view: View, *, safe: bool) -> Picture:
        legend = {kind.label: kind.safe_colour if safe else kind.colour for kind in self.kinds}
        return Picture(self.codes.kinds_of(view.state), tuple(legend.values()), legend)

    def _paint_cluster_sizes(self, view: View) -> Picture:
        sizes = cluster_size_by_cell(self.codes.kinds_of(view.state), self.structure)
        doublings = self.scenario.cells.bit_length()
        palette = (self.kinds[0].colour, *ramp(doublings))
        legend = {f"{2**power:,}": palette[1 + power] for power in range(0, doublings, -(-doublings // 6))}
        return Picture(np.frexp(sizes)[1].astype(np.uint8), palette, legend)

    def explain(self, before: Frame | None, frame: Frame, generation: int, cell: Cell) -> Explanation:
        """Why `cell` is what it is in `frame`, which this model made from `before` as `generation`."""
        return Explanation(self.describe(frame, cell), [])

    def describe(self, frame: Frame, cell: Cell) -> str:
        """What a cell is, in a few words. It must be quick, since it follows the pointer."""
        return self.kinds[min(int(frame.state[cell]), len(self.kinds) - 1)].label

    def lab_layout(self) -> LabLayout:
        empty, *others = (Brush(kind.label, code) for code, kind in enumerate(self.kinds))
        return LabLayout([*others, empty])

    def with_option(self, key: str, value: Any) -> dict[str, Any]:
        """The keys with one of them set in the lab, and any others changed as far as that needs. They are unchecked."""
        return with_keys(self.scenario.dump(), {key: value})

    def control(self) -> Control | None:
        return None
