"""A study's figure, fit to print: PNG, PDF and SVG that are the same, byte for byte, every time."""

import itertools
import textwrap
import warnings
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.patches import Patch

from gridkin.core.atomic import replacing
from gridkin.core.pictures import DISTINCT_COLOURS
from gridkin.plots.chart import Chart, Heatmap, Panel, Plot, Position, Series, Snapshot
from gridkin.plots.fonts import fonts_for
from gridkin.plots.painter import OpenRun, for_scaling, paint_snapshot

FORMATS: dict[str, dict[str, Any]] = {"png": {"Software": None}, "pdf": {"CreationDate": None}, "svg": {"Date": None}}
_WIDTH = 7.2  # inches: two columns of a journal
_LONGEST_LABEL, _LEGEND_WIDTH = 42, 140  # characters: of a label inside a panel, and of a legend below a row
_STYLE: Any = {
    "font.size": 8,
    "axes.titlesize": 8,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "legend.fontsize": 7,
    "legend.frameon": False,
    "lines.linewidth": 1.2,
    "lines.markersize": 3.2,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "pdf.fonttype": 42,
    "svg.hashsalt": "gridkin",
    "savefig.dpi": 250,
}


def _plain(text: Position) -> Any:
    """Keep matplotlib from reading someone's dollars as mathematics."""
    return text.replace("$", r"\$") if isinstance(text, str) else text


def _in_even_lines(text: str, width: int) -> str:
    """So that no last word stands alone."""
    return textwrap.fill(text, width if len(text) <= width else min(width, len(text) // 2 + 7))


def _draw_series(axes: Axes, series: Series, colour: str) -> Artist:
    x, y = list(map(_plain, series.x)), np.array(series.y)
    dashes = "none" if series.style == "points" else "--" if series.published else "-"
    look: dict[str, Any] = {"color": colour, "linestyle": dashes, "marker": "" if series.style == "line" else "o"}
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


def _draw_plot(axes: Axes, plot: Plot, columns: int) -> dict[str, Artist]:
    legend, colours, dashes = {}, itertools.cycle(DISTINCT_COLOURS), itertools.cycle(["--", ":", "-."])
    axes.set(xscale="log" if plot.log_x else "linear", yscale="log" if plot.log_y else "linear")
    if not plot.log_x and all(isinstance(x, float) and x.is_integer() for series in plot.series for x in series.x):
        axes.locator_params(axis="x", integer=True)
    for series in plot.series:
        colour = series.colour or ("black" if series.published else next(colours))
        legend[series.label] = _draw_series(axes, series, colour)
    for mark in plot.marks:
        if mark.end is not None:
            span = axes.axvspan if mark.axis == "x" else axes.axhspan
            legend[mark.label] = span(mark.value, mark.end, color="black", alpha=0.08, linewidth=0)
        else:
            line = axes.axvline if mark.axis == "x" else axes.axhline
            look = {"color": "black", "linestyle": next(dashes)} if mark.label else {"color": "#c8c8c8", "zorder": 0}
            legend[mark.label] = line(mark.value, linewidth=0.8, **look)
    if plot.y_range:
        axes.set_ylim(plot.y_range)
    categories = {x for series in plot.series for x in series.x if isinstance(x, str)}
    if categories:
        axes.margins(x=0.4 / len(categories))
    if sum(len(max(name.split("\n"), key=len)) + 1 for name in categories) > 120 / columns:
        axes.tick_params(axis="x", labelrotation=90)
    return {label: artist for label, artist in legend.items() if label}


def _draw_heatmap(axes: Axes, heatmap: Heatmap) -> None:
    places = []
    for values, axis in ((heatmap.x, axes.xaxis), (heatmap.y, axes.yaxis)):
        named = any(isinstance(value, str) for value in values)
        places.append(np.arange(len(values)) if named else np.array(values))
        if named:
            axis.set_ticks(places[-1], [str(_plain(value)) for value in values], fontsize=7 if len(values) < 9 else 5.5)
    low, high = heatmap.value_range or (None, None)
    mesh = axes.pcolormesh(*places, heatmap.values, shading="nearest", vmin=low, vmax=high, rasterized=True)
    axes.figure.colorbar(mesh, ax=axes, label=_plain(heatmap.label), aspect=25, pad=0.03)


def _draw_snapshot(axes: Axes, snapshot: Snapshot, open_run: OpenRun) -> dict[str, Artist]:
    picture = paint_snapshot(snapshot, open_run)
    pixels = for_scaling(picture)
    axes.imshow(pixels.rgb(), interpolation="none" if max(pixels.size) <= 500 else "antialiased")
    axes.set_xlabel(picture.drawing.about if picture.drawing else "", fontsize=6.5)
    axes.set(xticks=[], yticks=[])
    axes.set_ylabel(_plain(snapshot.side), fontsize=6.5)
    axes.spines[:].set_visible(True)
    return {
        label: Patch(facecolor=colour, edgecolor="black", linewidth=0.3)
        for label, colour in picture.legend.items()
        if colour != picture.palette[0] or not picture.indices.all()  # empty cells are named only if there are any
    }


def _shares_legend(panel: Panel) -> bool:
    """Whether its legend goes below its row. A long one would hide the data."""
    labels = [series.label for series in panel.series if series.label] if isinstance(panel, Plot) else []
    return isinstance(panel, Snapshot) or len(labels) > 6 or any(len(label) > _LONGEST_LABEL for label in labels)


def _only_snapshots(panels: list[Panel]) -> bool:
    return all(isinstance(panel, Snapshot) for panel in panels)


def _draw_row(figure: SubFigure, row: list[Panel], letters: list[str], open_run: OpenRun) -> dict[str, Artist]:
    """Returns the legend that goes below it."""
    widths = [1.0 if isinstance(panel, Snapshot) else 1.4 for panel in row]
    cells: dict[str, Artist] = {}
    for axes, panel, name in zip(
        figure.subplots(1, len(row), squeeze=False, width_ratios=widths)[0], row, letters, strict=True
    ):
        title = textwrap.fill(panel.title, max(14, 100 // len(row)))
        # Mathematics makes the letter bold, but then the whole title can use only the first font.
        mark = rf"$\bf{{{name}}}$" if len(mpl.rcParams["font.family"]) == 1 else name
        axes.set_title((f"{mark}  " if name else "") + _plain(title), loc="left", fontsize=8 if len(row) < 7 else 6)
        if isinstance(panel, Snapshot):
            cells |= _draw_snapshot(axes, panel, open_run)
            continue
        axes.set(xlabel=_plain(panel.x_label), ylabel=_plain(_in_even_lines(panel.y_label, 42)))
        if isinstance(panel, Heatmap):
            _draw_heatmap(axes, panel)
        elif legend := _draw_plot(axes, panel, len(row)):
            if _shares_legend(panel):
                cells |= legend
            else:  # without a frame, its dots could be taken for data
                has_points = any(series.style == "points" and not series.published for series in panel.series)
                axes.legend(
                    legend.values(),
                    map(_plain, legend),
                    loc="best",
                    labelspacing=0.3,
                    frameon=has_points,
                    edgecolor="#dddddd",
                )
    return cells


def _footnote(chart: Chart, source: str, scale: str) -> str:
    panels = [panel for row in chart.rows for panel in row if isinstance(panel, Plot)]
    has_errors = any(series.low and not np.isnan(series.low).all() for panel in panels for series in panel.series)
    errors = "Bands and bars are 95% intervals over replicates." if has_errors else ""
    return textwrap.fill(" ".join(filter(None, (source, errors, scale))), 145)


def _legend_columns(labels: list[str]) -> int:
    """As many as fit across the figure."""
    fits = sum(len(label) + 5 for label in labels) <= _LEGEND_WIDTH
    return len(labels) if fits else max(1, _LEGEND_WIDTH // (5 + max(map(len, labels))))


def _compose(chart: Chart, open_run: OpenRun, title: str, footnote: str) -> Figure:
    rows = chart.rows
    # A run of rows of snapshots shares one legend, below the last of them.
    keyed = [
        any(map(_shares_legend, row)) and not (after and _only_snapshots(row + after))
        for row, after in zip(rows, [*rows[1:], []], strict=True)
    ]
    heights = [
        (min(3.4, _WIDTH / len(row) + 0.2) if _only_snapshots(row) else 3.2 if len(row) == 1 else 2.8) + 0.3 * key
        for row, key in zip(rows, keyed, strict=True)
    ]
    figure = Figure((_WIDTH, sum(heights) + 0.5 + 0.13 * footnote.count("\n")), layout="constrained")
    figure.suptitle(_plain(textwrap.fill(title, 85)), x=0.008, ha="left", fontsize=10, fontweight="bold")
    figure.supxlabel(_plain(footnote), x=0.008, ha="left", fontsize=6.5, color="#555555")
    cells: dict[str, Artist] = {}
    parts = figure.subfigures(len(rows), squeeze=False, height_ratios=heights)[:, 0]
    for part, row, letters, key in zip(parts, rows, chart.letters(), keyed, strict=True):
        cells |= _draw_row(part, row, letters, open_run)
        if key and cells:
            part.legend(
                cells.values(),
                map(_plain, cells),
                loc="outside lower center",
                ncols=_legend_columns(list(cells)),
                handlelength=1,
                columnspacing=1.2,
            )
            cells = {}
    return figure


def draw(chart: Chart, open_run: OpenRun, stem: Path, *, title: str, source: str, scale: str) -> str:
    """Write the figure in each format, as `stem` with a suffix. `source` and `scale` are sentences for its footnote.

    Returns the characters that no installed font has, and which are drawn as boxes.
    """
    families, missing = fonts_for(chart.model_dump_json() + title + source + scale)
    with mpl.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        mpl.rcdefaults()
        mpl.rcParams.update(_STYLE | {"font.family": families})
        figure = _compose(chart, open_run, title, _footnote(chart, source, scale))
        for suffix, metadata in FORMATS.items():
            with replacing(stem.with_suffix(f".{suffix}")) as draft:
                figure.savefig(draft, format=suffix, metadata=metadata)
            figure.set_layout_engine(None)  # the first format's layout serves the others
    return missing
