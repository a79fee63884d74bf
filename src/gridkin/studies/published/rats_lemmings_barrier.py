"""Two growing colonies of Lemmings, and the Rats between them."""

import numpy as np

from gridkin.core.statistics import POSITIVE
from gridkin.plots.chart import Chart, Mark, Panel, Plot, Snapshot
from gridkin.studies.claims import exactly, our_finding, published
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim
from gridkin.studies.published.shared.dilemma import cooperators


def chart(runs: Ensemble) -> Chart:
    rows: list[list[Panel]] = [
        [Snapshot(title=f"{gap} gap, step {step}", link=group.link(step)) for step in (0, 6, 10, 29, 30)]
        for gap, group in runs.by("gap")
    ]
    series = [
        group.band(f"{gap} gap", np.arange(31), [cooperators(group)], POSITIVE, style="both")
        for gap, group in runs.by("gap")
    ]
    whole = Mark(label="the whole lattice", axis="y", value=900)
    return Chart(rows=[*rows, [Plot(x_label="generation", y_label="Lemmings", series=series, marks=[whole])]])


def claims(runs: Ensemble) -> list[Claim]:
    odd, even = (runs.where({"gap": gap}) for gap in ("odd", "even"))
    with odd.cube() as cube:
        rats = cube.last_frame().state == 2
    barrier = bool(odd["outcome"][0] == "cycle" and rats.all(axis=1).any() and not rats[[0, -1]].any())
    lemmings = " and ".join(map(str, cooperators(odd)[-2:]))
    return [
        published(
            "When an odd number of rows lies between two colonies of Lemmings, a barrier of Rats parts them for ever.",
            "read",
            "a barrier may form",
            exactly(barrier, True),
            note=f"The run is in a cycle, with {lemmings} Lemmings in turn.",
        ),
        our_finding(
            "When an even number of rows lies between two colonies of Lemmings, no Rat is left.",
            exactly(900 - int(cooperators(even)[-1]), 0),
        ),
    ]
