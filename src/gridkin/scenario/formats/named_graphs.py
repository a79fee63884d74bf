"""A network from nodes that have names: those of an edge list, of GraphML or of a networkx graph."""

import re
from numbers import Number
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

import numpy as np
from numpy.typing import NDArray

from gridkin.core import limits
from gridkin.core.errors import Refusal, quoted
from gridkin.core.structure import Network, in_order

_NUMBER = re.compile(r"[-+]?\d{1,40}(\.\d{0,40})?([eE][-+]?\d{1,3})?", re.ASCII)


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


def check_weight(name: object, weight: object) -> None:
    if weight != 1:
        raise Refusal(f"a link has the {quoted(name)} {quoted(weight)}, and a network must be unweighted")


def _as_array(names: list[str]) -> NDArray[Any]:
    """Whole numbers if all the names are, however they are written: `numpy.savetxt` writes 1 as 1.000e+00."""
    if all(map(is_number, names)):
        numbers = np.array(names, float)
        if (numbers == numbers.round()).all() and np.abs(numbers).max() < 2**53:
            if len(np.unique(numbers)) < len(names):
                raise Refusal("a node's number is written in two ways, as 7 and 07 are; write each in one way")
            return numbers.astype(np.int32 if np.abs(numbers).max() < 2**31 else np.int64)
    if len(longest := max(names, key=len)) > limits.NODE_NAME:
        raise Refusal(f"the name {quoted(longest)} is past the limit of {limits.NODE_NAME} characters")
    return np.array(names)


def network_of(names: list[str], pairs: NDArray[Any]) -> Network:
    """`pairs` has indices into `names`. The nodes are sorted by name, so the order of the links does not matter.

    Every link is listed once, or every link once in each direction.
    """
    if not 2 <= len(names) <= limits.NODES:
        raise Refusal(f"it has {len(names):,} nodes, and a network has from 2 to {limits.NODES:,}")
    order = np.argsort(labels := _as_array(names))
    labels, pairs = labels[order], np.argsort(order)[pairs]

    def refuse_any(wrong: NDArray[Any], problem: str) -> None:
        if len(wrong):
            raise Refusal(problem.format(*(quoted(name) for name in labels[wrong[0]].tolist())))

    refuse_any(pairs[pairs[:, 0] == pairs[:, 1]], "node {} is linked to itself, which a network does not allow")
    forwards, backwards = (in_order(pairs[chosen]) for chosen in (pairs[:, 0] < pairs[:, 1], pairs[:, 0] > pairs[:, 1]))
    for listed in (forwards, backwards):
        repeats = listed[1:][(listed[1:] == listed[:-1]).all(axis=1)]
        refuse_any(repeats, "the link of {} and {} is listed twice, and a network must be unweighted")
    edges = forwards if np.array_equal(forwards, backwards) else in_order(pairs)
    problem = "the link of {} and {} is listed in both directions, and some others are not, so it may be directed"
    refuse_any(edges[1:][(edges[1:] == edges[:-1]).all(axis=1)], problem)
    if len(edges) > limits.EDGES:
        raise Refusal(f"it is past the limit of {limits.EDGES:,} links")
    return Network(len(labels), lambda: edges, names=labels)


def is_networkx_graph(value: object) -> bool:
    return hasattr(value, "is_directed") and hasattr(value, "edges")


def from_networkx(graph: Any) -> Network:
    if graph.is_directed():
        raise Refusal("it is directed, and a network must be undirected")
    for *_, attributes in graph.edges(data=True):
        for name, value in attributes.items():
            if str(name).casefold() == "weight" or (isinstance(value, Number) and name not in ("id", "key")):
                check_weight(name, value)
    numbers = {node: number for number, node in enumerate(graph)}
    if len(names := list(dict.fromkeys(str(node).strip() for node in graph))) < len(numbers):
        raise Refusal("two of its nodes have the same name as text, as 1 and '1' do")
    ends = np.fromiter((numbers[node] for edge in graph.edges() for node in edge), np.int32)
    return network_of(names, ends.reshape(-1, 2))


def read_graphml(path: Path) -> Network:
    import networkx as nx  # slow to import

    if path.stat().st_size > limits.GRAPHML_BYTES:
        raise Refusal(f"it is past the limit of {limits.GRAPHML_BYTES:,} bytes for GraphML; save it as an edge list")
    try:
        with path.open("rb") as file:
            graph = nx.read_graphml(file)
    except (nx.NetworkXError, ParseError, LookupError, ValueError) as error:
        raise Refusal(f"it is not GraphML that can be read: {str(error)[:200]}") from None
    return from_networkx(graph)


def write_graphml(network: Network, path: Path) -> None:
    import networkx as nx

    (graph := nx.Graph()).add_nodes_from(network.names.tolist())
    graph.add_edges_from(network.names[network.edges].tolist())
    nx.write_graphml(graph, path)
