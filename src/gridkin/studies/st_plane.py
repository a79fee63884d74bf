"""Every symmetric game, under two update rules."""

import numpy as np
from numpy.typing import NDArray

from gridkin.figures.chart import Chart
from gridkin.figures.findings import Claim
from gridkin.studies.shared.dilemma import SHARE
from gridkin.sweeps.claims import between
from gridkin.sweeps.ensemble import Ensemble
from gridkin.sweeps.statistics import mean_of

TITLES = {"best": "Imitate the best", "replicator": "Replicator rule"}


def chart(runs: Ensemble) -> Chart:
    labels = {"x_label": "temptation T", "y_label": "sucker's payoff S", "label": SHARE, "value_range": (0, 1)}
    return Chart(
        rows=[
            [
                group.heatmap("payoff.T", "payoff.S", "level_mean", title=TITLES[name], **labels)
                for name, group in runs.by("update")
            ]
        ]
    )


def claims(runs: Ensemble) -> list[Claim]:
    def by_replicate(games: str) -> dict[str, NDArray[np.float64]]:
        means = runs.table.query(games).groupby(["update", "replicate"])["level_mean"].mean()
        return {name: means[name].to_numpy() for name in TITLES}

    dilemmas = by_replicate("1 < `payoff.T` <= 1.25 and -0.25 <= `payoff.S` < 0")
    harmony = by_replicate("`payoff.T` < 1 and `payoff.S` > 0")
    lead = mean_of(dilemmas["best"] - dilemmas["replicator"])
    return [
        between(
            "The lead of imitating the best in mild Prisoner's Dilemmas", "abstract", "the rule matters", lead, low=0.2
        ),
        between(
            "Cooperators in harmony games, by the replicator rule",
            "ours",
            "all",
            mean_of(harmony["replicator"]),
            low=0.98,
        ),
    ]
