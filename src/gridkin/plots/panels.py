"""One panel of a printed figure, on matplotlib's axes. Sizes of text follow the figure's font size."""

import itertools
import re
import textwrap
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib import patheffects
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch

from gridkin.core.pictures import Picture, distinct_colours
from gridkin.plots.chart import Heatmap, Mark, Note, Plot, Position, Series, Table
from gridkin.plots.painter import for_scaling

Legend = dict[str, Artist]
SMALL = 0.85  # of the font size
_LETTER = 0.56  # a usual letter's width, as a part of the font size

_UNBROKEN = "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}"


class Room(NamedTuple):
    """What a panel has."""

    width: float  # inches, with its labels
    height: float
    formulas: Collection[str] = ()  # only these are set as mathematics; any other dollar is someone's text

    def text(self, text: str, inches: float = 100, size: float = 1) -> str:
        """For matplotlib, in even lines that are no longer than `inches`."""
        parts = re.split(f"({'|'.join(map(re.escape, self.formulas))})", text) if self.formulas else [text]
        stand_ins = {chr(0xE000 + n) * max(1, len(part) // 3): part for n, part in enumerate(parts[1::2])}
        parts[1::2] = stand_ins
        text, most = "".join(parts).replace(" = ", _UNBROKEN), letters_in(inches, size)
        width = len(text) // -(-len(text) // most) + 6 if text else 1
        lines = (textwrap.fill(line, min(most, width) if len(line) > most else most) for line in text.split("\n"))
        text = "\n".join(lines).replace(_UNBROKEN, " = ").replace("$", r"\$")
        for stand_in, formula in stand_ins.items():
            text = text.replace(stand_in, formula)
        return text


def font_size(part: float = 1) -> float:
    return float(part * mpl.rcParams["font.size"])


def letters_in(inches: float, size: float = 1) -> int:
    return max(8, int(inches * 72 / (_LETTER * font_size(size))))


def _draw_series(axes: Axes, series: Series, colour: str, room: Room) -> Artist:
    x: Any = [room.text(value) if isinstance(value, str) else value for value in series.x]
    y = np.array(series.y)
    dashes = "none" if series.style == "points" else "--" if series.published else "-"
    has_markers = series.style != "line" or len(x) == 1
    look: dict[str, Any] = {"color": colour, "linestyle": dashes, "marker": "o" if has_markers else ""}
    if series.published:
        look |= {"markerfacecolor": "none", "markersize": 6.5, "markeredgewidth": 0.8, "linewidth": 0.9, "zorder": 3}
    if series.low and series.high:
        if series.style == "line":
            axes.fill_between(x, series.low, series.high, color=colour, alpha=0.22, linewidth=0)
        else:
            bars = np.abs([y - series.low, series.high - y])
            if axes.get_yscale() == "log":  # where the interval reaches zero, only its upper half can be drawn
                bars[0, np.array(series.low) <= 0] = 0
            axes.errorbar(x, y, bars, fmt="none", ecolor=colour, elinewidth=0.7, capsize=1.5, capthick=0.7)
    return axes.plot(x, y, **look)[0]


def _write_notes(axes: Axes, notes: Sequence[Note], room: Room) -> None:
    rim = [patheffects.withStroke(linewidth=2.2, foreground="white")]
    for note in notes:
        look: dict[str, Any] = {"ha": "center", "va": "center", "fontsize": font_size(SMALL), "path_effects": rim}
        axes.annotate(room.text(note.text, room.width / 3, SMALL), (note.x, note.y), **look)


def _draw_marks(axes: Axes, marks: Sequence[Mark], order: float = 0) -> Legend:
    """`order` is matplotlib's `zorder` of the lines that have no label."""
    legend, dashes, ink = Legend(), itertools.cycle(["--", ":", "-."]), mpl.rcParams["text.color"]
    for mark in marks:
        if mark.end is not None:
            span = axes.axvspan if mark.axis == "x" else axes.axhspan
            legend[mark.label] = span(mark.value, mark.end, color=ink, alpha=0.08, linewidth=0)
        else:
            line = axes.axvline if mark.axis == "x" else axes.axhline
            look: dict[str, Any] = (
                {"color": ink, "linestyle": next(dashes)} if mark.label else {"color": "#c8c8c8", "zorder": order}
            )
            legend[mark.label] = line(mark.value, linewidth=0.8, **look)
    return legend


def _turn_if_crowded(axes: Axes, names: Collection[str], room: Room) -> None:
    if len(names) * (1 + max(map(len, names), default=0)) > letters_in(0.75 * room.width, SMALL):
        axes.tick_params(axis="x", labelrotation=90)


def draw_plot(axes: Axes, plot: Plot, room: Room) -> Legend:
    colours = itertools.cycle(mpl.rcParams["axes.prop_cycle"].by_key().get("color", ["black"]))
    legend, ink = Legend(), mpl.rcParams["text.color"]
    if len(uncoloured := [one for one in plot.series if not (one.colour or one.published)]) > len(
        mpl.rcParams["axes.prop_cycle"]
    ):
        colours = itertools.cycle(distinct_colours(len(uncoloured)))
    axes.set(xscale="log" if plot.log_x else "linear", yscale="log" if plot.log_y else "linear")
    if not plot.log_x and all(isinstance(x, float) and x.is_integer() for series in plot.series for x in series.x):
        axes.locator_params(axis="x", integer=True)
    for series in plot.series:
        legend[series.label] = _draw_series(
            axes, series, series.colour or (ink if series.published else next(colours)), room
        )
    legend |= _draw_marks(axes, plot.marks)
    axes.set(**{name: ends for name, ends in (("xlim", plot.x_range), ("ylim", plot.y_range)) if ends})
    if categories := {x for series in plot.series for x in series.x if isinstance(x, str)}:
        axes.margins(x=0.4 / len(categories))
        _turn_if_crowded(axes, categories, room)
    _write_notes(axes, plot.notes, room)
    return {label: artist for label, artist in legend.items() if label}


def _edges(values: Sequence[Position], log: bool) -> Any:
    """Of a heatmap's cells along one axis."""
    middles = (
        np.arange(len(values)) if isinstance(values[0], str) else np.log(np.array(values)) if log else np.array(values)
    )
    halves = np.diff(middles) / 2 if len(values) > 1 else np.array([0.5])
    edges = np.r_[middles[0] - halves[0], middles + np.r_[halves, halves[-1]][: len(values)]]
    return np.exp(edges) if log else edges


def _key(colour: str) -> Patch:
    return Patch(facecolor=colour, edgecolor="black", linewidth=0.3)


def draw_heatmap(axes: Axes, heatmap: Heatmap, room: Room) -> Legend:
    axes.set(xscale="log" if heatmap.log_x else "linear", yscale="log" if heatmap.log_y else "linear")
    for values, axis, inches in ((heatmap.x, axes.xaxis, room.width), (heatmap.y, axes.yaxis, room.height)):
        if isinstance(values[0], str):
            shown = range(0, len(values), -(-len(values) // max(2, int(0.6 * inches * 72 / font_size(1.1)))))
            axis.set_ticks(shown, names := [room.text(str(values[index])) for index in shown])
            if axis is axes.xaxis:
                _turn_if_crowded(axes, names, room._replace(width=0.85 * room.width))
    edges = (_edges(heatmap.x, heatmap.log_x), _edges(heatmap.y, heatmap.log_y))
    colours = list(heatmap.phases.values())
    low, high = (-0.5, len(colours) - 0.5) if colours else heatmap.value_range or (None, None)
    axes.grid(False)
    mesh = axes.pcolormesh(
        *edges, heatmap.values, vmin=low, vmax=high, cmap=ListedColormap(colours) if colours else None, rasterized=True
    )
    if not colours:
        axes.figure.colorbar(mesh, ax=axes, label=room.text(heatmap.label, 0.75 * room.height), aspect=25, pad=0.03)
    _write_notes(axes, heatmap.notes, room)
    lines = {label: line for label, line in _draw_marks(axes, heatmap.marks, order=2).items() if label}
    return {name: _key(colour) for name, colour in heatmap.phases.items()} | lines


def draw_picture(axes: Axes, picture: Picture) -> Legend:
    """Row 0 is at the top, and x and y count cells."""
    pixels, (height, width) = for_scaling(picture), picture.size
    smoothing = "none" if max(pixels.size) <= 500 else "antialiased"
    axes.imshow(
        pixels.rgb(),
        interpolation=smoothing,
        origin="upper",
        aspect="equal",
        extent=(-0.5, width - 0.5, height - 0.5, -0.5),
    )
    axes.set(xticks=[], yticks=[])
    axes.spines[:].set_visible(True)
    return {
        label: _key(colour)
        for label, colour in picture.legend.items()
        if colour != picture.palette[0] or not picture.indices.all()  # empty cells are named only if there are any
    }


def draw_table(axes: Axes, table: Table, room: Room) -> None:
    axes.axis("off")
    headings = [room.text(text, room.width / len(table.columns)) for text in table.columns]
    rows = [[room.text(text) for text in row] for row in table.rows]
    drawn = axes.table([headings, *rows], cellLoc="right", bbox=mpl.transforms.Bbox.unit(), edges="open")
    drawn.auto_set_font_size(False)
    for column in range(len(headings)):
        drawn[0, column].visible_edges = "B"
        drawn[0, column].set_linewidth(0.6)
