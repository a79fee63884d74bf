"""The threshold of cooperation against noise, on the square and the kagome lattice."""

from gridkin.studies.claims import between, check, published
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim
from gridkin.studies.published.shared.dilemma import INDEPENDENT, agrees, estimate_of

# By lattice and noise, the range in which a separate program found it.
# That gave "about 1.40" and "above 1.075", so we chose the widths of those two ranges.
CHECKED = {
    "square": {0.02: (1.005, 1.015), 0.1: (1.03, 1.04), 0.3: (1.075, 1.1), 1: (1.03, 1.05)},
    "kagome": {0.02: (1.45, 1.5), 0.1: (1.39, 1.41), 0.3: (1.15, 1.2), 1: (1.03, 1.06)},
}


def claims(runs: Ensemble) -> list[Claim]:
    square, kagome = (estimate_of(runs.where({"sweep": name, "noise": 0.02}), "threshold") for name in CHECKED)
    says = "only where triangles overlap"
    return [
        published(
            "At a noise of 0.02, cooperators on the square lattice need b below 1.05.",
            "abstract",
            says,
            between(square, high=1.05),
        ),
        published(
            "At a noise of 0.02, cooperators on the kagome lattice live beyond b = 1.3.",
            "abstract",
            says,
            between(kagome, low=1.3),
        ),
        *(
            check(
                f"On the {name} lattice at a noise of {noise}, cooperators die out between b = {low} and {high}.",
                agrees(runs.where({"sweep": name, "noise": noise}), low, high),
                note=INDEPENDENT,
            )
            for name, ranges in CHECKED.items()
            for noise, (low, high) in ranges.items()
        ),
    ]
