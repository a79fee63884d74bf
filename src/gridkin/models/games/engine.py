"""The general engine. It runs any game on any structure, by any update rule and timing, one site at a time."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from gridkin.core.compiled import inline, kernel
from gridkin.core.geometry import Counts, Frame, Numbers, State
from gridkin.core.records import reference_to
from gridkin.core.structure import Structure
from gridkin.models.codes import Codes
from gridkin.models.dynamics import Stepper
from gridkin.models.games import timings
from gridkin.models.games.clocks import active_sites_of
from gridkin.models.games.keys import EMPTY, PlayersScenario
from gridkin.models.games.plans import PART, common_degree
from gridkin.models.games.player import Player
from gridkin.models.games.scores import Floats, Payoffs, population_of
from gridkin.models.games.tallies import empty_tallies, end_generation, flows_of
from gridkin.models.games.timings import begin_generation
from gridkin.models.games.update_rules import BIRTH_DEATH, NOBODY, Rule, is_pairwise, weight_of
from gridkin.models.games.world import TURN, Room, UpdateLog, World, set_code

_EXTREME_DICE = np.uint64(0), np.uint64(2**64 - 1)
_LOG_ROWS = 8


class Game(NamedTuple):
    """A scenario's parts, as the kernels and their tables take them."""

    scenario: PlayersScenario
    codes: Codes
    structure: Structure
    payoffs: Payoffs
    rule: Rule
    parameters: tuple[float, ...] = ()  # of a user's rule


def world_of(frame: Frame, game: Game, timing: str = "", watched: int = NOBODY) -> World:
    """It has a copy of the frame, and the room that `timing` needs. Its log gets the updates of the site `watched`."""
    scenario, structure, sites = game.scenario, game.structure, frame.state.size
    population = population_of(frame.state, structure, len(scenario.strategies))
    numbers = np.zeros((sites, 0)) if frame.numbers is None else frame.numbers.reshape(sites, -1).copy()
    turn = np.zeros(1, TURN)[0]
    turn["is_synchronous"] = timing == "synchronous"
    aside = sites if timing == "synchronous" else 0
    tree = np.zeros(2 << math.ceil(math.log2(sites)) if timing == "birth_death" else 0)
    plans, weights = np.zeros(5 * PART, np.int64), np.empty(1 + structure.largest_degree)
    room = Room(plans, weights, tree, np.empty(aside, np.uint8), *np.empty((2, aside, numbers.shape[1])))
    seen = _LOG_ROWS, 0 if watched == NOBODY else 1 + len(structure.neighbours(watched))
    log = UpdateLog(watched, np.zeros(1, np.int64), np.zeros((_LOG_ROWS, 6)), np.zeros(seen, np.uint8), np.zeros(seen))
    return World(
        *(population, numbers, np.array(game.parameters, float), game.payoffs, game.rule),
        *(common_degree(structure.links), turn, population.cells.copy(), flows_of(frame.state, game.codes)),
        *(active_sites_of(scenario), log, room),
    )


def kernel_for(function: Callable[..., Any], *names: str) -> Any:
    """Kernels that are made from one function need names of their own, both in the cache and in the program."""
    function.__qualname__ = "_".join((function.__name__, *names))
    return kernel(function)


@cache
def generations_kernel(players: Any, timing: str) -> Any:
    """It makes a generation for each row of `tallies`, after `generation`."""
    make_generation = getattr(timings, timing)

    def run(world: World, seed: int, generation: int, tallies: Counts) -> None:
        anyone = players(reference_to(world), 0)
        assert anyone._fits_world()
        for step in range(len(tallies)):
            begin_generation(anyone._world, seed, generation + step + 1)
            make_generation(anyone, seed, generation + step + 1)
            end_generation(anyone._world.flows, tallies[step])

    return kernel_for(run, players.__name__, timing)


@cache
def scores_kernel(players: type[Player]) -> Any:
    """It gives the scores of some sites."""

    def scores(world: World, sites: Counts) -> Floats:
        anyone, found = players(reference_to(world), 0), np.empty(len(sites))
        for index in range(len(sites)):
            me = anyone._at(sites[index])
            me._begin_turn(index, me.site, np.uint64(0))
            found[index] = me.score
        return found

    return kernel_for(scores, players.__name__)


@inline
def _could_change(me: Player) -> bool:
    """It tries the rule with every neighbour that matters, and with the lowest and the highest dice."""
    world, own = me._world, me.strategy
    for other in me.neighbours:
        if world.rule.update == BIRTH_DEATH:
            if other.strategy not in (own, EMPTY) and weight_of(world.rule, other._units, 0.0) > 0:
                return True
            continue
        for dice in _EXTREME_DICE:
            me._begin_turn(0, other.site, dice)
            me._take_turn()
            if set_code(world, me.site, own):
                return True
        if not is_pairwise(world.rule):
            break
    return False


@kernel
def is_frozen(world: World) -> bool:
    anyone = Player(reference_to(world), 0)
    for site in range(len(world.before)):
        if anyone._at(site)._may_change() and (world.rule.mutation > 0 or _could_change(anyone._at(site))):
            return False
    return True


def timing_of(scenario: PlayersScenario) -> str:
    """The name of its function in `timings.py`."""
    return "birth_death" if scenario.update == "birth_death" else scenario.timing


class GeneralStepper(Stepper):
    def __init__(self, frame: Frame, game: Game, watched: int = NOBODY) -> None:
        """The latest updates of the site `watched` are written in `world.log`."""
        self._shape, self._seed, timing = frame.state.shape, game.scenario.seed, timing_of(game.scenario)
        self._run, self.world = generations_kernel(Player, timing), world_of(frame, game, timing, watched)

    def advance(self, generation: int, count: int) -> Counts:
        self._run(self.world, self._seed, generation, tallies := empty_tallies(self.world.flows, count))
        return tallies

    def state(self) -> State:
        return self.world.population.cells.reshape(self._shape).copy()

    def numbers(self) -> Numbers | None:
        return self.world.numbers.reshape(*self._shape, -1).copy() if self.world.numbers.size else None

    def is_frozen(self) -> bool:
        return is_frozen(self.world)
