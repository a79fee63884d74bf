"""The plots beside a lattice. They are made from what a model declares, so a new model gets its own."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridkin.core.geometry import Counts, State, census
from gridkin.core.pictures import DISTINCT_COLOURS
from gridkin.dashboard.lattice_images import colours_of
from gridkin.dashboard.plotly_panels import Json, axis, plot_panel
from gridkin.dashboard.shown_run import Sample, ShownRun
from gridkin.measures.summarizing import size_distribution
from gridkin.models.model import Model
from gridkin.plots.chart import Plot, Series

_PLOTTED_GENOMES, _NAMED_GENOMES = 7, 5
_OTHERS, _ALL = "#8c8c8c55", "#8c8c8c"
_VISIBLE = 1 / 100  # of a plot's width


class Lattice(NamedTuple):
    """One that is on show."""

    name: str  # empty unless there are two
    generation: int
    model: Model
    state: State


def _prefixed(name: str, text: str) -> str:
    return f"{name}: {text}" if name else text


def _kinds(model: Model, side: int, name: str) -> list[tuple[str, str]]:
    """A label and a colour for each kind of cluster of the left or right run. The living kinds come first."""
    kinds = model.presentation.kinds[1:]
    second_colours = [f"{kind.colour}66" if kind.safe_colour == kind.colour else kind.safe_colour for kind in kinds]
    colours = second_colours if side else [kind.colour for kind in kinds]
    if len(colours) == 1:  # its own colour is chosen against the lattice's, and not the page's
        colours = [DISTINCT_COLOURS[side]]
    labels = (_prefixed(name, label) for label in model.presentation.cluster_labels)
    return list(zip(labels, [*colours, *DISTINCT_COLOURS[2 + side :]], strict=False))


def has_visible_gaps(generations: list[int], last: int) -> bool:
    """If so, only the samples are drawn. A line between them would show values that the run never had."""
    return bool(np.diff(generations).max(initial=0) > max(1, _VISIBLE * last))


def sample_width(generations: list[int], last: int) -> float:
    """In generations."""
    return float(min(np.diff(generations).min(), max(1, 1.5 * _VISIBLE * last)))


def generation_axis(last: int) -> Json:
    return axis("generation") | {"range": [-0.01 * last, 1.01 * max(last, 1)]} | ({"dtick": 1} if last < 8 else {})


def _over_time(title: str, y_label: str, series: list[Series], last: int) -> Json:
    for one in series:
        one.style = "points" if has_visible_gaps(list(map(int, one.x)), last) else "line"
    panel = plot_panel(Plot(title=title, x_label="generation", y_label=y_label, series=series))
    panel["layout"]["xaxis"] = generation_axis(last)
    panel["layout"]["yaxis"]["rangemode"] = "tozero"
    for trace in panel["data"]:
        trace["marker"]["size"] = 5
    return panel | {"last": last}


def population_plot(runs: Mapping[str, ShownRun], last: int) -> Json:
    series = []
    for side, (name, run) in enumerate(runs.items()):
        rows = {generation: row for generation, row in run.populations().items() if generation <= last}
        model = run.recipe.model
        for kind, (label, colour) in enumerate(_kinds(model, side, name)[: len(model.codes.kinds) - 1], 1):
            series.append(Series(label=label, x=list(rows), y=[int(row[kind]) for row in rows.values()], colour=colour))
    return _over_time("Populations", "cells", series, last)


def cluster_plot(lattices: list[Lattice]) -> Json:
    series = []
    for side, (name, _, model, state) in enumerate(lattices):
        distributions = map(size_distribution, model.measures.cluster_sizes(state))
        for (label, colour), (sizes, counts) in zip(_kinds(model, side, name), distributions, strict=True):
            series.append(Series(label=label, x=sizes.tolist(), y=counts.tolist(), colour=colour, style="points"))
    generation = max(lattice.generation for lattice in lattices)
    labels = {
        "title": f"Cluster sizes in generation {generation:,}",
        "x_label": "cells in a cluster",
        "y_label": "clusters",
    }
    panel = plot_panel(Plot(series=series, log_x=True, log_y=True, **labels))
    # The axes hold all that is possible, so that from one generation to the next the points move and they do not.
    for name in ("xaxis", "yaxis"):
        panel["layout"][name]["range"] = [-0.15, np.log10(max(lattice.state.size for lattice in lattices)) + 0.15]
    for trace in panel["data"]:
        trace["marker"] |= {"size": 6, "opacity": 0.85}
    return panel


def leaders(lattice: Lattice, colouring: str, *, named: bool) -> Json | None:
    """The commonest genomes in one generation, if the model has genomes."""
    name, generation, model, state = lattice
    if "genome_count" not in model.measures.variables:
        return None
    codes, counts = census(state)
    order = np.argsort(-counts, kind="stable")[:_NAMED_GENOMES]
    names, colours = model.codes.names_of(codes[order]).tolist(), colours_of(model, codes[order].tolist(), colouring)
    rows = [
        {"label": label, "colour": colour, "count": int(count), "pick": True}
        for label, colour, count in zip(names, colours, counts[order], strict=True)
    ]
    if others := len(codes) - len(order):
        rest = int(counts.sum() - counts[order].sum())
        rows.append({"label": "1 other" if others == 1 else f"{others:,} others", "colour": _OTHERS, "count": rest})
    title = _prefixed(name if named else "", f"Commonest genomes in generation {generation:,}")
    return {"title": title, "rows": [row | {"share": f"{row['count'] / counts.sum():.1%}"} for row in rows]}


def leading_genomes(samples: Mapping[int, Sample], count: int) -> tuple[Counts, NDArray[np.float64]]:
    """The genomes that reached the largest shares, and their shares by (generation, genome)."""
    peaks: dict[int, float] = {}
    for sample in samples.values():
        for code, share in list(sample.genome_shares.items())[:count]:
            peaks[code] = max(peaks.get(code, 0), share)
    codes = sorted(peaks, key=lambda code: (-peaks[code], code))[:count]
    shares = [[sample.genome_shares.get(code, 0.0) for code in codes] for sample in samples.values()]
    return np.array(codes, np.int64), np.array(shares).reshape(len(samples), len(codes))


def _genome_plot(model: Model, samples: Mapping[int, Sample], name: str, last: int, colouring: str) -> Json:
    """Stacked, in the colours that the genomes have on the lattice."""
    (codes, shares), generations = leading_genomes(samples, _PLOTTED_GENOMES), list(samples)
    names, colours = model.codes.names_of(codes).tolist(), colours_of(model, codes.tolist(), colouring)
    series = [
        Series(label=label, x=list(generations), y=column.tolist(), colour=colour)
        for label, colour, column in zip(names, colours, shares.T, strict=True)
    ]
    rest = np.round([bool(sample.genome_shares) for sample in samples.values()] - shares.sum(axis=1), 12)
    if rest.any():
        series.append(Series(label="others", x=list(generations), y=rest.tolist(), colour=_OTHERS))
    panel = _over_time(_prefixed(name, "Genome frequencies"), "share of living cells", series, last)
    panel["layout"] |= {"barmode": "stack", "yaxis": panel["layout"]["yaxis"] | {"range": [0, 1]}}
    edge = {"color": "#00000055", "width": 0.5}  # two genomes may have one colour
    for trace, entry in zip(panel["data"], panel["legend"], strict=True):
        if has_visible_gaps(generations, last):
            marker = {"color": entry["colour"], "line": edge}
            trace |= {"type": "bar", "width": sample_width(generations, last), "marker": marker}
        else:
            trace |= {"stackgroup": "genomes", "fillcolor": entry["colour"], "line": edge}
        entry["pick"] = entry["label"] in names
    return panel


def measure_plots(run: ShownRun, name: str, last: int, colouring: str) -> Iterator[Json]:
    model, samples = run.recipe.model, run.samples_in_order()
    if "genome_count" in model.measures.variables:
        yield _genome_plot(model, samples, name, last, colouring)
    # A measure that is given for each kind takes the kinds' colours.
    colours = {kind: style.colour for kind, style in zip(model.codes.kinds, model.presentation.kinds, strict=True)}
    colours["all"] = _ALL
    for key, measure in model.measures.variables.items():
        if measure.is_ragged or not measure.plotted:
            continue
        labels = [f"{measure.axis} {label}" if isinstance(label, int) else label for label in measure.labels] or [""]
        table = np.array([sample.values[key] for sample in samples.values()], float).reshape(len(samples), len(labels))
        series = [
            Series(label=label, x=list(samples), y=column.tolist(), colour=colours.get(label))
            for label, column in zip(labels, table.T, strict=True)
        ]
        quantity = key.replace("_", " ")
        yield _over_time(_prefixed(name, quantity.capitalize()), quantity, series, last) | {
            "about": measure.description
        }
