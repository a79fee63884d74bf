"""The figure of a study that has none of its own: a time series, curves with error bars, or heatmaps."""

import itertools
from collections.abc import Iterator

from gridkin.figures.chart import Chart, Panel, Plot, Snapshot
from gridkin.sweeps.ensemble import Ensemble, position

_MOST_CURVES, _MOST_ROWS = 6, 8


def _split(runs: Ensemble, keys: list[str]) -> Iterator[tuple[str, Ensemble]]:
    """The runs with each combination of `keys`, and its name."""
    if not keys:
        yield "", runs
        return
    for value, group in runs.by(keys[0]):
        label = position(value)
        name = f"{keys[0]} = {label if isinstance(label, str) else format(label, '.10g')}"
        for rest, part in _split(group, keys[1:]):
            yield ", ".join(filter(None, (name, rest))), part


def _rows(runs: Ensemble, varied: list[str], level: str) -> Iterator[list[Panel]]:
    counts = {key: runs.table[key].nunique() for key in varied}
    keys = sorted((key for key in varied if counts[key] > 1), key=lambda key: -counts[key])
    if not keys:
        series = runs.over_time(f"mean of {len(runs)} runs" if len(runs) > 1 else "")
        yield [
            Plot(x_label="generation", y_label=level, series=[series]),
            Snapshot(title="At the end", link=runs.link()),
        ]
        return
    x, burn_in = keys[0], runs["burn_in"][0]
    averaged = f"{level}, mean after generation {burn_in}" if burn_in else f"{level}, mean over time"
    dies = bool((runs["outcome"] == "extinction").any())
    for title, part in _split(runs, keys[2:]):
        if len(keys) > 1 and counts[keys[1]] > _MOST_CURVES:
            part = Ensemble(part.folder, part.table.assign(surviving=part["outcome"] != "extinction"))
            columns = {"level_mean": averaged} | ({"surviving": "share of runs surviving"} if dies else {})
            yield [
                part.heatmap(x, keys[1], column, title=title, x_label=x, y_label=keys[1], label=label)
                for column, label in columns.items()
            ]
            continue
        groups = list(_split(part, keys[1:2]))
        row: list[Panel] = [Plot(title=title, x_label=x, y_label=averaged, series=[g.curve(x, n) for n, g in groups])]
        if dies:
            shares = [group.curve(x, name, Ensemble.surviving) for name, group in groups]
            row.append(Plot(title=title, x_label=x, y_label="share of runs surviving", series=shares))
        yield row


def default_chart(runs: Ensemble, varied: list[str], level: str) -> tuple[Chart, str]:
    """The chart, and what it leaves out. `level` names the headline figure."""
    sweeps = runs.by("sweep") if "sweep" in varied else [("", runs)]
    every = (
        [panel.model_copy(update={"title": ", ".join(filter(None, (name, panel.title)))}) for panel in row]
        for name, sweep in sweeps
        for row in _rows(sweep, varied, level)
    )
    rows = list(itertools.islice(every, _MOST_ROWS + 1))
    note = f"Only the first {_MOST_ROWS} combinations are drawn; means.csv has them all." * (len(rows) > _MOST_ROWS)
    return Chart(rows=rows[:_MOST_ROWS]), note
