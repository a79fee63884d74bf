"""Nowak and May's two regimes from a random start."""

from gridkin.figures.chart import Chart, Mark, Plot, Snapshot
from gridkin.figures.findings import Claim
from gridkin.storage.cube import Cube
from gridkin.studies.shared.dilemma import CHAOTIC_MARK, SHARE
from gridkin.sweeps.claims import between, near
from gridkin.sweeps.ensemble import Ensemble
from gridkin.sweeps.statistics import mean_of

WEB = 0.7, 0.95


def chart(runs: Ensemble) -> Chart:
    marks = [Mark(label="published range of the web", axis="y", value=WEB[0], end=WEB[1]), CHAOTIC_MARK]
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
    in_web, in_chaos = (mean_of(group.from_cubes(_changing)) for group in (web, chaos))
    return [
        between("Fraction of cooperators at T = 1.77", "read", "0.7 to 0.95", web.mean(), *WEB),
        between("Share of cells that change in a step at T = 1.77", "read", "nearly static", in_web, high=0.05),
        # Four standard errors are 0.0015, the paper gives three digits, and edges add 0.0025 more than at 400 x 400.
        near("Fraction of cooperators at T = 1.85", "read", 0.318, chaos.mean(), 0.0045),
        between("Share of cells that change in a step at T = 1.85", "read", "chaotic", in_chaos, low=0.15),
    ]
