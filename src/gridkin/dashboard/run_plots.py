"""The plots beside a lattice. They are made from what a model declares, so a new model gets its own."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from gridkin.core.geometry import State
from gridkin.core.pictures import DISTINCT_COLOURS
from gridkin.dashboard.plotly_panels import Json, plot_panel
from gridkin.dashboard.shown_run import ShownRun
from gridkin.measures.summarizing import size_distribution
from gridkin.models.model import Model
from gridkin.plots.chart import Plot, Series

_LEADERS = 7
_OTHERS = "#b4b9c2"


def _kinds(model: Model, side: int, title: str) -> list[tuple[str, str]]:
    """A label and a colour for each kind of cluster of the left or right run. The living kinds come first."""
    colours = [kind.safe_colour if side else kind.colour for kind in model.presentation.kinds[1:]]
    if len(colours) == 1:  # its own colour is chosen against the lattice's, and not the page's
        colours = [DISTINCT_COLOURS[side]]
    labels = (f"{title}: {label}" if title else label for label in model.presentation.cluster_labels)
    return list(zip(labels, [*colours, *DISTINCT_COLOURS[2 + side :]], strict=False))


def _over_time(title: str, y_label: str, series: list[Series], last: int) -> Json:
    panel = plot_panel(Plot(title=title, x_label="generation", y_label=y_label, series=series))
    panel["layout"]["xaxis"] |= {"range": [0, max(last, 1)]} | ({"dtick": 1} if last < 8 else {})
    panel["layout"]["yaxis"]["rangemode"] = "tozero"
    return panel | {"cursor": True}


def population_plot(runs: Mapping[str, ShownRun], last: int) -> Json:
    series = []
    for side, (title, run) in enumerate(runs.items()):
        rows = {generation: row for generation, row in run.populations().items() if generation <= last}
        model = run.recipe.model
        for kind, (label, colour) in enumerate(_kinds(model, side, title)[: len(model.codes.kinds) - 1], 1):
            series.append(Series(label=label, x=list(rows), y=[int(row[kind]) for row in rows.values()], colour=colour))
    return _over_time("Populations", "cells", series, last)


def cluster_plot(frames: Mapping[str, tuple[Model, State]]) -> Json:
    series = []
    for side, (title, (model, state)) in enumerate(frames.items()):
        distributions = map(size_distribution, model.measures.cluster_sizes(state, model.scenario.connectivity))
        for (label, colour), (sizes, counts) in zip(_kinds(model, side, title), distributions, strict=True):
            series.append(Series(label=label, x=sizes.tolist(), y=counts.tolist(), colour=colour, style="points"))
    labels = {"x_label": "cells in a cluster", "y_label": "clusters"}
    panel = plot_panel(Plot(title="Cluster sizes in this generation", series=series, log_x=True, log_y=True, **labels))
    # Fixed ranges, so that the points move from one generation to the next and the axes do not.
    decades = np.log10(max(state.size for _, state in frames.values()))
    panel["layout"]["xaxis"]["range"] = [-0.15, decades + 0.15]
    panel["layout"]["yaxis"]["range"] = [-0.15, max(1.0, decades - 1) + 0.15]
    for trace in panel["data"]:
        trace["marker"] |= {"size": 6, "opacity": 0.85}
    return panel


def _genome_plot(model: Model, samples: Mapping[int, Json], title: str, last: int) -> Json:
    shares = [dict(zip(s["genome_code"].tolist(), s["genome_share"].tolist(), strict=True)) for s in samples.values()]
    peaks: dict[int, float] = {}
    for sample in shares:
        for code in list(sample)[:_LEADERS]:
            peaks[code] = max(peaks.get(code, 0), sample[code])
    leaders = sorted(peaks, key=lambda code: (-peaks[code], code))[:_LEADERS]
    columns = {model.codes.name_of(code): [sample.get(code, 0.0) for sample in shares] for code in leaders}
    rest = [round(bool(sample) - sum(sample.get(code, 0.0) for code in leaders), 12) for sample in shares]
    series = [Series(label=label, x=list(samples), y=values) for label, values in columns.items()]
    if any(rest):
        series.append(Series(label="others", x=list(samples), y=rest, colour=_OTHERS))
    panel = _over_time(f"{title}Genome frequencies", "share of living cells", series, last)
    panel["layout"]["yaxis"]["range"] = [0, 1]
    for trace, entry in zip(panel["data"], panel["legend"], strict=True):
        trace |= {"stackgroup": "genomes", "fillcolor": trace["line"]["color"]}
        trace["line"]["width"] = 0
        entry["pick"] = entry["label"] in columns
    return panel


def _measure_colours(model: Model, labels: Sequence[str | int]) -> list[str | None]:
    """A measure that is given for each kind takes the kinds' colours."""
    by_kind = {name: kind.colour for name, kind in zip(model.codes.kinds, model.presentation.kinds, strict=True)}
    return [by_kind.get(str(label)) for label in labels]


def measure_plots(run: ShownRun, title: str, last: int) -> Iterator[Json]:
    model, title = run.recipe.model, f"{title}: " if title else ""
    samples = dict(sorted(run.samples.copy().items(), key=lambda item: item[0]))
    if "genome_count" in model.measures.variables:
        yield _genome_plot(model, samples, title, last)
    for name, measure in model.measures.variables.items():
        if measure.is_ragged or not measure.plotted:
            continue
        labels = [f"{measure.axis} {label}" if isinstance(label, int) else label for label in measure.labels] or [""]
        table = np.array([sample[name] for sample in samples.values()], float).reshape(len(samples), len(labels))
        series = [
            Series(label=label, x=list(samples), y=column.tolist(), colour=colour)
            for label, column, colour in zip(labels, table.T, _measure_colours(model, labels), strict=True)
        ]
        heading = f"{title}{name.replace('_', ' ').capitalize()}"
        yield _over_time(heading, "", series, last) | {"about": measure.description}
