"""Making, measuring and checking cubes."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from gridkin import operations
from gridkin.api.arguments import PathLike, ScenarioLike, Stored, dataset_of, origin_of, output_of, scenario_of
from gridkin.core.errors import Refusal
from gridkin.core.progress import progress_bar
from gridkin.core.signals import keeping_ctrl_c
from gridkin.core.threads import cores
from gridkin.history.cube import Cube
from gridkin.history.timeline import Timeline
from gridkin.history.verification import Verification
from gridkin.measures.summarizing import Options
from gridkin.measures.summary_reading import Summary
from gridkin.scenario.rule_files import read_rule
from gridkin.scenario.rule_objects import Rule


def simulate(
    scenario: ScenarioLike,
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
    with progress_bar("generations") as progress:
        return dataset_of(
            operations.run(scenario_of(scenario), changes or {}, run_id, output_of(output, force), threads, progress)
        )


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
    with keeping_ctrl_c() as check, progress_bar("generations") as show:

        def progress(done: int, total: int) -> None:
            check(done, total)
            show(done, total)

        result = operations.summarize(
            origin_of(cube), Options(connectivity, every), output_of(output, force), threads, progress
        )
    return dataset_of(result)


def cluster_sizes(summary: Stored, *, generation: int | None = None) -> pd.DataFrame:
    """The exact cluster-size distributions in a summary: `generation, kind, size, count`."""
    with Summary(origin_of(summary)) as opened:
        return pd.concat(map(pd.DataFrame, opened.cluster_sizes(generation)), ignore_index=True)


def commonest_genomes(summary: Stored, genomes: int | Sequence[str] = 10) -> xr.DataArray:
    """Shares of the living cells, by generation and genome: of those that grew largest, or of those that are listed."""
    with Summary(origin_of(summary)) as opened:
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
    with Cube(origin_of(cube)) as opened, progress_bar("generations") as progress:
        state = Timeline(opened, budget=0, threads=cores()).state(generation, progress)
        network = opened.model.network
    if network:
        return xr.DataArray(state[0].copy(), {"node": network.names, "generation": generation}, "node", name="state")
    coordinates = {"y": np.arange(state.shape[0]), "x": np.arange(state.shape[1]), "generation": generation}
    return xr.DataArray(state.copy(), coordinates, ("y", "x"), name="state")


def trust(rule: PathLike | Rule) -> None:
    """Let cubes of this rule be recomputed, as `--rule` does. Read a rule before you trust it: it is a program."""
    (rule if isinstance(rule, Rule) else read_rule(Path(rule))).trust()


def verify(cube: Stored, *, threads: int | None = None) -> Verification:
    """Recompute a cube, or a study's folder. The result is true if all agrees.

    If not, it says what differs, and for a cube its `generation` and `cell` say where.
    """
    with progress_bar("checked") as progress:
        return operations.verify(origin_of(cube), threads, progress)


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
    with progress_bar("generations") as progress:
        return dataset_of(
            operations.extend(origin_of(cube), to, fork_at, changes or {}, output_of(output, force), threads, progress)
        )
