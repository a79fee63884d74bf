"""The cost at which cooperators die out."""

from gridkin.studies.claims import check, near
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim
from gridkin.studies.published.shared.dilemma import SHARE, agrees

PLAIN = "The value is from a separate plain implementation of the rule."


def claims(runs: Ensemble) -> list[Claim]:
    return [
        # Four standard errors are 0.002, and the independent value has two digits.
        check(
            f"In the donation game at r = 0.01, the {SHARE} is 0.46.",
            near(runs.where({"r": 0.01}).mean(), 0.46, 0.007),
            note=PLAIN,
        ),
        check(
            "In the donation game, cooperators die out between r = 0.020 and 0.022.",
            agrees(runs.where({"sweep": "threshold"}), 0.02, 0.022),
            note=PLAIN,
        ),
    ]
