"""Continuous time: each site has a Poisson clock of rate 1, and a generation is one unit of time.

Only the clocks of *active* sites run. A generation begins with the sites that may change, in order, so that the list
follows from the state alone. A change adds the site's neighbours to the list, and takes none away.

    active       the list
    is_listed    a bit for each site. Between generations it is set for all that may change, and perhaps for others.

Event i takes draw i of the stream CLOCK for the wait before it. Its draw of UPDATE chooses from the list.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridkin.core.compiled import inline
from gridkin.core.links import Indices, Links, follow, links_of
from gridkin.core.randomness import below, draw, stream, uniform
from gridkin.core.vectors import lowest_bit
from gridkin.models.games.keys import PlayersScenario

UPDATE, MUTATION, CLOCK, MORE_DRAWS = 1, 2, 3, 4  # the purposes of the games' random streams
_ONE = np.uint64(1)
_HALVES = 0.5 ** np.arange(866)  # the last is still far from the smallest float


class ActiveSites(NamedTuple):
    active: Indices
    is_listed: NDArray[np.uint64]


def active_sites_of(scenario: PlayersScenario) -> ActiveSites:
    """At first, every site is listed. Other timings have no list."""
    sites = scenario.cells if scenario.timing == "continuous" else 0
    is_listed = np.packbits(np.arange(-(-sites // 64) * 64) < sites, bitorder="little").view("<u8")
    return ActiveSites(np.empty(sites + 1, np.int32), is_listed)


@inline
def _list_neighbours(links: Links, site: int, sites: ActiveSites, count: int) -> int:
    """Add those that are not listed to the `count` that are. Returns the new count."""
    first, end = links_of(links, site)
    for link in range(first, end):
        other = np.uint64(follow(links, site, link))
        word, bit = other >> np.uint64(6), _ONE << (other & np.uint64(63))
        sites.active[np.uint64(count)] = other
        count += sites.is_listed[word] & bit == 0
        sites.is_listed[word] |= bit
    return count


@inline
def _never(world: Any) -> bool:
    return False


def continuous_generation(
    may_change: Callable[..., bool], changes: Callable[..., bool], is_over: Callable[..., bool] = _never
) -> Callable[..., float]:
    """The part of a kernel that makes one generation, for a *world* in any form.

    `may_change(world, site)` looks at a site. `changes(world, site, bits, event)` updates it. If after a change
    `is_over(world)`, the generation ends there. It returns the time at which it ended.
    """

    @inline
    def list_active(world: Any, sites: ActiveSites) -> int:
        count = 0
        for word in range(len(sites.is_listed)):
            bits, kept = sites.is_listed[word], np.uint64(0)
            while bits:
                site, bit = 64 * word + lowest_bit(bits), bits & ~(bits - _ONE)
                sites.active[np.uint64(count)], keeps = site, may_change(world, site)
                bits, kept, count = bits ^ bit, kept | bit * np.uint64(keeps), count + keeps
            sites.is_listed[word] = kept
        return count

    @inline
    def run(world: Any, links: Links, sites: ActiveSites, seed: int, generation: int) -> float:
        updates, clock = stream(seed, generation, UPDATE), stream(seed, generation, CLOCK)
        count, event, time = list_active(world, sites), 0, 0.0
        next_bits = draw(updates, 0)  # drawn an event early, so that it is ready when a branch was mispredicted
        while count:
            # A wait is -log(u) / count. While the count stays, multiplying the u's spares a logarithm for each event.
            # The generation cannot end before that product falls below `floor`.
            halvings = min(np.int64(max(1 - time, 0.0) * count * (1 / math.log(2))), len(_HALVES) - 1)
            product, floor, listed = 1.0, _HALVES[np.uint64(halvings)], count
            while count == listed:
                product *= 1 - uniform(draw(clock, event))
                if product <= floor and time - math.log(product) / count >= 1:
                    return 1.0
                (index, bits), next_bits = below(next_bits, count), draw(updates, event + 1)
                site = np.int64(sites.active[np.uint64(index)])
                if changes(world, site, bits, event):
                    if is_over(world):
                        return time - math.log(product) / count
                    count = _list_neighbours(links, site, sites, count)
                event += 1
                if product <= floor:
                    break
            time -= math.log(product) / listed
        return 1.0

    return run
