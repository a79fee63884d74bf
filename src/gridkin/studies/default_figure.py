"""The figure of a study that has none of its own: a time series, curves with error bars, or heatmaps."""

import itertools
from collections.abc import Iterator

import numpy as np

from gridkin.plots.chart import Chart, Panel, Plot, Snapshot
from gridkin.studies.ensemble import Ensemble, label_text

_MOST_CURVES, _MOST_ROWS = 6, 8
_MOST_RECOMPUTED = 20  # runs, for a time series under `keep: tables`
_SURVIVING = "share of runs surviving"


def _split(runs: Ensemble, keys: list[str]) -> Iterator[tuple[str, Ensemble]]:
    """The runs with each combination of `keys`, and its name."""
    if not keys:
        yield "", runs
        return
    for value, group in runs.by(keys[0]):
        for rest, part in _split(group, keys[1:]):
            yield ", ".join(filter(None, (f"{keys[0]} = {label_text(value)}", rest))), part


def _time_series(runs: Ensemble, level: str) -> list[Panel]:
    label = f"mean of {len(runs):,} runs" if len(runs) > 1 else ""
    if not runs.has_cubes and len(runs) > _MOST_RECOMPUTED:
        label = f"mean of the first {_MOST_RECOMPUTED} of {len(runs):,} runs"
        runs = runs.select(np.arange(len(runs)) < _MOST_RECOMPUTED)
    return [
        Plot(x_label="generation", y_label=level, series=[runs.over_time(label)]),
        Snapshot(title="At the end", link=runs.link()),
    ]


def _averaged_over(runs: Ensemble) -> str:
    burn_in = runs["burn_in"]
    if (burn_in != burn_in[0]).any():
        return "mean over the second half"  # only the default differs between the runs of a sweep
    return f"mean after generation {burn_in[0]}" if burn_in[0] else "mean over time"


def _rows(runs: Ensemble, varied: list[str], level: str) -> Iterator[list[Panel]]:
    counts = {key: runs.table[key].nunique() for key in varied}
    keys = sorted((key for key in varied if counts[key] > 1), key=lambda key: -counts[key])
    if not keys:
        yield _time_series(runs, level)
        return
    x, columns = keys[0], {"level_mean": f"{level}, {_averaged_over(runs)}"}
    if not runs["surviving"].all():
        columns["surviving"] = _SURVIVING
    for title, part in _split(runs, keys[2:]):
        if len(keys) > 1 and counts[keys[1]] > _MOST_CURVES:
            yield [
                part.heatmap(x, keys[1], column, title=title, x_label=x, y_label=keys[1], label=label)
                for column, label in columns.items()
            ]
        else:
            groups = list(_split(part, keys[1:2]))
            yield [
                Plot(title=title, x_label=x, y_label=label, series=[g.curve(x, name, column) for name, g in groups])
                for column, label in columns.items()
            ]


def default_chart(runs: Ensemble, varied: list[str], level: str) -> tuple[Chart, str]:
    """The chart, and what it leaves out. `level` names the headline measure."""
    sweeps = runs.by("sweep") if "sweep" in varied else [("", runs)]
    every = (
        [panel.model_copy(update={"title": ", ".join(filter(None, (name, panel.title)))}) for panel in row]
        for name, sweep in sweeps
        for row in _rows(sweep, varied, level)
    )
    rows = list(itertools.islice(every, _MOST_ROWS + 1))
    note = f"Only the first {_MOST_ROWS} combinations are drawn; means.csv has them all."
    return Chart(rows=rows[:_MOST_ROWS]), note if len(rows) > _MOST_ROWS else ""
