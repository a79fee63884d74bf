"""Cooperation against the share of sites that are occupied."""

from gridkin.core.statistics import DIFFERENCE, Estimate, mean_of
from gridkin.studies.claims import between, our_finding, published
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim


def claims(runs: Ensemble) -> list[Claim]:
    def gain(occupancy: float) -> Estimate:
        diluted, full = (runs.where({"occupancy": value})["level_mean"] for value in (occupancy, 1))
        return mean_of(diluted - full, DIFFERENCE)

    return [
        published(
            "With 7% of the sites vacant, the fraction of cooperators is higher than on a full lattice.",
            "abstract",
            "some dilution helps",
            between(gain(0.93), low=0.05),
        ),
        our_finding(
            "With 30% of the sites vacant, the fraction of cooperators is lower than on a full lattice.",
            between(gain(0.7), high=0),
        ),
    ]
