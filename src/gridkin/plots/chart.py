"""A figure as data. The printed figure, the table behind it and its interactive version all come from this."""

import math
from itertools import count
from typing import Annotated, Literal

from pydantic import AliasChoices, BaseModel, ConfigDict, Field

Position = float | str  # a string is a category


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", ser_json_inf_nan="constants")


class Link(Part):
    """The run behind a point."""

    # Its cube, relative to the study's folder; or its id, if no cube is kept. gridkin 0.1.0 stored this as `cube`.
    run: str = Field(validation_alias=AliasChoices("run", "cube"))
    generation: int | None = None  # None for its last


class Series(Part):
    label: str
    x: list[Position]
    y: list[float]  # NaN leaves a gap
    low: list[float] | None = None  # with `high`, a 95% interval over replicates: a band on a line, bars on points
    high: list[float] | None = None
    links: list[Link] | None = None  # one for each point
    style: Literal["line", "points", "both"] = "line"
    colour: str | None = None  # `#rrggbb`; by default, the next of `DISTINCT_COLOURS`
    published: bool = False  # the source's values, not ours: drawn in black, dashed or hollow


class Mark(Part):
    """A published or derived value: a line across the plot, or a band if it has an `end`."""

    label: str  # empty to stay out of the legend
    axis: Literal["x", "y"]
    value: float
    end: float | None = None
    published: bool = False  # the source's value


class Note(Part):
    """Words inside a panel."""

    x: float
    y: float
    text: str


class Plot(Part):
    kind: Literal["plot"] = "plot"
    title: str = ""
    x_label: str
    y_label: str
    series: list[Series]
    marks: list[Mark] = []
    log_x: bool = False
    log_y: bool = False
    x_range: tuple[float, float] | None = None
    y_range: tuple[float, float] | None = None
    notes: list[Note] = []


class Heatmap(Part):
    kind: Literal["heatmap"] = "heatmap"
    title: str = ""
    x_label: str
    y_label: str
    label: str  # of the values
    x: list[Position]
    y: list[Position]
    values: list[list[float]]  # [y][x]
    links: list[list[Link | None]]
    value_range: tuple[float, float] | None = None
    phases: dict[str, str] = {}  # each with its colour; if there are any, a value is an index into them
    marks: list[Mark] = []
    log_x: bool = False
    log_y: bool = False
    notes: list[Note] = []

    def value_of(self, number: float) -> float | str:
        return list(self.phases)[int(number)] if self.phases and not math.isnan(number) else number


class Table(Part):
    kind: Literal["table"] = "table"
    title: str = ""
    columns: list[str]  # the first heads the names of the rows
    rows: list[list[str]]


class Snapshot(Part):
    """One generation of a run, in one of its model's colourings."""

    kind: Literal["snapshot"] = "snapshot"
    title: str = ""
    link: Link
    colouring: str | None = None  # None for the model's default
    side: str = ""  # printed on its left, to name a row of a grid


Panel = Annotated[Plot | Heatmap | Snapshot | Table, Field(discriminator="kind")]


class Chart(Part):
    rows: list[list[Panel]]
    lettered: bool = True  # False for a grid of snapshots that its titles label well enough

    def letters(self) -> list[list[str]]:
        """The letter that is printed on each panel, or an empty one."""
        numbers, is_lettered = count(), self.lettered and sum(map(len, self.rows)) > 1
        return [[letter(next(numbers)) if is_lettered else "" for _ in row] for row in self.rows]


def letter(index: int) -> str:
    """A panel's letter: a to z, then aa, ab and so on."""
    return (letter(index // 26 - 1) if index >= 26 else "") + chr(ord("a") + index % 26)
