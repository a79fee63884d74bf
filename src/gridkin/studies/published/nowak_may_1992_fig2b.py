"""Cooperators inside the square that one defector has reached."""

import numpy as np
from numpy.typing import NDArray

from gridkin.core.statistics import FRACTION, Estimate
from gridkin.plots.chart import Chart, Plot
from gridkin.studies.claims import near, published
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim
from gridkin.studies.published.shared.dilemma import CHAOTIC_MARK, CHAOTIC_SHARE, SHARE, cooperators


def _inside(runs: Ensemble) -> NDArray[np.float64]:
    """By generation. Every defector lies inside the square, so the cube's populations are enough."""
    defectors = runs["height"][0] * runs["width"][0] - cooperators(runs)
    inside: NDArray[np.float64] = 1 - defectors / (2 * np.arange(len(defectors)) + 1) ** 2
    return inside


def chart(runs: Ensemble) -> Chart:
    inside = _inside(runs)
    series = runs.band("gridkin", np.arange(1, len(inside)), [inside[1:]], FRACTION)
    return Chart(
        rows=[[Plot(x_label="generation", y_label=f"{SHARE} in the square", series=[series], marks=[CHAOTIC_MARK])]]
    )


def claims(runs: Ensemble) -> list[Claim]:
    inside = _inside(runs)
    last = float(inside[-100:].mean())
    limit = np.polyfit(1 / np.arange(500, len(inside)), inside[500:], 1)[1]
    # No chance is involved. The tolerance is twice the curve's standard deviation over its second half.
    return [
        published(
            f"In the square that one defector has reached, the {SHARE} is near 12 ln 2 − 8 by generation 2000.",
            "read",
            "it tends to 12 ln 2 − 8",
            near(Estimate(last, last, last), CHAOTIC_SHARE, 0.005),
            note="This is the mean of the last 100 generations. The curve is still falling as 1 / t, and followed to "
            f"its end it gives {limit:.4f}, a little below the formula.",
        )
    ]
