"""Two facts about Conway's Life."""

import numpy as np
from numpy.typing import NDArray

from gridkin.core.statistics import FRACTION, POSITIVE
from gridkin.plots.chart import Chart, Mark, Plot, Series
from gridkin.studies.claims import exactly, near, published
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim

SETTLES, CELLS, ASH = 1103, 116, 0.0287


def _pentomino(runs: Ensemble) -> NDArray[np.int64]:
    with runs.where({"sweep": "pentomino"}).cube() as cube:
        return cube.tallies(0, cube.last + 1)[:, 1]


def chart(runs: Ensemble) -> Chart:
    alive, soups = _pentomino(runs), runs.where({"sweep": "soups"})
    growth = runs.where({"sweep": "pentomino"}).band("gridkin", np.arange(len(alive)), [alive], POSITIVE)
    settled = Series(
        label=f"published: {CELLS} cells from {SETTLES}", x=[SETTLES], y=[CELLS], style="points", published=True
    )
    times = np.unique(np.geomspace(1, soups["generations"][0], 200).round().astype(int))
    decay = soups.band(f"mean of {len(soups)} soups", times, soups.levels()[:, times], FRACTION)
    ash = Mark(label=f"published: {ASH}", axis="y", value=ASH, published=True)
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
    settles = int(np.flatnonzero(alive != alive[-1])[-1]) + 1
    ash = runs.where({"sweep": "soups"}).mean("level")
    return [
        published(
            f"The R-pentomino's population is constant from generation {SETTLES}.",
            "read",
            str(SETTLES),
            exactly(settles, SETTLES),
        ),
        published(
            f"The R-pentomino ends with {CELLS} living cells.", "read", str(CELLS), exactly(int(alive[-1]), CELLS)
        ),
        # Four standard errors are 0.0004, and the source gives three digits.
        published(f"A random soup burns down to ash of density {ASH}.", "read", str(ASH), near(ash, ASH, 0.0005)),
    ]
