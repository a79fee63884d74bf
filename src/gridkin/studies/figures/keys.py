"""A study's key `figure`."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from gridkin.core.keys import WORD, Section, at_most_one
from gridkin.core.numbers import REAL, Natural, Positive, as_typed

Kind = Literal["curves", "phase_diagram", "time_course", "snapshots", "cluster_sizes", "genomes", "evidence"]
Real = Annotated[float, REAL]
_AS_LIST = BeforeValidator(
    lambda value: value if isinstance(value, list | tuple) else [value], json_schema_input_type=Any
)
_INCHES = {"in": 1, "": 1, "cm": 2.54, "mm": 25.4, "pt": 72}  # in each unit
_OF_AXES = ("x_label", "y_label", "log_x", "log_y", "lines", "notes")
_OF_PLOTS = (*_OF_AXES, "x_range", "y_range")
_KEYS_OF_KIND = {  # besides kind, where, each and title
    "curves": ("measure", "at", "x", "by", *_OF_PLOTS),
    "phase_diagram": ("measure", "at", "x", "y", "range", *_OF_AXES),
    "time_course": ("measure", "by", *_OF_PLOTS),
    "snapshots": ("generations", "colouring"),
    "cluster_sizes": ("of", "by", "generations", *_OF_PLOTS),
    "genomes": ("genomes", *_OF_PLOTS),
    "evidence": _OF_PLOTS,
}


def _in_inches(value: object) -> float:
    number, unit = re.fullmatch(r"(.*?) *(in|cm|mm|pt|)", str(value).strip().lower(), re.S).groups()  # type: ignore[union-attr]
    if not 1.5 <= (inches := float(as_typed(number)) / _INCHES[unit]) <= 24:
        raise ValueError(f"{inches:g} inches is not from 1.5 to 24; give a unit, as in 86 mm")
    return inches


class Line(Section):
    """A line across a plot, or a band."""

    x: Real | None = None
    """Where an upright line stands."""
    y: Real | None = None
    """Instead: where a level line lies."""
    to: Real | None = None
    """The other end of a band."""
    label: str = ""
    """Its entry in the legend."""
    published: bool = False
    """Whether it is a source's value."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if at_most_one(dict(self), "x", "y") is None:
            raise ValueError("give x or y")
        return self


class NoteKeys(Section):
    """Words inside a panel."""

    x: Real
    """Where their middle is."""
    y: Real
    """The same."""
    text: str
    """The words."""


class PanelKeys(Section):
    """A panel, or with `each` several."""

    kind: Annotated[Kind, WORD]
    """What it shows."""
    where: dict[str, Annotated[list[Any], _AS_LIST]] = {}
    """Which runs: varied keys, `sweep` or `replicate`, each with a value or a list."""
    each: Annotated[tuple[str, ...], _AS_LIST] | None = None
    """Varied keys, or `replicate`: a panel for each of their values. By default, those that nothing else uses."""
    by: Annotated[tuple[str, ...], _AS_LIST] | None = None
    """Varied keys, or `replicate`: a curve for each of their values."""
    measure: Annotated[tuple[str, ...], _AS_LIST] = ()
    """One or several. By default, each strategy's fraction, or the density. A phase diagram also takes `survivors`."""
    at: Annotated[Literal["mean", "end"], WORD] = "mean"
    """The measure's mean after the burn-in, or its value in the last generation."""
    x: str | None = None
    """The varied key along x. By default, the one with most values."""
    y: str | None = None
    """For a phase diagram, the varied key along y. By default, the next."""
    generations: Annotated[tuple[Natural, ...], _AS_LIST] = ()
    """For snapshots, by default the last. For cluster sizes, by default all that are recorded after the burn-in."""
    colouring: str | None = None
    """For snapshots."""
    of: str | None = None
    """For cluster sizes: the kind of cell. By default, the first."""
    genomes: Positive | tuple[str, ...] = 5
    """How many of the commonest genomes, or a list of them."""
    title: str | None = None
    """`{KEY}` stands for a varied key's value, and `{generation}` for a snapshot's."""
    x_label: str | None = None
    """Text between dollars is set as mathematics, in all labels."""
    y_label: str | None = None
    """The same, for y."""
    log_x: bool | None = None
    """By default, only for values that are spaced so, for cluster sizes and for evidence."""
    log_y: bool | None = None
    """The same, for y."""
    x_range: tuple[Real, Real] | None = None
    """The ends of the axis."""
    y_range: tuple[Real, Real] | None = None
    """The same, for y."""
    range: tuple[Real, Real] | None = None
    """The ends of a phase diagram's colour scale."""
    lines: tuple[Line, ...] = ()
    """Lines and bands to draw across it."""
    notes: tuple[NoteKeys, ...] = ()
    """Words to write in it."""

    @model_validator(mode="after")
    def _check_keys_of_kind(self) -> Self:
        for key in sorted(self.model_fields_set - {"kind", "where", "each", "title", *_KEYS_OF_KIND[self.kind]}):
            raise ValueError(f"{self.kind} does not take the key {key}")
        if self.kind == "phase_diagram" and self.x is not None and self.x == self.y:
            raise ValueError("x and y must be different keys")
        return self


def _as_row(given: Any) -> Any:
    """A panel alone is a row, and a word alone is a panel of that kind."""
    return [
        {"kind": one} if isinstance(one, str) else one
        for one in (given if isinstance(given, list | tuple) else [given])
    ]


_AS_ROW = BeforeValidator(_as_row, json_schema_input_type=PanelKeys | Kind | list[PanelKeys | Kind])


class FigureKeys(Section):
    """A study's figure. Changing it simulates nothing."""

    panels: tuple[Annotated[tuple[PanelKeys, ...], _AS_ROW], ...] = ()
    """From the top down. A list within the list is one row. By default, panels that suit what is varied."""
    title: str | None = None
    """By default, the study's. With `''`, or if the study has none, the figure has none."""
    labels: dict[str, str] = {}
    """Your words for varied keys and for measures, such as `{payoff.T: $b$}`."""
    width: Annotated[float, BeforeValidator(_in_inches, json_schema_input_type=float | str)] = 7.2
    """In inches, or with a unit: `86 mm`."""
    font_size: Annotated[float, Field(ge=4, le=30), REAL] | None = None
    """In points. By default 8, or the style's."""
    style: str | dict[str, Any] | None = None
    """A matplotlib style: its name, its `.mplstyle` file, or its settings."""
    footnote: bool = True
    """Whether a line below the figure gives the source, the scale and the meaning of error bars."""

    @classmethod
    def complete(cls, keys: dict[str, Any]) -> dict[str, Any]:
        return keys | {"panels": [keys["panels"]]} if isinstance(keys.get("panels"), str | Mapping) else keys

    def all_panels(self) -> Iterator[PanelKeys]:
        return (panel for row in self.panels for panel in row)

    @property
    def measures(self) -> list[str]:
        """Those that its panels need in the tables, and perhaps some that are no measures of a summary."""
        panels = (panel for panel in self.all_panels() if panel.kind != "time_course")
        return [
            name for panel in panels for measure in panel.measure for name in (measure, measure.removesuffix("_mean"))
        ]

    @property
    def typed_texts(self) -> list[str]:
        panels = list(self.all_panels())
        own = (text for panel in panels for text in (panel.title, panel.x_label, panel.y_label))
        inner = (
            *(line.label for panel in panels for line in panel.lines),
            *(note.text for panel in panels for note in panel.notes),
        )
        return list(filter(None, (self.title, *self.labels.values(), *own, *inner)))

    @property
    def formulas(self) -> list[str]:
        """What stands between dollars in them."""
        return sorted({found for text in self.typed_texts for found in re.findall(r"\$[^$\s](?:[^$]*[^$\s])?\$", text)})

    @property
    def style_file(self) -> str | None:
        return self.style if isinstance(self.style, str) and self.style.endswith(".mplstyle") else None

    def style_in(self, folder: Path) -> str | Path | dict[str, Any] | None:
        return folder / self.style_file if self.style_file else self.style
