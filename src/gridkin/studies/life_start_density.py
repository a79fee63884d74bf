"""Survival against the starting density."""

from gridkin.figures.chart import Chart, Plot, Snapshot
from gridkin.figures.findings import Claim
from gridkin.studies.shared.life import (
    THRIVING,
    those,
    thriving,
)
from gridkin.sweeps.claims import between
from gridkin.sweeps.ensemble import Ensemble
from gridkin.sweeps.statistics import Estimate

DENSITY = "initial.density"


def _remnants(runs: Ensemble) -> Ensemble:
    return those(runs, (runs["level"] > 0) & (runs["level"] <= THRIVING))


def chart(runs: Ensemble) -> Chart:
    series = [runs.curve(DENSITY, "thriving", thriving), runs.curve(DENSITY, "any cell alive", Ensemble.surviving)]
    remnants = _remnants(runs)
    remnant = those(remnants, remnants["level"] == remnants["level"].max())
    return Chart(
        rows=[
            [
                Plot(x_label="starting density", y_label="share of runs", series=series),
                Snapshot(title=f"What is left from density {remnant[DENSITY][0]}", link=remnant.link()),
            ]
        ]
    )


def claims(runs: Ensemble) -> list[Claim]:
    def share(low: float, high: float) -> Estimate:
        return thriving(those(runs, (low <= runs[DENSITY]) & (runs[DENSITY] <= high)))

    return [
        between("Share of runs that thrive from density 0.02 or less", "read", "too few die", share(0, 0.02), high=0.2),
        between("Share that thrive from 0.3 to 0.6", "read", "they grow to a limit", share(0.3, 0.6), low=0.9),
        between("Share that thrive from 0.85 or more", "read", "too many die", share(0.85, 1), high=0.2),
        between(
            "Cells in the largest figure that a dead population leaves",
            "read",
            "small figures",
            _remnants(runs).mean("largest_cluster"),
            high=8,
        ),
    ]
