"""Three species in a cycle, which move. The model is a rule in `examples/`."""

import numpy as np

from gridkin.core.statistics import share_of
from gridkin.plots.chart import Chart, Mark, Plot, Snapshot
from gridkin.studies.claims import between, check, near, published
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim
from gridkin.studies.published.shared.dilemma import INDEPENDENT

CRITICAL = 4.5e-4
CHECKED_SIDE, CHECKED_RUNS = 40, 60
LOST = {1e-4: 3, 3e-4: 26, 4.5e-4: 38, 7e-4: 54}  # of those runs
TOLERANCE = 0.25  # three standard errors of a share of 60 near one half, and half of our own interval


def _losses(runs: Ensemble) -> Ensemble:
    losses = runs.where({"sweep": "losses"})
    return losses.with_columns(lost=np.char.count(losses["survivors"].astype(str), ",") < 2)


def chart(runs: Ensemble) -> Chart:
    losses = _losses(runs)
    series = [losses.curve("mobility", f"{losses['height'][0]} × {losses['width'][0]} sites", "lost")]
    mark = Mark(label="published: critical mobility", axis="x", value=CRITICAL, published=True)
    plot = Plot(
        x_label="mobility, M",
        y_label="share of runs that lose a species by t = N",
        series=series,
        marks=[mark],
        log_x=True,
        y_range=(-0.03, 1.03),
    )
    pictures = runs.where({"sweep": "pictures"}).by("mobility")
    return Chart(
        rows=[
            [plot],
            [Snapshot(title=f"M = {mobility:.6f}".rstrip("0"), link=run.link()) for mobility, run in pictures],
        ]
    )


def claims(runs: Ensemble) -> list[Claim]:
    lost = {mobility: share_of(group["lost"]) for mobility, group in _losses(runs).by("mobility")}
    says = "a critical mobility of 0.00045"
    found = [
        published(
            "Well below the critical mobility, at M = 0.0001, most runs keep all three species.",
            "second-hand",
            says,
            between(lost[1e-4], high=0.3),
        ),
        published(
            "Well above the critical mobility, at M = 0.0015, most runs lose a species.",
            "second-hand",
            says,
            between(lost[1.5e-3], low=0.7),
            note="On 40 x 40 sites the change is gradual, and half of the runs lose a species near M = 0.0003.",
        ),
    ]
    return found + [
        check(
            f"At M = {mobility:g}, about {count} of {CHECKED_RUNS} runs lose a species.",
            near(lost[mobility], round(count / CHECKED_RUNS, 2), TOLERANCE),
            note=INDEPENDENT,
        )
        for mobility, count in LOST.items()
        if _losses(runs)["height"][0] == CHECKED_SIDE
    ]
