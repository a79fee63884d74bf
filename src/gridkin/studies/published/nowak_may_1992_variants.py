"""Nowak and May's other neighbourhood, and their game with no self-play."""

from gridkin.core.statistics import Estimate
from gridkin.plots.chart import Chart, Mark, Plot, Snapshot
from gridkin.studies.claims import differing, near, published
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim
from gridkin.studies.published.shared.dilemma import SHARE

PUBLISHED = {"eight neighbours, no self-play": 0.299, "four neighbours": 0.374, "four neighbours, no self-play": 0.374}
AMBIGUOUS, OURS = "four neighbours, no self-play", 0.395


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
                    marks=[
                        Mark(label=f"published: {PUBLISHED[name]}", axis="y", value=PUBLISHED[name], published=True)
                    ],
                    y_range=(0.2, 0.5),
                )
                for name, group in groups
            ],
        ]
    )


def _claim(name: str, measured: Estimate) -> Claim:
    tolerance = 0.0015  # four standard errors are at most 0.001, and the paper gives three digits
    says, settles = PUBLISHED[name], f"With {name.replace(', ', ' and ')}, the {SHARE} settles at"
    if name != AMBIGUOUS:
        return published(f"{settles} {says}.", "read", str(says), near(measured, says, tolerance))
    note = f"The paper's one number, {says}, may be meant only for four neighbours with self-play."
    return differing(
        f"{settles} {OURS}, and not {says}.", "read", str(says), near(measured, OURS, tolerance), note=note
    )


def claims(runs: Ensemble) -> list[Claim]:
    return [_claim(name, group.mean()) for name, group in runs.by("variant")]
