"""The kaleidoscope with and without a common clock."""

from gridkin.core.statistics import POSITIVE, mean_of, share_of
from gridkin.studies.claims import between, exactly, published
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim


def claims(runs: Ensemble) -> list[Claim]:
    sequential, synchronous = runs.where({"sweep": "sequential"}), runs.where({"sweep": "synchronous"})
    ended = ~sequential["surviving"]
    when = mean_of(sequential["outcome_generation"][ended].astype(float), POSITIVE)
    return [
        published(
            "When cells update one at a time, one defector takes the whole lattice in most runs.",
            "second-hand",
            "defectors take all",
            between(share_of(ended), low=0.7),
        ),
        # "About a hundred" is taken as right within a factor of two.
        published(
            "When cells update one at a time, the last cooperator is gone after about 100 generations.",
            "second-hand",
            "about 100",
            between(when, 50, 200),
        ),
        published(
            "When all cells update at once, cooperators outlast the same start for 600 generations.",
            "second-hand",
            "they persist",
            exactly(bool(synchronous["surviving"][0]), True),
        ),
    ]
