"""The update rules that use chance, each as a formula of two scores. The kernel reads them as tables.

To add a rule that compares a player with one random neighbour, write its function here, list it in `PAIRWISE_RULES`,
and add its name to `update` in `keys.py`. No kernel changes.

`mine` and `theirs` are arrays of Python integers, in units of 1 / `scores.unit`. Divide before making floats of them.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridkin.models.games.keys import DilemmaScenario
from gridkin.models.games.scores import Scores

Exact = NDArray[Any]
Formula = Callable[[Exact, Exact, Scores, DilemmaScenario], Any]  # gives an array of floats


def fermi(mine: Exact, theirs: Exact, scores: Scores, scenario: DilemmaScenario) -> Any:
    """The chance to copy is `1 / (1 + exp(-gain / noise))`."""
    gain = ((theirs - mine) / scores.unit).astype(np.float64)
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-gain / scenario.noise))


def replicator(mine: Exact, theirs: Exact, scores: Scores, scenario: DilemmaScenario) -> Any:
    """The chance to copy is `max(0, gain) / (games * (largest - smallest payoff))`."""
    games = scenario.connectivity + scenario.self_interaction
    largest_gain = games * (max(scores.payoffs) - min(scores.payoffs))
    # With four equal payoffs a cell with more neighbours still gains; the formula's limit is to copy it.
    return np.clip(((theirs - mine) / (largest_gain or 1)).astype(np.float64), 0, 1)


def proportional(best: Exact, theirs: Exact, scores: Scores, scenario: DilemmaScenario) -> Any:
    """A player's weight is its score to the power `exponent`. Dividing by the best score in sight keeps that finite."""
    return np.minimum((theirs / np.maximum(best, 1)).astype(np.float64), 1) ** scenario.exponent


PAIRWISE_RULES: dict[str, Formula] = {"fermi": fermi, "replicator": replicator}
PARAMETERS = {"noise": "fermi", "exponent": "proportional"}  # the scenario's keys that only one rule uses
