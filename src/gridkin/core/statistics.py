"""95% intervals over replicates. Generations of one run are not independent, so they never count as samples."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betaincinv, stdtrit

Limits = tuple[Any, Any]  # the least and the most that a measure can be; an interval never passes them
FRACTION: Limits = (0, 1)
DIFFERENCE: Limits = (-1, 1)  # of two fractions
POSITIVE: Limits = (0, math.inf)
ANY_NUMBER: Limits = (-math.inf, math.inf)


class Estimate(NamedTuple):
    value: float
    low: float  # NaN if there is only one replicate
    high: float


def interval_of_mean(mean: Any, deviation: Any, count: Any, limits: Limits) -> tuple[Any, Any]:
    """Student's interval, from the sample's standard deviation and size."""
    with np.errstate(all="ignore"):
        margin = stdtrit(count - 1, 0.975) * deviation / np.sqrt(count)
    return np.maximum(mean - margin, limits[0]), np.minimum(mean + margin, limits[1])


def interval_of_share(hits: Any, count: Any) -> tuple[Any, Any]:
    """Clopper and Pearson's interval, which is exact."""
    low = np.where(hits > 0, betaincinv(hits, count - hits + 1, 0.025), 0)
    high = np.where(hits < count, betaincinv(hits + 1, count - hits, 0.975), 1)
    return np.where(count > 1, low, np.nan), np.where(count > 1, high, np.nan)


def means(samples: ArrayLike, limits: Limits) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.float64]]:
    """Means over the first axis, and the ends of their intervals. NaNs are left out."""
    values = np.ma.masked_invalid(np.asarray(samples, float))
    with np.errstate(all="ignore"):
        mean, deviation = (np.ma.filled(value, np.nan) for value in (values.mean(axis=0), values.std(axis=0, ddof=1)))
    return mean, *interval_of_mean(mean, deviation, values.count(axis=0), limits)


def mean_of(samples: ArrayLike, limits: Limits) -> Estimate:
    return Estimate(*map(float, means(samples, limits)))


def share_of(successes: ArrayLike) -> Estimate:
    """The share of replicates that are true."""
    hits, count = int(np.count_nonzero(successes)), int(np.size(successes))
    return Estimate(hits / count if count else math.nan, *map(float, interval_of_share(hits, count)))
