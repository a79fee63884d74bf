"""Claims: a sentence, a test of it against the runs, and a verdict.

A test passes if the measurement's whole 95% interval lies within the bounds, and fails if it all lies outside. Anything
between is inconclusive. So is one replicate where chance plays a part, since that gives no interval.
"""

import math
from typing import Literal, NamedTuple

from gridkin.core.statistics import Estimate
from gridkin.studies.findings import Claim, Grade, Source, Verdict

_Result = Literal["passed", "inconclusive", "failed"]


class Comparison(NamedTuple):
    result: _Result
    expected: str
    tolerance: str
    measured: str
    uncertainty: str = "0"
    interval: str = ""


def _judge(estimate: Estimate, low: float, high: float) -> _Result:
    if low <= estimate.low and estimate.high <= high:
        return "passed"
    if math.isnan(estimate.value) or estimate.high < low or estimate.low > high:
        return "failed"
    return "inconclusive"


def _in_digits(estimate: Estimate) -> tuple[str, str, str]:
    """The value, half the interval's width and the interval, all rounded to two figures of that half."""
    margin = (estimate.high - estimate.low) / 2
    if math.isnan(margin):
        return f"{estimate.value:.4g}", "one run", "one run"
    if margin < 1e-12:
        return f"{estimate.value:.4g}", "0", ""
    places = min(6, max(0, 1 - math.floor(math.log10(margin))))
    value, low, high, half = (f"{number:.{places}f}" for number in (*estimate, margin))
    return value, half, f"{low} to {high}"


def exactly(measured: object, expected: object, *, replicates: int | None = None) -> Comparison:
    """Test a value that no seed can change or, where one can, a value that holds over this many `replicates`."""
    result: _Result = "inconclusive" if replicates == 1 else "passed" if measured == expected else "failed"
    return Comparison(result, str(expected), "0", str(measured))


def near(estimate: Estimate, value: float, tolerance: float) -> Comparison:
    """The tolerance covers the scatter between base seeds, the value's rounding, and a known effect of size."""
    result = _judge(estimate, value - tolerance, value + tolerance)
    return Comparison(result, f"{value:.5g} ± {tolerance:g}", f"{tolerance:g}", *_in_digits(estimate))


def between(estimate: Estimate, low: float = -math.inf, high: float = math.inf) -> Comparison:
    """Test a statement in words, for which we chose bounds."""
    bounds = f"{low:g} to {high:g}"
    if math.isinf(high - low):
        bounds = f"at least {low:g}" if math.isinf(high) else f"at most {high:g}"
    return Comparison(_judge(estimate, low, high), bounds, bounds, *_in_digits(estimate))


def _claim(sentence: str, source: Source, says: str, test: Comparison, if_passed: Verdict, note: str) -> Claim:
    return Claim(
        claim=sentence,
        source=source,
        published=says,
        verdict=if_passed if test.result == "passed" else test.result,
        note=note,
        **{name: value for name, value in test._asdict().items() if name != "result"},
    )


def published(sentence: str, grade: Grade, says: str, test: Comparison, *, note: str = "") -> Claim:
    """What a source `says`."""
    return _claim(sentence, grade, says, test, "reproduced", note)


def differing(sentence: str, grade: Grade, says: str, test: Comparison, *, note: str) -> Claim:
    """Where we do not find what a source `says`. The sentence and the test are of our own result."""
    return _claim(sentence, grade, says, test, "differs", note)


def by_design(sentence: str, grade: Grade, says: str, test: Comparison, *, note: str) -> Claim:
    """A published result by which we chose among readings of the rule."""
    return _claim(sentence, grade, says, test, "by design", note)


def our_finding(sentence: str, test: Comparison, *, note: str = "") -> Claim:
    return _claim(sentence, "ours", "", test, "our finding", note)


def check(sentence: str, test: Comparison, *, note: str) -> Claim:
    """A check against an exact or independent value. The note says where that comes from."""
    return _claim(sentence, "independent", "", test, "checked", note)


def measurement(sentence: str, estimate: Estimate, *, note: str = "") -> Claim:
    return _claim(sentence, "ours", "", Comparison("passed", "", "", *_in_digits(estimate)), "measured", note)
