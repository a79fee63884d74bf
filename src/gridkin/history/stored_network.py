"""A network in a cube: the names of its nodes, and its links."""

import numpy as np

from gridkin.core import limits
from gridkin.core.structure import Network
from gridkin.history.layout import Layout, Variable
from gridkin.history.stored import Source, as_text


def add_network(layout: Layout, network: Network) -> None:
    layout.axis("node", "name of the node", network.names)
    about = {"long_name": "positions along node of the two nodes of a link, from 0", "units": "1"}
    layout.variables["edges"] = Variable(("edge", "end"), network.edges.dtype, about, network.edges)


def read_network(source: Source, planned: Network) -> Network | None:
    """The stored network in place of the one that the scenario plans. None unless it is whole and sound."""
    (count, *ends), (nodes, *letters) = source.shape("edges") or (0,), source.shape("node") or (0,)
    if ends != [2] or count > limits.EDGES or nodes != planned.nodes or np.prod(letters) > 4 * limits.NODE_NAME:
        return None
    edges, names = source.read("edges"), source.read("node")
    if edges.dtype.kind not in "iu" or not ((edges >= 0) & (edges < nodes) & (edges[:, :1] < edges[:, 1:])).all():
        return None
    edges = edges.astype(np.int32)
    return Network(nodes, lambda: edges, planned.kind, names if names.dtype.kind in "iu" else as_text(names))
