"""The snowdrift game on a lattice, against a well-mixed population."""

from gridkin.plots.chart import Chart, Plot, Series
from gridkin.studies.claims import between, check, differing, near, published
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim
from gridkin.studies.published.shared.dilemma import INDEPENDENT, SHARE

REPORTED, OURS = 0.12, 0.18  # with four neighbours, at r = 0.6
CHECKED = {"three": {0.3: 0.64, 0.5: 0.40, 0.6: 0.34}, "six": {0.3: 0.57, 0.5: 0.34, 0.6: 0.20}}


def chart(runs: Ensemble) -> Chart:
    series = [group.curve("r", f"{name} neighbours") for name, group in runs.by("neighbours")]
    series += [
        Series(label="well mixed, exactly: 1 − r", x=[0, 1], y=[1, 0], colour="#8c8c8c"),
        Series(label="second-hand, four neighbours", x=[0.6], y=[REPORTED], style="points", published=True),
    ]
    return Chart(
        rows=[
            [Plot(x_label="ratio of cost to net benefit, r", y_label=SHARE, series=series)],
            [group.where({"r": 0.6}).snapshot(f"{name}, r = 0.6") for name, group in runs.by("neighbours")],
        ]
    )


def claims(runs: Ensemble) -> list[Claim]:
    at = {name: group.where({"r": 0.6}).mean() for name, group in runs.by("neighbours")}
    return [
        *(
            published(
                f"In the snowdrift game at r = 0.6 with {name} neighbours, fewer cooperate than if well mixed.",
                "second-hand",
                "below 1 − r",
                between(level, high=0.4),
            )
            for name, level in at.items()
        ),
        # Four standard errors are 0.005, and our own value has two digits.
        differing(
            f"In the snowdrift game at r = 0.6 with four neighbours, the {SHARE} is {OURS}, and not {REPORTED}.",
            "second-hand",
            str(REPORTED),
            near(at["four"], OURS, 0.01),
            note="The number is from another's account, and we could not check its settings against the paper.",
        ),
        *(
            check(
                f"In the snowdrift game at r = {r} with {name} neighbours, the {SHARE} is {value:.2f}.",
                near(runs.where({"neighbours": name, "r": r}).mean(), value, 0.015),  # both have such an error
                note=INDEPENDENT,
            )
            for name, values in CHECKED.items()
            for r, value in values.items()
        ),
    ]
