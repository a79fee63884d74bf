"""The fixation of a mutant with constant fitness, on four graphs."""

import numpy as np

from gridkin.plots.chart import Chart, Plot, Series
from gridkin.studies.claims import between, check, near, published
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim
from gridkin.studies.published.shared.dilemma import estimate_of

NODES, STAR = 20, 0.162997  # at r = 1.1, from the whole Markov chain
TOLERANCE = 0.013  # five standard errors, so that the whole interval lies within it


def _moran(r: float) -> float:
    return (1 - 1 / r) / (1 - r**-NODES)


def chart(runs: Ensemble) -> Chart:
    fitness = np.linspace(0.9, 1.3, 40).tolist()
    moran = Series(label="well mixed, exactly", x=[*fitness], y=list(map(_moran, fitness)), published=True)
    graphs, label = list(runs.by("graph")), "fitness of the mutant, r"
    chances = [group.curve("r", name, "probability", style="points") for name, group in graphs]
    times = [group.curve("r", "", "fixation_time") for _, group in graphs]
    return Chart(
        rows=[
            [
                Plot(x_label=label, y_label="fixation probability", series=[*chances, moran]),
                Plot(x_label=label, y_label="generations to fixation", series=times, log_y=True),
            ]
        ]
    )


def claims(runs: Ensemble) -> list[Claim]:
    found = {name: estimate_of(group, "probability") for name, group in runs.where({"r": 1.1}).by("graph")}
    star, usual = found.pop("star"), round(_moran(1.1), 4)
    return [
        *(
            published(
                f"On a {name} of {NODES}, a mutant of fitness 1.1 fixes with probability {usual}.",
                "second-hand",
                "as in a well-mixed population",
                near(estimate, usual, TOLERANCE),
            )
            for name, estimate in found.items()
        ),
        published(
            f"On a star of {NODES}, a mutant of fitness 1.1 fixes more often than in a well-mixed population.",
            "second-hand",
            "the star amplifies selection",
            between(star, low=usual + TOLERANCE),
        ),
        check(
            f"On a star of {NODES}, a mutant of fitness 1.1 fixes with probability 0.163.",
            near(star, STAR, TOLERANCE),
            note="The value is exact. The familiar formula for a star gives 0.177, and holds only for large N.",
        ),
    ]
