"""95% intervals over replicates. Generations of one run are not independent, so they never count as samples."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betaincinv, stdtrit


class Estimate(NamedTuple):
    value: float
    low: float  # NaN if there is only one replicate
    high: float

    @property
    def margin(self) -> float:
        return (self.high - self.low) / 2


def margin(deviation: Any, count: Any) -> Any:
    """Half the width of Student's interval for a mean, from the sample's standard deviation and size."""
    return stdtrit(count - 1, 0.975) * deviation / np.sqrt(count)


def means(samples: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Means over the first axis, and their margins. NaNs are left out."""
    values = np.ma.masked_invalid(np.asarray(samples, float))
    with np.errstate(all="ignore"):
        spread = margin(np.ma.filled(values.std(axis=0, ddof=1), np.nan), values.count(axis=0))
    return np.ma.filled(values.mean(axis=0), np.nan), spread


def mean_of(samples: ArrayLike) -> Estimate:
    value, spread = map(float, means(samples))
    return Estimate(value, value - spread, value + spread)


def share_of(successes: ArrayLike) -> Estimate:
    """The share of replicates that are true, with Clopper and Pearson's exact interval."""
    hits, count = int(np.count_nonzero(successes)), int(np.size(successes))
    low = betaincinv(hits, count - hits + 1, 0.025) if hits else 0
    high = betaincinv(hits + 1, count - hits, 0.975) if hits < count else 1
    return Estimate(hits / count, float(low), float(high))
