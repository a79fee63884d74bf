"""Fixation trials: one mutant among players of the other strategy, until one strategy is left.

A trial is an ordinary run with a seed of its own, so it can be replayed. The general engine runs any trial.
`death_birth` in continuous time, which most papers use, also has a quicker form that gives the same histories.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridkin.core.compiled import inline, kernel
from gridkin.core.geometry import Counts, Frame
from gridkin.core.links import Indices, Links, follow, itself_or_neighbour, links_at, links_of
from gridkin.core.randomness import Bits, below, draw, stream, uniform
from gridkin.core.records import reference_to
from gridkin.models.dynamics import FIXED, LOST, UNFINISHED, Trials
from gridkin.models.games import timings
from gridkin.models.games.clocks import ActiveSites, active_sites_of, continuous_generation
from gridkin.models.games.engine import Game, is_frozen, kernel_for, timing_of, world_of
from gridkin.models.games.player import Player
from gridkin.models.games.scores import Floats, Population, score_of
from gridkin.models.games.timings import begin_generation
from gridkin.models.games.update_rules import DEATH_BIRTH, Rule, weight_of
from gridkin.models.games.world import World, set_code

_TRIAL = 5  # the purpose of the stream that gives each trial its seed and its site
_ONE, _ROUNDING = np.uint64(1), 1e-9
_FIRST_LOOK = 64  # whether a trial is frozen is tested in this generation, and in each double of it


@inline
def _draw_trial(seed: int, trial: int, sites: int) -> tuple[int, int]:
    key = stream(seed, 0, _TRIAL)
    return np.int64(draw(key, 2 * trial) >> np.uint64(16)), below(draw(key, 2 * trial + 1), sites)[0]


@kernel
def seed_and_site(seed: int, trial: int, sites: int) -> tuple[int, int]:
    """A trial's own seed, and where its mutant stands."""
    return _draw_trial(seed, trial, sites)


@inline
def _list_around(links: Links, sites: ActiveSites, site: int) -> None:
    first, end = links_of(links, site)
    for link in range(first - 1, end if len(sites.is_listed) else first - 1):
        other = np.uint64(itself_or_neighbour(links, site, first, link))
        sites.is_listed[other >> np.uint64(6)] |= np.uint64(1) << (other & np.uint64(63))


@cache
def general_trials(players: Any, timing: str) -> Any:
    """`numbers` are those that each trial starts with."""
    make_generation, is_built_in = getattr(timings, timing), players is Player

    def trials(
        world: World, numbers: Floats, mutant: int, seed: int, first: int, cap: int, outcomes: Counts, times: Floats
    ) -> None:
        anyone, sites = players(reference_to(world), 0), len(world.before)
        for index in range(len(outcomes)):
            trial_seed, place = _draw_trial(seed, first + index, sites)
            for site in range(sites):
                set_code(anyone._world, site, mutant if site == place else 3 - mutant)
            world.numbers[:], world.room.tree[:1] = numbers, 0
            _list_around(world.population.links, world.active_sites, place)
            outcomes[index], generation = UNFINISHED, 0
            while outcomes[index] == UNFINISHED and generation < cap:
                generation += 1
                begin_generation(anyone._world, trial_seed, generation)
                times[index] = generation - 1 + make_generation(anyone, trial_seed, generation)
                if anyone.total(mutant) == 0 or anyone.total(3 - mutant) == 0:
                    outcomes[index] = FIXED if anyone.total(mutant) else LOST
                elif is_built_in and generation >= _FIRST_LOOK and not generation & generation - 1 and is_frozen(world):
                    break

    return kernel_for(trials, players.__name__, timing)


class Graph(NamedTuple):
    """A population of two strategies under `death_birth`.

    A site's *situation* is an index into `weights`. Its lowest bit is set for the second strategy, and it rises by two
    for each neighbour that has that one.
    """

    links: Links  # of a network, even for a lattice: then finding a site's links takes no arithmetic
    situations: Indices
    weights: Floats  # by situation, as are the next three: its weight as a parent
    least_chances: Floats  # bounds on its chance to take the first strategy
    most_chances: Floats
    is_mixed: NDArray[np.bool_]  # whether some neighbour has the other strategy
    seconds: Counts  # one number: how many sites have the second strategy


@inline
def _flip(graph: Graph, site: int) -> None:
    graph.situations[np.uint64(site)] ^= 1
    change = 2 * (graph.situations[np.uint64(site)] & 1) - 1
    graph.seconds[0] += change
    first, end = links_at(graph.links, site)
    for link in range(first, end):
        graph.situations[np.uint64(follow(graph.links, site, link))] += 2 * change


@inline
def _may_change(graph: Graph, site: int) -> bool:
    return bool(graph.is_mixed[np.uint32(graph.situations[np.uint64(site)])])


@inline
def _changes(graph: Graph, site: int, bits: Bits, event: int) -> bool:
    own, (first, end) = np.uint64(graph.situations[np.uint64(site)]), links_at(graph.links, site)
    dice = uniform(below(bits, end - first)[1])
    takes_first = dice < graph.least_chances[own]
    if takes_first != (dice < graph.most_chances[own]):  # which under weak selection is seldom
        of_all = of_first = 0.0
        for link in range(first, end):
            other = np.uint64(graph.situations[np.uint64(follow(graph.links, site, link))])
            of_all, of_first = of_all + graph.weights[other], of_first + graph.weights[other] * (1 - (other & _ONE))
        takes_first = dice * of_all < of_first
    changes = takes_first == own & _ONE
    if changes:
        _flip(graph, site)
    return bool(changes)


@inline
def _is_over(graph: Graph) -> bool:
    return bool((graph.seconds[0] == 0) | (graph.seconds[0] == len(graph.situations)))


_continuous_generation = continuous_generation(_may_change, _changes, _is_over)


@kernel
def _quick_trials(
    graph: Graph, sites: ActiveSites, mutant: int, seed: int, first: int, cap: int, outcomes: Counts, times: Floats
) -> None:
    residents, seconds = graph.situations.copy(), graph.seconds[0]
    for index in range(len(outcomes)):
        trial_seed, place = _draw_trial(seed, first + index, len(residents))
        _flip(graph, place)
        _list_around(graph.links, sites, place)
        generation = 0
        while not _is_over(graph) and generation < cap:
            generation += 1
            times[index] = generation - 1 + _continuous_generation(graph, graph.links, sites, trial_seed, generation)
        outcomes[index] = LOST
        if graph.seconds[0] != seconds:
            outcomes[index] = FIXED if _is_over(graph) else UNFINISHED
            graph.situations[:], graph.seconds[0] = residents, seconds


@kernel
def _weights(situations: Population, payoffs: Any, rule: Rule) -> Floats:
    return np.array([weight_of(rule, score_of(situations, payoffs, one), 0.0) for one in range(len(situations.cells))])


def _graph_of(game: Game, resident: int) -> Graph | None:
    """None if the quick form does not apply. Where a weight is 0, a trial may freeze, which only the engine sees."""
    if game.rule.update != DEATH_BIRTH or game.scenario.timing != "continuous" or game.payoffs.in_groups:
        return None
    links = game.structure.links_by_site()
    degrees, classes = np.unique(np.diff(links.first), return_inverse=True)
    starts = np.r_[0, (2 * degrees + 2).cumsum()]
    degree = degrees.repeat(2 * degrees + 2)
    seconds, is_second = np.divmod(np.arange(starts[-1]) - starts[:-1].repeat(2 * degrees + 2), 2)
    around = np.stack([0 * degree, degree - seconds, seconds], axis=1).astype(np.int32)
    weights = _weights(Population(links, (1 + is_second).astype(np.uint8), around), game.payoffs, game.rule)
    if weights.min() == 0:
        return None
    situations = (starts[classes] + (2 * degrees[classes] + 1) * (resident - 1)).astype(np.int32)
    of_first = np.outer([weights[::2].min(), weights[::2].max()], degree - seconds)
    of_second = np.outer([weights[1::2].max(), weights[1::2].min()], seconds)
    least, most = of_first / (of_first + of_second) + [[-_ROUNDING], [_ROUNDING]]
    count = np.array([len(classes) * (resident - 1)])
    return Graph(links, situations, weights, least, most, seconds != degree * is_second, count)


def trials_of(game: Game, residents: Frame, run: Callable[..., None] | None = None) -> Trials:
    """`run` stands in for the kernel of `general_trials`. Each call has its own arrays, so threads may share it."""
    mutant, seed, timing = 3 - int(residents.state.flat[0]), game.scenario.seed, timing_of(game.scenario)
    graph = None if run else _graph_of(game, 3 - mutant)

    def trials(first: int, count: int, cap: int) -> tuple[Counts, Floats]:
        outcomes, times = np.zeros(count, np.int64), np.zeros(count)
        given = mutant, seed, first, cap, outcomes, times
        if graph:
            own = graph._replace(situations=graph.situations.copy(), seconds=graph.seconds.copy())
            _quick_trials(own, active_sites_of(game.scenario), *given)
        else:
            world = world_of(residents, game, timing)
            (run or general_trials(Player, timing))(world, world.numbers.copy(), *given)
        return outcomes, times

    return trials
