"""Where the sites lie in a picture, unless they are the cells of a square lattice.

A drawing measures in units of about one site's width, from its top left corner. It is sampled at any scale, so a
picture stays sharp when it is zoomed.
"""

import math
from abc import ABC, abstractmethod
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridkin.core.geometry import Cell
from gridkin.core.graphs import NODES_IN_A_UNIT_CELL
from gridkin.core.structure import Network, Structure

Floats = NDArray[np.float64]
Point = tuple[float, float]  # (y, x)
Window = tuple[int, int, int, int]  # top, bottom, left and right

# A pixel that shows no site has a negative number instead: -1 for the last of these colours, and so on.
INKS = ("#555555", "#9a9a9a", "#b4b4b4", "#cdcdcd", "#e6e6e6", "#ffffff")
_PAPER, _OUTLINE = -1, -len(INKS)
_ROW = math.sqrt(3) / 2  # between rows of hexagons
_OUTLINED_FROM = 14  # pixels a unit
_READABLE_NODES, _READABLE_LINKS, _READABLE_TILING = 400, 2000, 5000


class Drawing(ABC):
    size: Cell  # height and width
    least_scale = 8  # pixels a unit, for its shapes to show
    about = ""  # a few words, where the picture does not explain itself

    @abstractmethod
    def centre_of(self, site: int) -> Point: ...

    @abstractmethod
    def sites_at(self, y: Any, x: Any) -> NDArray[Any]:
        """The site at each point, or a negative number."""

    def pixels(self, window: Window, scale: float) -> NDArray[Any]:
        """For each pixel, its site or its ink."""
        top, bottom, left, right = window
        y = top + (np.arange(math.ceil((bottom - top) * scale)) + 0.5) / scale
        x = left + (np.arange(math.ceil((right - left) * scale)) + 0.5) / scale
        bands = np.array_split(y[:, None], 1 + len(y) // 64)  # so that a large picture needs little memory
        return np.concatenate([self.sites_at(band, x) for band in bands], dtype=np.int32)


class Hexagons(Drawing):
    """They stand on a corner, and odd rows lie half a cell to the right."""

    def __init__(self, shape: Cell) -> None:
        self._shape, self.size = shape, (math.ceil((shape[0] + 1 / 3) * _ROW), shape[1] + 1)
        self._top, self._left = (self.size[0] - (shape[0] - 1) * _ROW) / 2, 0.75  # the centre of the first cell

    def centre_of(self, site: int) -> Point:
        row, column = divmod(site, self._shape[1])
        return self._top + row * _ROW, self._left + column + row % 2 / 2

    def sites_at(self, y: Any, x: Any) -> NDArray[Any]:
        """The nearest centre is in the row above the point, or in the row below."""
        (height, width), above = self._shape, np.floor((y - self._top) / _ROW)
        rows, across = (above, above + 1), [x - self._left - row % 2 / 2 for row in (above, above + 1)]
        squares = [
            (y - self._top - row * _ROW) ** 2 + (at - np.rint(at)) ** 2 for row, at in zip(rows, across, strict=True)
        ]
        is_below = squares[1] < squares[0]
        row, column = above + is_below, np.rint(np.where(is_below, across[1], across[0]))
        return np.where(
            (row >= 0) & (row < height) & (column >= 0) & (column < width), row * width + column, _PAPER
        ).astype(np.int32)

    def pixels(self, window: Window, scale: float) -> NDArray[Any]:
        sites = super().pixels(window, scale)
        if scale >= _OUTLINED_FROM:
            sites[:-1, :-1][(sites[:-1, :-1] != sites[1:, :-1]) | (sites[:-1, :-1] != sites[:-1, 1:])] = _OUTLINE + 1
        return sites


class Mosaic(Drawing):
    """A square for each node, in reading order from the highest degree down."""

    least_scale, about = 1, "nodes in order of degree"

    def __init__(self, network: Network) -> None:
        width = math.isqrt(network.nodes - 1) + 1
        if unit_cell := NODES_IN_A_UNIT_CELL.get(str(network.kind)):  # then a row of the mosaic is a row of the lattice
            width, self.about = math.isqrt(network.nodes * unit_cell), "nodes row by row"
        self.size, self._order = (-(-network.nodes // width), width), np.argsort(-network.degrees, kind="stable")

    def centre_of(self, site: int) -> Point:
        row, column = divmod(int(np.argmax(self._order == site)), self.size[1])
        return row + 0.5, column + 0.5

    def sites_at(self, y: Any, x: Any) -> NDArray[Any]:
        places = np.floor(y).astype(np.int64) * self.size[1] + np.floor(x).astype(np.int64)
        is_node = (places >= 0) & (places < len(self._order)) & (x >= 0) & (x < self.size[1])
        return np.where(is_node, self._order.take(places, mode="clip"), _PAPER)


def _tiling_positions(network: Network) -> Floats:
    """Of a honeycomb or a kagome lattice. The slanting rows are wrapped round, to fill a rectangle."""
    inside = np.array([(0, 0), (1 / 3, 1 / 3)] if network.kind == "honeycomb" else [(0, 0), (0, 1 / 2), (1 / 2, 0)])
    (cell, which), size = np.divmod(np.arange(network.nodes), len(inside)), math.isqrt(network.nodes // len(inside))
    down, across = (np.stack(np.divmod(cell, size), axis=1) + inside[which]).T
    return np.stack([3.6 * down * _ROW, 3.6 * ((across + down / 2) % size)], axis=1)


def _free_positions(network: Network) -> Floats:
    import networkx as nx  # slow to import

    graph = nx.empty_graph(network.nodes)
    graph.add_edges_from(network.edges.tolist())
    is_round = network.kind in ("ring", "complete", "watts_strogatz")
    layout = nx.circular_layout(graph) if is_round else nx.spring_layout(graph, seed=1, iterations=200, method="energy")
    side = max(6, 1.4 * network.nodes / math.pi if is_round else 3.2 * math.sqrt(network.nodes))
    positions = np.array([layout[node] for node in graph], float)
    return np.asarray(positions * side / np.ptp(positions, axis=0).max())


def _pushed_apart(centres: Floats, radii: Floats) -> Floats:
    """So that no node hides another."""
    for _ in range(200):
        apart = centres[:, None] - centres
        distances = np.hypot(apart[..., 0], apart[..., 1]) + 1e-9
        overlaps = np.maximum(radii[:, None] + radii + 0.25 - distances, 0) * (1 - np.eye(len(radii)))
        if overlaps.max() < 0.15:
            break
        centres = centres + (apart * (overlaps / distances / 2)[..., None]).sum(axis=1)
    return centres


class NodesAndLinks(Drawing):
    """A node's area grows with its degree."""

    def __init__(self, network: Network) -> None:
        is_tiling = network.kind in NODES_IN_A_UNIT_CELL
        self._radii = np.minimum(0.6 * (np.maximum(network.degrees, 1) / network.usual_degree) ** 0.3, 1.5)
        positions = _tiling_positions(network) if is_tiling else _pushed_apart(_free_positions(network), self._radii)
        margin = self._radii.max() + 0.3
        self._centres = positions - positions.min(axis=0) + margin
        height, width = np.ceil(self._centres.max(axis=0) + margin).astype(int).tolist()
        self.size, self._lines = (height, width), self._centres[network.edges]
        if is_tiling:  # leave out the links across its seams
            self._lines = self._lines[np.hypot(*(self._lines[:, 0] - self._lines[:, 1]).T) < 2.5]

    def centre_of(self, site: int) -> Point:
        return float(self._centres[site, 0]), float(self._centres[site, 1])

    def sites_at(self, y: Any, x: Any) -> NDArray[Any]:
        distances = np.hypot(
            np.asarray(y)[..., None] - self._centres[:, 0], np.asarray(x)[..., None] - self._centres[:, 1]
        )
        is_inside = distances <= self._radii
        return np.where(is_inside.any(axis=-1), is_inside.argmax(axis=-1), _PAPER)

    def pixels(self, window: Window, scale: float) -> NDArray[Any]:
        """Links are drawn at twice the size, and shaded by how much of a pixel they cover."""
        from PIL import Image, ImageDraw  # commands that draw nothing import this module too

        top, bottom, left, right = window
        width, height = math.ceil((right - left) * scale), math.ceil((bottom - top) * scale)
        pen = ImageDraw.Draw(links := Image.new("L", (2 * width, 2 * height)))
        for line in ((self._lines - (top, left))[:, :, ::-1] * 2 * scale).reshape(-1, 4).tolist():
            pen.line(line, fill=4, width=max(2, round(scale / 8)))
        pen = ImageDraw.Draw(image := Image.fromarray(_PAPER - np.asarray(links.reduce(2)).astype(np.int32)).copy())
        for site in range(len(self._radii)):
            (y, x), radius = (self._centres[site] - (top, left)) * scale, self._radii[site] * scale
            pen.ellipse((x - radius, y - radius, x + radius, y + radius), site, _OUTLINE if scale > 8 else site)
        return np.asarray(image)


@lru_cache(maxsize=8)
def drawing_of(structure: Structure) -> Drawing | None:
    """None for a square lattice, whose state is its own picture."""
    if not isinstance(structure, Network):
        return Hexagons(structure.shape) if structure.is_hexagonal else None
    if structure.kind in NODES_IN_A_UNIT_CELL:
        is_readable = structure.nodes <= _READABLE_TILING
    else:
        is_readable = structure.nodes <= _READABLE_NODES and len(structure.edges) <= _READABLE_LINKS
    return NodesAndLinks(structure) if is_readable else Mosaic(structure)


@lru_cache(maxsize=2)
def pixels_of(drawing: Drawing, window: Window, scale: float) -> NDArray[Any]:
    """The frames of a movie or of a replay share them."""
    return drawing.pixels(window, scale)
