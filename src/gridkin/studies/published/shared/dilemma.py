"""Common to the studies of games."""

import math

import numpy as np

from gridkin.core.geometry import Counts
from gridkin.plots.chart import Mark, Series
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.statistics import ANY_NUMBER, Estimate, mean_of

SHARE, PLAYERS = "fraction of cooperators", "fraction of players"
INDEPENDENT = "The value is from a separate program in C."
BETA = 0.583  # directed percolation in two dimensions
CHAOTIC_SHARE = 12 * math.log(2) - 8
CHAOTIC_MARK = Mark(label="published: 12 ln 2 − 8", axis="y", value=CHAOTIC_SHARE, published=True)


def cooperators(runs: Ensemble) -> Counts:
    """Their number in every generation of the first run."""
    with runs.cube() as cube:
        return cube.tallies(0, cube.last + 1)[:, 1]


def threshold(runs: Ensemble, key: str, label: str, *, of_defectors: bool = False) -> tuple[Estimate, list[Series]]:
    """Where the minority dies out, and the points and the line that lead there.

    Near a transition of the directed-percolation class, the minority's share to the power 1 / BETA is linear in the
    distance from it. Each replicate gives its own line, and so its own estimate.
    """
    minority = 1 - runs["level_mean"] if of_defectors else runs["level_mean"]
    straight = runs.with_columns(level_mean=minority ** (1 / BETA))
    lines = [np.polyfit(one[key], one["level_mean"], 1) for _, one in straight.by("replicate")]
    estimate = mean_of([-intercept / slope for slope, intercept in lines], ANY_NUMBER)
    ends = [estimate.value, float(max(runs[key], key=lambda x: abs(x - estimate.value)))]
    fit = Series(label="", x=list(ends), y=[0, np.polyval(np.mean(lines, axis=0), ends[1])], colour="#8c8c8c")
    return estimate, [fit, straight.curve(key, label, style="points")]
