"""Nowak and May's two regimes from a random start."""

from gridkin.history.cube import Cube
from gridkin.plots.chart import Chart, Mark, Plot, Snapshot
from gridkin.studies.claims import between, near, published
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim
from gridkin.studies.published.shared.dilemma import CHAOTIC_MARK, SHARE
from gridkin.studies.statistics import FRACTION, mean_of

WEB = 0.7, 0.95


def chart(runs: Ensemble) -> Chart:
    marks = [Mark(label="published range of the web", axis="y", value=WEB[0], end=WEB[1], published=True), CHAOTIC_MARK]
    series = [group.over_time(f"T = {t}") for t, group in runs.by("payoff.T")]
    return Chart(
        rows=[
            [
                Snapshot(title=f"T = {t}, generation 200", link=g.link(), colouring="nowak_may")
                for t, g in runs.by("payoff.T")
            ],
            [Plot(x_label="generation", y_label=SHARE, series=series, marks=marks, y_range=(0, 1))],
        ]
    )


def _changing(cube: Cube) -> float:
    """The share of cells that changed in the last step."""
    *_, to_defector, to_cooperator, _ = cube.tallies(cube.last, cube.last + 1)[0]
    return float((to_defector + to_cooperator) / cube.scenario.cells)


def claims(runs: Ensemble) -> list[Claim]:
    web, chaos = (runs.where({"payoff.T": t}) for t in (1.77, 1.85))
    in_web, in_chaos = (mean_of(group.from_cubes(_changing), FRACTION) for group in (web, chaos))
    return [
        published(
            f"At T = 1.77, the {SHARE} settles between 0.7 and 0.95.", "read", "0.7 to 0.95", between(web.mean(), *WEB)
        ),
        published(
            "At T = 1.77, few cells still change in generation 200.",
            "read",
            "nearly static",
            between(in_web, high=0.05),
        ),
        # Four standard errors are 0.0015, the paper gives three digits, and edges add 0.0025 more than at 400 x 400.
        published(f"At T = 1.85, the {SHARE} settles near 0.318.", "read", "0.318", near(chaos.mean(), 0.318, 0.0045)),
        published(
            "At T = 1.85, many cells still change in generation 200.", "read", "chaotic", between(in_chaos, low=0.15)
        ),
    ]
