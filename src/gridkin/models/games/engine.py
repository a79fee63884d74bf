"""The general engine. It runs any game on any structure, by any update rule and timing, one site at a time."""

from typing import NamedTuple

import numpy as np

from gridkin.core.compiled import kernel
from gridkin.core.geometry import Counts, State
from gridkin.core.links import follow, links_of
from gridkin.core.structure import Structure
from gridkin.models.codes import Codes
from gridkin.models.dynamics import Stepper
from gridkin.models.games import timings
from gridkin.models.games.clocks import active_sites_of
from gridkin.models.games.keys import EMPTY, PlayersScenario
from gridkin.models.games.scores import Payoffs, population_of, score_of
from gridkin.models.games.tallies import empty_tallies, flows_of
from gridkin.models.games.update_rules import BIRTH_DEATH, NOBODY, Rule, decide, is_pairwise, weight_of
from gridkin.models.games.world import UpdateLog, World, may_change

_EXTREME_DICE = 0.0, 1 - 2.0**-53
_LOG_ROWS = 8


class Game(NamedTuple):
    """A scenario's parts, as the kernels and their tables take them."""

    scenario: PlayersScenario
    codes: Codes
    structure: Structure
    payoffs: Payoffs
    rule: Rule


@kernel
def _is_frozen(world: World) -> bool:
    """It tries each rule with every neighbour that matters, and with the lowest and the highest dice."""
    population, payoffs, rule, cells = world.population, world.payoffs, world.rule, world.population.cells
    for site in range(len(cells)):
        if not may_change(world, site):
            continue
        if rule.mutation > 0:
            return False
        first, end = links_of(population.links, site)
        for link in range(first, end if is_pairwise(rule) or rule.update == BIRTH_DEATH else first + 1):
            other = follow(population.links, site, link)
            for dice in _EXTREME_DICE:
                if rule.update != BIRTH_DEATH:
                    copied = decide(population, payoffs, rule, site, other, dice, world.weights).copied
                else:
                    copied = other if weight_of(rule, score_of(population, payoffs, other), 0.0) > 0 else site
                if cells[copied] != cells[site] and cells[copied] != EMPTY:
                    return False
    return True


class GeneralStepper(Stepper):
    def __init__(self, state: State, game: Game, watched: int = NOBODY) -> None:
        """The latest updates of the site `watched` are written in `world.log`."""
        scenario, self._shape = game.scenario, state.shape
        self._seed = scenario.seed
        self._run = getattr(timings, "birth_death" if scenario.update == "birth_death" else scenario.timing)
        population = population_of(state, game.structure, len(scenario.strategies))
        room = _LOG_ROWS, 0 if watched == NOBODY else 1 + len(game.structure.neighbours(watched))
        entries = np.zeros((_LOG_ROWS, 6))
        log = UpdateLog(watched, np.zeros(1, np.int64), entries, np.zeros(room, np.uint8), np.zeros(room))
        before, weights = np.empty_like(population.cells), np.empty(1 + game.structure.largest_degree)
        flows, active_sites = flows_of(state, game.codes), active_sites_of(scenario)
        self.world = World(population, game.payoffs, game.rule, before, flows, weights, active_sites, log)

    def advance(self, generation: int, count: int) -> Counts:
        self._run(self.world, self._seed, generation, tallies := empty_tallies(self.world.flows, count))
        return tallies

    def state(self) -> State:
        return self.world.population.cells.reshape(self._shape).copy()

    def is_frozen(self) -> bool:
        return _is_frozen(self.world)
