"""The state of a network as a table, with a row for each node: its name, and its state."""

import csv
import io
from pathlib import Path

import numpy as np

from gridkin.core.errors import Refusal, quoted
from gridkin.core.geometry import State
from gridkin.core.structure import Network
from gridkin.models.codes import Codes
from gridkin.scenario.formats.edge_lists import rows_of

_HEADER = ["node", "state"]
_NEEDS_MARK = tuple("-+=@#%'")  # a spreadsheet would take such a name for a formula, or `rows_of` for a comment


def as_node_table(state: State, network: Network) -> bytes:
    names = (
        f"'{name}" if isinstance(name, str) and name.startswith(_NEEDS_MARK) else name
        for name in network.names.tolist()
    )
    writer = csv.writer(text := io.StringIO(), lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_HEADER, *zip(names, state.ravel().tolist(), strict=True)])
    return text.getvalue().encode()


def read_node_table(path: Path, network: Network, codes: Codes) -> State:
    rows, state = rows_of(path), np.full(network.nodes, -1)
    if [field.casefold() for field in next(rows, (0, []))[1] if field] != _HEADER:
        raise Refusal("on a network, a start is a .npy, a cube, or a table with the header node,state")
    known = {str(code): code for code in range(codes.last + 1)}
    for line, (name, *fields) in rows:
        text = "".join(fields[:1])
        if (site := network.sites_by_name.get(name.removeprefix("'"))) is None or state[site] >= 0:
            raise Refusal(
                f"line {line:,}: node {quoted(name)} is {'not in the network' if site is None else 'repeated'}"
            )
        try:
            state[site] = known[text] if text in known else codes.code_of(text)
        except ValueError as error:
            raise Refusal(f"line {line:,}: {error}") from None
    if state.min() < 0:
        raise Refusal(f"it has no row for {network.name_of(int(state.argmin()))}")
    return state.astype(np.uint8)[None]
