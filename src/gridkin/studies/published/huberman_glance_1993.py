"""The kaleidoscope with and without a common clock."""

from gridkin.plots.chart import Chart, Mark, Panel, Plot, Snapshot
from gridkin.studies.claims import between, exactly, published
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim
from gridkin.studies.published.shared.dilemma import SHARE
from gridkin.studies.statistics import POSITIVE, mean_of, share_of


def chart(runs: Ensemble) -> Chart:
    timings = {
        "all at once": runs.where({"sweep": "synchronous"}),
        "one at a time": runs.where({"sweep": "sequential"}),
    }
    rows: list[list[Panel]] = [
        [Snapshot(title=f"{name}, {g}", link=group.link(g), colouring="nowak_may") for g in (10, 30, 50, 217)]
        for name, group in timings.items()
    ]
    reported = Mark(label="reported: defectors have all, about here", axis="x", value=100, published=True)
    series = [group.over_time(name) for name, group in timings.items()]
    return Chart(rows=[*rows, [Plot(x_label="generation", y_label=SHARE, series=series, marks=[reported])]])


def claims(runs: Ensemble) -> list[Claim]:
    sequential, synchronous = runs.where({"sweep": "sequential"}), runs.where({"sweep": "synchronous"})
    ended = ~sequential["surviving"]
    when = mean_of(sequential["outcome_generation"][ended].astype(float), POSITIVE)
    return [
        published(
            "When cells update one at a time, one defector takes the whole lattice in most runs.",
            "second-hand",
            "defectors take all",
            between(share_of(ended), low=0.7),
        ),
        # "About a hundred" is taken as right within a factor of two.
        published(
            "When cells update one at a time, the last cooperator is gone after about 100 generations.",
            "second-hand",
            "about 100",
            between(when, 50, 200),
        ),
        published(
            "When all cells update at once, cooperators outlast the same start for 600 generations.",
            "second-hand",
            "they persist",
            exactly(bool(synchronous["surviving"][0]), True),
        ),
    ]
