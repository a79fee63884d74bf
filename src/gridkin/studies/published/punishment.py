"""Public goods with moralists and immoralists."""

import numpy as np

from gridkin.core.statistics import DIFFERENCE, Estimate, mean_of
from gridkin.studies.claims import between, check, near, published
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim
from gridkin.studies.published.shared.dilemma import INDEPENDENT

EARLY = 10  # generations; the account of the source gives no times


def _lead(runs: Ensemble, strategy: str, generations: slice) -> Estimate:
    """In each run, the most by which its fraction passes that of every other strategy."""
    fractions = {name: runs.levels(name=f"{name}_fraction")[:, generations] for name in runs.strategies()}
    return mean_of((fractions.pop(strategy) - np.max([*fractions.values()], axis=0)).max(axis=1), DIFFERENCE)


def claims(runs: Ensemble) -> list[Claim]:
    costly, cheap = (runs.where({"sweep": name}) for name in ("costly", "cheap"))
    both = cheap.with_columns(both=np.minimum(cheap["moralist_fraction_mean"], cheap["immoralist_fraction_mean"]))
    tests = {
        "defectors lead at first": (
            "defectors lead first",
            between(_lead(costly, "defector", slice(1, EARLY)), low=0),
        ),
        "cooperators lead for a while after that": (
            "then cooperators",
            between(_lead(costly, "cooperator", slice(EARLY, None)), low=0),
        ),
        "cooperators vanish": ("cooperators vanish", between(costly.mean("cooperator_fraction_mean"), high=0.02)),
        "a few defectors live on": ("a few among moralists", between(costly.mean("defector_fraction_mean"), 0.02, 0.3)),
    }
    return [
        *(
            published(f"With costly punishment, {words}.", "second-hand", says, test)
            for words, (says, test) in tests.items()
        ),
        published(
            "With cheap punishment, moralists and immoralists live together: the rarer has over a fifth of the sites.",
            "second-hand",
            "they coexist",
            between(both.mean("both"), low=0.2),
        ),
        # The independent values come from three seeds, and have two digits.
        check(
            "With costly punishment, the fraction of moralists settles at 0.84.",
            near(costly.mean("moralist_fraction_mean"), 0.84, 0.025),
            note=INDEPENDENT,
        ),
        check(
            "With cheap punishment, the fraction of moralists settles at 0.47.",
            near(cheap.mean("moralist_fraction_mean"), 0.47, 0.05),
            note=INDEPENDENT,
        ),
    ]
