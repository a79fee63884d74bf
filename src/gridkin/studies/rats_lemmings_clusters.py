"""The smallest group of Lemmings that survives among Rats."""

import numpy as np

from gridkin.figures.chart import Chart, Mark, Plot, Snapshot
from gridkin.figures.findings import Claim
from gridkin.studies.shared.dilemma import cooperators
from gridkin.sweeps.claims import exactly
from gridkin.sweeps.ensemble import Ensemble

DOOMED = ("one", "two", "three in a row", "three in an L")


def chart(runs: Ensemble) -> Chart:
    def lemmings(name: str, last: int) -> list[np.ndarray]:
        return [cooperators(runs.where({"start": name}))[: last + 1]]

    block = runs.where({"start": "block"})
    small = [
        group.band(name, np.arange(4), lemmings(name, 3), style="both")
        for name, group in runs.by("start")
        if name != "block"
    ]
    growth = block.band("2 x 2 block", np.arange(17), lemmings("block", 16), style="both")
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
                    marks=[Mark(label="published: the whole lattice", axis="y", value=900)],
                ),
            ],
        ]
    )


def claims(runs: Ensemble) -> list[Claim]:
    after = {name: cooperators(group).tolist() for name, group in runs.by("start")}
    return [
        *(exactly(f"Lemmings left after one step, from {name}", "read", 0, after[name][1]) for name in DOOMED),
        exactly("A 2 x 2 block expands in its first step", "read", True, after["block"][1] > after["block"][0]),
        exactly("Lemmings that a 2 x 2 block ends with: the whole lattice", "read", 900, after["block"][-1]),
    ]
