"""What a run takes, roughly: for batches, for a cluster's limits, and for telling the user."""

import math
from dataclasses import dataclass

from gridkin.history.recipe import Recipe, frame_count

_BASE_MB = 800  # Python with its libraries, and on a cluster the Snakemake that starts the job


@dataclass(frozen=True)
class Cost:
    seconds: float = 0  # on one core
    disk_bytes: float = 0
    memory_mb: int = _BASE_MB

    def __add__(self, other: "Cost") -> "Cost":
        memory_mb = max(self.memory_mb, other.memory_mb)
        return Cost(self.seconds + other.seconds, self.disk_bytes + other.disk_bytes, memory_mb)

    def __str__(self) -> str:
        megabytes = math.ceil(self.disk_bytes / 1e6)
        size = f"{megabytes} MB" if megabytes < 1000 else f"{megabytes / 1000:,.1f} GB"
        return f"roughly {duration(self.seconds)} on one core, and {size} of disk"


def duration(seconds: float) -> str:
    if seconds < 120:
        return f"{math.ceil(seconds)} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:,.0f} h"


def cost_of(recipe: Recipe, *, keep_files: bool) -> Cost:
    cells, generations, frames = recipe.scenario.cells, recipe.scenario.generations, frame_count(recipe.scenario)
    width = recipe.dtype.itemsize
    simulating = generations * 2e-6 + recipe.seconds_to_compute(generations)
    links = round(cells * network.usual_degree / 2) if (network := recipe.model.network) else 0
    memory_mb = _BASE_MB + math.ceil((64 * cells + 100 * links) / 2**20)
    simulating += 3e-7 * links
    if not keep_files:
        return Cost(1e-3 + simulating, 800, memory_mb + recipe.nbytes // 2**20)
    seconds = 7e-3 + simulating + frames * (4e-4 + 1.2e-8 * cells * width)
    return Cost(seconds, 8e4 + 4 * links + 8 * generations + 0.18 * frames * cells * width, memory_mb)
