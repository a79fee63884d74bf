"""Every symmetric game, under two update rules."""

import numpy as np
from numpy.typing import NDArray

from gridkin.core.statistics import DIFFERENCE, FRACTION, mean_of
from gridkin.studies.claims import between, our_finding, published
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim


def claims(runs: Ensemble) -> list[Claim]:
    def by_replicate(games: str) -> dict[str, NDArray[np.float64]]:
        levels = runs.table.query(games).groupby(["update", "replicate"])["level_mean"].mean()
        return {name: levels[name].to_numpy() for name in ("best", "replicator")}

    dilemmas = by_replicate("1 < `payoff.T` <= 1.25 and -0.25 <= `payoff.S` < 0")
    harmony = by_replicate("`payoff.T` < 1 and `payoff.S` > 0")
    return [
        published(
            "In mild Prisoner's Dilemmas, imitating the best keeps many more cooperators than the replicator rule.",
            "abstract",
            "the update rule matters",
            between(mean_of(dilemmas["best"] - dilemmas["replicator"], DIFFERENCE), low=0.2),
        ),
        our_finding(
            "In harmony games under the replicator rule, nearly all players cooperate.",
            between(mean_of(harmony["replicator"], FRACTION), low=0.98),
        ),
    ]
