"""A toy third model, which no file outside this folder knows of: each cell may adopt its left neighbour's opinion."""

import numpy as np

from gridkin.inputs.numbers import Chance
from gridkin.lattice.randomness import scatter
from gridkin.models.base import Kind, Model, Stepper
from gridkin.models.common_keys import Scenario


class VoterScenario(Scenario):
    """A run of the voter model."""

    openness: Chance = 0.5
    """A cell's chance to adopt its left neighbour's opinion."""


class VoterStepper(Stepper):
    def __init__(self, model, state):
        self.model, self.cells = model, state.copy()

    def advance(self, generation, count):
        scenario, tallies = self.model.scenario, []
        for made in range(generation + 1, generation + count + 1):
            listens = scatter(scenario.seed ^ made << 32, *scenario.size, scenario.openness, scenario.openness)
            self.cells = np.where(listens, np.roll(self.cells, 1, axis=1), self.cells)
            tallies.append(self.model.tally(None, self.cells))
        return np.array(tallies)

    def state(self):
        return self.cells.copy()


class Voter(Model):
    title = "Voters"
    keys = VoterScenario
    rules_version = 1
    headline = "support"
    kinds = (
        Kind("empty", "Nobody", "#dddddd", "#dddddd"),
        Kind("aye", "Aye", "#1b9e77", "#0072b2"),
        Kind("no", "No", "#7570b3", "#e69f00"),
    )

    def start(self, given):
        return scatter(self.scenario.seed, *self.scenario.size, 0.5, 1.0) if given is None else given.astype(np.uint8)

    def stepper(self, state, threads):
        return VoterStepper(self, state)

    def deterministic(self, state):
        return self.scenario.openness in (0, 1)

    def level(self, populations):
        return populations[..., 1] / self.scenario.cells


MODEL = Voter
