"""What the general engine works on. `player.py` is how a rule sees it, and `timings.py` says whose turn it is."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridkin.core.compiled import inline
from gridkin.core.geometry import Counts
from gridkin.core.links import follow, links_at, links_of
from gridkin.models.games.clocks import ActiveSites
from gridkin.models.games.keys import EMPTY
from gridkin.models.games.scores import Floats, Payoffs, Population
from gridkin.models.games.tallies import Flows, note_change
from gridkin.models.games.update_rules import Rule

TURN = np.dtype(
    [
        ("generation", "i8"),  # the one that is being made
        ("mutations", "u8"),  # two of its streams
        ("more_draws", "u8"),
        ("is_synchronous", "i8"),
        ("update", "i8"),  # its number in the generation
        ("site", "i8"),  # whose turn it is
        ("place", "i8"),  # of that site: see `links.py`
        ("drawn", "i8"),  # the first neighbour that it draws, or itself if it has none
        ("dice", "u8"),  # the first random bits that it draws
        ("neighbour_draws", "i8"),  # how many of each it has used
        ("dice_draws", "i8"),
        ("last_change", "i8"),  # the number of the latest update that changed a strategy
        ("considered", "i8"),  # the site that it drew or found best, or NOBODY
        ("chance", "f8"),  # that it would copy that one
    ]
)


class UpdateLog(NamedTuple):
    """The latest updates of one site, for its explanation. Update n is in row n modulo the number of rows."""

    site: int  # or NOBODY
    count: Counts  # one number
    entries: Floats  # (row, 6): its number, whom it considered, the chance, the dice, the code copied, the new code
    codes: NDArray[np.uint8]  # (row, the site and then its neighbours), just before the update
    scores: Floats


class Room(NamedTuple):
    """Arrays to work in. Those that a run does not need are empty."""

    plans: Counts
    weights: Floats  # for an update rule
    tree: Floats  # for `birth_death`
    after: NDArray[np.uint8]  # these three are for the synchronous timing
    numbers_before: Floats
    numbers_after: Floats


class World(NamedTuple):
    population: Population
    numbers: Floats  # (site, number): what the players of a user's rule carry
    parameters: Floats  # of a user's rule
    payoffs: Payoffs
    rule: Rule
    degree: int  # see `common_degree`
    turn: Any  # one `TURN`
    before: NDArray[np.uint8]  # the cells when the generation began
    flows: Flows
    active_sites: ActiveSites  # for continuous time
    log: UpdateLog
    room: Room


@inline
def links_of_site(world: World, site: int) -> tuple[int, int]:
    """`links_of`, but quicker for the site whose turn it is."""
    links = world.population.links
    return links_at(links, world.turn["place"]) if site == world.turn["site"] else links_of(links, site)


@inline
def set_code(world: World, site: int, new: int) -> bool:
    """Whether that is a change."""
    population, old = world.population, world.population.cells[np.uint64(site)]
    if new == old:
        return False
    first, end = links_of_site(world, site)
    population.cells[np.uint64(site)], world.turn["last_change"] = new, world.turn["update"]
    note_change(world.flows, world.before[np.uint64(site)], old, new)
    for link in range(first, end):
        other = np.uint64(follow(population.links, site, link))
        population.around[other, old] -= 1
        population.around[other, np.uint64(new)] += 1
    return True


@inline
def may_be_updated(world: World, site: int) -> bool:
    return bool(world.rule.colonises or world.population.cells[np.uint64(site)] != EMPTY)


@inline
def has_unlike_neighbour(world: World, site: int) -> bool:
    """One that it may copy."""
    own, unlike = world.population.cells[site], 0
    for code in range(1, world.population.around.shape[1]):
        unlike += world.population.around[site, code] * (code != own)
    return bool(unlike > 0 and may_be_updated(world, site))
