"""The Fermi rule's curves, and the thresholds at their ends."""

from gridkin.studies.claims import check, exactly, published
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim
from gridkin.studies.published.shared.dilemma import agrees

THRESHOLDS = {  # by sweep, with the range in which a separate program found it
    "cooperators die at noise 0.1": ("At noise 0.1, cooperators die out", 1.845, 1.855),
    "defectors appear at noise 0.5": ("At noise 0.5, defectors appear", 1.26, 1.28),
    "cooperators die at noise 0.5": ("At noise 0.5, cooperators die out", 1.655, 1.675),
}


def claims(runs: Ensemble) -> list[Claim]:
    curve = runs.where({"sweep": "curves", "noise": 0.5})
    outcomes = " and ".join("/".join(sorted(set(curve.where({"payoff.T": t})["outcome"]))) for t in (1.1, 1.9))
    note = "The range is from a separate plain implementation of the rule."
    return [
        published(
            "At noise 0.5, cooperators take the whole lattice at T = 1.1, and die out at T = 1.9.",
            "abstract",
            "two absorbing states",
            exactly(outcomes, "fixation and extinction", replicates=curve.table["replicate"].nunique()),
        ),
        *(
            check(f"{words} between T = {low} and {high}.", agrees(runs.where({"sweep": name}), low, high), note=note)
            for name, (words, low, high) in THRESHOLDS.items()
        ),
    ]
