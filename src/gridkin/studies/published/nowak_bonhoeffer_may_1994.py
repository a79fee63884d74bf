"""Coexistence over the temptation, the strength of selection and the timing."""

import numpy as np

from gridkin.core.statistics import Estimate, mean_of
from gridkin.studies.claims import between, published
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim

TIMINGS = {"synchronous": "All at once", "random_sequential": "One at a time"}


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
