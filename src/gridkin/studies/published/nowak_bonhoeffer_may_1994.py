"""Coexistence over the temptation, the strength of selection and the timing."""

import numpy as np

from gridkin.plots.chart import Chart, Panel, Snapshot
from gridkin.studies.claims import between, published
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim
from gridkin.studies.published.shared.dilemma import SHARE
from gridkin.studies.statistics import Estimate, mean_of

TIMINGS = {"synchronous": "All at once", "random_sequential": "One at a time"}
SHOWN = ("best", "20", "1", "0")


def chart(runs: Ensemble) -> Chart:
    evenly = runs.with_columns(T=runs.table["payoff.T"].map(str))
    maps: list[Panel] = [
        evenly.where({"timing": timing}).heatmap(
            "T", "m", title=title, x_label="temptation T", y_label="m", label=SHARE, value_range=(0, 1)
        )
        for timing, title in TIMINGS.items()
    ]
    lattices: list[list[Panel]] = [
        [
            Snapshot(
                title=f"T = {t}",
                side="" if column else f"{title.lower()}\nm = {m}",
                link=group.link(),
                colouring="nowak_may",
            )
            for column, (t, group) in enumerate(runs.where({"timing": timing, "m": m}).by("payoff.T"))
        ]
        for timing, title in TIMINGS.items()
        for m in SHOWN
    ]
    return Chart(rows=[maps, *lattices], lettered=False)


def claims(runs: Ensemble) -> list[Claim]:
    def minority(timing: str, m: str) -> Estimate:
        level = runs.where({"timing": timing, "m": m, "payoff.T": 1.35})["level_mean"]
        return mean_of(np.minimum(level, 1 - level), (0, 0.5))

    rules = {"best": "copy the highest scorer", "1": "copy in proportion to scores"}
    return [
        published(
            f"At T = 1.35, when cells {rule} and update {title.lower()}, both strategies persist.",
            "second-hand",
            "both persist",
            between(minority(timing, m), low=0.02),
            note="What is measured is the share of the rarer strategy.",
        )
        for timing, title in TIMINGS.items()
        for m, rule in rules.items()
    ]
