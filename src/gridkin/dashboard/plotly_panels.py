"""Figures as data, turned into what plotly.js draws. Titles and legends stay plain text, for the page to set."""

import html
import math
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle
from typing import Any

from gridkin.core.pictures import distinct_colours, ramp
from gridkin.plots.chart import Chart, Heatmap, Link, Mark, Panel, Plot, Position, Series, Snapshot, Table

Json = dict[str, Any]
Address = Callable[[Link], Json]  # the query that opens a link's run
INK = "#010101"  # the style sheet swaps it for the theme's text colour
RAMP_SCALE = [(index / 8, colour) for index, colour in enumerate(ramp(9))]


def as_text(value: Position) -> Position:
    """plotly reads a few HTML tags in any text."""
    return html.escape(value, quote=False) if isinstance(value, str) else value


def axis(label: str, values: Sequence[Position] = (), log: bool = False) -> Json:
    kind = "category" if any(isinstance(value, str) for value in values) else "log" if log else "linear"
    return {"title": {"text": as_text(label)}, "type": kind, "hoverformat": ",.6~r"} | (
        {"dtick": 1} if kind == "log" else {}
    )


def tooltip(x: str, y: str, z: str | None = None, *, title: str = "") -> Json:
    """It names each quantity. The names go through `meta`, so that a `%{` in one is not read as a template."""
    lines = ["%{meta[0]}: %{x}", "%{meta[1]}: %{y}", *(["%{meta[2]}: %{z:.4g}"] if z else [])]
    template = "<br>".join(["<b>%{meta[3]}</b>", *lines] if title else lines)
    return {"meta": [as_text(name or "") for name in (x, y, z, title)], "hovertemplate": f"{template}<extra></extra>"}


def colour_bar(label: str) -> Json:
    return {"colorbar": {"title": {"text": as_text(label), "side": "right"}, "thickness": 12, "outlinewidth": 0}}


def _traces(plot: Plot, series: Series, colour: str, address: Address | None) -> Iterator[Json]:
    x = list(map(as_text, series.x))
    mode = {"line": "lines", "points": "markers", "both": "lines+markers"}[series.style]
    trace: Json = {
        "x": x,
        "y": series.y,
        "name": as_text(series.label),
        "mode": mode if len(x) > 1 else "markers",
        "line": {"color": colour, "width": 2, "dash": "dash" if series.published else "solid"},
        "marker": {"color": colour, "size": 7, "symbol": "circle-open" if series.published else "circle"},
        **tooltip(plot.x_label, plot.y_label, title=series.label),
    }
    if series.links and address:
        trace["customdata"] = list(map(address, series.links))
    if series.low and series.high and series.style == "line":
        edge = {"x": x, "mode": "lines", "line": {"width": 0}, "hoverinfo": "skip"}
        yield edge | {"y": series.low}
        yield edge | {"y": series.high, "fill": "tonexty", "fillcolor": f"{colour}33"}
    elif series.low and series.high:
        above = [high - y for high, y in zip(series.high, series.y, strict=False)]
        below = [y - low for low, y in zip(series.low, series.y, strict=False)]
        trace["error_y"] = {"array": above, "arrayminus": below, "color": colour, "thickness": 1, "width": 2}
    yield trace


def _shape(mark: Mark, dash: str) -> Json:
    along, across = mark.axis, "y" if mark.axis == "x" else "x"
    place = {f"{along}0": mark.value, f"{along}1": mark.value if mark.end is None else mark.end}
    place |= {f"{across}0": 0, f"{across}1": 1}
    look: Json = {"type": "line", "line": {"color": INK, "width": 1, "dash": dash}}
    if mark.end is not None:
        look = {"type": "rect", "line": {"width": 0}, "fillcolor": "#8c8c8c33"}
    return look | place | {f"{across}ref": "paper", "layer": "below"}


def _on_axis(value: float, log: bool) -> float | None:
    """plotly places ranges and words on a log axis by their exponents."""
    return value if not log else math.log10(value) if value > 0 else None


def _notes(panel: Plot | Heatmap) -> list[Json]:
    look = {"showarrow": False, "bgcolor": "#ffffffcc", "font": {"color": "#222", "size": 12}}
    return [
        {"x": _on_axis(note.x, panel.log_x), "y": _on_axis(note.y, panel.log_y), "text": as_text(note.text)} | look
        for note in panel.notes
    ]


def plot_panel(plot: Plot, address: Address | None = None) -> Json:
    spare = iter(distinct_colours(sum(not (series.colour or series.published) for series in plot.series)))
    dashes = cycle(("dash", "dot", "dashdot"))
    traces, legend, shapes = list[Json](), list[Json](), list[Json]()
    for series in plot.series:
        colour = series.colour or (INK if series.published else next(spare))
        traces += _traces(plot, series, colour, address)
        hollow = "ring" if series.style == "points" else "dash"
        legend.append({"label": series.label, "colour": colour, "shape": hollow if series.published else "square"})
    for mark in plot.marks:
        dash = next(dashes) if mark.label and mark.end is None else "dot"
        shapes.append(_shape(mark, dash))
        key = {"colour": INK, "shape": dash} if mark.end is None else {"colour": "#8c8c8c55", "shape": "square"}
        legend.append({"label": mark.label, **key})
    y_axis = axis(plot.y_label, log=plot.log_y)
    x_axis = axis(plot.x_label, [x for series in plot.series for x in series.x], plot.log_x)
    for one, ends, log in ((x_axis, plot.x_range, plot.log_x), (y_axis, plot.y_range, plot.log_y)):
        if ends:
            one["range"] = [_on_axis(end, log) for end in ends]
    return {
        "title": plot.title,
        "data": traces,
        "layout": {"xaxis": x_axis, "yaxis": y_axis, "shapes": shapes, "annotations": _notes(plot)},
        "legend": [entry for entry in legend if entry["label"]],
    }


def _heatmap_panel(heatmap: Heatmap, address: Address) -> Json:
    trace: Json = {
        "type": "heatmap",
        "x": list(map(as_text, heatmap.x)),
        "y": list(map(as_text, heatmap.y)),
        "z": heatmap.values,
        "customdata": [[link and address(link) for link in row] for row in heatmap.links],
        "colorscale": RAMP_SCALE,
        **colour_bar(heatmap.label),
        **tooltip(heatmap.x_label, heatmap.y_label, heatmap.label),
        **dict(zip(("zmin", "zmax"), heatmap.value_range or (), strict=False)),
    }
    colours = list(heatmap.phases.values())
    if colours:
        steps = [((index + edge) / len(colours), colour) for index, colour in enumerate(colours) for edge in (0, 1)]
        trace |= {"colorscale": steps, "showscale": False, "zmin": -0.5, "zmax": len(colours) - 0.5}
        trace |= tooltip(heatmap.x_label, heatmap.y_label)
    axes = {
        "xaxis": axis(heatmap.x_label, heatmap.x, heatmap.log_x),
        "yaxis": axis(heatmap.y_label, heatmap.y, heatmap.log_y),
    }
    legend = [{"label": name, "colour": colour} for name, colour in heatmap.phases.items()]
    return {
        "title": heatmap.title,
        "data": [trace],
        "layout": axes
        | {
            "annotations": _notes(heatmap),
            "shapes": [_shape(mark, "dot") | {"layer": "above"} for mark in heatmap.marks],
        },
        "legend": legend,
    }


def chart_panels(chart: Chart, address: Address) -> list[list[Json]]:
    def panel(part: Panel) -> Json:
        if isinstance(part, Table):
            return {"title": part.title, "table": [part.columns, *part.rows]}
        if isinstance(part, Snapshot):
            colouring = {"colouring": part.colouring} if part.colouring else {}
            return {"title": part.title, "side": part.side, "snapshot": address(part.link) | colouring}
        return plot_panel(part, address) if isinstance(part, Plot) else _heatmap_panel(part, address)

    rows = map(zip, chart.rows, chart.letters())
    return [[panel(part) | {"letter": letter} for part, letter in row] for row in rows]
