"""Whether a strategy survives on a large population, judged by how its density falls.

At a continuous transition the density falls as a power of time. So on log-log axes it bends up where the strategy
survives, and down where it dies. The *slope* here is that of the fall over the last factor of four in time.
"""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import takewhile
from threading import Event
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridkin.history.recipe import Recipe
from gridkin.history.simulation import Simulation

Floats = NDArray[np.float64]
Verdict = Literal["survives", "dies", "undecided"]
SEEDS = 4
POINTS_A_DOUBLING = 4  # in the evidence
_FIRST_JUDGED = 2048  # generation: before it, the fall and the recovery of a random start could pass for a bend
_ERRORS = 3  # standard errors by which a bend must be clear
_FLAT = 0.08  # a slope that counts as none
_STEADY = 0.2  # the most by which a surviving density varies, as a share of its mean
_RARE = 0.1  # below this density, only drawing the sites that can change is faster


class Evidence(NamedTuple):
    verdict: Verdict
    sites: int
    generations: Floats  # the middle of each stretch of time
    densities: Floats  # the mean over that stretch and over the seeds
    updates: int


def _slopes(densities: Floats) -> Floats:
    """From (seed, generation): the two last slopes, with all seeds and then without each one."""
    last = densities.shape[1]
    stretches = np.stack([densities[:, last // 2 // lag : last // lag].mean(axis=1) for lag in (16, 4, 1)], axis=1)
    totals = np.vstack([stretches.sum(axis=0), stretches.sum(axis=0) - stretches])
    slopes: Floats = -np.diff(np.log(np.maximum(totals, 1e-300))) / math.log(4)
    return slopes


def judge(densities: Floats, critical_slope: float, is_last: bool) -> Verdict:
    """`critical_slope` is that of directed percolation. The errors are the jackknife's, over the seeds.

    A population that will die may first rise, and rest for a long while, as a few patches that vary much. So it must
    also be steady to count as surviving, and a rise counts only when the runs are at their end, `is_last`.
    """
    if not densities[:, -1].any():
        return "dies"
    if (time := densities.shape[1]) < _FIRST_JUDGED:
        return "undecided"
    (earlier, latest), others = (slopes := _slopes(densities))[0], slopes[1:]
    error = _ERRORS * math.sqrt(len(others) - 1) * others[:, 1].std()
    if latest - error > max(earlier, 1.3 * critical_slope):
        return "dies"
    is_steady = (last_half := densities[:, time // 2 :]).std() < _STEADY * last_half.mean()
    is_flat = abs(latest) + error < _FLAT and latest < max(earlier, 0) + _FLAT / 4
    is_levelling = earlier > 0 and latest + error < min(earlier, 0.25) and latest > -_FLAT
    is_rising = is_last and latest + error < 0
    return "survives" if is_steady and (is_flat or is_levelling or is_rising) else "undecided"


class _Run:
    def __init__(self, recipe: Recipe, kind: int) -> None:
        self._recipes = recipe, replace(recipe, model=recipe.model.with_keys(recipe.model.dynamics.keys_when_rare()))
        self._simulation, self._kind = Simulation(recipe), kind
        self.densities = np.zeros(0)  # from generation 1

    def advance(self, until: int, is_cancelled: Event) -> None:
        simulation = self._simulation
        is_rare = bool(len(self.densities)) and abs(self.densities[-1] - 0.5) > 0.5 - _RARE
        if simulation.recipe is not self._recipes[int(is_rare)]:
            simulation = self._simulation = Simulation(
                self._recipes[int(is_rare)], simulation.generation, simulation.frame()
            )
        blocks = takewhile(lambda _: not is_cancelled.is_set(), simulation.blocks(until))
        cells = simulation.recipe.scenario.cells
        self.densities = np.concatenate([self.densities, *(tallies[:, self._kind] / cells for tallies in blocks)])


def examine(
    recipes: list[Recipe], kind: int, budget: float, threads: int, progress: Callable[[int], object]
) -> Evidence:
    """Double the time until there is a verdict, the runs end, or `budget` updates would be passed.

    `recipes` has one for each seed. `progress` is told the updates so far.
    """
    runs, model, is_cancelled = [_Run(recipe, kind) for recipe in recipes], recipes[0].model, Event()
    sites, time = model.scenario.cells, 0
    verdict: Verdict = "undecided"
    densities, critical_slope = np.zeros((len(runs), 0)), 0.451 if model.structure.is_planar else 1.0
    with ThreadPoolExecutor(threads) as pool:
        while (until := max(64, 2 * time)) <= model.scenario.generations and until * sites * len(runs) <= budget:
            try:
                list(pool.map(partial(_Run.advance, until=until, is_cancelled=is_cancelled), runs))
            except BaseException:
                is_cancelled.set()
                raise
            time, densities = until, np.array([run.densities for run in runs])
            progress(time * sites * len(runs))
            if (verdict := judge(densities, critical_slope, time == model.scenario.generations)) != "undecided":
                break
    edges = np.unique(np.round(2 ** np.arange(0, math.log2(time or 1) + 1e-9, 1 / POINTS_A_DOUBLING))).astype(int)
    means = np.add.reduceat(densities.mean(axis=0), edges[:-1]) / np.diff(edges) if time else np.zeros(0)
    return Evidence(verdict, sites, (edges[:-1] + 1 + edges[1:]) / 2, means, time * sites * len(runs))
