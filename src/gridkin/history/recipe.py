"""A *recipe* is everything that determines a history: a model with its scenario, the start, and edits made by hand."""

import bisect
import json
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from pydantic import Field, JsonValue

from gridkin.core import limits
from gridkin.core.errors import Refusal
from gridkin.core.geometry import Frame, Numbers, State
from gridkin.core.keys import Section, fold
from gridkin.core.numbers import Natural
from gridkin.models.keys import Scenario
from gridkin.models.model import Model

_FIXED_KEYS = ("model", "size", "network", "generations", "record_every", "initial")


class GivenStart(NamedTuple):
    """A start that the scenario's keys and seed do not make, such as a file's. Its cube has to store it."""

    lattice: State  # generation 0, before any edit
    open_plane: bool = False  # the size was chosen so that the edges cannot matter within `generations`
    numbers: Numbers | None = None  # if a cube gave them too


class Edit(Section):
    """A change by hand. Its generation's frame shows the cells, and the next generation is made with the keys."""

    generation: Natural
    cells: tuple[tuple[Natural, Natural, Natural], ...] = ()
    """[y, x, state code], drawn in order."""
    changes: dict[str, JsonValue] = Field(default={}, alias="set")
    """Dotted scenario keys, with their new values."""

    def __str__(self) -> str:
        painted = [f"{len(self.cells):,} cells painted"] if self.cells else []
        changes = [*painted, *(f"{key} = {json.dumps(value)}" for key, value in self.changes.items())]
        return f"generation {self.generation}: {', '.join(changes)}"


def frame_count(scenario: Scenario) -> int:
    return 1 + -(-scenario.generations // scenario.record_every)


def history_bytes(model: Model, cell_bytes: int) -> int:
    """The size of a run's cube before compression."""
    scenario, columns = model.scenario, 1 + len(model.codes.kinds) + len(model.codes.transitions)
    cell_bytes += 8 * len(model.codes.numbers)
    return frame_count(scenario) * scenario.cells * cell_bytes + 8 * columns * (scenario.generations + 1)


def check_history_size(model: Model, cell_bytes: int, limit: int, remedy: str) -> None:
    if (frames := frame_count(model.scenario)) > limits.FRAMES:
        raise Refusal(f"generations: {frames:,} frames are past the limit of {limits.FRAMES:,}; {remedy}")
    if (size := history_bytes(model, cell_bytes)) > limit:
        sizes = f"{size / 2**30:,.1f} GiB, past the limit of {limit / 2**30:,.0f} GiB"
        raise Refusal(f"generations: at this size the history takes {sizes}; {remedy}")


@dataclass(frozen=True, eq=False)
class Recipe:
    """Making one checks it, and allocates no lattice."""

    model: Model  # with the parameters that the run starts with
    start: GivenStart | None = None  # None if the model makes it
    edits: tuple[Edit, ...] = ()  # in order of generation
    _models: dict[int, Model] = field(init=False, repr=False)  # by the generation from which each is in force

    def __post_init__(self) -> None:
        model, earliest, last_code = self.model, 0, self.model.codes.last
        object.__setattr__(self, "_models", {0: model})
        model.dynamics.check()
        for edit in self.edits:
            self._check(edit, earliest)
            earliest = edit.generation
            if edit.changes:
                model = self._models[edit.generation] = model.with_keys(edit.changes)
                model.dynamics.check()
                if not self.can_follow(model):
                    raise Refusal("neighbourhood: a run cannot change between square and hexagonal cells")
        if self.start is None and self.scenario.initial.file is not None:
            raise Refusal("initial.file: the start that it held is missing")
        if self.start is not None and (code := int(self.start.lattice.max())) > last_code:
            raise Refusal(f"initial.file: {code} is not a state code here; they run from 0 to {last_code}")

    def _check(self, edit: Edit, earliest: int) -> None:
        height, width = self.scenario.shape
        if not earliest <= edit.generation <= self.scenario.generations:
            raise Refusal(f"edits: generation {edit.generation} is out of order, or past the end of the run")
        for y, x, code in edit.cells:
            if y >= height or x >= width or code > self.model.codes.last:
                raise Refusal(f"edits: {[y, x, code]} is not one of its cells with one of its state codes")
        self.check_changes(edit.changes)

    def check_changes(self, keys: Iterable[str]) -> None:
        for key in keys:
            if not self.can_change(key):
                raise Refusal(f"{key}: this key cannot change during a run")

    def can_change(self, key: str) -> bool:
        """Whether an edit may set this dotted key."""
        return fold(key.partition(".")[0]) not in (*_FIXED_KEYS, *self.model.codes.settings)

    def can_follow(self, model: Model) -> bool:
        """Whether its cells have the shape that they had when the run began."""
        return model.structure.is_hexagonal == self.model.structure.is_hexagonal

    def with_length(self, **keys: int) -> Self:
        """The same, with other values for `generations` or `record_every`. Edits past the end are left out."""
        model = self.model.with_keys(keys)
        edits = tuple(edit for edit in self.edits if edit.generation <= model.scenario.generations)
        return replace(self, model=model, edits=edits)

    @property
    def scenario(self) -> Scenario:
        return self.model.scenario

    @property
    def open_plane(self) -> bool:
        return self.start is not None and self.start.open_plane

    def model_at(self, generation: int) -> Model:
        """The model with the parameters that make the generation after this one."""
        return self._models[self._model_changes[max(0, bisect.bisect_right(self._model_changes, generation) - 1)]]

    @cached_property
    def _model_changes(self) -> list[int]:
        return list(self._models)

    @cached_property
    def edited(self) -> list[int]:
        """The generations that have edits, in order."""
        return sorted({edit.generation for edit in self.edits})

    def start_lattice(self) -> State:
        """Generation 0 before any edit, as a new array."""
        return self.model.dynamics.start() if self.start is None else self.start.lattice.copy()

    def first_frame(self) -> Frame:
        if self.start is not None and self.start.numbers is not None:
            return self.edit(0, Frame(self.start_lattice(), self.start.numbers))
        return self.edit(0, self.model.dynamics.first_frame(self.start_lattice()))

    def edit(self, generation: int, frame: Frame) -> Frame:
        """`frame` in the run's type, with this generation's cells drawn on it. It may have the same arrays."""
        state = frame.state.astype(self.dtype, copy=False)
        for edit in self.edits:
            if edit.generation == generation:
                for y, x, code in edit.cells:
                    state[y, x] = code
        return frame._replace(state=state)

    @cached_property
    def largest_code(self) -> int:
        """The largest state code that the run can reach."""
        given = self.model.dynamics.start_codes() if self.start is None else np.unique(self.start.lattice)
        painted = [code for edit in self.edits for _, _, code in edit.cells]
        codes = np.concatenate([[1, *painted], np.asarray(given, np.int64)])
        for model in self._models.values():
            codes = np.asarray(model.dynamics.reachable_codes(codes[codes > 0]))
        return int(codes.max())

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        return np.min_scalar_type(self.largest_code)

    @property
    def frame_bytes(self) -> int:
        return self.scenario.cells * (self.dtype.itemsize + 8 * len(self.model.codes.numbers))

    @property
    def nbytes(self) -> int:
        return history_bytes(self.model, self.dtype.itemsize)

    def seconds_to_compute(self, generations: int) -> float:
        """Roughly, on one core."""
        return self.scenario.cells * generations / self.model.dynamics.speed(self.largest_code)

    def records(self, generation: int) -> bool:
        return generation % self.scenario.record_every == 0 or generation == self.scenario.generations

    def check_size(self, limit: int = limits.CUBE_BYTES, remedy: str = "raise record_every") -> None:
        check_history_size(self.model, self.dtype.itemsize, limit, remedy)
