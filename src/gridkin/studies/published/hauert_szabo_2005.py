"""The cost at which cooperators die out."""

from gridkin.plots.chart import Chart, Mark, Plot, Series, Snapshot
from gridkin.studies.claims import check, measurement, near
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim
from gridkin.studies.published.shared.dilemma import BETA, SHARE, threshold
from gridkin.studies.statistics import Estimate

NEAR = 0.018, 0.02  # close enough to the threshold for its power law, and far enough to settle within the run


def _threshold(runs: Ensemble) -> tuple[Estimate, list[Series]]:
    return threshold(runs.select(runs.table["r"].between(*NEAR)), "r", "gridkin")


def chart(runs: Ensemble) -> Chart:
    (value, _, _), fit = _threshold(runs)
    marks, cost = [Mark(label=f"our threshold: {value:.4f}", axis="x", value=value)], "ratio of cost to net benefit, r"
    return Chart(
        rows=[
            [
                Plot(x_label=cost, y_label=SHARE, series=[runs.curve("r", "gridkin")], marks=marks),
                Plot(x_label=cost, y_label=f"that fraction ^ (1 / {BETA})", series=fit, marks=marks),
            ],
            [Snapshot(title=f"r = {r}", link=runs.where({"r": r}).link()) for r in (0, 0.01, 0.018, 0.02)],
        ]
    )


def claims(runs: Ensemble) -> list[Claim]:
    return [
        # Four standard errors are 0.002, and the independent value has two digits.
        check(
            f"In the donation game at r = 0.01, the {SHARE} is 0.46.",
            near(runs.where({"r": 0.01}).mean(), 0.46, 0.007),
            note="The value is from a separate plain implementation of the rule.",
        ),
        measurement(
            "In the donation game, cooperators die out above a threshold of r.",
            _threshold(runs)[0],
            note="A straight line is followed from three points, which may overshoot by 0.0002 more than the interval.",
        ),
    ]
