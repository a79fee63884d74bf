"""Cooperation against the share of sites that are occupied."""

from gridkin.figures.chart import Chart, Mark, Plot, Snapshot
from gridkin.figures.findings import Claim
from gridkin.studies.shared.dilemma import SHARE
from gridkin.sweeps.claims import between
from gridkin.sweeps.ensemble import Ensemble
from gridkin.sweeps.statistics import Estimate, mean_of


def chart(runs: Ensemble) -> Chart:
    full = Mark(label="a full lattice", axis="y", value=runs.where({"occupancy": 1}).mean().value)
    series = [runs.curve("occupancy", "gridkin")]
    return Chart(
        rows=[
            [Plot(x_label="occupancy", y_label=f"{SHARE} among players", series=series, marks=[full])],
            [Snapshot(title=f"occupancy {o}", link=runs.where({"occupancy": o}).link()) for o in (0.5, 0.8, 0.93, 1)],
        ]
    )


def claims(runs: Ensemble) -> list[Claim]:
    def gain(occupancy: float) -> Estimate:
        return mean_of(runs.where({"occupancy": occupancy})["level_mean"] - runs.where({"occupancy": 1})["level_mean"])

    return [
        between("Gain over a full lattice at occupancy 0.93", "abstract", "some dilution helps", gain(0.93), low=0.05),
        between("Gain over a full lattice at occupancy 0.7", "ours", "more does harm", gain(0.7), high=0),
    ]
