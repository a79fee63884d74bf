"""The lab's board: a recipe that grows by edits, and so can always be saved as a cube that verifies.

A board never changes. Each of its methods gives a new one, so a change that is refused loses nothing.
"""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, Self

from gridkin.core import limits
from gridkin.core.errors import Refusal, quoted
from gridkin.core.geometry import Cell
from gridkin.core.keys import value_at, with_keys
from gridkin.core.structure import Network
from gridkin.dashboard.folder import checked_upload_name
from gridkin.dashboard.lab_form import fields_of, with_option
from gridkin.dashboard.plotly_panels import Json
from gridkin.dashboard.shown_run import check_size
from gridkin.history.cube import Cube
from gridkin.history.recipe import Edit, Recipe
from gridkin.history.recording import record_to_file
from gridkin.models.model import Definition, Experiment, Model
from gridkin.scenario.resolving import resolve

_ROOM = 10  # an uploaded pattern gets room for at least this many generations
_ENDLESS = {"generations": limits.GENERATIONS, "record_every": limits.GENERATIONS}  # saving chooses its own spacing
_READING_KEYS = ("at", "generation", "table", "labels")


class StartFile(NamedTuple):
    """What `initial.file` names."""

    content: bytes
    is_whole_start: bool = False  # it is a cube of generation 0, which stands in for a saved run's own file


def cube_of(recipe: Recipe, generation: int) -> bytes:
    """The history up to a generation, as a file."""
    frames = min(10_000, limits.DOWNLOAD_BYTES // recipe.frame_bytes)
    with TemporaryDirectory() as scratch:
        recipe = recipe.with_length(generations=generation, record_every=1 + generation // frames)
        record_to_file(recipe, path := Path(scratch, "lab.nc"), keep_partial=False)
        return path.read_bytes()


def _resolve(
    definition: Definition,
    keys: Mapping[str, Any],
    file: StartFile | None = None,
    network: Network | None = None,
    **length: int,
) -> Recipe:
    """`network` is what `network.file` held. With none, `file` is that file. No other file is ever read."""
    keys, key = with_keys(keys, _ENDLESS | length | {"model": definition}), "initial.file"
    if network is None and value_at(keys, "network.file") is not None:
        key = "network.file"
    if (name := value_at(keys, key)) is None:
        return resolve(keys, most_cells=limits.LAB_CELLS, network=network)
    if file is None:
        raise Refusal(f"{key}: upload the file")
    if file.is_whole_start:
        keys = with_keys(keys, {f"initial.{key}": None for key in _READING_KEYS})
    with TemporaryDirectory() as scratch:
        name = checked_upload_name(name, b"")  # a saved run may give any name
        Path(scratch, name).write_bytes(file.content)
        return resolve(with_keys(keys, {key: name}), Path(scratch), most_cells=limits.LAB_CELLS, network=network)


def _painted_in(recipe: Recipe, generation: int) -> dict[Cell, int]:
    return {(y, x): code for edit in recipe.edits if edit.generation == generation for y, x, code in edit.cells}


def _with_edit(recipe: Recipe, generation: int, cells: dict[Cell, int], changes: Json) -> Recipe:
    """Later edits go: they were made to a future that this one changes."""
    cells = _painted_in(recipe, generation) | cells
    changes = {
        k: v for edit in recipe.edits if edit.generation == generation for k, v in edit.changes.items()
    } | changes
    edits = [edit for edit in recipe.edits if edit.generation < generation]
    if len(cells) + sum(len(edit.cells) for edit in edits) > limits.PAINTED_CELLS:
        raise Refusal(f"painting: past the lab's limit of {limits.PAINTED_CELLS:,} cells painted by hand")
    edit = Edit.parse({"generation": generation, "cells": [(*c, code) for c, code in cells.items()], "set": changes})
    return replace(recipe, edits=(*edits, edit))


def _carried_over(cells: dict[Cell, int], old: Model, new: Model) -> dict[Cell, int]:
    """Painted cells keep their meaning, and their distance from the middle. On another network they have no place."""
    if (old.network or new.network) and not (old.network and new.network and old.scenario.shape == new.scenario.shape):
        return {}
    (height, width), (old_height, old_width) = new.scenario.shape, old.scenario.shape
    down, across = height // 2 - old_height // 2, width // 2 - old_width // 2
    if not all(0 <= y + down < height and 0 <= x + across < width for y, x in cells):
        raise Refusal(f"size: the painted cells do not fit {height} x {width}; press Reset to clear them")
    try:
        codes = {code: new.codes.code_of(old.codes.name_of(code)) for code in set(cells.values())}
    except ValueError as error:
        raise Refusal(f"a painted cell cannot be kept: {error}; press Reset to clear it") from None
    return {(y + down, x + across): codes[code] for (y, x), code in cells.items()}


@dataclass(frozen=True)
class Board:
    recipe: Recipe
    generation: int = 0  # the one on show
    last: int = 0  # the furthest that has been shown
    experiment: Experiment | None = None
    source: str = ""  # a sentence on where it came from, if not from an experiment
    file: StartFile | None = None
    typed: tuple[str, ...] = ()  # the keys that the user has set since

    @classmethod
    def of_experiment(cls, definition: Definition, name: str | None = None) -> Self:
        """By default, the model's first."""
        for experiment in definition.experiments:
            if name in (None, experiment.name):
                return cls(_resolve(definition, experiment.keys), experiment=experiment)
        raise Refusal(f"experiment: {quoted(name)} is not known")

    @classmethod
    def of_cube(cls, cube: Cube, generation: int, title: str) -> Self:
        """A saved run, with its past and its later edits."""
        check_size(cube, limits.LAB_CELLS)
        cube.check_rules()
        recipe, file, generation = cube.recipe.with_length(**_ENDLESS), None, min(max(generation, 0), cube.last)
        if recipe.start is not None:
            recipe = replace(recipe, start=recipe.start._replace(open_plane=False))  # it is no longer an open plane
            file = StartFile(cube_of(replace(recipe, edits=()), 0), is_whole_start=True)
        source = (
            f"Taken from generation {generation:,} of {title}, whose history it follows until you change something."
        )
        return cls(recipe, generation, cube.last, source=source, file=file)

    @property
    def model(self) -> Model:
        """The model with the parameters that will make the next generation."""
        return self.recipe.model_at(self.generation)

    def heading(self) -> Json:
        title, about = self.model.title, self.source
        if self.experiment is not None:
            title = f"{title}: {self.experiment.name}{' (changed)' if self.typed else ''}"
            about = self.experiment.explanation
        return {"title": title, "about": f"{about} You have changed: {', '.join(self.typed)}." if self.typed else about}

    def at(self, generation: int) -> Self:
        return replace(self, generation=generation, last=max(self.last, generation))

    def painted(self, cells: list[Cell], code: int) -> Self:
        if not cells:
            return self
        return replace(
            self, recipe=_with_edit(self.recipe, self.generation, dict.fromkeys(cells, code), {}), last=self.generation
        )

    def with_option(self, key: str, given: Any) -> Self:
        """Set a key from the generation on show. If it cannot change during a run, the run starts again."""
        before = self.model.scenario.dump()
        if (keys := with_option(self.model, key, given)) == before:
            return self
        board = replace(self, typed=tuple(dict.fromkeys((*self.typed, key))))
        can_go_on = self.generation > 0 and key != "seed" and self.recipe.can_change(key)
        if can_go_on and self.recipe.can_follow(self.model.definition.parse(keys)):
            brought = {
                name: value
                for name, value in keys.items()
                if before.get(name) != value and name != key.partition(".")[0]
            }
            recipe = _with_edit(self.recipe, self.generation, {}, {key: value_at(keys, key)} | brought)
            return replace(board, recipe=recipe, last=self.generation)
        if any(before["initial"].get(part) and not keys["initial"].get(part) for part in ("file", "cells", "blocks")):
            board = replace(board, experiment=None, file=None, source="A start of your own.")
        return board._restarted(keys, keep_painting=True)

    def _restarted(self, keys: Json, *, keep_painting: bool) -> Self:
        recipe = _resolve(self.model.definition, keys, self.file, self.model.given_network)
        painted = _painted_in(self.recipe, 0)
        if keep_painting and painted and (cells := _carried_over(painted, self.recipe.model, recipe.model)):
            recipe = _with_edit(recipe, 0, cells, {})
        return replace(self, recipe=recipe, generation=0, last=0)

    def reset(self) -> Self:
        """The same start with nothing painted, under the present options."""
        return self._restarted(self.model.scenario.dump() | {"seed": self.recipe.scenario.seed}, keep_painting=False)

    def reseeded(self) -> Self:
        """Another draw of the start and of all later chance."""
        seed = (self.recipe.scenario.seed + 1 + secrets.randbelow(999_999)) % 1_000_000
        return self._restarted(self.model.scenario.dump() | {"seed": seed}, keep_painting=True)

    def with_network(self, name: str, content: bytes, form: Mapping[str, bool]) -> Self:
        if "network.kind" not in fields_of(self.model):
            raise Refusal(f"{name}: {self.model.title} runs only on a lattice")
        keys = self.model.presentation.with_option("network.kind", "ring")  # this drops what only a lattice has
        keys["network"] = {"file": name, **form}
        return type(self)(
            _resolve(self.model.definition, keys, StartFile(content)), source=f"On the network of {name}."
        )

    def with_file(self, name: str, content: bytes, form: Mapping[str, str]) -> Self:
        """The file sets the rule and the boundary, unless the user has. A pattern keeps the board's size if it fits.

        `form` has `table` or `labels`, for a table that could be read in two ways.
        """
        left_to_file = {"size", *({"rule", "boundary"} - set(self.typed))}
        keys = {key: value for key, value in self.model.scenario.dump().items() if key not in left_to_file}
        keys["initial"], file, size = {"file": name, **form}, StartFile(content), self.recipe.scenario.size
        if self.model.network:
            return type(self)(
                _resolve(self.model.definition, keys, file, self.model.given_network),
                source=f"Started from {name}.",
                file=file,
            )
        if form.get("table") == "cells":  # a list of cells has no size of its own
            keys["size"] = size
        trial = _resolve(self.model.definition, keys, file, generations=_ROOM)
        own = trial.scenario.size
        size = (max(size[0], own[0]), max(size[1], own[1])) if trial.open_plane else own
        typed = tuple(key for key in self.typed if key != "size" and not key.startswith("initial."))
        recipe = _resolve(self.model.definition, trial.scenario.dump() | {"size": size}, file)
        return type(self)(recipe, source=f"Started from {name}.", file=file, typed=typed)
