"""Cooperators inside the square that one defector has reached."""

import numpy as np
from numpy.typing import NDArray

from gridkin.figures.chart import Chart, Plot
from gridkin.figures.findings import Claim
from gridkin.studies.shared.dilemma import CHAOTIC_MARK, CHAOTIC_SHARE, SHARE, cooperators
from gridkin.sweeps.claims import near
from gridkin.sweeps.ensemble import Ensemble
from gridkin.sweeps.statistics import Estimate


def _inside(runs: Ensemble) -> NDArray[np.float64]:
    """By generation. Every defector lies inside the square, so the cube's populations are enough."""
    defectors = runs["height"][0] * runs["width"][0] - cooperators(runs)
    inside: NDArray[np.float64] = 1 - defectors / (2 * np.arange(len(defectors)) + 1) ** 2
    return inside


def chart(runs: Ensemble) -> Chart:
    inside = _inside(runs)
    series = runs.band("gridkin", np.arange(1, len(inside)), [inside[1:]])
    return Chart(
        rows=[[Plot(x_label="generation", y_label=f"{SHARE} in the square", series=[series], marks=[CHAOTIC_MARK])]]
    )


def claims(runs: Ensemble) -> list[Claim]:
    inside = _inside(runs)
    last = float(inside[-100:].mean())
    limit = np.polyfit(1 / np.arange(500, len(inside)), inside[500:], 1)[1]
    note = f"The curve is still falling as 1 / t. Followed to its end it gives {limit:.4f}, a little below the formula."
    # No chance is involved. The tolerance is twice the curve's standard deviation over its second half.
    text = "Fraction in the square, over the last 100 generations"
    return [near(text, "read", CHAOTIC_SHARE, Estimate(last, last, last), 0.005, note=note)]
