"""The Fermi rule's curves, and the thresholds at their ends."""

import numpy as np

from gridkin.figures.chart import Chart, Mark, Plot, Series
from gridkin.figures.findings import Claim
from gridkin.studies.shared.dilemma import BETA, SHARE, threshold
from gridkin.sweeps.claims import between, exactly, near
from gridkin.sweeps.ensemble import Ensemble
from gridkin.sweeps.statistics import Estimate, mean_of

RECALLED = {"cooperators die at 0.1": 1.8472, "defectors appear at 0.5": 1.2687, "cooperators die at 0.5": 1.6644}


def _threshold(runs: Ensemble, name: str) -> tuple[Estimate, list[Series]]:
    return threshold(runs.where({"sweep": name}), "payoff.T", "gridkin", of_defectors=name.startswith("defectors"))


def _in_words(name: str) -> str:
    return name.replace(" at ", " at noise ").capitalize()


def chart(runs: Ensemble) -> Chart:
    curves = [group.curve("payoff.T", f"noise {noise}") for noise, group in runs.where({"sweep": "curves"}).by("noise")]
    ends = [float(name.startswith("defectors")) for name in RECALLED]
    recalled = Series(label="thresholds, recalled", x=list(RECALLED.values()), y=ends, style="points", published=True)
    return Chart(
        rows=[
            [Plot(x_label="temptation T", y_label=SHARE, series=[*curves, recalled])],
            [
                Plot(
                    title=_in_words(name),
                    x_label="temptation T",
                    y_label=f"minority share ^ (1 / {BETA})",
                    series=_threshold(runs, name)[1],
                    marks=[Mark(label=f"recalled: {value}", axis="x", value=value)],
                )
                for name, value in RECALLED.items()
            ],
        ]
    )


def claims(runs: Ensemble) -> list[Claim]:
    curve = runs.where({"sweep": "curves", "noise": 0.5})
    steps = [-np.diff(one["level_mean"]).min() for _, one in curve.by("replicate")]
    return [
        exactly(
            "At noise 0.5, the outcomes at T = 1.1 and at T = 1.9",
            "abstract",
            "fixation and extinction",
            " and ".join("/".join(sorted(set(curve.where({"payoff.T": t})["outcome"]))) for t in (1.1, 1.9)),
        ),
        between(
            "The largest fall between them, in a step of 0.05", "abstract", "continuous", mean_of(steps), high=0.35
        ),
        # Four standard errors are 0.0016, and a straight line from these points may overshoot by 0.002.
        *(
            near(f"{_in_words(name)}: the threshold", "recalled", value, _threshold(runs, name)[0], 0.004)
            for name, value in RECALLED.items()
        ),
    ]
