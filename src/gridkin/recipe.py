"""Everything that determines a history: a scenario, a start that came from a file, and edits made by hand."""

import bisect
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from pydantic import Field, JsonValue

from gridkin import limits
from gridkin.errors import Refusal
from gridkin.inputs.keys import Section, fold, value_at, with_keys
from gridkin.inputs.numbers import Natural
from gridkin.lattice.geometry import State
from gridkin.models import model_named
from gridkin.models.base import Model
from gridkin.models.common_keys import Scenario

FIXED_KEYS = ("model", "size", "generations", "record_every", "initial")


def parse_scenario(keys: Mapping[str, Any]) -> Scenario:
    return model_named(value_at(keys, "model")).keys.parse(keys)


def model_of(scenario: Scenario) -> Model[Any]:
    return model_named(scenario.model)(scenario)


class Edit(Section):
    """A change by hand. Its generation's frame shows the cells, and the next generation is made with the keys."""

    generation: Natural
    cells: tuple[tuple[Natural, Natural, Natural], ...] = ()
    """[y, x, state code], drawn in order."""
    changes: dict[str, JsonValue] = Field(default={}, alias="set")
    """Dotted scenario keys, with their new values."""


@dataclass(frozen=True, eq=False)
class Recipe:
    """Making one checks it, and allocates no lattice."""

    scenario: Scenario
    start: State | None = None  # generation 0 before any edit, if `initial.file` gave it
    edits: tuple[Edit, ...] = ()  # in order of generation
    open_plane: bool = False  # the size was chosen so that the edges cannot matter within `generations`
    _models: dict[int, Model[Any]] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        model = model_of(self.scenario)
        object.__setattr__(self, "_models", {0: model})
        for index, edit in enumerate(self.edits):
            if not (self.edits[index - 1].generation if index else 0) <= edit.generation <= self.scenario.generations:
                raise Refusal(f"edits: generation {edit.generation} is out of order, or past the end of the run")
            for y, x, code in edit.cells:
                if y >= self.scenario.size[0] or x >= self.scenario.size[1] or code > model.last_code:
                    raise Refusal(f"edits: {[y, x, code]} is not a cell of this lattice with one of its state codes")
            for key in edit.changes:
                if fold(key.partition(".")[0]) in (*FIXED_KEYS, *model.fixed_keys):
                    raise Refusal(f"{key}: this key cannot change during a run")
            if edit.changes:
                model = model_of(parse_scenario(with_keys(model.scenario.dump(), edit.changes)))
                self._models[edit.generation] = model
        if (self.start is None) != (self.scenario.initial.file is None):
            raise Refusal("initial.file: the start that it held is missing")
        if self.start is not None and (code := int(self.start.max())) > model.last_code:
            raise Refusal(f"initial.file: {code} is not a state code here; they run from 0 to {model.last_code}")

    def but(self, **keys: Any) -> Self:
        """The same, with other values for `generations` or `record_every`. Edits past the end are left out."""
        scenario = self.scenario.parse(self.scenario.dump() | keys)
        return replace(
            self, scenario=scenario, edits=tuple(e for e in self.edits if e.generation <= scenario.generations)
        )

    @property
    def model(self) -> Model[Any]:
        """With the parameters that the run starts with."""
        return self._models[0]

    def model_at(self, generation: int) -> Model[Any]:
        """With the parameters that make the generation after this one."""
        return self._models[self._changes[max(0, bisect.bisect_right(self._changes, generation) - 1)]]

    @cached_property
    def _changes(self) -> list[int]:
        return list(self._models)

    @cached_property
    def edited(self) -> list[int]:
        """The generations that have edits, in order."""
        return sorted({edit.generation for edit in self.edits})

    @property
    def steady_from(self) -> int:
        """The generation from which nothing is edited and every step follows the same rule."""
        return max([self.model_at(self.scenario.generations).steady_from, *self.edited[-1:]])

    def first_state(self) -> State:
        return self.edit(0, model_of(self.scenario).start(None) if self.start is None else self.start.copy())

    def edit(self, generation: int, state: State) -> State:
        """`state` in the run's type, with this generation's cells drawn on it. It may be the same array."""
        state = state.astype(self.dtype, copy=False)
        for edit in self.edits:
            for y, x, code in edit.cells if edit.generation == generation else ():
                state[y, x] = code
        return state

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        """The smallest unsigned type that fits every code the run can reach."""
        given = self.model.start_codes() if self.start is None else np.unique(self.start)
        codes = np.array([1, *(code for edit in self.edits for _, _, code in edit.cells)])
        codes = np.concatenate([codes, np.asarray(given, np.int64)])
        for model in self._models.values():
            codes = np.asarray(model.reachable(codes[codes > 0]))
        return np.min_scalar_type(int(codes.max()))

    def records(self, generation: int) -> bool:
        return generation % self.scenario.record_every == 0 or generation == self.scenario.generations

    @property
    def frame_count(self) -> int:
        return 1 + -(-self.scenario.generations // self.scenario.record_every)

    @property
    def nbytes(self) -> int:
        """The size of the history before compression."""
        counts = 1 + len(self.model.kinds) + len(self.model.transitions)
        return self.frame_count * self.scenario.cells * self.dtype.itemsize + 8 * counts * (
            self.scenario.generations + 1
        )

    def check_output(self, limit: int = limits.CUBE_BYTES, remedy: str = "raise record_every") -> None:
        if self.frame_count > limits.FRAMES:
            raise Refusal(f"generations: {self.frame_count:,} frames are past the limit of {limits.FRAMES:,}; {remedy}")
        if self.nbytes > limit:
            sizes = f"{self.nbytes / 2**30:,.1f} GiB, past the limit of {limit / 2**30:,.0f} GiB"
            raise Refusal(f"generations: at this size the history takes {sizes}; {remedy}")
