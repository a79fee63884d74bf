"""From a cube to its summary. docs/summaries.md describes the variables."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gridkin.core import limits
from gridkin.core.atomic import replacing
from gridkin.core.clusters import Sizes
from gridkin.core.errors import Refusal
from gridkin.core.geometry import Counts, Frame
from gridkin.core.structure import Lattice, Structure
from gridkin.core.threads import Progress, over_frames, quietly
from gridkin.history import netcdf
from gridkin.history.cube import Cube
from gridkin.history.layout import Layout, MemorySink
from gridkin.history.stored import Sink, add_tallies, append_tallies, layout_with_provenance
from gridkin.history.timeline import Timeline
from gridkin.measures.outcome import Outcome, find_outcome
from gridkin.models.measures import MEASURES_VERSION
from gridkin.models.model import Model

_NEIGHBOURHOODS = {4: "von_neumann", 8: "moore"}
_SMALL = 4096  # clusters below this size are counted by index, and the few above it by sorting


class Options(NamedTuple):
    connectivity: int | None = None  # by default, the model's
    every: int | None = None  # measure multiples of this, recomputed if need be; by default, what is recorded


AS_RECORDED = Options()


def size_distribution(sizes: Sizes) -> tuple[Counts, Counts]:
    """The sizes that occur, in order, and how many clusters have each."""
    small = np.bincount(np.minimum(sizes, _SMALL))[:_SMALL]
    present = np.flatnonzero(small)
    if len(small) < _SMALL:
        return present, small[present]
    large, counts = np.unique(sizes[sizes >= _SMALL], return_counts=True)
    return np.concatenate([present, large]), np.concatenate([small[present], counts])


def measure_frame(model: Model, frame: Frame, structure: Structure) -> dict[str, Any]:
    """The rows that one lattice adds to each of a summary's variables."""
    distributions = list(map(size_distribution, model.measures.cluster_sizes(frame.state, structure)))
    rows: dict[str, Any] = {
        "cluster_count": [[counts.sum() for _, counts in distributions]],
        "mean_cluster_size": [[s @ counts / counts.sum() if len(s) else np.nan for s, counts in distributions]],
        "largest_cluster": [[sizes[-1] if len(sizes) else 0 for sizes, _ in distributions]],
        "size_rows": [[len(sizes) for sizes, _ in distributions]],
        "cluster_size": np.concatenate([sizes for sizes, _ in distributions]),
        "clusters_of_size": np.concatenate([counts for _, counts in distributions]),
    }
    values = model.measures.measure(frame)
    for name, measure in model.measures.variables.items():
        if measure.is_ragged:
            rows |= {name: values[name], f"{measure.axis}s": [len(values[name])]}
        else:
            rows[name] = [values[name]]
    return rows


def _connectivities(cube: Cube, options: Options) -> list[int]:
    """The connectivities that the summary uses, in order: two if a fork changes the neighbourhood."""
    if options.connectivity:
        return [options.connectivity]
    changes = (generation for generation in (0, *cube.recipe.edited) if generation <= cube.last)
    return list(dict.fromkeys(cube.recipe.model_at(generation).structure.connectivity for generation in changes))


def _layout(cube: Cube, options: Options) -> tuple[Layout, Outcome]:
    connectivity, every = options
    if every is not None and not (every >= 1 and cube.last // every < limits.FRAMES):
        raise Refusal(f"every: should be 1 or more, and leave at most {limits.FRAMES:,} generations, not {every}")
    if connectivity not in (None, 4, 8):
        raise Refusal(f"connectivity: should be 4 or 8, not {connectivity}")
    if connectivity and cube.model.network:
        raise Refusal("connectivity: this is for a lattice; on a network, clusters are joined by its links")
    model, each = cube.recipe.model, ("generation",)
    outcome = find_outcome(cube)
    about = {"outcome": outcome.name, "outcome_generation": outcome.generation, "period": outcome.period}
    used = _connectivities(cube, options)
    layout = layout_with_provenance(cube.recipe, "summary")
    layout.attrs |= {
        "rules_version": cube.attrs.get("rules_version", 0),
        "measures_version": MEASURES_VERSION,
        "connectivity": used if used[1:] else used[0],
    }
    layout.run_attrs |= {name: value for name, value in about.items() if value is not None}
    layout.run_attrs |= model.measures.ending(cube.populations_at(cube.last))
    layout.add("generation", each, "i8", "measured generation")
    add_tallies(layout, model, "generation")
    for name in model.measures.level_names:
        layout.add(name, each, "f8", name.replace("_", " "))
    if used[1:]:
        layout.add("connectivity", each, "i8", "number of neighbours through which clusters were joined")
    layout.axis("cluster_kind", "what the cells of a cluster share", model.measures.cluster_kinds)
    by_kind = (*each, "cluster_kind")
    layout.add("cluster_count", by_kind, "i8", "number of clusters")
    layout.add("mean_cluster_size", by_kind, "f8", "mean number of cells in a cluster")
    layout.add("largest_cluster", by_kind, "i8", "number of cells in the largest cluster")
    layout.add("size_rows", by_kind, "i8", "number of consecutive rows along size_row")
    layout.add("cluster_size", ("size_row",), "i4", "number of cells in a cluster")
    layout.add("clusters_of_size", ("size_row",), "i4", "number of clusters of that size")
    _add_own_measures(layout, model)
    return layout, outcome


def _add_own_measures(layout: Layout, model: Model) -> None:
    for name, measure in model.measures.variables.items():
        dims: tuple[str, ...] = ("generation",)
        if measure.axis and measure.is_ragged:
            layout.add(f"{measure.axis}s", dims, "i8", f"number of consecutive rows along {measure.axis}")
            dims = (measure.axis,)
        elif measure.axis:
            layout.axis(measure.axis, measure.axis, measure.labels)
            dims = ("generation", measure.axis)
        about = {"comment": model.codes.description} if measure.holds_codes else {}
        layout.add(name, dims, measure.dtype, measure.description, **about)


def _generations_to_measure(
    cube: Cube, every: int | None, threads: int
) -> Iterator[tuple[int, Counts, Callable[[], Frame]]]:
    """Each generation to measure, its tallies, and a way to get its lattice that any thread may use."""
    if every is None:
        for generation, tallies, index in cube.segments_with_indices(cube.last):
            if index is not None:
                yield generation, tallies[-1:].copy(), partial(cube.frame, index)
        return
    timeline, first = Timeline(cube, budget=0, threads=threads), int(cube.generations[0])
    for generation in chain(range(first + -first % every, cube.last, every), [cube.last]):
        yield generation, cube.tallies(generation, generation + 1), partial(Frame, *timeline.frame(generation))


def _write_measures(cube: Cube, sink: Sink, options: Options, threads: int, progress: Progress) -> None:
    kinds, connectivity_changes = len(cube.model.codes.kinds), len(_connectivities(cube, options)) > 1

    def measure(part: tuple[int, Counts, Callable[[], Frame]]) -> tuple[int, Counts, dict[str, Any]]:
        generation, tallies, frame = part
        model = cube.recipe.model_at(generation)
        structure = model.structure
        if options.connectivity:
            structure = Lattice(structure.shape, model.scenario.periodic, _NEIGHBOURHOODS[options.connectivity])
        rows = measure_frame(model, frame(), structure) | model.measures.levels(tallies[:, :kinds])
        if connectivity_changes:
            rows["connectivity"] = [structure.connectivity]
        return generation, tallies, rows | {"generation": [generation]}

    chosen = _generations_to_measure(cube, options.every, threads)
    for generation, tallies, rows in over_frames(measure, chosen, cube.scenario.cells, threads):
        append_tallies(sink, tallies, kinds)
        for name, values in rows.items():
            sink.append(name, values)
        progress(generation, cube.last)


def summarize_to_file(
    cube: Cube, path: Path, options: Options = AS_RECORDED, threads: int = 1, progress: Progress = quietly
) -> Outcome:
    layout, outcome = _layout(cube, options)
    with replacing(path) as draft, netcdf.writing(draft, layout) as sink:
        _write_measures(cube, sink, options, threads, progress)
    return outcome


def summarize_in_memory(
    cube: Cube, options: Options = AS_RECORDED, threads: int = 1, progress: Progress = quietly
) -> MemorySink:
    sink = MemorySink(_layout(cube, options)[0])
    _write_measures(cube, sink, options, threads, progress)
    return sink
