"""A population's structure: a lattice or a network. The state of a network is an array of one row."""

import itertools
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridkin.core import limits
from gridkin.core.compiled import kernel
from gridkin.core.errors import Refusal
from gridkin.core.geometry import Cell
from gridkin.core.links import Indices, Links, links_of

# How many steps apart two cells are. On a hexagonal lattice, dx counts along a line that slants with the rows.
_DISTANCES: dict[str, Callable[[int, int], int]] = {
    "moore": lambda dy, dx: max(abs(dy), abs(dx)),
    "von_neumann": lambda dy, dx: abs(dy) + abs(dx),
    "hexagonal": lambda dy, dx: max(abs(dy), abs(dx), abs(dy + dx)),
}


@cache
def _steps(neighbourhood: str, radius: int) -> tuple[Cell, ...]:
    reach = range(-radius, radius + 1)
    return tuple(step for step in itertools.product(reach, reach) if 0 < _DISTANCES[neighbourhood](*step) <= radius)


@kernel
def _neighbours(links: Links, site: int) -> Indices:
    first, end = links_of(links, site)
    return site + links.offsets[first:end]


@kernel
def _by_site(links: Links, largest_degree: int) -> tuple[Indices, Indices]:
    if links.height == 1:
        return links.first, links.offsets
    sites = links.height * links.width
    starts, offsets = np.zeros(sites + 1, np.int32), np.empty(sites * largest_degree, np.int32)
    for site in range(sites):
        first, end = links_of(links, site)
        starts[site + 1] = starts[site] + end - first
        offsets[starts[site] : starts[site + 1]] = links.offsets[first:end]
    return starts, offsets[: starts[-1]]


class Structure(ABC):
    @property
    @abstractmethod
    def shape(self) -> Cell:
        """Of its state."""

    @property
    @abstractmethod
    def links(self) -> Links: ...

    @property
    @abstractmethod
    def connectivity(self) -> int:
        """How many neighbours a cell has away from the edges. It is 0 for a network."""

    @property
    @abstractmethod
    def extent(self) -> str:
        """Its size in a few words."""

    @abstractmethod
    def name_of(self, site: int) -> str: ...

    @abstractmethod
    def check_size(self, most_sites: int) -> None: ...

    @property
    def is_hexagonal(self) -> bool:
        return False

    @property
    def is_planar(self) -> bool:
        """Whether it is a lattice of any kind."""
        return True

    @property
    def usual_degree(self) -> float:
        """About the mean, for estimates. It makes no network."""
        return self.connectivity

    @cached_property
    def largest_degree(self) -> int:
        return int(np.diff(self.links.first).max())

    def links_by_site(self) -> Links:
        """The same links in the form of a network's: one row, in which every site has a place of its own."""
        sites = self.shape[0] * self.shape[1]
        return Links(1, sites, 0, 0, sites - 1, sites - 1, 0, *_by_site(self.links, self.largest_degree))

    def edge_list(self) -> Indices:
        """Each pair of neighbours once, as rows of two sites with the lower first."""
        links = self.links_by_site()
        sites = np.arange(links.width, dtype=np.int32).repeat(np.diff(links.first))
        return np.stack([sites, sites + links.offsets], axis=1)[links.offsets > 0]

    def neighbours(self, site: int) -> list[int]:
        """In the order of their links."""
        return list(_neighbours(self.links, site).tolist())


@dataclass(frozen=True)
class Lattice(Structure):
    size: Cell
    periodic: bool
    neighbourhood: str = "moore"
    radius: int = 1

    @property
    def shape(self) -> Cell:
        return self.size

    @property
    def is_hexagonal(self) -> bool:
        return self.neighbourhood == "hexagonal"

    @property
    def is_plain(self) -> bool:
        """Whether its cells are square, with the 4 or 8 nearest as neighbours. Some kernels are only for those."""
        return self.radius == 1 and not self.is_hexagonal

    @property
    def steps(self) -> tuple[Cell, ...]:
        """To the neighbours, in reading order."""
        return _steps(self.neighbourhood, self.radius)

    @property
    def links(self) -> Links:
        return _lattice_links(self, self.steps, self.radius)

    def group_links(self) -> tuple[Links, Links, Indices]:
        """On a torus: links to a cell's neighbours; links, with the same places, to all that share a group with it; and
        for each of those, how many groups they share. A group is a cell with its neighbours.
        """
        members = (*self.steps, (0, 0))
        shared = Counter((a[0] + b[0], a[1] + b[1]) for a in members for b in members)
        del shared[0, 0]
        links, reach = (_lattice_links(self, steps, 2 * self.radius) for steps in (self.steps, tuple(shared)))
        return links, reach, np.array([*shared.values()], np.int32)

    @property
    def connectivity(self) -> int:
        return len(self.steps)

    @property
    def extent(self) -> str:
        return "{} x {}".format(*self.size)

    def name_of(self, site: int) -> str:
        return str(divmod(site, self.size[1]))

    def check_size(self, most_sites: int) -> None:
        limits.check_shape(*self.size, most_sites)


@lru_cache(maxsize=32)
def _lattice_links(lattice: Lattice, steps: tuple[Cell, ...], margin: int) -> Links:
    """The links of one cell in each place. No step is longer than `margin`."""
    (height, width), is_hexagonal = lattice.size, int(lattice.is_hexagonal)
    top, left = min(margin, height - 1), min(margin, width - 1)
    bottom, right = max(top, height - 1 - margin), max(left, width - 1 - margin)
    rows, columns = np.r_[: top + 1, bottom + 1 : height], np.r_[: left + 1, right + 1 : width]
    y, is_odd, x, step = np.ix_(rows, range(1 + is_hexagonal), columns, range(len(steps)))
    dy, dx = np.array(steps).T[:, step]
    to_y, to_x = np.broadcast_arrays(y + dy, x + dx + is_hexagonal * ((is_odd + dy) // 2))
    exists = lattice.periodic | ((to_y >= 0) & (to_y < height) & (to_x >= 0) & (to_x < width))
    offsets = (to_y % height - y) * width + to_x % width - x
    first = np.r_[0, exists.sum(axis=-1).cumsum()].astype(np.int32)
    return Links(height, width, top, bottom, left, right, is_hexagonal, first, offsets[exists].astype(np.int32))


def in_order(pairs: NDArray[Any]) -> Indices:
    """Pairs of nodes as a network keeps them: the lower node first, and the pairs sorted."""
    keys = np.sort(pairs.min(axis=1).astype(np.int64) << 32 | pairs.max(axis=1))
    return np.stack([keys >> 32, keys & 0xFFFFFFFF], axis=1, dtype=np.int32)


@kernel
def _offsets(edges: Indices, first: Indices) -> Indices:
    offsets, free = np.empty(edges.size, np.int32), first.copy()
    for a, b in edges:
        offsets[free[a]], offsets[free[b]] = b - a, a - b
        free[a] += 1
        free[b] += 1
    return offsets


class Network(Structure):
    """Undirected and unweighted. `make_edges` is called when they are first needed, and gives them `in_order`."""

    def __init__(
        self,
        nodes: int,
        make_edges: Callable[[], Indices],
        kind: str | None = None,
        names: NDArray[Any] | None = None,
        degree: float | None = None,
    ) -> None:
        self.nodes, self._make_edges, self.kind, self._names, self._degree = nodes, make_edges, kind, names, degree

    @property
    def is_planar(self) -> bool:
        return self.kind in ("honeycomb", "kagome")

    @property
    def usual_degree(self) -> float:
        return self._degree or max(1, 2 * len(self.edges) / self.nodes)

    @cached_property
    def edges(self) -> Indices:
        return self._make_edges()

    @cached_property
    def names(self) -> NDArray[Any]:
        """Whole numbers or text, by site."""
        return np.arange(self.nodes, dtype=np.int32) if self._names is None else self._names

    @cached_property
    def sites_by_name(self) -> dict[str, int]:
        return {str(name): site for site, name in enumerate(self.names.tolist())}

    @property
    def shape(self) -> Cell:
        return 1, self.nodes

    @cached_property
    def degrees(self) -> NDArray[np.int64]:
        return np.bincount(self.edges.ravel(), minlength=self.nodes)

    @cached_property
    def links(self) -> Links:
        first, last = np.r_[0, self.degrees.cumsum()].astype(np.int32), self.nodes - 1
        return Links(1, self.nodes, 0, 0, last, last, 0, first, _offsets(self.edges, first))

    @property
    def connectivity(self) -> int:
        return 0

    @property
    def extent(self) -> str:
        return f"{self.nodes:,} nodes"

    def name_of(self, site: int) -> str:
        return f"node {self.names[site]}"

    def check_size(self, most_sites: int) -> None:
        if self.nodes > most_sites:
            raise Refusal(f"{self.extent} are past the limit of {most_sites:,}")
