"""The smallest group of Lemmings that survives among Rats."""

import numpy as np

from gridkin.core.statistics import POSITIVE
from gridkin.plots.chart import Chart, Mark, Plot, Snapshot
from gridkin.studies.claims import exactly, published
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim
from gridkin.studies.published.shared.dilemma import cooperators

DOOMED = {
    "one": "One Lemming among Rats is",
    "two": "Two adjacent Lemmings among Rats are",
    "three in a row": "Three Lemmings in a row among Rats are",
    "three in an L": "Three Lemmings in an L among Rats are",
}


def chart(runs: Ensemble) -> Chart:
    def lemmings(name: str, last: int) -> list[np.ndarray]:
        return [cooperators(runs.where({"start": name}))[: last + 1]]

    block = runs.where({"start": "block"})
    small = [
        group.band(name, np.arange(4), lemmings(name, 3), POSITIVE, style="both")
        for name, group in runs.by("start")
        if name != "block"
    ]
    growth = block.band("2 x 2 block", np.arange(17), lemmings("block", 16), POSITIVE, style="both")
    return Chart(
        rows=[
            [Snapshot(title=name, link=group.link(0)) for name, group in runs.by("start")],
            [Snapshot(title=f"block, step {step}", link=block.link(step)) for step in (1, 2, 3, 7, 11, 14)],
            [
                Plot(title="Up to three", x_label="generation", y_label="Lemmings", series=small),
                Plot(
                    title="Four",
                    x_label="generation",
                    y_label="Lemmings",
                    series=[growth],
                    marks=[Mark(label="published: the whole lattice", axis="y", value=900, published=True)],
                ),
            ],
        ]
    )


def claims(runs: Ensemble) -> list[Claim]:
    after = {name: cooperators(group).tolist() for name, group in runs.by("start")}
    block, four = after["block"], "A block of 2 x 2 Lemmings among Rats"
    return [
        *(
            published(f"{subject} gone after one step.", "read", "none is left", exactly(after[name][1], 0))
            for name, subject in DOOMED.items()
        ),
        published(f"{four} grows in its first step.", "read", "it expands", exactly(block[1] > block[0], True)),
        published(f"{four} ends with all 900 cells.", "read", "it takes over the grid", exactly(block[-1], 900)),
    ]
