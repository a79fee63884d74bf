"""Coexistence over the temptation, the strength of selection and the timing."""

import numpy as np

from gridkin.figures.chart import Chart, Panel, Snapshot
from gridkin.figures.findings import Claim
from gridkin.studies.shared.dilemma import SHARE
from gridkin.sweeps.claims import between
from gridkin.sweeps.ensemble import Ensemble
from gridkin.sweeps.statistics import Estimate, mean_of

TIMINGS = {"synchronous": "All at once", "random_sequential": "One at a time"}
SHOWN = ("best", "20", "1", "0")


def chart(runs: Ensemble) -> Chart:
    evenly = Ensemble(runs.folder, runs.table.assign(T=runs.table["payoff.T"].map(str)))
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
                side=f"{title.lower()}\nm = {m}" * (not column),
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
        return mean_of(np.minimum(level, 1 - level))

    return [
        between(
            f"The rarer kind's share at T = 1.35 with m = {m}, {title.lower()}",
            "second-hand",
            "both persist",
            minority(timing, m),
            low=0.02,
        )
        for timing, title in TIMINGS.items()
        for m in ("best", "1")
    ]
