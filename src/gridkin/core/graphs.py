"""The kinds of network, each as pairs of nodes. Random ones draw from our own stream, so no library can change them."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from gridkin.core.compiled import kernel
from gridkin.core.randomness import NETWORK, below, draw, stream, uniform
from gridkin.core.structure import Network, in_order

Pairs = NDArray[np.int64]  # (edge, 2)
NODES_IN_A_UNIT_CELL = {"honeycomb": 2, "kagome": 3}


def _ring(nodes: int, degree: int) -> Pairs:
    """Each node's link to the next, then each one's link to the next but one, and so on."""
    step, node = np.divmod(np.arange(nodes * degree // 2), nodes)
    return np.stack([node, (node + step + 1) % nodes], axis=1)


def _periodic_lattice(kind: str, size: int) -> Pairs:
    """Each link leads from a node of a unit cell to a node of the unit cell that is (dy, dx) further."""
    links = {
        "honeycomb": ((0, 1, 0, 0), (1, 0, 0, 1), (1, 0, 1, 0)),
        "kagome": ((0, 1, 0, 0), (0, 2, 0, 0), (1, 2, 0, 0), (1, 0, 0, 1), (2, 0, 1, 0), (2, 1, 1, -1)),
    }[kind]
    y, x = np.divmod(np.arange(size * size), size)

    def nodes(which: int, dy: int, dx: int) -> Pairs:
        return np.asarray(NODES_IN_A_UNIT_CELL[kind] * ((y + dy) % size * size + (x + dx) % size) + which)

    return np.concatenate([np.stack([nodes(a, 0, 0), nodes(b, dy, dx)], axis=1) for a, b, dy, dx in links])


@kernel
def _erdos_renyi(seed: int, nodes: int, chance: float) -> Pairs:
    """Each pair is linked with the same chance. It draws the gaps between the linked pairs (Batagelj and Brandes)."""
    key, ends, a, b = stream(seed, 0, NETWORK), [0][:0], 1, -1  # numba needs the type of an empty list
    while True:
        gap = math.log1p(-uniform(draw(key, len(ends) // 2))) / math.log1p(-chance)
        b += 1 + int(min(gap, float(nodes) ** 2))
        while b >= a and a < nodes:
            a, b = a + 1, b - a
        if a == nodes:
            return np.array(ends).reshape(-1, 2)
        ends.extend((a, b))


@kernel
def _barabasi_albert(seed: int, nodes: int, added: int) -> Pairs:
    """After a clique, each new node links to `added` others. Drawing an end of a link is drawing a node by degree."""
    key, draws, count = stream(seed, 0, NETWORK), 0, 0
    ends, last_linked_to = np.empty(added * (2 * nodes - added - 1), np.int64), np.zeros(nodes, np.int64)
    for node in range(1, nodes):
        old = count
        while count < old + 2 * min(node, added):
            other = (count - old) // 2 if node <= added else ends[below(draw(key, draws), old)[0]]
            draws += 1
            if last_linked_to[other] != node:
                ends[count], ends[count + 1], last_linked_to[other] = node, other, node
                count += 2
    return ends.reshape(-1, 2)


@kernel
def _rewired(seed: int, nodes: int, pairs: Pairs, chance: float) -> Pairs:
    """Watts and Strogatz: each link in turn may move its far end to a node that its near end is not linked to."""
    key, draws = stream(seed, 0, NETWORK), len(pairs)
    linked = set(np.minimum(pairs[:, 0], pairs[:, 1]) * nodes + np.maximum(pairs[:, 0], pairs[:, 1]))
    degrees = np.bincount(pairs.ravel())
    for index, (a, b) in enumerate(pairs):
        if uniform(draw(key, index)) < chance and degrees[a] < nodes - 1:
            new = a
            while new == a or min(a, new) * nodes + max(a, new) in linked:
                new, draws = below(draw(key, draws), nodes)[0], draws + 1
            linked.remove(min(a, b) * nodes + max(a, b))
            linked.add(min(a, new) * nodes + max(a, new))
            degrees[b], degrees[new], pairs[index, 1] = degrees[b] - 1, degrees[new] + 1, new
    return pairs


@kernel
def _paired_stubs(seed: int, nodes: int, degree: int) -> Pairs:
    """Steger and Wormald: join free link ends at random, refuse loops and repeats, and start again when stuck."""
    key, draws = stream(seed, 0, NETWORK), 0
    while True:
        stubs, linked, refused = np.repeat(np.arange(nodes), degree), set([0][:0]), 0
        free = len(stubs)  # the joined ones gather in pairs at the end
        while free and refused < 1000:
            i, bits = below(draw(key, draws), free)
            j, draws, refused = below(bits, free)[0], draws + 1, refused + 1
            a, b = min(stubs[i], stubs[j]), max(stubs[i], stubs[j])
            if a != b and a * nodes + b not in linked:
                linked.add(a * nodes + b)
                for index in (max(i, j), min(i, j)):
                    free -= 1
                    stubs[index], stubs[free] = stubs[free], stubs[index]
                refused = 0
        if not free:
            return stubs.reshape(-1, 2)


def _pairs_not_in(pairs: Pairs, nodes: int) -> Pairs:
    is_linked = np.tri(nodes, dtype=bool)
    is_linked[pairs.min(axis=1), pairs.max(axis=1)] = True
    return np.argwhere(~is_linked)


def _random_regular(seed: int, nodes: int, degree: int) -> Pairs:
    """A dense one is the complement of a sparse one, which seldom gets stuck."""
    if 2 * degree < nodes:
        return _paired_stubs(seed, nodes, degree)
    return _pairs_not_in(_paired_stubs(seed, nodes, nodes - 1 - degree), nodes)


@lru_cache(maxsize=2)
def generated_network(kind: str, nodes: int, degree: float, rewiring: float, seed: int) -> Network:
    """The values must have been checked. Only `watts_strogatz` uses `rewiring`."""
    makers: dict[str, Callable[[], Pairs]] = {
        "ring": lambda: _ring(nodes, int(degree)),
        "star": lambda: np.stack([np.zeros(nodes - 1, np.int64), np.arange(1, nodes)], axis=1),
        "complete": lambda: np.stack(np.triu_indices(nodes, 1), axis=1),
        "random_regular": lambda: _random_regular(seed, nodes, int(degree)),
        "erdos_renyi": lambda: _erdos_renyi(seed, nodes, degree / (nodes - 1)),
        "watts_strogatz": lambda: _rewired(seed, nodes, _ring(nodes, int(degree)), rewiring),
        "barabasi_albert": lambda: _barabasi_albert(seed, nodes, int(degree) // 2),
        "honeycomb": lambda: _periodic_lattice(kind, math.isqrt(nodes // 2)),
        "kagome": lambda: _periodic_lattice(kind, math.isqrt(nodes // 3)),
    }
    return Network(nodes, lambda: in_order(makers[kind]()), kind, degree=degree)
