"""Two facts about Conway's Life."""

import numpy as np
from numpy.typing import NDArray

from gridkin.figures.chart import Chart, Mark, Plot, Series
from gridkin.figures.findings import Claim
from gridkin.sweeps.claims import exactly, near
from gridkin.sweeps.ensemble import Ensemble

SETTLES, CELLS, ASH = 1103, 116, 0.0287


def _pentomino(runs: Ensemble) -> NDArray[np.int64]:
    with runs.where({"sweep": "pentomino"}).cube() as cube:
        return cube.tallies(0, cube.last + 1)[:, 1]


def chart(runs: Ensemble) -> Chart:
    alive, soups = _pentomino(runs), runs.where({"sweep": "soups"})
    growth = runs.where({"sweep": "pentomino"}).band("gridkin", np.arange(len(alive)), [alive])
    settled = Series(
        label=f"published: {CELLS} cells from {SETTLES}", x=[SETTLES], y=[CELLS], style="points", published=True
    )
    times = np.unique(np.geomspace(1, soups["generations"][0], 200).round().astype(int))
    decay = soups.band(f"mean of {len(soups)} soups", times, soups.levels()[:, times])
    ash = Mark(label=f"published: {ASH}", axis="y", value=ASH)
    return Chart(
        rows=[
            [
                Plot(title="The R-pentomino", x_label="generation", y_label="living cells", series=[growth, settled]),
                Plot(
                    title="Soups",
                    x_label="generation",
                    y_label="density",
                    series=[decay],
                    marks=[ash],
                    log_x=True,
                    y_range=(0, 0.3),
                ),
            ]
        ]
    )


def claims(runs: Ensemble) -> list[Claim]:
    alive = _pentomino(runs)
    return [
        exactly(
            "The generation from which the R-pentomino's population is constant",
            "read",
            SETTLES,
            int(np.flatnonzero(alive != alive[-1])[-1]) + 1,
        ),
        exactly("Its final population", "read", CELLS, int(alive[-1])),
        # Four standard errors are 0.0004, and the source gives three digits.
        near("Density of a soup's ash", "read", ASH, runs.where({"sweep": "soups"}).mean("level"), 0.0005),
    ]
