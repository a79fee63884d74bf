"""Life-like rules as the kernels take them."""

from abc import abstractmethod
from itertools import pairwise

import numpy as np

from gridkin.core.geometry import Counts
from gridkin.models.dynamics import Stepper
from gridkin.models.life.keys import CONWAY, LifeScenario


def as_bits(rule: str) -> int:
    """Bit n is set if n neighbours give birth, and bit 16 + n if a cell survives with n."""
    birth, survival = rule.split("/")
    return sum(1 << int(n) for n in birth[1:]) | sum(1 << 16 + int(n) for n in survival[1:])


CONWAY_BITS = as_bits(CONWAY)


class ScheduledStepper(Stepper):
    """It follows the scenario's schedule of rules, and leaves each stretch of one rule to `_advance_under`."""

    def __init__(self, scenario: LifeScenario) -> None:
        self._scenario = scenario

    @abstractmethod
    def _advance_under(self, rule: int, generation: int, count: int) -> Counts:
        """Returns the number of living cells in each new generation."""

    def advance(self, generation: int, count: int) -> Counts:
        end = generation + count
        edges = [generation, *(first for first in self._scenario.schedule if generation < first < end), end]
        rule_at = self._scenario.rule_at
        alive = np.concatenate([self._advance_under(as_bits(rule_at(a)), a, b - a) for a, b in pairwise(edges)])
        return np.stack([self._scenario.cells - alive, alive], axis=1)
