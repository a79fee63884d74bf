"""From a cube to its summary. docs/summaries.md describes the variables."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridkin import limits
from gridkin.errors import Refusal
from gridkin.history.recording import Progress, quietly
from gridkin.history.timeline import Timeline
from gridkin.lattice.clusters import find_clusters
from gridkin.lattice.geometry import Counts, State, census
from gridkin.models.base import Model
from gridkin.storage import netcdf
from gridkin.storage.atomic import replacing
from gridkin.storage.cube import Cube, add_tallies, append_tallies, layout_with_provenance
from gridkin.storage.layout import Layout, MemorySink, Sink
from gridkin.summaries.outcome import Outcome, find_outcome
from gridkin.threads import over_frames

MEASURES_VERSION = 1  # rises when a fix changes any measure or outcome, so that studies measure their runs again
PATCHES = "same_genome"
_SMALL = 4096  # clusters below this size are counted by index, and the few above it by sorting


class Options(NamedTuple):
    connectivity: int | None = None  # by default, the model's
    every: int | None = None  # measure multiples of this, recomputed if need be; by default, what is recorded


AS_RECORDED = Options()


def cluster_kinds(model: Model[Any]) -> list[str]:
    return [kind.name for kind in model.kinds[1:]] + [PATCHES] * model.has_genomes


def _distribution(sizes: NDArray[np.int32]) -> tuple[Counts, Counts]:
    small = np.bincount(np.minimum(sizes, _SMALL))[:_SMALL]
    present = np.flatnonzero(small)
    if len(small) < _SMALL:
        return present, small[present]
    large, counts = np.unique(sizes[sizes >= _SMALL], return_counts=True)
    return np.concatenate([present, large]), np.concatenate([small[present], counts])


def leading_genome(codes: Counts, counts: Counts) -> tuple[int, float]:
    """The commonest one's code and share, from a `census`."""
    return (int(codes[counts.argmax()]), float(counts.max() / counts.sum())) if len(codes) else (0, np.nan)


def measure_frame(model: Model[Any], state: State, connectivity: int) -> dict[str, Any]:
    """The rows that one lattice adds to each of a summary's variables."""
    periodic = model.scenario.periodic
    clusters = find_clusters(model.kinds_of(state), connectivity, periodic)
    by_kind = [np.compress(clusters.values == kind, clusters.sizes) for kind in range(1, len(model.kinds))]
    rows: dict[str, Any] = {}
    genomes = census(state) if model.has_genomes else None
    if genomes is not None:
        codes, counts = genomes
        by_kind.append(by_kind[-1] if len(codes) <= 1 else find_clusters(state, connectivity, periodic).sizes)
        rows = {"genome_rows": [len(codes)], "genome_code": codes, "genome_count": counts}
        rows["leading_genome"], rows["leading_share"] = ([value] for value in leading_genome(codes, counts))
    distributions = [_distribution(sizes) for sizes in by_kind]
    return (
        rows
        | {
            "cluster_count": [[len(sizes) for sizes in by_kind]],
            "mean_cluster_size": [
                [sizes @ counts / counts.sum() if len(sizes) else np.nan for sizes, counts in distributions]
            ],
            "largest_cluster": [[sizes[-1] if len(sizes) else 0 for sizes, _ in distributions]],
            "size_rows": [[len(sizes) for sizes, _ in distributions]],
            "cluster_size": np.concatenate([sizes for sizes, _ in distributions]),
            "clusters_of_size": np.concatenate([counts for _, counts in distributions]),
        }
        | {name: [value] for name, value in model.measure(state, genomes).items()}
    )


def _connectivities(cube: Cube, options: Options) -> list[int]:
    """Those that the summary uses, in order: two if a fork changes the neighbourhood."""
    if options.connectivity:
        return [options.connectivity]
    changes = (generation for generation in (0, *cube.recipe.edited) if generation <= cube.last)
    return list(dict.fromkeys(cube.recipe.model_at(generation).connectivity for generation in changes))


def _layout(cube: Cube, options: Options) -> tuple[Layout, Outcome]:
    connectivity, every = options
    if every is not None and not (every >= 1 and cube.last // every < limits.FRAMES):
        raise Refusal(f"every: should be 1 or more, and leave at most {limits.FRAMES:,} generations, not {every}")
    if connectivity not in (None, 4, 8):
        raise Refusal(f"connectivity: should be 4 or 8, not {connectivity}")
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
    layout.add("generation", each, "i8", "measured generation")
    add_tallies(layout, cube.recipe, "generation")
    layout.add(model.headline, each, "f8", model.headline.replace("_", " "))
    if used[1:]:
        layout.add("connectivity", each, "i8", "number of neighbours through which clusters were joined")
    layout.axis("cluster_kind", "what the cells of a cluster share", cluster_kinds(model))
    by_kind = (*each, "cluster_kind")
    layout.add("cluster_count", by_kind, "i8", "number of clusters")
    layout.add("mean_cluster_size", by_kind, "f8", "mean number of cells in a cluster")
    layout.add("largest_cluster", by_kind, "i8", "number of cells in the largest cluster")
    layout.add("size_rows", by_kind, "i8", "number of consecutive rows along size_row")
    layout.add("cluster_size", ("size_row",), "i4", "number of cells in a cluster")
    layout.add("clusters_of_size", ("size_row",), "i4", "number of clusters of that size")
    if model.has_genomes:
        layout.add("leading_genome", each, "i8", "state code of the commonest genome; the lowest on a tie, 0 if none")
        layout.add("leading_share", each, "f8", "share of living cells with the commonest genome")
        layout.add("genome_rows", each, "i8", "number of consecutive rows along genome_row")
        layout.add("genome_code", ("genome_row",), "i4", "state code of a genome", comment=model.about_codes)
        layout.add("genome_count", ("genome_row",), "i4", "number of cells with that genome")
    for name, measure in model.measures.items():
        if measure.axis:
            layout.axis(measure.axis, measure.axis, measure.labels)
        layout.add(name, (*each, measure.axis) if measure.axis else each, measure.dtype, measure.description)
    return layout, outcome


def _chosen(cube: Cube, every: int | None, threads: int) -> Iterator[tuple[int, Counts, Callable[[], State]]]:
    """Each generation to measure, its tallies, and a way to get its lattice that any thread may use."""
    if every is None:
        for generation, tallies, index in cube.outline(cube.last):
            if index is not None:
                yield generation, tallies[-1:].copy(), partial(cube.frame, index)
        return
    timeline, first = Timeline(cube, budget=0, threads=threads), int(cube.generations[0])
    for generation in chain(range(first + -first % every, cube.last, every), [cube.last]):
        yield generation, cube.tallies(generation, generation + 1), timeline.frame(generation).view


def _pour(cube: Cube, sink: Sink, options: Options, threads: int, progress: Progress) -> None:
    kinds, connectivity_changes = len(cube.recipe.model.kinds), len(_connectivities(cube, options)) > 1

    def measure(part: tuple[int, Counts, Callable[[], State]]) -> tuple[int, Counts, dict[str, Any]]:
        generation, tallies, frame = part
        model = cube.recipe.model_at(generation)
        connectivity = options.connectivity or model.connectivity
        rows = measure_frame(model, frame(), connectivity)
        if connectivity_changes:
            rows["connectivity"] = [connectivity]
        return generation, tallies, rows | {"generation": [generation], model.headline: model.level(tallies[:, :kinds])}

    chosen = _chosen(cube, options.every, threads)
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
        _pour(cube, sink, options, threads, progress)
    return outcome


def summarize_in_memory(
    cube: Cube, options: Options = AS_RECORDED, threads: int = 1, progress: Progress = quietly
) -> MemorySink:
    sink = MemorySink(_layout(cube, options)[0])
    _pour(cube, sink, options, threads, progress)
    return sink
