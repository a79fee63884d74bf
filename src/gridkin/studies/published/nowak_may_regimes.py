"""The fraction of cooperators in every regime of 1 < T < 2."""

import itertools
from fractions import Fraction

import numpy as np

from gridkin.core.pictures import DISTINCT_COLOURS
from gridkin.core.statistics import DIFFERENCE, mean_of
from gridkin.plots.chart import Chart, Mark, Plot
from gridkin.studies.claims import between, check, exactly, published
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim
from gridkin.studies.published.shared.dilemma import CHAOTIC_MARK, SHARE

# A cooperator scores n of 1 to 9, and a defector m T with m up to 8.
THRESHOLDS = sorted({Fraction(n, m) for n in range(1, 10) for m in range(1, 9) if m < n < 2 * m})


def chart(runs: Ensemble) -> Chart:
    ties = runs.where({"sweep": "ties"}).curve("payoff.T", "at a tie", style="points", colour=DISTINCT_COLOURS[1])
    regimes = [
        group.curve("payoff.T", "" if index else "between ties", colour=DISTINCT_COLOURS[0])
        for index, group in _regimes(runs).by("regime")
    ]
    marks = [CHAOTIC_MARK, *(Mark(label="", axis="x", value=float(t)) for t in THRESHOLDS)]
    label = f"temptation T; the ties are at {', '.join(map(str, THRESHOLDS))}"
    return Chart(rows=[[Plot(x_label=label, y_label=SHARE, series=[*regimes, ties], marks=marks, y_range=(0, 1))]])


def _regimes(runs: Ensemble) -> Ensemble:
    runs = runs.where({"sweep": "between"})
    return runs.with_columns(regime=np.searchsorted(np.array(THRESHOLDS, float), runs["payoff.T"]))


def claims(runs: Ensemble) -> list[Claim]:
    # For each regime, the averages of every replicate at its lower and at its upper value of T.
    ends = [[part["level_mean"] for _, part in group.by("payoff.T")] for _, group in _regimes(runs).by("regime")]
    flat = sum(np.array_equal(lower, upper) for lower, upper in ends)
    jumps = sum(not np.array_equal(before[1], after[0]) for before, after in itertools.pairwise(ends))
    ties, replicates, note = len(THRESHOLDS), len(ends[0][0]), "The ties follow exactly from the possible scores."
    return [
        check(
            f"Within each of the {ties + 1} intervals of T between ties of scores, T does not change the result.",
            exactly(flat, ties + 1, replicates=replicates),
            note=note,
        ),
        check(
            f"The result changes across each of the {ties} values of T between 1 and 2 at which scores can tie.",
            exactly(jumps, ties, replicates=replicates),
            note=note,
        ),
        published(
            f"The {SHARE} falls in one jump as T passes 9/5.",
            "read",
            "a jump",
            between(mean_of(ends[-2][1] - ends[-1][0], DIFFERENCE), low=0.3),
        ),
    ]
