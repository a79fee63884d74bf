"""Nowak and May's two regimes from a random start."""

from gridkin.core.statistics import FRACTION, mean_of
from gridkin.history.cube import Cube
from gridkin.studies.claims import between, near, published
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim
from gridkin.studies.published.shared.dilemma import SHARE

WEB = 0.7, 0.95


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
