"""A scenario's network from a file or from networkx, and a start on any network from a file."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from gridkin.core.errors import Refusal, blaming, quoted
from gridkin.core.geometry import State
from gridkin.core.keys import value_at, with_keys
from gridkin.core.structure import Network
from gridkin.history.cube import Cube
from gridkin.models.model import Model
from gridkin.scenario.formats.detection import kind_of_file
from gridkin.scenario.formats.edge_lists import read_edge_list
from gridkin.scenario.formats.named_graphs import from_networkx, is_networkx_graph, read_graphml
from gridkin.scenario.formats.node_tables import read_node_table
from gridkin.scenario.start_files import read_start, reading

FROM_NETWORKX = "(a networkx graph)"  # stands for the name of a file


@lru_cache(maxsize=2)
def _read(path: Path, version: object, has_header: bool | None) -> Network:
    if (kind := kind_of_file(path)) == "cube":
        with Cube(path) as cube:
            if (stored := cube.model.network) is None:
                raise Refusal("it is a run on a lattice, which holds no network")
        return Network(stored.nodes, lambda: stored.edges, names=stored.names)
    if kind == "array":
        raise Refusal("it is an array; save the links as text, with a line for each")
    with path.open("rb") as file:
        is_xml = file.read(100).lstrip(b"\xef\xbb\xbf \r\n\t").startswith((b"<?xml", b"<graphml", b"<!--"))
    return read_graphml(path) if is_xml else read_edge_list(path, has_header)


def _read_file(path: Path, header: object) -> Network:
    try:
        has_header = TypeAdapter[bool | None](bool | None).validate_python(header)
    except ValidationError:
        raise Refusal(f"network.header: should be true or false, not {quoted(header)}") from None
    with blaming(f"network.file: {path.name}"), reading(path) as version:
        return _read(path.resolve(), version, has_header)


def with_given_network(
    keys: Mapping[str, Any], path: Path | None, known: Network | None
) -> tuple[Mapping[str, Any], Network | None]:
    """The network that the keys give, unless a generator makes it; and the keys with its name and its number of nodes.

    `path` is that of `network.file`. `known` is what that file held, if it has been read before.
    """
    if is_networkx_graph(graph := value_at(keys, "network")):
        with blaming("network"):
            network = from_networkx(graph)
        return with_keys(keys, {"network": {"file": FROM_NETWORKX, "nodes": network.nodes}}), network
    if path is None or value_at(keys, "network.kind") is not None:
        return keys, None
    if path.name == FROM_NETWORKX and not known:
        raise Refusal("network.file: this network came from networkx; name its cube here")
    network = known or _read_file(path, value_at(keys, "network.header"))
    if (nodes := value_at(keys, "network.nodes")) is not None and str(nodes) != str(network.nodes):
        raise Refusal(f"network.nodes: the file has {network.nodes:,} nodes, not {quoted(nodes)}")
    return with_keys(keys, {"network.file": path.name, "network.nodes": network.nodes}), network


def start_on_network(path: Path, model: Model, network: Network) -> State:
    with reading(path):
        if kind_of_file(path) not in ("array", "cube"):
            return model.dynamics.start_from_codes(read_node_table(path, network, model.codes))
    cells: Any = read_start(path, model, network.nodes).cells
    if cells.shape != network.shape:
        found = f"{cells.size:,} nodes" if len(cells) == 1 else "{} x {} cells".format(*cells.shape)
        raise Refusal(f"it has {found}, and the network has {network.extent}")
    return model.dynamics.start_from_pattern(cells) if cells.dtype == bool else model.dynamics.start_from_codes(cells)
