"""The update rules that use chance, each as a formula of two scores. The kernel reads them as tables.

docs/architecture.md lists the steps to add one. A rule that compares a player with one random neighbour needs no change
to any kernel.

`mine` and `theirs` are arrays of Python integers, in units of 1 / `scores.unit`. Compare and subtract them as they are,
which keeps ties exact. They may be too large for a float until they are divided by the unit.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridkin.models.games.keys import DilemmaScenario
from gridkin.models.games.scores import Scores

Integers = NDArray[Any]
Formula = Callable[[Integers, Integers, Scores, DilemmaScenario], Any]  # gives an array of floats


def fermi(mine: Integers, theirs: Integers, scores: Scores, scenario: DilemmaScenario) -> Any:
    """The chance to copy is `1 / (1 + exp(-gain / noise))`."""
    gain = ((theirs - mine) / scores.unit).astype(np.float64)
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-gain / scenario.noise))


def replicator(mine: Integers, theirs: Integers, scores: Scores, scenario: DilemmaScenario) -> Any:
    """The chance to copy is `max(0, gain) / (games * (largest - smallest payoff))`."""
    games = scenario.connectivity + scenario.self_interaction
    largest_gain = games * (max(scores.payoffs) - min(scores.payoffs))
    # With four equal payoffs a cell with more neighbours still gains; the formula's limit is to copy it.
    return np.clip(((theirs - mine) / (largest_gain or 1)).astype(np.float64), 0, 1)


def proportional(best: Integers, theirs: Integers, scores: Scores, scenario: DilemmaScenario) -> Any:
    """A player's weight is its score to the power `exponent`. Dividing by the best score in sight keeps that finite."""
    return np.minimum((theirs / np.maximum(best, 1)).astype(np.float64), 1) ** scenario.exponent


PAIRWISE_RULES: dict[str, Formula] = {"fermi": fermi, "replicator": replicator}
PARAMETERS = {"noise": "fermi", "exponent": "proportional"}  # the scenario's keys that only one rule uses
