"""A toy third model, which no file outside this folder knows of: each cell may adopt its left neighbour's opinion."""

import numpy as np

from gridkin.core.numbers import Chance
from gridkin.core.randomness import scatter
from gridkin.models.codes import Codes
from gridkin.models.dynamics import Dynamics, Stepper
from gridkin.models.keys import Scenario
from gridkin.models.measures import Measures
from gridkin.models.model import Definition

CODES = Codes(("empty", "aye", "no"))


class VoterScenario(Scenario):
    """A run of the voter model."""

    openness: Chance = 0.5
    """A cell's chance to adopt its left neighbour's opinion."""


class VoterStepper(Stepper):
    def __init__(self, scenario, state):
        self.scenario, self.cells = scenario, state.copy()

    def advance(self, generation, count):
        scenario, tallies = self.scenario, []
        for made in range(generation + 1, generation + count + 1):
            listens = scatter(scenario.seed ^ made << 32, *scenario.size, scenario.openness, scenario.openness)
            self.cells = np.where(listens, np.roll(self.cells, 1, axis=1), self.cells)
            tallies.append(CODES.tally(None, self.cells))
        return np.array(tallies)

    def state(self):
        return self.cells.copy()


class VoterDynamics(Dynamics):
    def start(self):
        return scatter(self.scenario.seed, *self.scenario.size, 0.5, 1.0)

    def stepper(self, state, threads):
        return VoterStepper(self.scenario, state)

    def is_deterministic(self, state):
        return self.scenario.openness in (0, 1)


class VoterMeasures(Measures):
    headline = "support"

    def level(self, populations):
        return populations[..., 1] / self.scenario.cells


MODEL = Definition("Voters", VoterScenario, lambda scenario: CODES, VoterDynamics, VoterMeasures)
