"""The cube: one run's history, with all that is needed to recompute it. docs/cube-format.md describes it."""

import json
import operator
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from gridkin.core import limits
from gridkin.core.errors import Refusal, blaming, quoted
from gridkin.core.geometry import Counts, Frame, Numbers
from gridkin.history.layout import Layout, Variable
from gridkin.history.recipe import Edit, GivenStart, Recipe
from gridkin.history.simulation import Segment
from gridkin.history.stored import Origin, Stored, TooNew, add_tallies, layout_with_provenance
from gridkin.history.stored_network import add_network, read_network
from gridkin.models.model import Model

BLOCK = 2**16  # generations whose tallies are read at once


def _site_axes(model: Model) -> dict[str, int]:
    """The dimensions of a stored frame, with their lengths."""
    return {"node": model.network.nodes} if model.network else dict(zip("yx", model.scenario.size, strict=True))


def cube_layout(recipe: Recipe) -> Layout:
    layout = layout_with_provenance(recipe, "cube")
    layout.attrs["open_plane"] = int(recipe.open_plane)
    layout.add("generation", ("generation",), "i8", "recorded generation")
    if network := recipe.model.network:
        add_network(layout, network)
    else:
        layout.axis("y", "row, downwards", np.arange(recipe.scenario.size[0], dtype=np.int32))
        layout.axis("x", "column", np.arange(recipe.scenario.size[1], dtype=np.int32))
    sites, shape = zip(*_site_axes(recipe.model).items(), strict=True)
    layout.add("state", ("generation", *sites), recipe.dtype, "state code", comment=recipe.model.codes.description)
    if names := recipe.model.codes.numbers:
        layout.axis("number", "name of a number that each site carries", names)
        layout.add("numbers", ("generation", *sites, "number"), "f8", "numbers that each site carries")
    layout.add("step", ("step",), "i8", "generation, recorded or not")
    add_tallies(layout, recipe.model, "step")
    if recipe.start is not None:
        about = {"long_name": "state code that initial.file gave", "units": "1"}
        start = recipe.start.lattice.astype(recipe.dtype).reshape(shape)
        layout.variables["start"] = Variable(sites, recipe.dtype, about, start)
        if (numbers := recipe.start.numbers) is not None:
            about = {"long_name": "numbers that initial.file gave", "units": "1"}
            layout.variables["start_numbers"] = Variable(
                (*sites, "number"), numbers.dtype, about, numbers.reshape(*shape, -1)
            )
    return layout


class Cube(Stored):
    """A stored history, read a part at a time."""

    def __init__(self, origin: Origin, made_from: Recipe | None = None) -> None:
        """Give `made_from` for a cube that was just recorded, to save reading its recipe back."""
        super().__init__(origin, "cube")
        self._made_from = made_from
        self.model, self._edits = (made_from.model, made_from.edits) if made_from else self._read_attributes()
        self.scenario = self.model.scenario
        source = self._source
        self._frame_shape = tuple(_site_axes(self.model).values())
        frames, *size = source.shape("state") or (0,)
        is_within = len(size) == len(self._frame_shape) and all(map(operator.le, size, self._frame_shape))
        if is_within and tuple(size) != self._frame_shape:
            whole = f"{'network' if self.model.network else 'lattice'} of {self.model.structure.extent}"
            raise Refusal(f"{self.name}: it holds only a part of its {whole}; select along generation alone")
        if source.shape("state") is not None and frames == 0:
            raise Refusal(f"{self.name}: it holds no generation")
        if (
            tuple(size) != self._frame_shape
            or not 0 < frames <= limits.FRAMES
            or source.shape("generation") != (frames,)
        ):
            raise self._damaged(f"state has the shape {source.shape('state')}, which does not fit its scenario")
        if self.model.network and not made_from:
            if (network := read_network(source, self.model.network)) is None:
                raise self._damaged("edges and node do not hold the network of its scenario")
            self.model = Model(self.model.definition, self.scenario, network)
        self.generations: Counts = self._whole_numbers("generation", slice(None)).astype(np.int64)
        self.last = int(self.generations[-1])  # before `scenario.generations` if the run was interrupted
        if self.generations[0] < 0 or self.last > self.scenario.generations or (np.diff(self.generations) <= 0).any():
            raise self._damaged("its generations do not rise, or pass those of its scenario")

    def _read_attributes(self) -> tuple[Model, tuple[Edit, ...]]:
        try:
            return self._read_model(), tuple(map(Edit.parse, json.loads(self.attrs["edits"])))
        except TooNew:
            raise
        except Refusal as error:
            raise self._damaged(str(error)) from None
        except (LookupError, ValueError, TypeError, AttributeError, RecursionError):
            raise self._damaged("its scenario or its edits cannot be read") from None

    def _damaged(self, problem: str) -> Refusal:
        return Refusal(f"{self.name}: not a sound cube: {problem}")

    def _whole_numbers(self, name: str, rows: int | slice) -> Any:
        values = self._source.read(name, rows)
        if values.dtype.kind not in "iu":
            raise self._damaged(f"{name} does not hold whole numbers")
        return values

    def _numbers(self, name: str, rows: int | slice) -> Numbers | None:
        if not (count := len(self.model.codes.numbers)):
            return None
        if (self._source.shape(name) or ())[isinstance(rows, int) :] != (*self._frame_shape, count):
            raise self._damaged(f"{name} does not hold the numbers of its rule")
        if (values := self._source.read(name, rows)).dtype.kind != "f":
            raise self._damaged(f"{name} does not hold numbers")
        return values.astype(float, copy=False).reshape(*self.scenario.shape, count)

    def _read_start(self) -> GivenStart | None:
        if self._source.shape("start") != self._frame_shape:
            return None
        lattice = self._whole_numbers("start", slice(None)).astype(np.uint32).reshape(self.scenario.shape)
        numbers = self._numbers("start_numbers", slice(None)) if self._source.shape("start_numbers") else None
        return GivenStart(lattice, str(self.attrs.get("open_plane")) == "1", numbers)

    @cached_property
    def recipe(self) -> Recipe:
        if self._made_from:
            return self._made_from
        try:
            recipe = Recipe(self.model, self._read_start(), self._edits)
        except Refusal as error:
            raise self._damaged(str(error)) from None
        for name, columns in (("population", self.model.codes.kinds), ("transitions", self.model.codes.transitions)):
            rows, *row_shape = self._source.shape(name) or (0,)
            if columns and (row_shape != [len(columns)] or not self.last < rows <= self.scenario.generations + 1):
                raise Refusal(f"{self.name}: {name} lacks the counts of some generations; keep all of it, and of step")
        if self._whole_numbers("step", slice(1)).tolist() != [0] and self.generations[0] > 0:
            raise Refusal(f"{self.name}: it lacks the counts of the first generations; keep all of step")
        return recipe

    @property
    def has_our_rules(self) -> bool:
        """Whether it can be recomputed."""
        try:
            self.check_rules()
        except Refusal:
            return False
        return True

    def check_rules(self) -> None:
        """Refuse to recompute what other rules made, or a rule that is not trusted."""
        made, ours = self.attrs.get("rules_version"), self.model.definition.rules_version
        if ours is None:
            problem = f"its model {quoted(self.scenario.model)} is not known here, so it cannot be recomputed"
            raise Refusal(f"{self.name}: {problem}; use the gridkin and the Python that made it")
        if str(made) != str(ours):
            remedy = "a rule has been fixed since" if isinstance(made, int) and made < ours else "upgrade gridkin"
            versions = f"version {quoted(made)} of the {self.scenario.model} rules, and this gridkin has version {ours}"
            raise Refusal(f"{self.name}: it was made by {versions}, so it cannot be recomputed; {remedy}")
        if source := self.model.definition.source:
            with blaming(self.name):
                source.check_trust()

    def stored_frame(self, index: int) -> Frame:
        """A recorded frame exactly as it is stored, even if it holds nonsense."""
        return Frame(self._whole_numbers("state", index).reshape(self.scenario.shape), self._numbers("numbers", index))

    def frame(self, index: int) -> Frame:
        """That of `generations[index]`."""
        (state, numbers), recipe = self.stored_frame(index), self.recipe
        largest = min(self.model.codes.last, np.iinfo(recipe.dtype).max)
        if state.max() > largest or (state.dtype.kind == "i" and state.min() < 0):
            raise self._damaged(f"generation {self.generations[index]} holds a state code that its run cannot reach")
        return Frame(state.astype(recipe.dtype, copy=False), numbers)

    def last_frame(self) -> Frame:
        return self.frame(len(self.generations) - 1)

    def check_generation(self, generation: int) -> None:
        if not 0 <= generation <= self.last:
            raise Refusal(f"generation: {self.name} runs from 0 to {self.last}, not to {generation}")

    def index_before(self, generation: int) -> int:
        """The index of the last frame recorded at or before `generation`: -1 if a selection has left none."""
        return int(np.searchsorted(self.generations, generation, side="right")) - 1

    def tallies(self, start: int, stop: int, stride: int = 1) -> Counts:
        """The rows of `Codes.tally` for these generations."""
        names = ("population", "transitions") if self.recipe.model.codes.transitions else ("population",)
        rows = slice(start, min(stop, self.last + 1), stride)  # a selection may keep the counts of later generations
        return np.hstack([self._whole_numbers(name, rows) for name in names], dtype=np.int64)

    def first_missing_frame(self) -> int | None:
        """The first generation that `record_every` asks for and the cube lacks, as after a selection."""
        promised = np.array(range(0, self.last, self.scenario.record_every)[: len(self.generations)], np.int64)
        missing = np.setdiff1d(promised, self.generations)
        return int(missing[0]) if len(missing) else None

    def first_misnumbered_step(self) -> int | None:
        for first in range(0, self.last + 1, BLOCK):
            steps = self._whole_numbers("step", slice(first, first + BLOCK))
            if len(wrong := np.flatnonzero(steps != np.arange(first, first + len(steps)))):
                return first + int(wrong[0])
        return None

    def populations_at(self, generation: int) -> Counts:
        return self.tallies(generation, generation + 1)[0, : len(self.model.codes.kinds)]

    def populations(self, start: int = 0) -> Iterator[tuple[int, Counts]]:
        """The populations of every generation from `start`, in blocks: (first generation, rows)."""
        kinds = len(self.model.codes.kinds)
        for first in range(start, self.last + 1, BLOCK):
            yield first, self.tallies(first, first + BLOCK)[:, :kinds]

    def segments_with_indices(self, until: int) -> Iterator[tuple[int, Counts, int | None]]:
        """The history up to `until`, like `segments`, but with the index of each frame in place of the frame."""
        for first in range(0, until + 1, BLOCK):
            end = min(first + BLOCK, until + 1)
            tallies, done = self.tallies(first, end), first
            for index in range(*np.searchsorted(self.generations, (first, end))):
                generation = int(self.generations[index])
                yield generation, tallies[done - first : generation + 1 - first], index
                done = generation + 1
            if done < end:
                yield end - 1, tallies[done - first :], None

    def segments(self, until: int) -> Iterator[Segment]:
        for generation, tallies, index in self.segments_with_indices(until):
            yield Segment(generation, tallies, None if index is None else self.frame(index))
