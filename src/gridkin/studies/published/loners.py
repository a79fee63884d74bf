"""The dilemma with a third strategy that stays out of it."""

from gridkin.studies.claims import between, check, near, published
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim
from gridkin.studies.published.shared.dilemma import INDEPENDENT

B = "payoff.defector.cooperator"
CHECKED = {
    1.5: {"defector": 0.295, "cooperator": 0.293, "loner": 0.411},
    2: {"defector": 0.248, "cooperator": 0.239, "loner": 0.513},
}
TOLERANCE = 0.025  # their stated error of 0.015, and four of our own standard errors


def claims(runs: Ensemble) -> list[Claim]:
    three, two = runs.where({"sweep": "with loners"}), runs.where({"sweep": "without"})
    return [
        published(
            "With loners, cooperators live at b = 2.",
            "abstract",
            "far beyond the limit for two strategies",
            between(three.where({B: 2}).mean(), low=0.1),
            note="The abstract is that of arXiv:1708.06844.",
        ),
        check(
            "With no loners, cooperators die out at b = 1.1.",
            between(two.where({B: 1.1}).mean(), high=0.001),
            note=INDEPENDENT,
        ),
        check(
            "Loners die out at b = 1.02.",
            between(three.where({B: 1.02}).mean("loner_fraction_mean"), high=0.001),
            note=INDEPENDENT,
        ),
        check(
            "Loners live at b = 1.06.",
            between(three.where({B: 1.06}).mean("loner_fraction_mean"), low=0.01),
            note=INDEPENDENT,
        ),
        *(
            check(
                f"With loners at b = {b}, the fraction of {name}s is {value}.",
                near(three.where({B: b}).mean(f"{name}_fraction_mean"), value, TOLERANCE),
                note=INDEPENDENT,
            )
            for b, values in CHECKED.items()
            for name, value in values.items()
        ),
    ]
