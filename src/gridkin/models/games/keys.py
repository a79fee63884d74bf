"""The keys that the three games share. `games.py` adds each one's payoffs."""

from abc import abstractmethod
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from gridkin.core import limits
from gridkin.core.errors import Refusal, quoted, suggestion
from gridkin.core.geometry import Cell
from gridkin.core.graphs import NODES_IN_A_UNIT_CELL
from gridkin.core.keys import WORD, fold, value_at
from gridkin.core.numbers import REAL, WHOLE, Chance
from gridkin.core.structure import Lattice, Structure
from gridkin.models.games.network_keys import NetworkKeys
from gridkin.models.games.start_keys import PlayersInitial
from gridkin.models.keys import Scenario

EMPTY = 0
LATTICE_KEYS = ("size", "boundary", "neighbourhood", "radius")
PARAMETERS = {  # the keys that only some update rules use
    "noise": ("fermi",),
    "exponent": ("proportional",),
    "selection": ("death_birth", "birth_death"),
}

Update = Literal["best", "fermi", "replicator", "proportional", "death_birth", "birth_death"]
Timing = Literal["synchronous", "random_sequential", "continuous"]
Matrix = tuple[tuple[Fraction, ...], ...]  # what the row's strategy gets from the column's


class PlayersScenario(Scenario):
    """A run of a game. The defaults are the dilemma's."""

    plays_in_groups: ClassVar[bool] = False
    if TYPE_CHECKING:  # each game has it, as a key or as a constant

        @property
        def strategies(self) -> tuple[str, ...]: ...

    neighbourhood: Annotated[Literal["moore", "von_neumann", "hexagonal"], WORD] = "moore"
    """The eight surrounding cells, the four that share a side, or six on a lattice of hexagons."""
    radius: Annotated[int, Field(ge=1, le=limits.RADIUS), WHOLE] = 1
    """A cell's neighbours are all the cells within this many steps."""
    network: NetworkKeys | None = None
    """A network in place of the lattice."""
    self_interaction: bool = True
    """Whether each player also plays one game against itself."""
    score: Annotated[Literal["sum", "mean"], WORD] = "sum"
    """The sum of a player's payoffs, or their mean over the games that it played."""
    update: Annotated[Update, WORD] = "best"
    """How a site chooses whom to copy."""
    noise: Annotated[float, Field(gt=0), REAL] = 0.1
    """For `fermi`: the larger, the less the scores matter."""
    exponent: Annotated[float, Field(ge=0), REAL] = 1.0
    """For `proportional`: a player's weight is its score to this power."""
    selection: Chance | None = None
    """For `death_birth` and `birth_death`, which need it: w in a player's weight 1 − w + w × score."""
    mutation: Chance = 0.0
    """An updated player's chance to take a strategy at random, which may be its own."""
    timing: Annotated[Timing, WORD] = "synchronous"
    """All sites at once, one at a time at sites drawn with replacement, or each by its own Poisson clock."""
    empty: Annotated[Literal["colonised", "vacant"], WORD] = "colonised"
    """Whether players spread into empty sites."""
    initial: PlayersInitial
    """Generation 0."""

    @abstractmethod
    def payoffs_from_others(self, group_size: Any) -> list[list[Any]]:
        """[own][other]: what a player gets for each other player in a game. The size may be an array of floats."""

    @abstractmethod
    def payoffs_from_itself(self, group_size: Any) -> list[Any]:
        """By strategy: what a player gets besides."""

    @classmethod
    def complete(cls, keys: dict[str, Any]) -> dict[str, Any]:
        if keys.get("network") is None:
            return keys
        for key in (*LATTICE_KEYS, "initial.cells", "initial.blocks", "initial.at"):
            if value_at(keys, key) not in (None, [], ()):
                remedy = "use initial.nodes" if "." in key else "leave it out"
                raise ValueError(f"{key}: this key is for a lattice, and the scenario has a network; {remedy}")
        return {key: value for key, value in keys.items() if key not in LATTICE_KEYS}

    def dump(self) -> dict[str, Any]:
        return {key: value for key, value in super().dump().items() if not (self.network and key in LATTICE_KEYS)}

    @property
    def shape(self) -> Cell:
        return (1, self.network.count) if self.network else self.size

    def structure(self) -> Structure:
        if self.network:
            return self.network.network(self.seed)
        return Lattice(self.size, self.periodic, self.neighbourhood, self.radius)

    def keys_for_sites(self, side: int) -> dict[str, Any]:
        if self.network is None:
            return super().keys_for_sites(side)
        if self.network.kind in NODES_IN_A_UNIT_CELL:
            return {"network.size": round(side / NODES_IN_A_UNIT_CELL[self.network.kind] ** 0.5)}
        if self.network.kind in (None, "star", "complete"):
            raise Refusal("network: a threshold needs a kind of network that can grow with its degree unchanged")
        return {"network.nodes": side**2}

    @model_validator(mode="after")
    def _check_lattice(self) -> Self:
        if self.network:
            return self
        if self.initial.nodes:
            raise ValueError("initial.nodes: this key is for a network; use initial.cells")
        if self.periodic and min(self.size) <= 2 * self.radius:
            raise ValueError(f"radius: {self.radius} needs a torus with sides of {2 * self.radius + 1} or more")
        if self.periodic and self.neighbourhood == "hexagonal" and self.size[0] % 2:
            raise ValueError(f"size: a hexagonal torus needs an even height, not {self.size[0]}")
        return self

    @model_validator(mode="after")
    def _check_start(self) -> Self:
        kinds = ("empty", *self.strategies)
        for key, name in self.initial.named_kinds.items():
            if name is not None and name not in map(fold, kinds):
                raise ValueError(f"initial.{key}: {quoted(name)} is not known; {suggestion(name, kinds)}")
        if self.cells:  # a network's file may not have been read yet
            self.check_count(self.initial.count)
        if self.initial.count is not None and self.initial.background == fold(self.strategies[0]):
            raise ValueError(f"initial: count places {self.strategies[0]}s, so the background must be something else")
        return self

    @model_validator(mode="after")
    def _check_update(self) -> Self:
        if self.update in PARAMETERS["selection"] and self.selection is None:
            raise ValueError(f"selection: this key is required for update: {self.update}")
        if self.update == "birth_death" and self.timing != "random_sequential":
            raise ValueError(f"timing: birth_death needs random_sequential, not {self.timing}")
        return self
