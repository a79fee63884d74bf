"""The snowdrift game on a lattice, against a well-mixed population."""

from gridkin.figures.chart import Chart, Plot, Series, Snapshot
from gridkin.figures.findings import Claim
from gridkin.studies.shared.dilemma import SHARE
from gridkin.sweeps.claims import Departure, between, near
from gridkin.sweeps.ensemble import Ensemble

NEIGHBOURS = {"von_neumann": "four neighbours", "moore": "eight neighbours"}
REPORTED = 0.12  # with four neighbours, at r = 0.6
OURS = Departure(0.18, "The figure is from another's account, and we could not check its settings against the paper.")


def chart(runs: Ensemble) -> Chart:
    series = [group.curve("r", NEIGHBOURS[name]) for name, group in runs.by("neighbourhood")]
    series += [
        Series(label="well mixed: 1 − r", x=[0, 1], y=[1, 0], published=True),
        Series(label="second-hand, four neighbours", x=[0.6], y=[REPORTED], style="points", published=True),
    ]
    cross = runs.where({"neighbourhood": "von_neumann"})
    return Chart(
        rows=[
            [Plot(x_label="ratio of cost to net benefit, r", y_label=SHARE, series=series)],
            [
                Snapshot(title=f"four neighbours, r = {r}", link=cross.where({"r": r}).link())
                for r in (0.2, 0.4, 0.6, 0.65)
            ],
        ]
    )


def claims(runs: Ensemble) -> list[Claim]:
    at = {name: group.where({"r": 0.6}).mean() for name, group in runs.by("neighbourhood")}
    return [
        *(
            between(f"{SHARE.capitalize()} at r = 0.6 with {words}", "second-hand", "below 1 − r", at[name], high=0.4)
            for name, words in NEIGHBOURS.items()
        ),
        # Four standard errors are 0.005, and our own value is pinned to two digits.
        near("Its value with four neighbours", "second-hand", REPORTED, at["von_neumann"], 0.01, ours=OURS),
    ]
