"""The keys that every model's scenario has."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, field_validator, model_validator

from gridkin.core import limits
from gridkin.core.errors import quoted
from gridkin.core.geometry import Cell
from gridkin.core.keys import WORD, Section
from gridkin.core.numbers import WHOLE, Natural, Positive
from gridkin.core.structure import Lattice, Structure


def _pair(value: object) -> object:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if not isinstance(value, list | tuple):
        return value, value
    if len(value) != 2:
        raise ValueError(f"expected one number or [height, width], not {quoted(value)}")
    return value


def _path(value: object) -> object:
    return str(value) if hasattr(value, "__fspath__") else value


Side = Annotated[int, Field(ge=3, le=limits.SIDE), WHOLE]
Size = Annotated[tuple[Side, Side], BeforeValidator(_pair, json_schema_input_type=Side | tuple[Side, Side])]
Extent = Annotated[
    tuple[Positive, Positive], BeforeValidator(_pair, json_schema_input_type=Positive | tuple[Positive, Positive])
]
FileName = Annotated[str | None, BeforeValidator(_path)]
Boundary = Annotated[Literal["periodic", "fixed"], WORD]


class Block(Section):
    """A rectangle of cells. `[y, x]` is short for `{at: [y, x]}`."""

    at: tuple[Natural, Natural]
    """Its top left cell, as [y, x]."""
    size: Extent = (1, 1)
    """One number, or [height, width]."""

    @model_validator(mode="before")
    @classmethod
    def _from_cell(cls, given: Any) -> Any:
        if isinstance(given, Mapping | Block):
            return given
        if not isinstance(given, list | tuple):
            raise ValueError(f"expected [y, x], not {quoted(given)}; a list of one cell is [[y, x]]")
        return {"at": given}

    @property
    def region(self) -> tuple[slice, slice]:
        (y, x), (height, width) = self.at, self.size
        return slice(y, y + height), slice(x, x + width)


class Initial(Section):
    """Generation 0."""

    file: FileName = None
    """A pattern, a `.csv` or `.npy` of state codes, or a cube. The path is relative to the scenario's file."""
    at: tuple[Natural, Natural] | None = None
    """Where the top left cell of `file` goes, as [y, x]. By default it is centred."""
    generation: Natural | None = None
    """Which generation to take when `file` is a cube. By default, its last."""
    table: Annotated[Literal["grid", "cells"], WORD] | None = None
    """What a table or a `.npy` holds: a `grid` of state codes, or a row `y, x` for each of the `cells`."""
    labels: Annotated[Literal["none", "top", "left", "both"], WORD] | None = None
    """Where a grid in a table has labels, which are left out: in its `top` row, its `left` column, `both` or `none`."""
    cells: tuple[Block, ...] = ()
    """Single cells, each `[y, x]` or a mapping like a block's. They are drawn last."""
    blocks: tuple[Block, ...] = ()
    """Rectangles, drawn over whatever else the start holds."""

    @model_validator(mode="after")
    def _check_file_keys(self) -> Self:
        for key in ("at", "generation", "table", "labels"):
            if self.file is None and getattr(self, key) is not None:
                raise ValueError(f"{key} goes with file, which is not given")
        return self

    @property
    def rectangles(self) -> tuple[Any, ...]:
        """The blocks and the cells, in the order in which they are drawn."""
        return *self.blocks, *self.cells

    @property
    def is_random(self) -> bool:
        """Whether generation 0 may depend on the seed."""
        return True


class Scenario(Section):
    """One run."""

    first_keys: ClassVar[tuple[str, ...]] = ()  # the keys of its own that the model had when it was first released

    model: Annotated[str, WORD]
    """Which model runs: its name, or the file of a rule of your own."""
    size: Size = (30, 30)
    """One number, or [height, width]."""
    boundary: Boundary = "fixed"
    """`periodic` is a torus. With `fixed`, cells at the edges have fewer neighbours."""
    generations: Annotated[int, Field(ge=0, le=limits.GENERATIONS), WHOLE]
    """The last generation. The start is generation 0."""
    seed: Annotated[int, Field(ge=0, lt=2**63), WHOLE] = 0
    """Decides the start and every later draw."""
    record_every: Annotated[int, Field(ge=1, le=limits.GENERATIONS), WHOLE] = 1
    """Keep the lattice at multiples of this, and at the last generation. It never changes the history."""
    initial: Initial = Initial()
    """Generation 0."""

    @field_validator("size")
    @classmethod
    def _check_cells(cls, size: tuple[int, int]) -> tuple[int, int]:
        if size[0] * size[1] > limits.CELLS:
            raise ValueError(f"{size[0]} x {size[1]} is past the limit of {limits.CELLS:,} cells")
        return size

    @model_validator(mode="after")
    def _check_blocks_fit(self) -> Self:
        for key in ("cells", "blocks"):
            for index, block in enumerate(getattr(self.initial, key)):
                if any(part.stop > side for part, side in zip(block.region, self.size, strict=True)):
                    where = f"initial.{key}[{index}] at {list(block.at)}"
                    raise ValueError(f"{where} does not fit a lattice of {self.size[0]} x {self.size[1]}")
        return self

    @property
    def periodic(self) -> bool:
        return self.boundary == "periodic"

    @property
    def shape(self) -> Cell:
        """Of its state: the lattice's size, or one row with a network's nodes."""
        return self.size

    @property
    def cells(self) -> int:
        return self.shape[0] * self.shape[1]

    def structure(self) -> Structure:
        return Lattice(self.size, self.periodic)

    @property
    def steady_from(self) -> int:
        """The generation from which every step follows the same rule."""
        return 0

    def rule_at(self, generation: int) -> str | None:
        """The Life-like rule that makes the next generation, in a model that has the key `rule`."""
        return None

    def later_keys_at_default(self) -> list[str]:
        """They do not count in a run's id, so that adding a key to a model outdates no stored run."""
        later = type(self).model_fields.keys() - {*Scenario.model_fields, *self.first_keys}
        return [key for key in later if getattr(self, key) == type(self).model_fields[key].default]

    def check_count(self, count: int | None) -> None:
        if count is not None and count > self.cells:
            raise ValueError(f"initial.count: {count} is more than the {self.cells} cells that there are")

    def keys_for_sites(self, side: int) -> dict[str, Any]:
        """Those that give it about `side`² sites. The side is even."""
        return {"size": side}
