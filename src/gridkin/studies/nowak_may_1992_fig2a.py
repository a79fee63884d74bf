"""The approach to 12 ln 2 - 8 from a random start."""

from gridkin.figures.chart import Chart, Plot, Snapshot
from gridkin.figures.findings import Claim
from gridkin.studies.shared.dilemma import CHAOTIC_MARK, CHAOTIC_SHARE, SHARE
from gridkin.sweeps.claims import between, near
from gridkin.sweeps.ensemble import Ensemble
from gridkin.sweeps.statistics import mean_of


def chart(runs: Ensemble) -> Chart:
    series = [runs.over_time(f"mean of {len(runs)} runs")]
    return Chart(
        rows=[
            [Plot(x_label="generation", y_label=SHARE, series=series, marks=[CHAOTIC_MARK], y_range=(0, 0.65))],
            [Snapshot(title=f"generation {g}", link=runs.link(g), colouring="nowak_may") for g in (3, 15, 30, 300)],
        ]
    )


def claims(runs: Ensemble) -> list[Claim]:
    levels = runs.levels()
    dip, peak = mean_of(levels[:, :10].min(axis=1)), mean_of(levels[:, 10:80].max(axis=1))
    return [
        between("The lowest fraction of cooperators, early on", "read", "a dip", dip, high=0.1),
        between("The highest fraction after the dip", "read", "an overshoot", peak, low=0.35),
        # Four standard errors are 0.0007; the paper's argument is approximate, and it gives three digits.
        near("The fraction at which cooperators settle", "read", CHAOTIC_SHARE, runs.mean(), 0.0015),
    ]
