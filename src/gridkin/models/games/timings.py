"""The timings: whose turn is next, and when the others see its change.

Each makes one generation, after `begin_generation`. It is given any `Player`, and reaches the others through that one.
`plans.py` says what a turn draws. If the generation leaves one strategy, it returns when that happened, from 0 to 1.
"""

import numpy as np

from gridkin.core.compiled import inline, kernel, subroutine
from gridkin.core.geometry import Counts
from gridkin.core.links import Links, follow
from gridkin.core.randomness import Bits, below, draw, stream, uniform
from gridkin.core.records import value_of
from gridkin.core.vectors import prefetch
from gridkin.models.games.clocks import MORE_DRAWS, MUTATION, UPDATE, continuous_generation
from gridkin.models.games.keys import EMPTY
from gridkin.models.games.plans import AHEAD, CACHED, DICE, LINKS, OTHERS, PLACES, SITES, batch_size, plan
from gridkin.models.games.player import Player
from gridkin.models.games.scores import Floats
from gridkin.models.games.update_rules import weight_of
from gridkin.models.games.world import World, may_be_updated, set_code


@inline
def begin_generation(world: World, seed: int, generation: int) -> None:
    cells, before, turn = world.population.cells, world.before, world.turn
    for site in range(len(cells)):
        before[site] = cells[site]
    turn["generation"] = generation
    turn["mutations"], turn["more_draws"] = stream(seed, generation, MUTATION), stream(seed, generation, MORE_DRAWS)


@kernel
def _plan(links: Links, degree: int, key: Bits, first: int, plans: Counts, sequential: bool) -> int:
    """It is a kernel of its own, so that it stays fast when the rule is not compiled. Returns the batch's size."""
    count = batch_size(links, first, sequential)
    plan(links, degree, key, first, count, plans, sequential)
    for at in range(np.uint64(count)):
        site, link = plans[SITES + at], plans[LINKS + at]
        plans[OTHERS + at] = follow(links, site, link) if link >= 0 else site
    return count


@inline
def _next_player(anyone: Player, first: int, index: int) -> Player:
    """Begin the turn of number `index` in a planned batch."""
    plans, at = anyone._world.room.plans, np.uint64(index)
    me = anyone._at(plans[SITES + at])
    me._begin_turn_at(plans[PLACES + at], first + index, plans[OTHERS + at], np.uint64(plans[DICE + at]))
    return me


@inline
def _time_of_last_change(world: World) -> float:
    return float((world.turn["last_change"] + 1) / len(world.before))


@inline
def _fetch_ahead(world: World, index: int) -> None:
    population, (sites, codes) = world.population, world.population.around.shape
    if sites * (codes + 2 * world.numbers.shape[1]) > CACHED // 2:
        site = world.room.plans[SITES + AHEAD + np.uint64(index)]
        for row in range(-1, 2):
            prefetch(population.cells, site + row * population.links.width)
            prefetch(population.around, (site + row * population.links.width) * codes)
        prefetch(world.before, site)
        prefetch(world.numbers, site * world.numbers.shape[1])


@inline
def random_sequential(anyone: Player, seed: int, generation: int) -> float:
    world, updates, done = anyone._world, stream(seed, generation, UPDATE), 0
    while done < len(world.before):
        count = _plan(value_of(world.population.links), world.degree, updates, done, world.room.plans, True)
        for index in range(count):
            _fetch_ahead(world, index)
            _next_player(anyone, done, index)._take_turn()
        done += count
    return _time_of_last_change(world)


@inline
def _check_numbers_kept(world: World, site: int) -> None:
    """A table of numbers is a plain array, so only this can tell that another site has written to it."""
    for index in range(world.numbers.shape[1]):
        now, before = world.numbers[site, index], world.room.numbers_before[site, index]
        if now != before:
            raise ValueError("when all sites are updated at once, each may change only its own tables")


@inline
def _copy_numbers(source: Floats, target: Floats, site: int) -> None:
    for index in range(source.shape[1]):
        target[site, index] = source[site, index]


@inline
def synchronous(anyone: Player, seed: int, generation: int) -> float:
    """After each turn its changes are put aside and undone. They all take effect at the end."""
    world, room, updates, done = anyone._world, anyone._world.room, stream(seed, generation, UPDATE), 0
    for site in range(len(world.before)):
        _copy_numbers(world.numbers, room.numbers_before, site)
    while done < len(world.before):
        count = _plan(value_of(world.population.links), world.degree, updates, done, room.plans, False)
        for index in range(count):
            me = _next_player(anyone, done, index)
            _check_numbers_kept(world, me.site)
            me._take_turn()
            room.after[me.site] = me.strategy
            set_code(world, me.site, world.before[me.site])
            _copy_numbers(world.numbers, room.numbers_after, me.site)
            _copy_numbers(room.numbers_before, world.numbers, me.site)
        done += count
    for site in range(len(world.before)):
        _check_numbers_kept(world, site)
        set_code(world, site, room.after[site])
        _copy_numbers(room.numbers_after, world.numbers, site)
    return 1.0


@inline
def _draw_neighbour(me: Player, bits: Bits) -> tuple[Player, Bits]:
    """Itself, if it has none."""
    neighbours = me.neighbours
    index, bits = below(bits, len(neighbours))
    return neighbours[index] if len(neighbours) else me, bits


@inline
def _may_change(anyone: Player, site: int) -> bool:
    return anyone._at(site)._may_change()


@inline
def _changes(anyone: Player, site: int, bits: Bits, update: int) -> bool:
    me = anyone._at(site)
    old, (drawn, dice) = me.strategy, _draw_neighbour(me, bits)
    me._begin_turn(update, drawn.site, dice)
    me._take_turn()
    return bool(me.strategy != old)


@inline
def _is_over(anyone: Player) -> bool:
    return anyone._stops_when_uniform() and anyone.total(anyone.strategy) == len(anyone._world.before)


_continuous_generation = continuous_generation(_may_change, _changes, _is_over)


@inline
def continuous(anyone: Player, seed: int, generation: int) -> float:
    """See `clocks.py`."""
    return _continuous_generation(anyone, anyone._world.population.links, anyone._world.active_sites, seed, generation)


@inline
def _weigh(me: Player, tree: Floats) -> int:
    """Write a player's weight as a parent into its leaf. Node i of the tree is the sum of nodes 2i and 2i + 1."""
    leaf = len(tree) // 2 + me.site
    tree[leaf] = 0.0 if me.strategy == EMPTY else weight_of(me._world.rule, me._units, 0.0)
    return leaf


@subroutine
def _weigh_around(me: Player, tree: Floats) -> None:
    """Each sum is made anew from its parts, so that it does not depend on the order of the changes."""
    for other in me._neighbourhood(True):
        node = _weigh(other, tree)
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


@inline
def birth_death(anyone: Player, seed: int, generation: int) -> float:
    """A parent is drawn from all players by weight, and replaces a random neighbour. An event takes two draws."""
    world, tree, updates = anyone._world, anyone._world.room.tree, stream(seed, generation, UPDATE)
    if tree[0] == 0:  # it has not been filled yet; this node is no part of the tree
        for site in range(len(world.before)):
            _weigh(anyone._at(site), tree)
        for node in range(len(tree) // 2 - 1, 0, -1):
            tree[node] = tree[2 * node] + tree[2 * node + 1]
        tree[0] = 1
    for update in range(len(world.before)):
        dice = draw(updates, 2 * update)
        leaf = _draw_parent(tree, uniform(dice))
        parent = anyone._at(leaf - len(tree) // 2)
        me = _draw_neighbour(parent, draw(updates, 2 * update + 1))[0]
        if tree[leaf] == 0 or me == parent or not may_be_updated(world, me.site):
            continue
        me._begin_turn(update, parent.site, dice)
        if me.site == world.log.site:
            me._open_log()
        me._consider(parent, tree[leaf] / tree[1])
        old, me.strategy = me.strategy, parent.strategy
        me._end_turn()
        if me.strategy != old:
            _weigh_around(me, tree)
            if world.payoffs.in_groups:
                for other in me.neighbours:
                    _weigh_around(other, tree)
    return _time_of_last_change(world)
