"""The approach to 12 ln 2 - 8 from a random start."""

from gridkin.core.statistics import FRACTION, mean_of
from gridkin.studies.claims import between, near, published
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim
from gridkin.studies.published.shared.dilemma import CHAOTIC_SHARE, SHARE


def claims(runs: Ensemble) -> list[Claim]:
    levels, start = runs.levels(), f"At T = 1.85 from 60% cooperators, the {SHARE}"
    dip, peak = mean_of(levels[:, :10].min(axis=1), FRACTION), mean_of(levels[:, 10:80].max(axis=1), FRACTION)
    return [
        published(f"{start} first falls very low.", "read", "a dip", between(dip, high=0.1)),
        published(
            f"{start} rises past its final value after the dip.", "read", "an overshoot", between(peak, low=0.35)
        ),
        # Four standard errors are 0.0007; the paper's argument is approximate, and it gives three digits.
        published(f"{start} settles at 12 ln 2 − 8.", "read", "12 ln 2 − 8", near(runs.mean(), CHAOTIC_SHARE, 0.0015)),
    ]
