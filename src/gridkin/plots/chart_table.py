"""The numbers in a figure, as one tidy table."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from gridkin.plots.chart import Chart, Heatmap, Panel, Plot, Table, letter
from gridkin.plots.painter import OpenRun, paint_snapshot

_COLUMNS = ["panel", "title", "series", "published", "x_label", "x", "y_label", "y", "low", "high", "value", "run"]


def _rows(panel: Panel, open_run: OpenRun) -> Iterator[dict[str, Any]]:
    if isinstance(panel, Plot):
        axes = {"x_label": panel.x_label, "y_label": panel.y_label}
        for series in panel.series:
            for index, (x, y) in enumerate(zip(series.x, series.y, strict=True)):
                row = axes | {"series": series.label, "published": series.published, "x": x, "y": y}
                if series.low and series.high:
                    row |= {"low": series.low[index], "high": series.high[index]}
                yield row | ({"run": series.links[index].run} if series.links else {})
        for mark in panel.marks:
            yield axes | {"series": mark.label, "published": mark.published, mark.axis: mark.value, "high": mark.end}
    elif isinstance(panel, Heatmap):
        axes = {"x_label": panel.x_label, "y_label": panel.y_label, "series": panel.label}
        for position, values, links in zip(panel.y, panel.values, panel.links, strict=True):
            for x, value, link in zip(panel.x, values, links, strict=True):
                yield axes | {"x": x, "y": position, "value": panel.value_of(value), "run": link and link.run}
    elif isinstance(panel, Table):
        for name, *texts in panel.rows:
            for heading, text in zip(panel.columns[1:], texts, strict=True):
                yield {"series": heading, "x_label": panel.columns[0], "x": name, "value": text}
    else:
        for label, count in paint_snapshot(panel, open_run).counts().items():
            yield {
                "x_label": panel.side or None,
                "series": label,
                "y_label": "cells of this colour",
                "y": count,
                "run": panel.link.run,
            }


def table_of(chart: Chart, open_run: OpenRun) -> pd.DataFrame:
    panels = [panel for row in chart.rows for panel in row]
    rows = [
        {"panel": letter(index), "title": panel.title, "published": False} | row
        for index, panel in enumerate(panels)
        for row in _rows(panel, open_run)
    ]
    return pd.DataFrame(rows, columns=_COLUMNS, dtype=object).dropna(axis="columns", how="all")
