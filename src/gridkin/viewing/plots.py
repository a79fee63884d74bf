"""The plots beside a lattice. They are made from what a model declares, so a new model gets its own."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from gridkin.figures.chart import SERIES_COLOURS, Plot, Series
from gridkin.lattice.geometry import State
from gridkin.models.base import Model
from gridkin.viewing.charts import Json, plot_panel
from gridkin.viewing.histories import History
from gridkin.viewing.survey import cluster_sizes

_LEADERS = 7
_OTHERS = "#b4b9c2"


def _kinds(model: Model[Any], place: int, title: str) -> list[tuple[str, str]]:
    """A label and a colour for each kind of cluster of the first or second run. The living kinds come first."""
    kinds = [(kind.label, kind.safe_colour if place else kind.colour) for kind in model.kinds[1:]]
    if len(kinds) == 1:  # its colour is chosen against the lattice's, and not the page's
        kinds = [(kinds[0][0], SERIES_COLOURS[place])]
    kinds += [("Patches of one genome", SERIES_COLOURS[2 + place])] * model.has_genomes
    return [(f"{title}: {label}" if title else label, colour) for label, colour in kinds]


def _over_time(title: str, y_label: str, series: list[Series], last: int) -> Json:
    panel = plot_panel(Plot(title=title, x_label="generation", y_label=y_label, series=series))
    panel["layout"]["xaxis"] |= {"range": [0, max(last, 1)]} | ({"dtick": 1} if last < 8 else {})
    panel["layout"]["yaxis"]["rangemode"] = "tozero"
    return panel | {"cursor": True}


def population_plot(histories: Mapping[str, History], last: int) -> Json:
    series = []
    for place, (title, history) in enumerate(histories.items()):
        rows = {generation: row for generation, row in history.populations().items() if generation <= last}
        model = history.recipe.model
        for kind, (label, colour) in enumerate(_kinds(model, place, title)[: len(model.kinds) - 1], 1):
            series.append(Series(label=label, x=list(rows), y=[int(row[kind]) for row in rows.values()], colour=colour))
    return _over_time("Populations", "cells", series, last)


def cluster_plot(frames: Mapping[str, tuple[Model[Any], State]]) -> Json:
    series = [
        Series(label=label, x=sizes.tolist(), y=counts.tolist(), colour=colour, style="points")
        for place, (title, (model, state)) in enumerate(frames.items())
        for (label, colour), (sizes, counts) in zip(
            _kinds(model, place, title), cluster_sizes(model, state).values(), strict=True
        )
    ]
    labels = {"x_label": "cells in a cluster", "y_label": "clusters"}
    panel = plot_panel(Plot(title="Cluster sizes in this generation", series=series, log_x=True, log_y=True, **labels))
    # Fixed ranges, so that the points move from one generation to the next and the axes do not.
    decades = np.log10(max(state.size for _, state in frames.values()))
    panel["layout"]["xaxis"]["range"] = [-0.15, decades + 0.15]
    panel["layout"]["yaxis"]["range"] = [-0.15, max(1.0, decades - 1) + 0.15]
    for trace in panel["data"]:
        trace["marker"] |= {"size": 6, "opacity": 0.85}
    return panel


def _genome_plot(model: Model[Any], samples: Mapping[int, Json], title: str, last: int) -> Json:
    shares = [dict(zip(s["genome_code"].tolist(), s["genome_share"].tolist(), strict=True)) for s in samples.values()]
    peaks: dict[int, float] = {}
    for sample in shares:
        for code in list(sample)[:_LEADERS]:
            peaks[code] = max(peaks.get(code, 0), sample[code])
    leaders = sorted(peaks, key=lambda code: (-peaks[code], code))[:_LEADERS]
    columns = {model.name_of(code): [sample.get(code, 0.0) for sample in shares] for code in leaders}
    rest = [round(bool(sample) - sum(sample.get(code, 0.0) for code in leaders), 12) for sample in shares]
    series = [Series(label=label, x=list(samples), y=values) for label, values in columns.items()]
    series += [Series(label="others", x=list(samples), y=rest, colour=_OTHERS)] * any(rest)
    panel = _over_time(f"{title}Genome frequencies", "share of living cells", series, last)
    panel["layout"]["yaxis"]["range"] = [0, 1]
    for trace, entry in zip(panel["data"], panel["legend"], strict=True):
        trace |= {"stackgroup": "genomes", "fillcolor": trace["line"]["color"]}
        trace["line"]["width"] = 0
        entry["pick"] = entry["label"] in columns
    return panel


def _measure_colours(model: Model[Any], labels: Sequence[str | int]) -> list[str | None]:
    """A measure that is given for each kind takes the kinds' colours."""
    by_kind = {kind.name: kind.colour for kind in model.kinds}
    return [by_kind.get(str(label)) for label in labels]


def measure_plots(history: History, title: str, last: int) -> Iterator[Json]:
    model, title = history.recipe.model, f"{title}: " if title else ""
    samples = dict(sorted(history.samples.copy().items(), key=lambda item: item[0]))
    if model.has_genomes:
        yield _genome_plot(model, samples, title, last)
    before = None
    for name, measure in model.measures.items():
        labels = [f"{measure.axis} {label}" if isinstance(label, int) else label for label in measure.labels] or [""]
        table = np.array([sample[name] for sample in samples.values()], float).reshape(len(samples), len(labels))
        # With two levels, a gene's mean level is its frequency again.
        if before is None or not np.array_equal(table, before, equal_nan=True):
            series = [
                Series(label=label, x=list(samples), y=column.tolist(), colour=colour)
                for label, column, colour in zip(labels, table.T, _measure_colours(model, labels), strict=True)
            ]
            heading = f"{title}{name.replace('_', ' ').capitalize()}"
            yield _over_time(heading, "", series, last) | {"about": measure.description}
        before = table
