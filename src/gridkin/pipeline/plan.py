"""A study's runs, cut into batches that are worth a job each, with what each will cost."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from gridkin.errors import Refusal
from gridkin.pipeline.digests import digest, digest_of_files, model_digest
from gridkin.recipe import Recipe
from gridkin.scenarios import start_file
from gridkin.studies import check_module
from gridkin.sweeps.runs import Point, points_of, seed_of
from gridkin.sweeps.study import load_study

# A job spends over a second on imports, and a scheduler is slow with thousands of them.
_LEAST_SECONDS, _MOST_BATCHES = 12, 250

Run = dict[str, Any]  # labels, replicate, seed, burn_in, keys, cube


@dataclass(frozen=True)
class Request:
    """A study, and how it is to be run."""

    path: Path
    full: bool = False
    seed: int | None = None


@dataclass(frozen=True)
class Cost:
    """Rough: on one core, to simulate and to summarise."""

    seconds: float = 0
    disk_bytes: float = 0
    memory_mb: int = 0

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(
            self.seconds + other.seconds, self.disk_bytes + other.disk_bytes, max(self.memory_mb, other.memory_mb)
        )


def cost_of(recipe: Recipe) -> Cost:
    cells, generations, frames = recipe.scenario.cells, recipe.scenario.generations, recipe.frame_count
    width = recipe.dtype.itemsize
    speed = recipe.model.speed if width == 1 else min(recipe.model.speed, 7e7)  # a file may bring genomes
    seconds = 0.03 + generations * (2e-6 + cells / speed) + frames * (5e-4 + 1.2e-8 * cells * width)
    return Cost(seconds, 8e4 + 8 * generations + 0.18 * frames * cells * width, 600 + math.ceil(64 * cells / 2**20))


def cube_path(resolved: str, seed: int, start: str, model: str) -> str:
    """Under a digest of all that determines it. `resolved` is the scenario less its seed; `start` digests its file."""
    name = digest(resolved, seed, start)
    return f"runs/{model}-{model_digest(model)[:8]}/{name[:2]}/{name}.nc"


def without_seed(resolved: dict[str, Any]) -> str:
    return json.dumps(resolved | {"seed": None})


def summary_path(cube: str) -> str:
    return f"{cube.removesuffix('.nc')}.summary.nc"


def _runs(points: Iterator[Point], folder: Path, files: set[Path]) -> Iterator[tuple[Run, Cost]]:
    file_digest, seeds = cache(digest_of_files), cache(seed_of)
    for point in points:
        scenario, cost, resolved = point.recipe.scenario, cost_of(point.recipe), without_seed(point.resolved)
        if file := start_file(point.keys, folder):
            files.add(file)
        shared = {"labels": point.labels, "burn_in": point.burn_in, "keys": point.keys}
        for replicate in range(point.replicates):
            seed = seeds(scenario.seed, replicate)
            cube = cube_path(resolved, seed, file_digest(file) if file else "", scenario.model)
            yield shared | {"replicate": replicate, "seed": seed, "cube": cube}, cost


def plan_runs(request: Request) -> tuple[list[tuple[Run, Cost]], list[Path]]:
    """Check a whole study. Returns its runs, and the files that they start from."""
    study, folder, files = load_study(request.path, request.full), request.path.parent, set[Path]()
    try:
        if study.module:
            check_module(study.module)
        return list(_runs(points_of(study, folder, request.seed), folder, files)), sorted(files)
    except Refusal as error:
        raise Refusal(f"{request.path}: {error}") from None


def in_batches(runs: list[tuple[Run, Cost]]) -> Iterator[tuple[list[Run], Cost]]:
    """Consecutive runs, in batches of about equal cost."""
    total = sum(cost.seconds for _, cost in runs)
    each = total / min(_MOST_BATCHES, math.ceil(total / _LEAST_SECONDS))
    batch, batch_cost = [], Cost()
    for run, cost in runs:
        batch.append(run)
        batch_cost += cost
        if batch_cost.seconds >= each:
            yield batch, batch_cost
            batch, batch_cost = [], Cost()
    if batch:
        yield batch, batch_cost
