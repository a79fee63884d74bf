"""The snowdrift game on a lattice, against a well-mixed population."""

from gridkin.plots.chart import Chart, Plot, Series, Snapshot
from gridkin.studies.claims import between, differing, near, published
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim
from gridkin.studies.published.shared.dilemma import SHARE

NEIGHBOURS = {"von_neumann": "four neighbours", "moore": "eight neighbours"}
REPORTED, OURS = 0.12, 0.18  # with four neighbours, at r = 0.6


def chart(runs: Ensemble) -> Chart:
    series = [group.curve("r", NEIGHBOURS[name]) for name, group in runs.by("neighbourhood")]
    series += [
        Series(label="well mixed, exactly: 1 − r", x=[0, 1], y=[1, 0], colour="#8c8c8c"),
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
            published(
                f"In the snowdrift game at r = 0.6 with {words}, fewer cooperate than in a well-mixed population.",
                "second-hand",
                "below 1 − r",
                between(at[name], high=0.4),
            )
            for name, words in NEIGHBOURS.items()
        ),
        # Four standard errors are 0.005, and our own value has two digits.
        differing(
            f"In the snowdrift game at r = 0.6 with four neighbours, the {SHARE} is {OURS}, and not {REPORTED}.",
            "second-hand",
            str(REPORTED),
            near(at["von_neumann"], OURS, 0.01),
            note="The number is from another's account, and we could not check its settings against the paper.",
        ),
    ]
