"""A batch of updates, planned ahead. A draw does not depend on the state, so this is a loop that vectorises.

Update i of a generation takes draw i of the stream UPDATE. Its bits choose, in turn: the site (unless the timing is
synchronous), a neighbour, and the dice. `plans` has, in turn: the sites, their places, the links that they drew, their
remaining random bits, and room for the neighbours.
"""

import numpy as np

from gridkin.core.compiled import inline, subroutine
from gridkin.core.geometry import Counts
from gridkin.core.links import Links, links_at, place_of
from gridkin.core.randomness import Bits, below, below_in_lanes, draw
from gridkin.core.vectors import prefetch

BATCH = 256
PART = BATCH + 32  # parts that were 4096 bytes apart would be mistaken for each other by the processor
SITES, PLACES, LINKS, DICE, OTHERS = (np.uint64(part * PART) for part in range(5))  # the parts of `plans`
CACHED, AHEAD = 2**18, np.uint64(16)  # in a population of more sites, cells are fetched this many updates early


def common_degree(links: Links) -> int:
    """How many neighbours every cell of a torus has. It is 1 for any other structure."""
    degrees = np.diff(links.first)
    return int(degrees[0]) if links.height > 1 and (degrees == degrees[0]).all() else 1


@inline
def batch_size(links: Links, done: int, sequential: bool) -> int:
    """After `done` updates of a generation. A synchronous batch lies within one row."""
    most = BATCH // 2 if links.height == 1 else BATCH  # an update on a network takes more of the cache
    return min(most, links.height * links.width - done if sequential else links.width - done % links.width)


@inline
def _draw_sites(links: Links, degree: int, key: Bits, first: int, count: int, plans: Counts, sequential: bool) -> None:
    """If `degree` is 1, `_draw_links` does the rest."""
    row, first_column = divmod(first, links.width)
    if sequential and links.height == 1:  # a network, whose places are its nodes, takes less work
        for at in range(np.uint64(count)):
            node, plans[DICE + at] = below_in_lanes(draw(key, first + np.int64(at)), links.width)
            plans[SITES + at] = plans[PLACES + at] = node
        return
    for index in range(count):
        at, bits, y, x = np.uint64(index), draw(key, first + index), row, first_column + index
        if sequential:
            y, bits = below_in_lanes(bits, links.height)
            x, bits = below_in_lanes(bits, links.width)
        neighbour, plans[DICE + at] = below_in_lanes(bits, degree)
        plans[SITES + at] = np.int64(np.uint32(y) * np.uint32(links.width)) + x
        plans[PLACES + at] = place = place_of(links, y, x)
        plans[LINKS + at] = np.int64(np.uint32(place) * np.uint32(degree)) + neighbour


@subroutine
def _draw_links(links: Links, count: int, plans: Counts) -> None:
    """A site with no neighbour draws the link -1."""
    for at in range(np.uint64(count)):
        first, end = links_at(links, plans[PLACES + at])
        neighbour, plans[DICE + at] = below(np.uint64(plans[DICE + at]), end - first)
        plans[LINKS + at] = first + neighbour if end > first else -1
        prefetch(links.offsets, first + neighbour)


@inline
def plan(links: Links, degree: int, key: Bits, first: int, count: int, plans: Counts, sequential: bool) -> None:
    """`count` updates from number `first`. `degree` is the `common_degree`."""
    if sequential:  # each call with a constant flag is compiled to a loop of its own
        _draw_sites(links, degree, key, first, count, plans, True)
    else:
        _draw_sites(links, degree, key, first, count, plans, False)
    if degree == 1:
        _draw_links(links, count, plans)
