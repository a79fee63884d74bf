"""The figure of a study that has none of its own: a time series, curves with error bars, or heatmaps."""

import itertools
from collections.abc import Iterator

import numpy as np

from gridkin.plots.chart import Chart, Panel, Plot, Snapshot
from gridkin.studies.ensemble import Ensemble, label_text
from gridkin.studies.tabulation import headlines

_MOST_CURVES, _MOST_ROWS = 6, 8
_MOST_RECOMPUTED = 20  # runs, for a time series under `keep: tables`
_SURVIVING, _PLAYERS = "share of runs surviving", "fraction of players"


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
    plot = Plot(title=label, x_label="generation", y_label=_PLAYERS, series=runs.strategies_over_time())
    return [
        plot if plot.series else Plot(x_label="generation", y_label=level, series=[runs.over_time(label)]),
        Snapshot(title="At the end", link=runs.link()),
    ]


def _averaged_over(runs: Ensemble) -> str:
    burn_in = runs["burn_in"]
    if (burn_in != burn_in[0]).any():
        return "mean over the second half"  # only the default differs between the runs of a sweep
    return f"mean after generation {burn_in[0]}" if burn_in[0] else "mean over time"


def _panels(runs: Ensemble, keys: list[str], columns: dict[str, str], title: str, as_heatmaps: bool) -> Iterator[Panel]:
    """One for each column, against one or two keys."""
    for column, label in columns.items():
        if as_heatmaps:
            labels = {"title": title, "x_label": keys[0], "y_label": keys[1], "label": label}
            shared_scale = (0, 1) if column.endswith("_fraction_mean") else None
            yield runs.heatmap(keys[0], keys[1], column, value_range=shared_scale, **labels)
        else:
            series = [group.curve(keys[0], name, column) for name, group in _split(runs, keys[1:2])]
            yield Plot(title=title, x_label=keys[0], y_label=label, series=series)


def _rows(runs: Ensemble, varied: list[str]) -> Iterator[list[Panel]]:
    counts = {key: runs.table[key].nunique() for key in varied}
    keys = sorted((key for key in varied if counts[key] > 1), key=lambda key: -counts[key])
    level = " or ".join(headlines(runs.table.dropna(axis=1, how="all"), [*varied, "level_mean"])).replace("_", " ")
    if not keys:
        yield _time_series(runs, level)
        return
    averaged, strategies = _averaged_over(runs), runs.strategies()
    if strategies and len(keys) == 1:
        yield [Plot(x_label=keys[0], y_label=f"{_PLAYERS}, {averaged}", series=runs.strategy_curves(keys[0]))]
        return
    columns = {f"{name}_fraction_mean": f"{name} fraction, {averaged}" for name in strategies}
    columns = columns or {"level_mean": f"{level}, {averaged}"}
    if not runs["surviving"].all():
        columns["surviving"] = _SURVIVING
    for title, part in _split(runs, keys[2:]):
        panels = list(_panels(part, keys, columns, title, len(keys) > 1 and counts[keys[1]] > _MOST_CURVES))
        across = 3 if len(panels) % 2 else 2
        yield from (panels[first : first + across] for first in range(0, len(panels), across))


def default_chart(runs: Ensemble, varied: list[str]) -> tuple[Chart, str]:
    """The chart, and what it leaves out."""
    sweeps = runs.by("sweep") if "sweep" in varied else [("", runs)]
    every = (
        [panel.model_copy(update={"title": ", ".join(filter(None, (name, panel.title)))}) for panel in row]
        for name, sweep in sweeps
        for row in _rows(sweep, varied)
    )
    rows = list(itertools.islice(every, _MOST_ROWS + 1))
    note = f"Only the first {_MOST_ROWS} rows are drawn; means.csv has all the combinations."
    return Chart(rows=rows[:_MOST_ROWS]), note if len(rows) > _MOST_ROWS else ""
