"""Who neighbours whom, in the one form that kernels read for every lattice and network.

A *site* is a cell's number in reading order, or a node's number. Its neighbours are `site + offsets[link]`, for the
links of its *place*. Cells that lie alike with respect to the edges share a place, so a lattice of any size has a small
table. A network is a single row, in which every node has a place of its own.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridkin.core.compiled import inline

Indices = NDArray[np.int32]


class Links(NamedTuple):
    height: int
    width: int
    top: int  # the rows from `top` to `bottom` share their places, as do the columns from `left` to `right`
    bottom: int
    left: int
    right: int
    is_hexagonal: int  # if 1, odd and even rows have different places
    first: Indices  # by place: its first link. One more entry ends the last place.
    offsets: Indices  # by link


@inline
def place_of(links: Links, y: int, x: int) -> int:
    row = min(y, links.top) + max(y - links.bottom, 0)
    column = min(x, links.left) + max(x - links.right, 0)
    columns = links.left + links.width - links.right
    return np.int64(np.uint32((row << links.is_hexagonal) + (y & links.is_hexagonal)) * np.uint32(columns)) + column


@inline
def links_at(links: Links, place: int) -> tuple[int, int]:
    """The first link of a place, and the one after its last."""
    return np.int64(links.first[np.uint64(place)]), np.int64(links.first[np.uint64(place + 1)])


@inline
def place_of_site(links: Links, site: int) -> int:
    if links.height == 1:
        return site
    y = np.int64(np.uint32(site) // np.uint32(links.width))
    return place_of(links, y, site - y * links.width)


@inline
def links_of(links: Links, site: int) -> tuple[int, int]:
    return links_at(links, place_of_site(links, site))


@inline
def follow(links: Links, site: int, link: int) -> int:
    """The neighbour that a link leads to."""
    return site + np.int64(links.offsets[np.uint64(link)])


@inline
def itself_or_neighbour(links: Links, site: int, first: int, link: int) -> int:
    """For a loop over `range(first - 1, end)`, which takes the site itself and then its neighbours."""
    return site if link < first else follow(links, site, link)
