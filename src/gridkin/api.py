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

from gridkin import operations
from gridkin.core.errors import Refusal, quoted
from gridkin.core.signals import keeping_ctrl_c
from gridkin.core.threads import cores
from gridkin.history.cube import Cube
from gridkin.history.netcdf import open_dataset
from gridkin.history.outputs import Output
from gridkin.history.timeline import Timeline
from gridkin.history.verification import Verification, verify_cube
from gridkin.measures.summarizing import Options
from gridkin.measures.summary_reading import Summary
from gridkin.plots.movies import export_movie, opened_beside
from gridkin.plots.stills import export_generation
from gridkin.scenario.rule_files import read_rule
from gridkin.scenario.rule_objects import Rule

PathLike = str | os.PathLike[str]
Stored = PathLike | xr.Dataset


def _origin(stored: Stored) -> Path | xr.Dataset:
    if not isinstance(stored, xr.Dataset | str | os.PathLike):
        raise Refusal(f"expected a path or a whole xarray Dataset, not a {type(stored).__name__}")
    return stored if isinstance(stored, xr.Dataset) else Path(stored)


def _output(path: PathLike | None, force: bool) -> Output:
    return Output(None if path is None else Path(path), force)


def _dataset(result: operations.Result) -> xr.Dataset:
    return open_dataset(result) if isinstance(result, Path) else result.dataset()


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
        raise Refusal(f"scenario: expected a dictionary or the path of a YAML file, not {quoted(scenario)}")
    keys = scenario if isinstance(scenario, Mapping) else Path(scenario)
    return _dataset(operations.run(keys, changes or {}, run_id, _output(output, force), threads))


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
    with keeping_ctrl_c() as check:
        result = operations.summarize(
            _origin(cube), Options(connectivity, every), _output(output, force), threads, check
        )
    return _dataset(result)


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
                codes = np.array(list(dict.fromkeys(map(opened.model.codes.code_of, names))), np.int64)
            except ValueError as error:
                raise Refusal(f"genomes: {error}") from None
        shares = opened.genome_shares(codes)
        return xr.DataArray(
            shares, {"generation": opened.generations, "genome": opened.model.codes.names_of(codes)}, name="share"
        )


def frame(cube: Stored, generation: int) -> xr.DataArray:
    """The lattice in any generation of a cube. One that was not recorded is recomputed."""
    with Cube(_origin(cube)) as opened:
        state = Timeline(opened, budget=0, threads=cores()).state(generation)
        network = opened.model.network
    if network:
        return xr.DataArray(state[0].copy(), {"node": network.names, "generation": generation}, "node", name="state")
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
    """Write one generation, by default the last, as `.rle`, `.cells`, `.csv`, `.npy` or `.png`; or the rule as `.py`.

    It warns of whatever the format cannot hold. `colouring`, `pick` (a genome) and `scale` (pixels a cell) are for PNG.
    """
    with Cube(_origin(cube)) as opened:
        options: dict[str, Any] = {"colouring": colouring, "pick": pick, "scale": scale, "force": force}
        for loss in export_generation(opened, Path(output), generation=generation, threads=cores(), **options):
            warnings.warn(loss, stacklevel=2)


def replay(
    cube: Stored,
    output: PathLike,
    *,
    beside: Stored | None = None,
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

    Without a `stride`, it shows the recorded generations. `beside` is a second cube to show on the right, or "control"
    for the model's control run, such as Conway's Life from the same cells.
    """
    options: dict[str, Any] = {"start": start, "stop": stop, "stride": stride, "speed": speed, "force": force}
    options |= {"colouring": colouring, "pick": pick, "scale": scale, "threads": cores()}
    second = beside if beside is None or isinstance(beside, str) else _origin(beside)
    with Cube(_origin(cube)) as opened, opened_beside(second) as other:
        export_movie(opened, Path(output), beside=other, **options)


def trust(rule: PathLike | Rule) -> None:
    """Let cubes of this rule be recomputed, as `--rule` does. Read a rule before you trust it: it is a program."""
    (rule if isinstance(rule, Rule) else read_rule(Path(rule))).trust()


def verify(cube: Stored, *, threads: int | None = None) -> Verification:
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
    return _dataset(operations.extend(_origin(cube), to, fork_at, changes or {}, _output(output, force), threads))
