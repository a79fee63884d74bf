import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from gridkin.storage.spreadsheet import to_csv
from gridkin.studies.claims import Departure, between, exactly, near, score
from gridkin.studies.statistics import Estimate, mean_of, means, share_of


def about(value, margin):
    return Estimate(value, value - margin, value + margin)


def test_intervals_agree_with_scipy():
    samples = [0.3, 0.5, 0.45, 0.31]
    assert mean_of(samples)[1:] == pytest.approx(stats.t.interval(0.95, 3, np.mean(samples), stats.sem(samples)))
    assert mean_of([*samples, math.nan]) == mean_of(samples)
    assert math.isnan(mean_of([0.3]).margin)
    assert means([[1, 5], [3, 5]])[1].tolist() == pytest.approx([12.7062, 0], abs=1e-4)
    for hits in (0, 3, 10):
        assert share_of([True] * hits + [False] * (10 - hits))[1:] == pytest.approx(
            stats.binomtest(hits, 10).proportion_ci()
        )


@pytest.mark.parametrize(
    ("measured", "verdict"),
    [
        (about(0.509, 0.005), "reproduced"),
        (about(0.491, 0.005), "reproduced"),
        (about(0.5, 0.011), "inconclusive"),
        (about(0.512, 0.005), "inconclusive"),
        (about(0.516, 0.005), "failed"),
        (about(0.484, 0.005), "failed"),
        (about(math.nan, math.nan), "failed"),
    ],
)
def test_a_number_against_its_tolerance(measured, verdict):
    assert near("", "read", 0.5, measured, 0.01).verdict == verdict


def test_a_departure_is_pinned_to_our_own_value():
    verdicts = [near("", "read", 0.5, about(x, 0.001), 0.01, ours=Departure(0.6, "")).verdict for x in (0.6, 0.5, 0.7)]
    assert verdicts == ["differs", "failed", "failed"]


def test_one_bound_must_be_cleared_by_the_whole_interval():
    verdicts = [between("", "read", "", about(x, 0.1), low=0.5).verdict for x in (0.7, 0.55, 0.45, 0.3)]
    assert verdicts == ["reproduced", "inconclusive", "inconclusive", "failed"]
    assert [between("", "read", "", about(x, 0.1), high=0.5).verdict for x in (0.3, 0.45, 0.7)] == [
        "reproduced",
        "inconclusive",
        "failed",
    ]


def test_only_claims_that_were_read_count_in_the_score():
    claims = [exactly("", "read", 1, 1), exactly("", "read", 1, 2), exactly("", "recalled", 1, 1)]
    assert score(claims) == "1 of 2 claims read in the sources are reproduced (failed: 1)"


def test_text_stays_text_in_a_spreadsheet():
    table = pd.DataFrame({"=key": ["=1+1", "@x", "-1.5", "-r"], "mixed": [-2, "+cmd", None, 0.5]})
    assert to_csv(table) == "'=key,mixed\n'=1+1,-2\n'@x,'+cmd\n-1.5,\n'-r,0.5\n"
