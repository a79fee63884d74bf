"""Cluster sizes on both sides of T = 9/5."""

from gridkin.core.statistics import FRACTION, Estimate, mean_of
from gridkin.studies.claims import between, published
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim


def claims(runs: Ensemble) -> list[Claim]:
    def spanning(t: float) -> Estimate:
        group = runs.where({"payoff.T": t, "size": 400})
        return mean_of(group["largest_cluster"] / (group["level"] * 400**2), FRACTION)

    change = "an abrupt change"
    return [
        published(
            "Just below T = 9/5, at 1.79, one cluster holds most of the cooperators.",
            "abstract",
            change,
            between(spanning(1.79), low=0.5),
        ),
        published(
            "Just above T = 9/5, at 1.81, the largest cluster holds only a small share of the cooperators.",
            "abstract",
            change,
            between(spanning(1.81), high=0.05),
        ),
    ]
