"""The cost at which cooperators die out."""

from gridkin.figures.chart import Chart, Mark, Plot, Series, Snapshot
from gridkin.figures.findings import Claim
from gridkin.studies.shared.dilemma import BETA, SHARE, threshold
from gridkin.sweeps.claims import between, near
from gridkin.sweeps.ensemble import Ensemble
from gridkin.sweeps.statistics import Estimate

RECALLED = 0.02112
NEAR = 0.018, 0.02  # close enough to the threshold for its power law, and far enough to settle within the run


def _threshold(runs: Ensemble) -> tuple[Estimate, list[Series]]:
    return threshold(Ensemble(runs.folder, runs.table[runs.table["r"].between(*NEAR)]), "r", "gridkin")


def chart(runs: Ensemble) -> Chart:
    marks, cost = [Mark(label=f"recalled: {RECALLED}", axis="x", value=RECALLED)], "ratio of cost to net benefit, r"
    return Chart(
        rows=[
            [
                Plot(x_label=cost, y_label=SHARE, series=[runs.curve("r", "gridkin")], marks=marks),
                Plot(x_label=cost, y_label=f"that fraction ^ (1 / {BETA})", series=_threshold(runs)[1], marks=marks),
            ],
            [Snapshot(title=f"r = {r}", link=runs.where({"r": r}).link()) for r in (0, 0.01, 0.018, 0.02)],
        ]
    )


def claims(runs: Ensemble) -> list[Claim]:
    return [
        between(
            f"{SHARE.capitalize()} at r = 0.01", "recalled", "they persist", runs.where({"r": 0.01}).mean(), low=0.3
        ),
        # Four standard errors are 0.0005, and a straight line from these points overshoots by about 0.0002.
        near("The r at which cooperators die out", "recalled", RECALLED, _threshold(runs)[0], 0.0007),
    ]
