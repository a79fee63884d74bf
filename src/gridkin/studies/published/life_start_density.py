"""Survival against the starting density."""

from gridkin.core.statistics import POSITIVE, Estimate, mean_of
from gridkin.plots.chart import Chart, Plot, Snapshot
from gridkin.studies.claims import between, published
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim
from gridkin.studies.published.shared.life import THRIVING, thriving, with_thriving

DENSITY = "initial.density"


def _remnants(runs: Ensemble) -> Ensemble:
    return runs.select((runs["level"] > 0) & (runs["level"] <= THRIVING))


def chart(runs: Ensemble) -> Chart:
    series = [
        with_thriving(runs).curve(DENSITY, "thriving", "thriving"),
        runs.curve(DENSITY, "any cell alive", "surviving"),
    ]
    remnants = _remnants(runs)
    remnant = remnants.select(remnants["level"] == remnants["level"].max())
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
        return thriving(runs.select((low <= runs[DENSITY]) & (runs[DENSITY] <= high)))

    return [
        published(
            "Few runs thrive from a density of 0.02 or less.",
            "read",
            "too few cells die",
            between(share(0, 0.02), high=0.2),
        ),
        published(
            "Nearly all runs thrive from a density of 0.3 to 0.6.",
            "read",
            "they grow to a limit",
            between(share(0.3, 0.6), low=0.9),
        ),
        published(
            "Few runs thrive from a density of 0.85 or more.",
            "read",
            "too many cells die",
            between(share(0.85, 1), high=0.2),
        ),
        published(
            "Where a population dies but leaves some cells, its largest figure has only a few cells.",
            "read",
            "small figures remain",
            between(mean_of(_remnants(runs)["largest_cluster"], POSITIVE), high=8),
        ),
    ]
