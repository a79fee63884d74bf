"""Heatmaps of a run through time. Each has a column for each sampled generation."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridkin.dashboard.plotly_panels import RAMP_SCALE, Json, axis, colour_bar, tooltip
from gridkin.dashboard.run_plots import generation_axis, has_visible_gaps, leading_genomes, sample_width
from gridkin.dashboard.shown_run import ShownRun

_GENOMES = 12


def _columns(generations: list[int], values: NDArray[Any], last: int) -> Json:
    """`values` is (generation, row). Where samples lie far apart, the generations between them stay blank."""
    if not has_visible_gaps(generations, last):
        return {"x": generations, "z": values.T.tolist()}
    half = sample_width(generations, last) / 2
    with_gaps = np.full((values.shape[1], 2 * len(generations) - 1), np.nan)
    with_gaps[:, ::2] = values.T
    edges = [edge for generation in generations for edge in (generation - half, generation + half)]
    return {"x": edges, "z": with_gaps.tolist(), "hoverongaps": False}


def _panel(title: str, generations: list[int], trace: Json, y_axis: Json, last: int) -> Json:
    layout = {"xaxis": generation_axis(last) | {"showgrid": False}, "yaxis": y_axis | {"showgrid": False}}
    data = [{"type": "heatmap", **trace}] if generations else []
    return {"title": title, "data": data, "layout": layout, "legend": [], "last": last, "samples": generations}


def _shares(title: str, samples: dict[int, Any], rows: Sequence[str], labels: tuple[str, str], last: int) -> Json:
    """`labels` are those of the rows and of the shares."""
    values = np.array(list(samples.values()), float).reshape(len(samples), len(rows))
    trace = _columns(list(samples), values, last) | tooltip("generation", *labels) | colour_bar(labels[1])
    trace |= {"y": list(rows), "zmin": 0, "zmax": 1, "colorscale": RAMP_SCALE}
    return _panel(title, list(samples), trace, axis(labels[0], rows), last)


def _row(run: ShownRun, title: str, last: int) -> Json:
    row, pictures = run.painted_row
    generations = sorted(pictures)
    indices = np.array([pictures[generation].indices[0] for generation in generations])
    trace, legend, is_network = {}, [], run.recipe.model.network is not None
    across = "position of the node" if is_network else "column, x"
    if generations:
        first = pictures[generations[0]]
        used, numbers = np.unique(indices, return_inverse=True)
        steps = [((n + edge) / len(used), first.palette[index]) for n, index in enumerate(used) for edge in (0, 1)]
        trace = _columns(generations, numbers.reshape(indices.shape), last) | tooltip("generation", across)
        trace |= {"zmin": -0.5, "zmax": len(used) - 0.5, "colorscale": steps, "showscale": False, "dy": run.row_stride}
        legend = [{"label": label, "colour": colour} for label, colour in first.legend.items()]
    panel = _panel(
        f"{title}{'Nodes' if is_network else f'Row {row:,}'} by generation", generations, trace, axis(across), last
    )
    return panel | {"about": "" if is_network else "choose a cell to see its row", "legend": legend}


def heatmaps_of(run: ShownRun, name: str, last: int) -> Iterator[Json]:
    model, samples, title = run.recipe.model, run.samples_in_order(), f"{name}: " if name else ""
    yield _row(run, title, last)
    if "genome_count" in model.measures.variables:
        codes, shares = leading_genomes(samples, _GENOMES)
        by_generation = dict(zip(samples, shares[:, ::-1], strict=True))
        names = model.codes.names_of(codes)[::-1].tolist()
        yield _shares(f"{title}Genomes by generation", by_generation, names, ("genome", "share of living cells"), last)
    sizes = ["1", *(f"{2**power:,}–{2 ** (power + 1) - 1:,}" for power in range(1, model.scenario.cells.bit_length()))]
    for kind, label in enumerate(model.presentation.cluster_labels):
        by_generation = {generation: sample.cells_by_cluster_size[kind] for generation, sample in samples.items()}
        labels = "cells in a cluster", "share of these cells"
        yield _shares(f"{title}Cluster sizes by generation", by_generation, sizes, labels, last) | {"about": label}
