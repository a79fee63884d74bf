"""The numbers in a figure, as one tidy table."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from gridkin.figures.chart import Chart, Heatmap, Panel, Plot, letter
from gridkin.figures.snapshots import counts_by_colour, picture_of

_COLUMNS = ["panel", "title", "series", "published", "x_label", "x", "y_label", "y", "low", "high", "value", "cube"]


def _rows(panel: Panel, folder: Path) -> Iterator[dict[str, Any]]:
    if isinstance(panel, Plot):
        axes = {"x_label": panel.x_label, "y_label": panel.y_label}
        for series in panel.series:
            for index, (x, y) in enumerate(zip(series.x, series.y, strict=True)):
                row = axes | {"series": series.label, "published": series.published, "x": x, "y": y}
                if series.low and series.high:
                    row |= {"low": series.low[index], "high": series.high[index]}
                yield row | ({"cube": series.links[index].cube} if series.links else {})
        for mark in panel.marks:
            yield axes | {"series": mark.label, "published": True, mark.axis: mark.value, "high": mark.end}
    elif isinstance(panel, Heatmap):
        axes = {"x_label": panel.x_label, "y_label": panel.y_label, "series": panel.label}
        for position, values, links in zip(panel.y, panel.values, panel.links, strict=True):
            for x, value, link in zip(panel.x, values, links, strict=True):
                yield axes | {"x": x, "y": position, "value": value, "cube": link.cube}
    else:
        for label, count in counts_by_colour(picture_of(panel, folder)).items():
            yield {
                "x_label": panel.side or None,
                "series": label,
                "y_label": "cells of this colour",
                "y": count,
                "cube": panel.link.cube,
            }


def table_of(chart: Chart, folder: Path) -> pd.DataFrame:
    panels = [panel for row in chart.rows for panel in row]
    rows = [
        {"panel": letter(index), "title": panel.title, "published": False} | row
        for index, panel in enumerate(panels)
        for row in _rows(panel, folder)
    ]
    return pd.DataFrame(rows, columns=_COLUMNS, dtype=object).dropna(axis="columns", how="all")
