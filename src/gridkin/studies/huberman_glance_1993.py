"""The kaleidoscope with and without a common clock."""

from gridkin.figures.chart import Chart, Mark, Panel, Plot, Snapshot
from gridkin.figures.findings import Claim
from gridkin.studies.shared.dilemma import SHARE
from gridkin.sweeps.claims import between, exactly
from gridkin.sweeps.ensemble import Ensemble
from gridkin.sweeps.statistics import mean_of, share_of


def chart(runs: Ensemble) -> Chart:
    timings = {
        "all at once": runs.where({"sweep": "synchronous"}),
        "one at a time": runs.where({"sweep": "sequential"}),
    }
    rows: list[list[Panel]] = [
        [Snapshot(title=f"{name}, {g}", link=group.link(g), colouring="nowak_may") for g in (10, 30, 50, 217)]
        for name, group in timings.items()
    ]
    reported = Mark(label="reported: defectors have all, about here", axis="x", value=100)
    series = [group.over_time(name) for name, group in timings.items()]
    return Chart(rows=[*rows, [Plot(x_label="generation", y_label=SHARE, series=series, marks=[reported])]])


def claims(runs: Ensemble) -> list[Claim]:
    sequential, synchronous = runs.where({"sweep": "sequential"}), runs.where({"sweep": "synchronous"})
    ended = sequential["outcome"] == "extinction"
    when = mean_of(sequential["outcome_generation"][ended].astype(float))
    return [
        between("Share of asynchronous runs that defectors take whole", "second-hand", "all", share_of(ended), low=0.7),
        # "About a hundred" is taken as right within a factor of two.
        between("The generation in which they do", "second-hand", "about 100", when, 50, 200),
        exactly("Cooperators outlast the synchronous run", "second-hand", True, bool(synchronous["level"][0] > 0)),
    ]
