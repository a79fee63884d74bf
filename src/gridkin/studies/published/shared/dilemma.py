"""Common to the studies of games."""

import math

from gridkin.core.geometry import Counts
from gridkin.core.statistics import Estimate
from gridkin.plots.chart import Mark
from gridkin.studies.claims import Comparison, between
from gridkin.studies.ensemble import Ensemble

SHARE = "fraction of cooperators"
INDEPENDENT = "The value is from a separate program in C."
CHAOTIC_SHARE = 12 * math.log(2) - 8
CHAOTIC_MARK = Mark(label="published: 12 ln 2 − 8", axis="y", value=CHAOTIC_SHARE, published=True)


def cooperators(runs: Ensemble) -> Counts:
    """Their number in every generation of the first run."""
    with runs.cube() as cube:
        return cube.tallies(0, cube.last + 1)[:, 1]


def estimate_of(runs: Ensemble, column: str) -> Estimate:
    """The first of these answers, with its own interval or bracket."""
    return Estimate(*(float(runs[f"{column}{end}"][0]) for end in ("", "_low", "_high")))


def agrees(runs: Ensemble, low: float, high: float) -> Comparison:
    """Whether a bracket is as narrow as was asked, and meets a range. If it misses that by its own width, it fails."""
    question = runs.point_of(runs["run_id"][0]).question
    assert question is not None
    assert question.threshold is not None
    width = float(question.threshold.width)
    return between(estimate_of(runs, "threshold"), round(low - width, 9), round(high + width, 9))
