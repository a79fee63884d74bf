import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from gridkin.core.spreadsheet import to_csv
from gridkin.core.statistics import ANY_NUMBER, FRACTION, Estimate, mean_of, means, share_of
from gridkin.studies import claims
from gridkin.studies.claims import between, exactly, near
from gridkin.studies.columns import limits_of
from gridkin.studies.findings import headline


def about(value, margin):
    return Estimate(value, value - margin, value + margin)


def test_intervals_agree_with_scipy():
    samples = [0.3, 0.5, 0.45, 0.31]
    expected = stats.t.interval(0.95, 3, np.mean(samples), stats.sem(samples))
    assert mean_of(samples, FRACTION)[1:] == pytest.approx(expected)
    assert mean_of([*samples, math.nan], FRACTION) == mean_of(samples, FRACTION)
    assert means([[1, 5], [3, 5]], ANY_NUMBER)[2].tolist() == pytest.approx([2 + 12.7062, 5], abs=1e-4)
    for hits in (0, 3, 10):
        assert share_of([True] * hits + [False] * (10 - hits))[1:] == pytest.approx(
            stats.binomtest(hits, 10).proportion_ci()
        )


def test_an_interval_stays_within_what_the_measure_can_be():
    assert mean_of([0.25, 0.75], limits_of("density", np.array([0.25, 0.75]))) == (0.5, 0, 1)
    assert mean_of([2, 4], limits_of("density", np.array([2, 4]))).high == pytest.approx(3 + 12.7062, abs=1e-4)


@pytest.mark.parametrize(
    ("measured", "result"),
    [
        (about(0.504, 0.005), "passed"),
        (about(0.496, 0.005), "passed"),
        (about(0.509, 0.005), "inconclusive"),
        (about(0.5, 0.011), "inconclusive"),
        (about(0.512, 0.005), "inconclusive"),
        (about(0.516, 0.005), "failed"),
        (about(0.484, 0.005), "failed"),
        (about(math.nan, math.nan), "failed"),
    ],
)
def test_two_bounds_need_the_whole_interval_inside_them(measured, result):
    assert near(measured, 0.5, 0.01).result == between(measured, 0.49, 0.51).result == result


def test_one_bound_must_be_cleared_by_the_whole_interval():
    results = [between(about(x, 0.1), low=0.5).result for x in (0.7, 0.55, 0.45, 0.3)]
    assert results == ["passed", "inconclusive", "inconclusive", "failed"]
    assert [between(about(x, 0.1), high=0.5).result for x in (0.3, 0.45, 0.7)] == ["passed", "inconclusive", "failed"]


def test_one_replicate_decides_nothing():
    one, share = mean_of([0.7], FRACTION), share_of([True])
    tests = [between(one, low=0.2), between(one, 0, 1), near(one, 0.7, 0.1), between(share, low=0.01)]
    assert {test.result for test in (*tests, exactly(1, 1, replicates=1))} == {"inconclusive"}


def test_only_what_a_source_says_is_reproduced_and_the_headline_counts_every_claim():
    passes, fails = exactly(1, 1), exactly(1, 2)
    made = [
        claims.published("a", "read", "says", passes),
        claims.published("b", "abstract", "says", fails),
        claims.differing("c", "read", "says", passes, note="why"),
        claims.by_design("d", "read", "says", passes, note="why"),
        claims.our_finding("e", passes),
        claims.our_finding("f", fails),
        claims.check("g", passes, note="whence"),
        claims.measurement("h", about(0.5, 0.0123)),
    ]
    assert [claim.published for claim in made] == ["says"] * 4 + [""] * 4
    assert made[-1].result == "0.500 (0.488 to 0.512)"
    assert headline(made) == (
        "Of 8 claims, 3 test what a source says (2 read in the source itself, 1 from an abstract or second-hand): "
        "1 reproduced, 1 differs, 1 failed. "
        "The other 5 are not counted as such tests: 1 by design, 1 our finding, 1 checked, 1 measured, 1 failed."
    )


def test_text_stays_text_in_a_spreadsheet():
    table = pd.DataFrame({"=key": ["=1+1", "@x", "-1.5", "-r"], "mixed": [-2, "+cmd", None, 0.5]})
    assert to_csv(table) == "'=key,mixed\n'=1+1,-2\n'@x,'+cmd\n-1.5,\n'-r,0.5\n"
