"""The public goods game on a square lattice."""

from gridkin.studies.claims import between, check, near, published
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim
from gridkin.studies.published.shared.dilemma import INDEPENDENT, SHARE, agrees

# r: the independent value, and its stated error with four of our own standard errors.
CHECKED = {3.7: (0, 0.01), 3.8: (0.298, 0.035), 4: (0.511, 0.015), 4.5: (0.75, 0.015), 5: (0.929, 0.015)}


def claims(runs: Ensemble) -> list[Claim]:
    note = "The abstract is that of arXiv:1704.08098. A small share just inside each threshold is what we test."
    return [
        published(
            "In public goods, cooperators appear gradually: at r = 3.76 they live, but are fewer than a quarter.",
            "abstract",
            "a continuous transition",
            between(runs.where({"r": 3.76}).mean(), 0.02, 0.25),
            note=note,
        ),
        published(
            "In public goods, defectors vanish gradually: at r = 5.2 they live, but are fewer than a tenth.",
            "abstract",
            "a continuous transition",
            between(runs.where({"r": 5.2}).mean("defector_fraction_mean"), 0.005, 0.1),
            note=note,
        ),
        *(
            check(
                f"In public goods at r = {r}, the {SHARE} is {value}.",
                near(runs.where({"r": r}).mean(), value, tolerance),
                note=INDEPENDENT,
            )
            for r, (value, tolerance) in CHECKED.items()
        ),
        check(
            "In public goods, cooperators appear at r = 3.745.",
            agrees(runs.where({"sweep": "cooperators appear"}), 3.742, 3.748),
            note=INDEPENDENT,
        ),
        check(
            "In public goods, defectors die out at r = 5.46.",
            agrees(runs.where({"sweep": "defectors die out"}), 5.445, 5.475),
            note=INDEPENDENT,
        ),
    ]
