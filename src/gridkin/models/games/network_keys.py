"""A scenario's `network`."""

from typing import Annotated, Any, Literal, NoReturn, Self

from pydantic import Field, PlainSerializer, model_validator

from gridkin.core import limits
from gridkin.core.errors import Refusal
from gridkin.core.graphs import NODES_IN_A_UNIT_CELL, generated_network
from gridkin.core.keys import WORD, Section, at_most_one
from gridkin.core.numbers import REAL, WHOLE, Chance
from gridkin.core.structure import Network
from gridkin.models.keys import FileName, Side

Kind = Literal[
    "ring",
    "star",
    "complete",
    "random_regular",
    "erdos_renyi",
    "watts_strogatz",
    "barabasi_albert",
    "honeycomb",
    "kagome",
]
# The keys that each kind needs. A file needs none.
KEYS_OF_KIND = {
    **dict.fromkeys(("star", "complete"), ("nodes",)),
    **dict.fromkeys(("ring", "random_regular", "erdos_renyi", "barabasi_albert"), ("nodes", "degree")),
    "watts_strogatz": ("nodes", "degree", "rewiring"),
    **dict.fromkeys(NODES_IN_A_UNIT_CELL, ("size",)),
}
_AS_WHOLE_IF_IT_IS = PlainSerializer(lambda number: int(number) if number == int(number) else number)
RANDOM_KINDS = ("random_regular", "erdos_renyi", "watts_strogatz", "barabasi_albert")


def _not_read() -> NoReturn:
    raise Refusal("network.file: the network that it held is missing")


class NetworkKeys(Section):
    """An undirected and unweighted network, in place of a lattice."""

    kind: Annotated[Kind, WORD] | None = None
    """Which network to make. The seed decides a random one."""
    nodes: Annotated[int, Field(ge=2, le=limits.NODES), WHOLE] | None = None
    """The number of nodes."""
    degree: Annotated[float, Field(gt=0), REAL, _AS_WHOLE_IF_IT_IS] | None = None
    """The mean number of neighbours. A ring has 2 by default."""
    rewiring: Chance | None = None
    """For `watts_strogatz`: each link's chance to be moved."""
    size: Side | None = None
    """For `honeycomb` and `kagome`, which are periodic: they have 2 and 3 × size² nodes."""
    file: FileName = None
    """Instead of a kind: an edge list, GraphML, or a cube. The path is relative to the scenario's file."""
    header: bool | None = None
    """Whether an edge list's first line is a header. It is needed only if that line could also be a link."""

    @classmethod
    def complete(cls, keys: dict[str, Any]) -> dict[str, Any]:
        if at_most_one(keys, "kind", "file") is None:
            raise ValueError("give a kind or a file")
        is_ring = str(keys.get("kind")).strip().casefold() == "ring"
        return keys | {"degree": 2} if is_ring and keys.get("degree") is None else keys

    @model_validator(mode="after")
    def _check_keys_of_kind(self) -> Self:
        needed = KEYS_OF_KIND[self.kind] if self.kind else ()
        for key, value in self:
            if value is None and key in needed:
                raise ValueError(f"{self.kind} needs the key {key}")
            if value is not None and key not in (("kind", *needed) if self.kind else ("file", "header", "nodes")):
                raise ValueError(f"{self.kind or 'a file'} does not take the key {key}")
        if self.degree is not None:
            self._check_degree(self.degree)
        if self.count > limits.NODES or self.count * self._mean_degree / 2 > limits.EDGES:
            raise ValueError(f"it is past the limit of {limits.NODES:,} nodes or {limits.EDGES:,} links")
        return self

    def _check_degree(self, degree: float) -> None:
        if degree > self.count - 1 and not (self.kind == "barabasi_albert" and degree / 2 < self.count):
            raise ValueError(f"a degree of {degree:g} needs more than {self.count} nodes")
        if self.kind == "random_regular" and (degree % 1 or self.count * degree % 2):
            raise ValueError("random_regular needs a whole degree, and an even degree or an even number of nodes")
        if self.kind not in ("random_regular", "erdos_renyi") and degree % 2:
            raise ValueError(f"{self.kind} needs an even degree, not {degree:g}")

    @property
    def count(self) -> int:
        """The number of nodes. For a file it is 0 until that has been read."""
        return NODES_IN_A_UNIT_CELL[str(self.kind)] * self.size**2 if self.size else self.nodes or 0

    @property
    def _mean_degree(self) -> float:
        """Of a star, nearly. Of a file, 0."""
        return self.degree or {"star": 2, "complete": self.count - 1, "honeycomb": 3, "kagome": 4}.get(
            str(self.kind), 0
        )

    def network(self, seed: int) -> Network:
        if self.kind is None:
            return Network(self.count, _not_read)
        seed = seed if self.kind in RANDOM_KINDS else 0  # so that replicates share the others
        return generated_network(self.kind, self.count, self._mean_degree, self.rewiring or 0.0, seed)
