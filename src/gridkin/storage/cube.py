"""The cube: one run's history, with all that is needed to recompute it. docs/cube-format.md describes it."""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from gridkin import __version__, limits
from gridkin.engine import Piece
from gridkin.errors import Refusal, shown
from gridkin.lattice.geometry import Counts, State
from gridkin.models import model_names
from gridkin.models.common_keys import Scenario
from gridkin.recipe import Edit, Recipe, parse_scenario
from gridkin.storage.layout import Layout, MemorySource, Sink, Source, Variable
from gridkin.storage.netcdf import FileSource

if TYPE_CHECKING:
    import xarray as xr

FORMAT = 1
BLOCK = 2**16  # generations whose tallies are read at once


class Unsupported(Refusal):
    """A sound file that this installation cannot use."""


def layout_with_provenance(recipe: Recipe, content: str) -> Layout:
    """With the attributes that a cube and its summary share, and no variable yet."""
    attrs = {
        "Conventions": "CF-1.11",
        "title": f"{recipe.model.title}: {content}",
        "source": f"gridkin {__version__}",
        "history": "made by gridkin from the attributes scenario and edits",
        "gridkin_content": content,
        "gridkin_version": __version__,
        "format_version": FORMAT,
        "model": recipe.scenario.model,
        "rules_version": recipe.model.rules_version,
    }
    edits = json.dumps([edit.dump() for edit in recipe.edits], separators=(",", ":"))
    return Layout(attrs, {"scenario": json.dumps(recipe.scenario.dump()), "edits": edits})


def add_tallies(layout: Layout, recipe: Recipe, along: str) -> None:
    layout.axis("kind", "kind of cell", [kind.name for kind in recipe.model.kinds])
    layout.add("population", (along, "kind"), "i8", "number of cells")
    if recipe.model.transitions:
        layout.axis("transition", "kinds in the generation before and in this one", list(recipe.model.transitions))
        layout.add("transitions", (along, "transition"), "i8", "number of cells; 0 in generation 0")


def append_tallies(sink: Sink, tallies: Counts, kinds: int) -> None:
    sink.append("population", tallies[:, :kinds])
    if tallies.shape[1] > kinds:
        sink.append("transitions", tallies[:, kinds:])


def cube_layout(recipe: Recipe) -> Layout:
    layout = layout_with_provenance(recipe, "cube")
    layout.attrs["open_plane"] = int(recipe.open_plane)
    layout.add("generation", ("generation",), "i8", "recorded generation")
    layout.axis("y", "row, downwards", np.arange(recipe.scenario.size[0], dtype=np.int32))
    layout.axis("x", "column", np.arange(recipe.scenario.size[1], dtype=np.int32))
    layout.add("state", ("generation", "y", "x"), recipe.dtype, "state code", comment=recipe.model.about_codes)
    layout.add("step", ("step",), "i8", "generation, recorded or not")
    add_tallies(layout, recipe, "step")
    if recipe.start is not None:
        about = {"long_name": "state code that initial.file gave", "units": "1"}
        layout.variables["start"] = Variable(("y", "x"), recipe.dtype, about, recipe.start.astype(recipe.dtype))
    return layout


def _source_of_dataset(dataset: "xr.Dataset") -> Source:
    if "generation" in dataset.coords and "generation" not in dataset.dims and "state" in dataset:  # one was selected
        frame = dataset["state"].expand_dims("generation")
        return MemorySource({**dataset.variables, "state": frame, "generation": frame["generation"]}, dataset.attrs)
    return MemorySource(dataset.variables, dataset.attrs)


def stored_scenario(source: Source) -> Scenario:
    """Raises ValueError or LookupError if it is damaged, and `Unsupported` if it is sound but cannot be used here."""
    keys, made_by = json.loads(source.attrs["scenario"]), str(source.attrs.get("gridkin_version"))
    if isinstance(model := keys["model"], str) and model == source.attrs.get("model") and model not in model_names():
        where = "name the folder that holds it in GRIDKIN_MODELS, or upgrade gridkin"
        raise Unsupported(f"{source.name}: its model {shown(model)} is not installed here; {where}")
    try:
        return parse_scenario(keys)
    except Refusal as error:
        if _release(made_by) > _release(__version__):
            raise Unsupported(
                f"{source.name}: gridkin {shown(made_by)} made it; upgrade to read it ({error})"
            ) from None
        raise


def _release(version: str) -> list[int]:
    return [int(number) for number in re.findall("[0-9]{1,9}", version)[:3]]


def open_source(origin: "Path | xr.Dataset | Source", content: str) -> Source:
    """A cube or a summary that this release can read."""
    source: Any = origin
    if not hasattr(type(origin), "read"):
        source = FileSource(origin) if isinstance(origin, Path) else _source_of_dataset(source)
    found, version = source.attrs.get("gridkin_content"), source.attrs.get("format_version")
    if isinstance(version, int) and version > FORMAT:
        raise Refusal(f"{source.name}: its format is {version}, newer than {FORMAT}; upgrade gridkin to read it")
    if str(found) != content or str(version) != str(FORMAT):
        other = f", but a {found}" if str(found) in ("cube", "summary") and found != content else ""
        raise Refusal(f"{source.name}: not a gridkin {content}{other}")
    checked: Source = source
    return checked


class Cube:
    """A stored history, read a part at a time."""

    def __init__(self, origin: "Path | xr.Dataset | Source", made_from: Recipe | None = None) -> None:
        """Give `made_from` for a cube that was just recorded, to save reading its recipe back."""
        self._source = source = open_source(origin, "cube")
        self.name, self.attrs, self.path = source.name, source.attrs, origin if isinstance(origin, Path) else None
        self._made_from = made_from
        self.scenario, self._edits = (made_from.scenario, made_from.edits) if made_from else self._read_attributes()
        frames, *size = source.shape("state") or (0,)
        if len(size) == 2 and tuple(size) != self.scenario.size and max(np.subtract(size, self.scenario.size)) <= 0:
            whole = "{} x {}".format(*self.scenario.size)
            raise Refusal(f"{self.name}: it holds only a part of its lattice of {whole}; select along generation alone")
        if source.shape("state") is not None and frames == 0:
            raise Refusal(f"{self.name}: it holds no generation")
        if (
            tuple(size) != self.scenario.size
            or not 0 < frames <= limits.FRAMES
            or source.shape("generation") != (frames,)
        ):
            raise self._damaged(f"state has the shape {source.shape('state')}, which does not fit its scenario")
        self.generations: Counts = self._whole_numbers("generation", slice(None)).astype(np.int64)
        self.last = int(self.generations[-1])  # before `scenario.generations` if the run was interrupted
        if self.generations[0] < 0 or self.last > self.scenario.generations or (np.diff(self.generations) <= 0).any():
            raise self._damaged("its generations do not rise, or pass those of its scenario")

    def _read_attributes(self) -> tuple[Scenario, tuple[Edit, ...]]:
        try:
            return stored_scenario(self._source), tuple(map(Edit.parse, json.loads(self.attrs["edits"])))
        except Unsupported:
            raise
        except Refusal as error:
            raise self._damaged(str(error)) from None
        except (LookupError, ValueError, TypeError, RecursionError):
            raise self._damaged("its scenario or its edits cannot be read") from None

    def _damaged(self, problem: str) -> Refusal:
        return Refusal(f"{self.name}: not a sound cube: {problem}")

    def _whole_numbers(self, name: str, rows: int | slice) -> Any:
        values = self._source.read(name, rows)
        if values.dtype.kind not in "iu":
            raise self._damaged(f"{name} does not hold whole numbers")
        return values

    @cached_property
    def recipe(self) -> Recipe:
        if self._made_from:
            return self._made_from
        has_start = self._source.shape("start") == self.scenario.size
        try:
            start = self._whole_numbers("start", slice(None)).astype(np.uint32) if has_start else None
            recipe = Recipe(self.scenario, start, self._edits, str(self.attrs.get("open_plane")) == "1")
        except Refusal as error:
            raise self._damaged(str(error)) from None
        for name, columns in (("population", recipe.model.kinds), ("transitions", recipe.model.transitions)):
            rows, *row_shape = self._source.shape(name) or (0,)
            if columns and (row_shape != [len(columns)] or not self.last < rows <= self.scenario.generations + 1):
                raise Refusal(f"{self.name}: {name} lacks the counts of some generations; keep all of it, and of step")
        if self._whole_numbers("step", slice(1)).tolist() != [0] and self.generations[0] > 0:
            raise Refusal(f"{self.name}: it lacks the counts of the first generations; keep all of step")
        return recipe

    @property
    def has_our_rules(self) -> bool:
        return str(self.attrs.get("rules_version")) == str(self.recipe.model.rules_version)

    def check_rules(self) -> None:
        """Refuse to recompute what other rules made."""
        if not self.has_our_rules:
            made, ours = self.attrs.get("rules_version"), self.recipe.model.rules_version
            remedy = "a rule has been fixed since" if isinstance(made, int) and made < ours else "upgrade gridkin"
            versions = f"version {shown(made)} of the {self.scenario.model} rules, and this gridkin has version {ours}"
            raise Refusal(f"{self.name}: it was made by {versions}, so it cannot be recomputed; {remedy}")

    def stored_frame(self, index: int) -> State:
        """A recorded lattice exactly as it is stored, even if it holds nonsense."""
        frame: State = self._whole_numbers("state", index)
        return frame

    def frame(self, index: int) -> State:
        """The lattice of `generations[index]`."""
        frame, recipe = self.stored_frame(index), self.recipe
        largest = min(recipe.model.last_code, np.iinfo(recipe.dtype).max)
        if frame.max() > largest or (frame.dtype.kind == "i" and frame.min() < 0):
            raise self._damaged(f"generation {self.generations[index]} holds a state code that its run cannot reach")
        return frame.astype(recipe.dtype, copy=False)

    def index_before(self, generation: int) -> int:
        """The index of the last frame recorded at or before `generation`: -1 if a selection has left none."""
        if not 0 <= generation <= self.last:
            raise Refusal(f"generation: {self.name} runs from 0 to {self.last}, not to {generation}")
        return int(np.searchsorted(self.generations, generation, side="right")) - 1

    def tallies(self, start: int, stop: int, stride: int = 1) -> Counts:
        """The rows of `Model.tally` for these generations."""
        names = ("population", "transitions") if self.recipe.model.transitions else ("population",)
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

    def populations(self, start: int = 0) -> Iterator[tuple[int, Counts]]:
        """The populations of every generation from `start`, in blocks: (first generation, rows)."""
        kinds = len(self.recipe.model.kinds)
        for first in range(start, self.last + 1, BLOCK):
            yield first, self.tallies(first, first + BLOCK)[:, :kinds]

    def outline(self, until: int) -> Iterator[tuple[int, Counts, int | None]]:
        """The history up to `until` as (generation, tallies since the one before, index of its frame if it has one)."""
        for first in range(0, until + 1, BLOCK):
            end = min(first + BLOCK, until + 1)
            tallies, done = self.tallies(first, end), first
            for index in range(*np.searchsorted(self.generations, (first, end))):
                generation = int(self.generations[index])
                yield generation, tallies[done - first : generation + 1 - first], index
                done = generation + 1
            if done < end:
                yield end - 1, tallies[done - first :], None

    def pieces(self, until: int) -> Iterator[Piece]:
        for generation, tallies, index in self.outline(until):
            yield Piece(generation, tallies, None if index is None else self.frame(index))

    def close(self) -> None:
        self._source.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
