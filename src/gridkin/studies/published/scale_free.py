"""The dilemma on scale-free networks, with summed and with averaged scores."""

from gridkin.studies.claims import between, check, near, published
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim
from gridkin.studies.published.shared.dilemma import INDEPENDENT, SHARE

SCORES = {"sum": "summed scores", "mean": "averaged scores"}
# (score, b): the independent value, and a tolerance. Its networks scattered by up to 0.17 with summed scores.
CHECKED = {
    ("sum", 1.2): (0.99, 0.05),
    ("sum", 1.5): (0.92, 0.17),
    ("sum", 1.8): (0.76, 0.17),
    ("mean", 1.2): (0.07, 0.03),
    ("mean", 1.5): (0.03, 0.02),
    ("mean", 1.8): (0.015, 0.012),
}


def claims(runs: Ensemble) -> list[Claim]:
    tests = {
        "sum": ("most cooperate", "hubs favour cooperators", 0.5, 1),
        "mean": ("few cooperate", "averaging removes that", 0, 0.1),
    }
    return [
        *(
            published(
                f"On a scale-free network at b = 1.5 with {SCORES[score]}, {words}.",
                "abstract",
                says,
                between(runs.where({"score": score, "payoff.T": 1.5}).mean(), low, high),
                note="The abstract is that of arXiv:0711.4028.",
            )
            for score, (words, says, low, high) in tests.items()
        ),
        *(
            check(
                f"On a scale-free network at b = {b} with {SCORES[score]}, the {SHARE} is {value}.",
                near(runs.where({"score": score, "payoff.T": b}).mean(), value, tolerance),
                note=INDEPENDENT,
            )
            for (score, b), (value, tolerance) in CHECKED.items()
        ),
    ]
