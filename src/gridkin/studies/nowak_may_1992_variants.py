"""Nowak and May's other neighbourhood, and their game with no self-play."""

from gridkin.figures.chart import Chart, Mark, Plot, Snapshot
from gridkin.figures.findings import Claim
from gridkin.studies.shared.dilemma import SHARE
from gridkin.sweeps.claims import Departure, near
from gridkin.sweeps.ensemble import Ensemble

PUBLISHED = {"eight neighbours, no self-play": 0.299, "four neighbours": 0.374, "four neighbours, no self-play": 0.374}
AMBIGUOUS = Departure(0.395, "The paper's one figure of 0.374 may be meant only for four neighbours with self-play.")


def chart(runs: Ensemble) -> Chart:
    groups = list(runs.by("variant"))
    return Chart(
        rows=[
            [Snapshot(title=name, link=group.link(), colouring="nowak_may") for name, group in groups],
            [
                Plot(
                    x_label="generation",
                    y_label=SHARE,
                    series=[group.over_time(f"mean of {len(group)} runs")],
                    marks=[Mark(label=f"published: {PUBLISHED[name]}", axis="y", value=PUBLISHED[name])],
                    y_range=(0.2, 0.5),
                )
                for name, group in groups
            ],
        ]
    )


def claims(runs: Ensemble) -> list[Claim]:
    # Four standard errors are at most 0.001, and the paper gives three digits.
    return [
        near(f"Fraction of cooperators with {name}", "read", PUBLISHED[name], group.mean(), 0.0015, ours=ours)
        for (name, group), ours in zip(runs.by("variant"), (None, None, AMBIGUOUS), strict=True)
    ]
