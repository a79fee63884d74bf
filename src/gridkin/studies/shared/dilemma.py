"""Common to the studies of the dilemma."""

import math

from gridkin.figures.chart import Mark
from gridkin.lattice.geometry import Counts
from gridkin.sweeps.ensemble import Ensemble

SHARE = "fraction of cooperators"
CHAOTIC_SHARE = 12 * math.log(2) - 8
CHAOTIC_MARK = Mark(label="published: 12 ln 2 − 8", axis="y", value=CHAOTIC_SHARE)


def cooperators(runs: Ensemble) -> Counts:
    """Their number in every generation of the first run."""
    with runs.cube() as cube:
        return cube.tallies(0, cube.last + 1)[:, 1]
