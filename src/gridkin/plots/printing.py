"""A study's figure, fit to print: PNG, PDF and SVG that are the same, byte for byte, every time."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib as mpl
import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.mathtext import MathTextParser
from matplotlib.rcsetup import cycler
from matplotlib.transforms import ScaledTranslation

from gridkin.core.atomic import replacing
from gridkin.core.errors import Refusal, quoted, suggestion
from gridkin.core.pictures import DISTINCT_COLOURS
from gridkin.plots.chart import Chart, Heatmap, Panel, Plot, Snapshot, Table
from gridkin.plots.fonts import fonts_for
from gridkin.plots.painter import OpenRun, paint_snapshot
from gridkin.plots.panels import (
    SMALL,
    Legend,
    Room,
    draw_heatmap,
    draw_picture,
    draw_plot,
    draw_table,
    font_size,
    letters_in,
)

FORMATS = ("png", "pdf", "svg")
_STYLE: Any = {
    "font.size": 8,
    "axes.titlesize": "medium",
    "axes.prop_cycle": cycler(color=DISTINCT_COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "legend.fontsize": "small",
    "legend.frameon": False,
    "lines.linewidth": 1.2,
    "lines.markersize": 3.2,
    "xtick.labelsize": "small",
    "ytick.labelsize": "small",
    "pdf.fonttype": 42,
    "svg.hashsalt": "gridkin",
    "savefig.dpi": 250,
}
_RELATIVE_SIZES: Any = {"axes.labelsize": "medium"} | {
    key: size for key, size in _STYLE.items() if size in ("small", "medium")
}


class Look(NamedTuple):
    width: float = 7.2  # inches: two columns of a journal
    font_size: float | None = None
    style: str | Path | Mapping[str, Any] | None = None  # as matplotlib takes it
    formulas: tuple[str, ...] = ()  # see `Room`

    @contextmanager
    def applied(self, text: str = "") -> Iterator[str]:
        """Within it, matplotlib's settings are these alone. It gives the characters of `text` that no font has."""
        families, missing = fonts_for(text)
        with mpl.rc_context(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from")
            mpl.rcdefaults()
            mpl.rcParams.update(_STYLE)
            if isinstance(self.style, str) and self.style not in (names := ["default", *mpl.style.available]):
                public = sorted(name for name in names if not name.startswith("_"))
                raise Refusal(f"style: {quoted(self.style)} is not known; {suggestion(self.style, public)}")
            try:
                mpl.style.use(self.style or {})  # type: ignore[arg-type]
            except (OSError, KeyError, ValueError) as error:
                raise Refusal(f"style: {str(error.args[-1]).partition(' (see ')[0]}") from None
            if self.font_size:
                mpl.rcParams.update(_RELATIVE_SIZES | {"font.size": self.font_size})
            mpl.rcParams["font.family"] = [*mpl.rcParams["font.family"], *families[1:]]
            yield missing

    def check(self) -> None:
        with self.applied():
            for formula in self.formulas:
                try:
                    MathTextParser("path").parse(formula)
                except ValueError:
                    raise Refusal(f"matplotlib cannot set {quoted(formula)} as mathematics") from None


def _legend_labels(panel: Panel) -> list[str]:
    parts: list[Any] = [*panel.series, *panel.marks] if isinstance(panel, Plot) else []
    return list(panel.phases) if isinstance(panel, Heatmap) else [part.label for part in parts if part.label]


def _shares_legend(panel: Panel, row: list[Panel], width: float) -> bool:
    """Whether its legend goes below its row. A long one would hide the data, and need not be repeated."""
    labels = _legend_labels(panel)
    if not isinstance(panel, Plot):
        return isinstance(panel, Snapshot) or bool(labels)
    most = 4 if len(row) > 1 and all(_legend_labels(other) == labels for other in row) else 6
    return len(labels) > most or any(len(label) + 12 > letters_in(width, SMALL) for label in labels)


def _only_snapshots(panels: list[Panel]) -> bool:
    return all(isinstance(panel, Snapshot) for panel in panels)


def _widths(row: list[Panel], width: float) -> list[float]:
    shares = [1.0 if isinstance(panel, Snapshot) else 1.4 for panel in row]
    return [width * share / sum(shares) for share in shares]


def _height(row: list[Panel], width: float) -> float:
    """In inches, without a legend below it."""
    line = font_size(1.5) / 72
    if _only_snapshots(row):
        titles = max(-(-len(panel.title) // letters_in(width / len(row))) for panel in row)
        return (
            min(3.2, (width - 2 * line * any(getattr(panel, "side", "") for panel in row)) / len(row)) + line * titles
        )
    if all(isinstance(panel, Table) for panel in row):
        return 1.3 * line * max(3 + len(getattr(panel, "rows", ())) for panel in row)
    return max(14 * line, min(3.2 if len(row) == 1 else 2.8, 0.8 * max(_widths(row, width))))


def _draw_panel(axes: Axes, panel: Panel, row: list[Panel], room: Room, open_run: OpenRun) -> Legend:
    """Returns what it adds to the legend below its row."""
    if isinstance(panel, Table):
        draw_table(axes, panel, room)
        return {}
    if isinstance(panel, Snapshot):
        picture = paint_snapshot(panel, open_run)
        axes.set_xlabel(
            room.text(picture.drawing.about if picture.drawing else "", room.width, SMALL), fontsize=font_size(SMALL)
        )
        axes.set_ylabel(room.text(panel.side, min(room.width, room.height), SMALL), fontsize=font_size(SMALL))
        return draw_picture(axes, picture)
    axes.set(xlabel=room.text(panel.x_label, 0.75 * room.width), ylabel=room.text(panel.y_label, 0.8 * room.height))
    if isinstance(panel, Heatmap):
        return draw_heatmap(axes, panel, room)
    if not (legend := draw_plot(axes, panel, room)) or _shares_legend(panel, row, room.width):
        return legend
    # Without a frame, its dots could be taken for data.
    has_points = any(series.style == "points" and not series.published for series in panel.series)
    axes.legend(
        legend.values(), map(room.text, legend), loc="best", labelspacing=0.3, frameon=has_points, edgecolor="#dddddd"
    )
    return {}


def _draw_row(figure: SubFigure, row: list[Panel], letters: list[str], room: Room, open_run: OpenRun) -> Legend:
    widths, legend = _widths(row, room.width), Legend()
    for axes, panel, name, width in zip(
        figure.subplots(1, len(row), squeeze=False, width_ratios=widths)[0], row, letters, widths, strict=True
    ):
        size, usable = 1 if width > 1 else 0.8, width - (0.3 if isinstance(panel, Snapshot) else 0.9) * bool(name)
        # Mathematics makes the letter bold, but then the whole title can use only the first font.
        mark = rf"$\bf{{{name}}}$" if len(mpl.rcParams["font.family"]) == 1 else name
        title = (f"{mark}  " if name else "") + room.text(panel.title, usable, size)
        axes.set_title(title, loc="left", **({} if size == 1 else dict[str, Any](fontsize=font_size(size))))
        legend |= _draw_panel(axes, panel, row, room._replace(width=width), open_run)
    return legend


def _legend_columns(labels: list[str], width: float) -> int:
    """As many as fit across the figure."""
    most = letters_in(width, SMALL)
    return (
        len(labels) if sum(len(label) + 5 for label in labels) <= most else max(1, most // (5 + max(map(len, labels))))
    )


def _move_legends_off_the_data(figure: Figure) -> None:
    """One that crosses a curve even in its best place goes below its panel."""
    if legends := [(axes, legend) for axes in figure.axes if (legend := axes.get_legend())]:
        figure.draw_without_rendering()
    for axes, legend in legends:
        curves = (line for line in axes.lines if line.get_transform() is axes.transData)
        paths = (axes.transData.transform_path(line.get_path()) for line in curves if line.get_linestyle() != "None")
        if any(path.intersects_bbox(legend.get_window_extent().padded(-2), filled=False) for path in paths):
            drop = (axes.bbox.y0 - axes.xaxis.label.get_window_extent().y0) / figure.dpi
            legend.set_loc("upper center")
            legend.set_bbox_to_anchor((0.5, 0), axes.transAxes + ScaledTranslation(0, -drop, figure.dpi_scale_trans))


def _compose(chart: Chart, open_run: OpenRun, title: str, footnote: str, look: Look) -> Figure:
    rows, width, line = chart.rows, look.width, font_size(1.3) / 72
    heights, page = [_height(row, width) for row in rows], Room(width, 0, look.formulas)
    title, footnote = page.text(title, 0.97 * width, 1.25 * 1.12), page.text(footnote, 0.99 * width, 0.8)
    figure = Figure((width, 1), layout="constrained")
    if title:
        figure.suptitle(title, x=0.008, ha="left", fontsize=font_size(1.25), fontweight="bold")
    if footnote:
        figure.supxlabel(footnote, x=0.008, ha="left", fontsize=font_size(0.8), color="#555555")
    grid, legend = figure.add_gridspec(len(rows), 1, height_ratios=heights), Legend()
    parts = [figure.add_subfigure(cell) for cell in (grid[number] for number in range(len(rows)))]
    for number, (row, letters, after) in enumerate(zip(rows, chart.letters(), [*rows[1:], []], strict=True)):
        legend |= _draw_row(parts[number], row, letters, page._replace(height=heights[number]), open_run)
        if legend and not (after and _only_snapshots(row + after)):  # rows of snapshots share one, below the last
            columns = _legend_columns(list(legend), width)
            labels = [page.text(label, 0.85 * width, SMALL) for label in legend]
            look_of_keys: dict[str, Any] = {"handlelength": 1.4, "columnspacing": 1.2}
            parts[number].legend(legend.values(), labels, loc="outside lower center", ncols=columns, **look_of_keys)
            heights[number] += line * (1 + -(-sum(1 + label.count("\n") for label in labels) // columns))
            legend = {}
    grid.set_height_ratios(heights)
    lines = (1.6 + 1.25 * title.count("\n")) * bool(title) + (1 + 0.8 * footnote.count("\n")) * bool(footnote)
    figure.set_figheight(sum(heights) + line * (0.5 + lines))
    _move_legends_off_the_data(figure)
    return figure


def has_error_bars(chart: Chart) -> bool:
    plots = (panel for row in chart.rows for panel in row if isinstance(panel, Plot))
    return any(series.low and not np.isnan(series.low).all() for plot in plots for series in plot.series)


def save(figure: Figure, stem: Path, creator: str, description: str) -> None:
    """In each format, as `stem` with a suffix. The two texts go into the files' metadata, and no date does."""
    metadata: dict[str, dict[str, Any]] = {
        "png": {"Software": creator, "Description": description},
        "pdf": {"Creator": creator, "Subject": description, "CreationDate": None},
        "svg": {"Creator": creator, "Description": description, "Date": None},
    }
    for suffix in FORMATS:
        with replacing(stem.with_suffix(f".{suffix}")) as draft:
            figure.savefig(draft, format=suffix, metadata=metadata[suffix])
        figure.set_layout_engine("none")  # the first format's layout serves the others


@contextmanager
def drawn(
    chart: Chart, open_run: OpenRun, look: Look, title: str = "", footnote: str = ""
) -> Iterator[tuple[Figure, str]]:
    """The figure, to be saved within this. Also the characters that no installed font has, which show as boxes."""
    with look.applied(chart.model_dump_json() + title + footnote) as missing:
        yield _compose(chart, open_run, title, footnote, look), missing
