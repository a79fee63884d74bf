"""What the general engine works on, and one update of one site. `timings.py` says which site is next."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridkin.core.compiled import inline, subroutine
from gridkin.core.geometry import Counts
from gridkin.core.links import follow, itself_or_neighbour, links_of
from gridkin.core.randomness import Bits, below, draw, uniform
from gridkin.models.games.clocks import ActiveSites
from gridkin.models.games.keys import EMPTY
from gridkin.models.games.scores import Floats, Payoffs, Population, score_of
from gridkin.models.games.tallies import Flows, note_change
from gridkin.models.games.update_rules import NOBODY, Decision, Rule, decide, is_pairwise, mutant_of


class UpdateLog(NamedTuple):
    """The latest updates of one site, for its explanation. Update n is in row n modulo the number of rows."""

    site: int  # or NOBODY
    count: Counts  # one number
    entries: Floats  # (row, 6): its number, whom it considered, the chance, the dice, the code copied, the new code
    codes: NDArray[np.uint8]  # (row, the site and then its neighbours), just before the update
    scores: Floats


class World(NamedTuple):
    population: Population
    payoffs: Payoffs
    rule: Rule
    before: NDArray[np.uint8]  # the cells when the generation began
    flows: Flows
    weights: Floats  # room for an update rule
    active_sites: ActiveSites  # for continuous time
    log: UpdateLog


@subroutine
def _log_update(world: World, update: int, decision: Decision, dice: float, new: int) -> None:
    population, log = world.population, world.log
    row, (first, end) = log.count[0] % len(log.entries), links_of(population.links, log.site)
    log.count[0] += 1
    copied = population.cells[decision.copied]
    entry = float(update), float(decision.considered), decision.chance, dice, float(copied), float(new)
    for column, value in enumerate(entry):
        log.entries[row, column] = value
    for column, link in enumerate(range(first - 1, end)):
        site = itself_or_neighbour(population.links, log.site, first, link)
        log.codes[row, column] = population.cells[site]
        log.scores[row, column] = score_of(population, world.payoffs, site)


@inline
def outcome_of(world: World, site: int, decision: Decision, dice: float, mutations: Bits, update: int) -> int:
    """The code that an update gives to a site: the one that it copied, unless it mutates."""
    new = np.int64(world.population.cells[decision.copied])
    if world.rule.mutation > 0 and new != EMPTY:
        mutant = mutant_of(world.rule, draw(mutations, update), world.population.around.shape[1] - 1)
        new = new if mutant == EMPTY else mutant
    if site == world.log.site:
        _log_update(world, update, decision, dice, new)
    return new


@inline
def draw_neighbour(population: Population, site: int, bits: Bits) -> tuple[int, Bits]:
    first, end = links_of(population.links, site)
    index, bits = below(bits, end - first)
    return follow(population.links, site, first + index) if end > first else NOBODY, bits


@inline
def _has_unlike_neighbour(world: World, site: int) -> bool:
    """One that it may copy."""
    own, unlike = world.population.cells[site], 0
    for code in range(1, world.population.around.shape[1]):
        unlike += world.population.around[site, code] * (code != own)
    return bool(unlike > 0 and (own != EMPTY or world.rule.colonises))


@inline
def update_site(world: World, site: int, bits: Bits, mutations: Bits, update: int) -> int:
    """The code that the update rule gives to a site."""
    drawn, bits = draw_neighbour(world.population, site, bits)
    decision = Decision(site, NOBODY, 0.0)
    # A rule that looks at every neighbour is costly, and among equals it changes nothing.
    if is_pairwise(world.rule) or site == world.log.site or _has_unlike_neighbour(world, site):
        decision = decide(world.population, world.payoffs, world.rule, site, drawn, uniform(bits), world.weights)
    return outcome_of(world, site, decision, uniform(bits), mutations, update)


@inline
def set_code(world: World, site: int, new: int) -> bool:
    """Whether that is a change."""
    population, old = world.population, world.population.cells[site]
    if new == old:
        return False
    population.cells[site] = new
    note_change(world.flows, world.before[site], old, new)
    first, end = links_of(population.links, site)
    for link in range(first, end):
        other = np.uint64(follow(population.links, site, link))
        population.around[other, old] -= 1
        population.around[other, np.uint64(new)] += 1
    return True


@inline
def may_change(world: World, site: int) -> bool:
    is_player = world.population.cells[site] != EMPTY
    return _has_unlike_neighbour(world, site) or (is_player and world.rule.mutation > 0)
