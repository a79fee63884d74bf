"""Verdicts: a published statement against what the runs measured.

A measurement agrees with a target if it lies within the tolerance, and its own 95% interval is narrow enough to tell.
It disagrees if that whole interval lies outside. Anything between is inconclusive.
"""

import math
from typing import NamedTuple

from gridkin.figures.findings import Claim, Grade, Verdict
from gridkin.sweeps.statistics import Estimate


class Departure(NamedTuple):
    """Our own value, where it is not the source's. A test confirms it with the plain twin."""

    value: float
    why: str


def _digits(estimate: Estimate) -> tuple[str, str]:
    """The value and its margin, rounded to two figures of the margin."""
    if not estimate.margin > 0:
        return f"{estimate.value:.4g}", "0" if estimate.margin == 0 else "one run"
    places = min(6, max(0, 1 - math.floor(math.log10(estimate.margin))))
    return f"{estimate.value:.{places}f}", f"{estimate.margin:.{places}f}"


def _judge(estimate: Estimate, low: float, high: float) -> Verdict:
    if low <= estimate.value <= high:
        return "inconclusive" if estimate.margin > (high - low) / 2 else "reproduced"
    return "inconclusive" if estimate.high >= low and estimate.low <= high else "failed"


def _claim(
    text: str, source: Grade, published: str, estimate: Estimate, tolerance: str, verdict: Verdict, note: str
) -> Claim:
    measured, uncertainty = _digits(estimate)
    return Claim(
        claim=text,
        source=source,
        published=published,
        measured=measured,
        uncertainty=uncertainty,
        tolerance=tolerance,
        verdict=verdict,
        note=note,
    )


def exactly(text: str, source: Grade, published: object, measured: object, *, note: str = "") -> Claim:
    """For what no seed can change."""
    verdict: Verdict = "reproduced" if measured == published else "failed"
    claim = _claim(text, source, str(published), Estimate(0, 0, 0), "0", verdict, note)
    return claim.model_copy(update={"measured": str(measured)})


def near(
    text: str,
    source: Grade,
    published: float,
    estimate: Estimate,
    tolerance: float,
    *,
    ours: Departure | None = None,
    note: str = "",
) -> Claim:
    """The tolerance covers the scatter between base seeds, the source's rounding, and a known effect of size."""
    verdict = _judge(estimate, published - tolerance, published + tolerance)
    if ours is not None:
        verdict = _judge(estimate, ours.value - tolerance, ours.value + tolerance)
        verdict, note = "differs" if verdict == "reproduced" else verdict, f"Pinned to {ours.value:g}. {ours.why}"
    return _claim(text, source, f"{published:.5g}", estimate, f"{tolerance:g}", verdict, note)


def between(
    text: str,
    source: Grade,
    published: str,
    estimate: Estimate,
    low: float = -math.inf,
    high: float = math.inf,
    *,
    differs: bool = False,
    note: str = "",
) -> Claim:
    """For a statement in words, made testable by bounds. With one bound, the whole interval must clear it.

    With `differs`, the bounds pin our own finding, and the note says how it departs from the statement.
    """
    verdict = _judge(estimate, low, high)
    if verdict == "reproduced" and math.isinf(high - low) and (estimate.low < low or estimate.high > high):
        verdict = "inconclusive"
    bounds = (
        f"at least {low:g}" if math.isinf(high) else f"at most {high:g}" if math.isinf(low) else f"{low:g} to {high:g}"
    )
    return _claim(
        text, source, published, estimate, bounds, "differs" if differs and verdict == "reproduced" else verdict, note
    )


def score(claims: list[Claim]) -> str:
    """The headline. Only claims checked against the text itself count."""
    read = [claim.verdict for claim in claims if claim.source == "read"]
    others = ", ".join(f"{v}: {read.count(v)}" for v in ("differs", "inconclusive", "failed") if v in read)
    return (
        f"{read.count('reproduced')} of {len(read)} claims read in the sources are reproduced"
        + f" ({others})" * bool(others)
    )
