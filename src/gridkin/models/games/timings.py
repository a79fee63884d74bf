"""The timings: which site is updated next, and when the others see its change.

Each kernel makes a generation for each row of `tallies`, after `generation`. Update i of a generation takes draw i of
the stream UPDATE. Its bits choose, in turn: the site (unless the timing is synchronous), a neighbour, and the dice.
"""

import math

import numpy as np

from gridkin.core.compiled import inline, kernel, subroutine
from gridkin.core.geometry import Counts
from gridkin.core.links import follow, itself_or_neighbour, links_of
from gridkin.core.randomness import Bits, below, draw, stream, uniform
from gridkin.models.games.clocks import MUTATION, UPDATE, continuous_generation
from gridkin.models.games.keys import EMPTY
from gridkin.models.games.scores import Floats, score_of
from gridkin.models.games.tallies import end_generation
from gridkin.models.games.update_rules import NOBODY, Decision, weight_of
from gridkin.models.games.world import World, draw_neighbour, may_change, outcome_of, set_code, update_site


@inline
def _begin(world: World, seed: int, generation: int) -> tuple[Bits, Bits]:
    """The streams of updates and mutations that make `generation`."""
    for site in range(len(world.before)):
        world.before[site] = world.population.cells[site]
    return stream(seed, generation, UPDATE), stream(seed, generation, MUTATION)


@kernel
def synchronous(world: World, seed: int, generation: int, tallies: Counts) -> None:
    after = np.empty_like(world.before)
    for step, tally in enumerate(tallies, 1):
        updates, mutations = _begin(world, seed, generation + step)
        for site in range(len(after)):
            after[site] = update_site(world, site, draw(updates, site), mutations, site)
        for site in range(len(after)):
            set_code(world, site, after[site])
        end_generation(world.flows, tally)


@kernel
def random_sequential(world: World, seed: int, generation: int, tallies: Counts) -> None:
    for step, tally in enumerate(tallies, 1):
        updates, mutations = _begin(world, seed, generation + step)
        for update in range(len(world.before)):
            site, bits = below(draw(updates, update), len(world.before))
            set_code(world, site, update_site(world, site, bits, mutations, update))
        end_generation(world.flows, tally)


@inline
def _changes(world: World, site: int, bits: Bits, mutations: Bits, update: int) -> bool:
    return set_code(world, site, update_site(world, site, bits, mutations, update))


_continuous_generation = continuous_generation(may_change, _changes)


@kernel
def continuous(world: World, seed: int, generation: int, tallies: Counts) -> None:
    """See `clocks.py`."""
    for step, tally in enumerate(tallies, 1):
        _begin(world, seed, generation + step)
        _continuous_generation(world, world.population.links, world.active_sites, seed, generation + step)
        end_generation(world.flows, tally)


@inline
def _weigh(world: World, tree: Floats, site: int) -> int:
    """Write a site's weight as a parent into its leaf. Node i of the tree is the sum of nodes 2i and 2i + 1."""
    leaf, weight = len(tree) // 2 + site, weight_of(world.rule, score_of(world.population, world.payoffs, site), 0.0)
    tree[leaf] = 0.0 if world.population.cells[site] == EMPTY else weight
    return leaf


@subroutine
def _weigh_around(world: World, tree: Floats, site: int) -> None:
    """Each sum is made anew from its parts, so that it does not depend on the order of the changes."""
    first, end = links_of(world.population.links, site)
    for link in range(first - 1, end):
        node = _weigh(world, tree, itself_or_neighbour(world.population.links, site, first, link))
        while node > 1:
            node //= 2
            tree[node] = tree[2 * node] + tree[2 * node + 1]


@inline
def _draw_parent(tree: Floats, dice: float) -> int:
    """Its leaf. Rounding never leads to a weight of 0, unless all are 0."""
    node, rest = 1, dice * tree[1]
    while node < len(tree) // 2:
        goes_right = (rest >= tree[2 * node]) & (tree[2 * node + 1] > 0)
        node, rest = 2 * node + goes_right, rest - tree[2 * node] * goes_right
    return node


@kernel
def birth_death(world: World, seed: int, generation: int, tallies: Counts) -> None:
    """A parent is drawn from all players by weight, and replaces a random neighbour. An event takes two draws."""
    population, sites = world.population, len(world.before)
    tree = np.zeros(2 << math.ceil(math.log2(sites)))
    for site in range(sites):
        _weigh(world, tree, site)
    for node in range(len(tree) // 2 - 1, 0, -1):
        tree[node] = tree[2 * node] + tree[2 * node + 1]
    for step, tally in enumerate(tallies, 1):
        updates, mutations = _begin(world, seed, generation + step)
        for update in range(sites):
            dice = uniform(draw(updates, 2 * update))
            leaf = _draw_parent(tree, dice)
            parent = leaf - len(tree) // 2
            site = draw_neighbour(population, parent, draw(updates, 2 * update + 1))[0]
            if tree[leaf] == 0 or site == NOBODY or (population.cells[site] == EMPTY and not world.rule.colonises):
                continue
            decision = Decision(parent, parent, tree[leaf] / tree[1])
            if set_code(world, site, outcome_of(world, site, decision, dice, mutations, update)):
                _weigh_around(world, tree, site)
                first, end = links_of(population.links, site)
                for link in range(first, end if world.payoffs.in_groups else first):
                    _weigh_around(world, tree, follow(population.links, site, link))
        end_generation(world.flows, tally)
