"""The functions that `import gridkin` offers. Bad input raises `gridkin.Refusal`, a `ValueError`.

An `output` replaces a write-protected file, or a netCDF file of another kind, only with `force=True`.
"""

import os
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from gridkin.errors import Refusal, shown
from gridkin.exports.movies import export_movie
from gridkin.exports.stills import export_generation
from gridkin.history.extension import plan_extension
from gridkin.history.recording import Beginning, record_in_memory, record_to_file
from gridkin.history.timeline import Timeline
from gridkin.history.verification import Verdict, verify_cube
from gridkin.recipe import Recipe
from gridkin.signals import keeping_ctrl_c
from gridkin.storage.cube import Cube
from gridkin.storage.netcdf import open_dataset
from gridkin.storage.outputs import check_output
from gridkin.studies.recomputing import load_run
from gridkin.summaries.reading import Summary
from gridkin.summaries.summary import Options, summarize_in_memory, summarize_to_file
from gridkin.threads import cores

PathLike = str | os.PathLike[str]
Stored = PathLike | xr.Dataset


def _origin(stored: Stored) -> Path | xr.Dataset:
    if not isinstance(stored, xr.Dataset | str | os.PathLike):
        raise Refusal(f"expected a path or a whole xarray Dataset, not a {type(stored).__name__}")
    return stored if isinstance(stored, xr.Dataset) else Path(stored)


def _target(output: PathLike | None, *inputs: Stored | None, content: str | None = None, force: bool) -> Path | None:
    if output is not None:
        files = (given.encoding.get("source") if isinstance(given, xr.Dataset) else given for given in inputs)
        check_output(
            Path(output),
            [Path(file) for file in files if isinstance(file, str | os.PathLike)],
            content=content,
            force=force,
        )
    return None if output is None else Path(output)


def _record(recipe: Recipe, target: Path | None, threads: int, beginning: Beginning | None = None) -> xr.Dataset:
    if target is None:
        return record_in_memory(recipe, threads=threads, beginning=beginning).dataset()
    record_to_file(recipe, target, threads=threads, beginning=beginning)
    return open_dataset(target)


def simulate(
    scenario: PathLike | Mapping[str, Any],
    *,
    changes: Mapping[str, Any] | None = None,
    run_id: str | None = None,
    output: PathLike | None = None,
    force: bool = False,
    threads: int | None = None,
) -> xr.Dataset:
    """Run a scenario, given as a dictionary or a YAML file, and return its cube.

    `changes` sets dotted keys, such as `{"payoff.T": 1.9}`. With `output`, the cube is streamed to that file and opened
    lazily, so it need not fit in memory. `threads` defaults to every core, and never changes the history.

    With `run_id`, `scenario` is a study's results folder, and the run is the one with that id in its runs.csv.
    """
    if not isinstance(scenario, Mapping | str | os.PathLike):
        raise Refusal(f"scenario: expected a dictionary or the path of a YAML file, not {shown(scenario)}")
    recipe, inputs = load_run(scenario if isinstance(scenario, Mapping) else Path(scenario), changes or {}, run_id)
    return _record(recipe, _target(output, *inputs, content="cube", force=force), cores(threads))


def summarize(
    cube: Stored,
    *,
    connectivity: int | None = None,
    every: int | None = None,
    output: PathLike | None = None,
    force: bool = False,
    threads: int | None = None,
) -> xr.Dataset:
    """Measure each recorded generation of a cube, and find how the run ends.

    Clusters join cells as the model's neighbourhood does, unless `connectivity` is 4 or 8. With `every`, it measures
    the multiples of that and the last generation, recomputing those that were not recorded.
    """
    target = _target(output, cube, content="summary", force=force)
    with keeping_ctrl_c() as check, Cube(_origin(cube)) as opened:
        if target is None:
            return summarize_in_memory(opened, Options(connectivity, every), cores(threads), check).dataset()
        summarize_to_file(opened, target, Options(connectivity, every), cores(threads), check)
    return open_dataset(target)


def cluster_sizes(summary: Stored, *, generation: int | None = None) -> pd.DataFrame:
    """The exact cluster-size distributions in a summary: `generation, kind, size, count`."""
    with Summary(_origin(summary)) as opened:
        return pd.concat(map(pd.DataFrame, opened.cluster_sizes(generation)), ignore_index=True)


def commonest_genomes(summary: Stored, genomes: int | Sequence[str] = 10) -> xr.DataArray:
    """Shares of the living cells, by generation and genome: of those that grew largest, or of those that are listed."""
    with Summary(_origin(summary)) as opened:
        if isinstance(genomes, int | np.integer):
            if genomes < 1:
                raise Refusal(f"genomes: should be 1 or more, not {genomes}")
            codes = opened.commonest_codes(genomes)
        else:
            try:
                names = [genomes] if isinstance(genomes, str) else genomes
                codes = np.array(list(dict.fromkeys(map(opened.model.code_of, names))), np.int64)
            except ValueError as error:
                raise Refusal(f"genomes: {error}") from None
        shares = opened.genome_shares(codes)
        return xr.DataArray(
            shares, {"generation": opened.generations, "genome": opened.model.names_of(codes)}, name="share"
        )


def frame(cube: Stored, generation: int) -> xr.DataArray:
    """The lattice in any generation of a cube. One that was not recorded is recomputed."""
    with Cube(_origin(cube)) as opened:
        state = Timeline(opened, budget=0, threads=cores()).frame(generation)
    coordinates = {"y": np.arange(state.shape[0]), "x": np.arange(state.shape[1]), "generation": generation}
    return xr.DataArray(state.copy(), coordinates, ("y", "x"), name="state")


def export(
    cube: Stored,
    output: PathLike,
    *,
    generation: int | None = None,
    colouring: str | None = None,
    pick: str | None = None,
    scale: int | None = None,
    force: bool = False,
) -> None:
    """Write one generation, by default the last, as `.rle`, `.cells`, `.csv`, `.npy` or `.png`.

    It warns of whatever the format cannot hold. `colouring`, `pick` (a genome) and `scale` (pixels a cell) are for PNG.
    """
    _target(output, cube, force=force)
    with Cube(_origin(cube)) as opened:
        look: dict[str, Any] = {"colouring": colouring, "pick": pick, "scale": scale}
        for loss in export_generation(opened, Path(output), generation=generation, threads=cores(), **look):
            warnings.warn(loss, stacklevel=2)


def replay(
    cube: Stored,
    output: PathLike,
    *,
    start: int = 0,
    stop: int | None = None,
    stride: int | None = None,
    speed: float = 10,
    colouring: str | None = None,
    pick: str | None = None,
    scale: int | None = None,
    force: bool = False,
) -> None:
    """Write generations `start` to `stop` as a `.gif`, an `.mp4` or one `.html` page, at `speed` frames a second.

    Without a `stride`, it shows the recorded generations.
    """
    _target(output, cube, force=force)
    with Cube(_origin(cube)) as opened:
        look: dict[str, Any] = {"colouring": colouring, "pick": pick, "scale": scale, "speed": speed}
        export_movie(opened, Path(output), start=start, stop=stop, stride=stride, threads=cores(), **look)


def verify(cube: Stored, *, threads: int | None = None) -> Verdict:
    """Recompute a cube. The result is true if it agrees; if not, its `generation` and `cell` say where."""
    with Cube(_origin(cube)) as opened:
        return verify_cube(opened, threads=cores(threads))


def extend(
    cube: Stored,
    *,
    to: int | None = None,
    fork_at: int | None = None,
    changes: Mapping[str, Any] | None = None,
    output: PathLike | None = None,
    force: bool = False,
    threads: int | None = None,
) -> xr.Dataset:
    """Continue a run to generation `to`, by default the one that its scenario asked for, and return the whole cube.

    It goes on from its last generation, or from `fork_at`, with the dotted keys in `changes` set from there on.
    """
    target = _target(output, cube, content="cube", force=force)
    with Cube(_origin(cube)) as opened:
        recipe, beginning = plan_extension(opened, to, fork_at, changes or {}, cores(threads))
        return _record(recipe, target, cores(threads), beginning)
