"""The lab's board: a recipe that grows by edits, and so can always be saved as a cube that verifies."""

import secrets
import threading
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from pydantic import BaseModel

from gridkin.core import limits
from gridkin.core.errors import Refusal, quoted
from gridkin.core.geometry import Cell
from gridkin.core.keys import value_at, with_keys
from gridkin.core.limits import GENERATIONS
from gridkin.dashboard.lab_form import with_option
from gridkin.dashboard.lattice_images import colours_of
from gridkin.dashboard.player import Player, Query, Side, genome_code
from gridkin.dashboard.plotly_panels import Json
from gridkin.dashboard.shown_run import ShownRun, check_size
from gridkin.history.control import control_of
from gridkin.history.cube import Cube
from gridkin.history.recipe import Edit, GivenStart, Recipe
from gridkin.history.recording import record_to_file
from gridkin.models import definition_of, parse_model
from gridkin.models.model import Experiment, Model
from gridkin.scenario.resolving import resolve

_MARGIN = 10  # an uploaded pattern gets room for at least this many generations


class Stroke(BaseModel):
    """A part of one drag of the brush."""

    generation: int
    number: int  # the parts of a drag share it, and are undone together
    brush: int
    genome: str = ""
    cells: list[Cell]


class _Position(NamedTuple):
    """All that Undo brings back."""

    recipe: Recipe
    generation: int = 0
    last: int = 0
    experiment: Experiment | None = None
    upload: Path | None = None  # what `initial.file` names, if it is at hand
    source: str = ""  # a sentence on where it came from, if not from an experiment


def _resolve(keys: Mapping[str, Any], upload: Path | None = None, generations: int = GENERATIONS) -> Recipe:
    # With frames so far apart, no limit on a cube's size applies. Saving chooses its own spacing.
    keys = with_keys(keys, {"generations": generations, "record_every": GENERATIONS})
    return resolve(keys, upload.parent if upload else Path(), most_cells=limits.LAB_CELLS)


def _with_edit(recipe: Recipe, generation: int, cells: dict[Cell, int], changes: Json) -> Recipe:
    """Later edits go: they were made to a future that this one changes."""
    present = [edit for edit in recipe.edits if edit.generation == generation]
    cells = {(y, x): code for edit in present for y, x, code in edit.cells} | cells
    changes = {key: value for edit in present for key, value in edit.changes.items()} | changes
    edits = [edit for edit in recipe.edits if edit.generation < generation]
    if len(cells) + sum(len(edit.cells) for edit in edits) > limits.PAINTED_CELLS:
        raise Refusal(f"painting: past the lab's limit of {limits.PAINTED_CELLS:,} cells painted by hand")
    edit = Edit.parse({"generation": generation, "cells": [(*c, code) for c, code in cells.items()], "set": changes})
    return replace(recipe, edits=(*edits, edit))


class Board(Player):
    """A change that is refused leaves it as it was."""

    def __init__(self, model: str) -> None:
        experiment = definition_of(model).experiments[0]
        self._lock, self._stroke = threading.RLock(), -1
        self._undo: deque[_Position] = deque(maxlen=limits.UNDO_STEPS)
        self._position = _Position(_resolve({"model": model, **experiment.keys}), experiment=experiment)
        super().__init__(self._sides_for(self.recipe, []))
        self.last = 0

    @property
    def recipe(self) -> Recipe:
        return self._position.recipe

    @property
    def experiment(self) -> Experiment | None:
        return self._position.experiment

    @property
    def model(self) -> Model:
        """The model with the parameters that will make the next generation."""
        return self.recipe.model_at(self.generation)

    @property
    def heading(self) -> tuple[str, str]:
        """A title, and a few sentences."""
        if self.experiment is not None:
            return f"{self.model.title}: {self.experiment.name}", self.experiment.explanation
        return self.model.title, self._position.source

    @staticmethod
    def _sides_for(recipe: Recipe, known: list[ShownRun]) -> list[Side]:
        titled = [(recipe.model.title, recipe), *filter(None, [control_of(recipe)])]
        return [
            Side(title, known[place].continued(one) if place < len(known) else ShownRun.of(one), GENERATIONS, place > 0)
            for place, (title, one) in enumerate(titled)
        ]

    def _go_to(self, position: _Position, origin: ShownRun | None = None) -> None:
        self.sides = self._sides_for(position.recipe, [origin] if origin else [side.run for side in self.sides])
        self._position, self.generation, self.last = position, position.generation, position.last
        self.revision += 1

    @contextmanager
    def _undoably(self, stroke: int = -1) -> Iterator[_Position]:
        with self._lock:
            yield (before := self._position._replace(generation=self.generation, last=self.last))
            if stroke < 0 or stroke != self._stroke:
                self._undo.append(before)
            self._stroke = stroke

    # Watching

    def _answering(self, query: Query) -> tuple[list[Side], int, int]:
        """A query from before the latest change gets the generation that the change led to."""
        with self._lock:
            stale = query.revision != self.revision
            return (self.sides, self.generation, self.revision) if stale else super()._answering(query)

    def _arrive(self, generation: int, revision: int) -> None:
        with self._lock:
            if revision == self.revision:
                self.generation, self.last = generation, max(self.last, generation)

    def frame(self, query: Query) -> Json:
        model = self.model
        brushes = model.presentation.lab_layout().brushes
        if not query.genome and (chosen := next((brush for brush in brushes if brush.chosen), None)):
            query = query.model_copy(update={"genome": model.codes.name_of(chosen.code)})
        codes = [brush.code for brush in brushes]
        tools = [
            {"label": brush.label, "colour": None if brush.chosen else colour, "chosen": brush.chosen}
            for brush, colour in zip(brushes, colours_of(model, codes, query.colouring), strict=True)
        ]
        frame = super().frame(query)
        rule_changes = sum(bool(edit.changes) for edit in self.recipe.edits if edit.generation <= frame["generation"])
        return frame | {"brushes": tools, "undoable": bool(self._undo), "ruleChanges": rule_changes}

    # Changing

    def paint(self, stroke: Stroke) -> None:
        with self._undoably(stroke.number) as now:
            model, (height, width) = now.recipe.model, now.recipe.scenario.size
            if not 0 <= stroke.brush < len(brushes := model.presentation.lab_layout().brushes):
                raise Refusal(f"brush: there is no number {stroke.brush}")
            brush, generation = brushes[stroke.brush], min(max(stroke.generation, 0), now.last)
            code = genome_code(model, stroke.genome) if brush.chosen else None
            code = brush.code if code is None else code
            cells = {(y, x): code for y, x in stroke.cells if 0 <= y < height and 0 <= x < width}
            recipe = _with_edit(now.recipe, generation, cells, {})
            self._go_to(now._replace(recipe=recipe, generation=generation, last=generation))

    def set_option(self, key: str, given: Any) -> None:
        """Set a key from the present generation on. If it cannot change during a run, the run starts again."""
        with self._undoably() as now:
            keys = with_option(self.model.scenario.dump(), key, given)
            if now.generation > 0 and key != "seed" and now.recipe.can_change(key):
                recipe = _with_edit(now.recipe, now.generation, {}, {key: value_at(keys, key)})
                self._go_to(now._replace(recipe=recipe, last=now.generation))
            else:
                self._restart(now, keys, painted=now.recipe.can_change(key))

    def _restart(self, now: _Position, keys: Json, painted: bool) -> None:
        """Back to generation 0 with these keys, and with what was `painted` there or without."""
        old, start = now.recipe.scenario, None
        if value_at(keys, "initial.file") is not None and (now.upload is None or not now.upload.exists()):
            # The start came with a saved run. It serves while the keys that shaped it stay as they are.
            if all(value == keys.get(key) for key, value in old.dump().items() if not now.recipe.can_change(key)):
                start = now.recipe.start
            else:
                keys = with_keys(keys, {f"initial.{key}": None for key in ("file", "at", "generation")})
        recipe = _resolve(keys, now.upload) if start is None else Recipe(parse_model(keys), start)
        cells = {(y, x): code for edit in now.recipe.edits if edit.generation == 0 for y, x, code in edit.cells}
        if painted and cells:
            recipe = _with_edit(recipe, 0, cells, {})
        self._go_to(now._replace(recipe=recipe, generation=0, last=0))

    def reset(self) -> None:
        """The same start with nothing painted, under the present options."""
        with self._undoably() as now:
            keys = self.model.scenario.dump() | {"seed": now.recipe.scenario.seed}
            self._restart(now, keys, painted=False)

    def reseed(self) -> None:
        """Another draw of the start and of all later chance. What was painted in generation 0 stays."""
        with self._undoably() as now:
            seed = (now.recipe.scenario.seed + 1 + secrets.randbelow(999_999)) % 1_000_000
            self._restart(now, self.model.scenario.dump() | {"seed": seed}, painted=True)

    def undo(self) -> None:
        with self._lock:
            if self._undo:
                self._go_to(self._undo.pop())
                self._stroke = -1

    def load_experiment(self, name: str) -> None:
        with self._undoably() as now:
            if (experiment := next((p for p in self.model.definition.experiments if p.name == name), None)) is None:
                raise Refusal(f"experiment: {quoted(name)} is not known")
            self._go_to(
                _Position(_resolve({"model": now.recipe.scenario.model, **experiment.keys}), experiment=experiment)
            )

    def load_file(self, path: Path, form: Mapping[str, str] | None = None) -> None:
        """The file sets whatever the user has left at its default. A pattern keeps the board's size if it fits.

        `form` has `table` or `labels`, for a table that could be read in two ways.
        """
        with self._undoably() as now:
            keys = now.recipe.model_at(now.generation).scenario.model_dump(mode="json", exclude_defaults=True)
            keys["initial"] = {"file": path.name, **(form or {})}
            keys.pop("size", None)
            if keys["initial"].get("table") == "cells":  # a list of cells has no size of its own
                keys["size"] = now.recipe.scenario.size
            trial = _resolve(keys, path, _MARGIN)
            size = trial.scenario.size
            if trial.open_plane:
                size = (max(size[0], now.recipe.scenario.size[0]), max(size[1], now.recipe.scenario.size[1]))
            recipe = _resolve(trial.scenario.dump() | {"size": size}, path)
            self._go_to(_Position(recipe, upload=path, source=f"Started from {path.name}."))

    def go_on_from(self, cube: Cube, generation: int, title: str) -> None:
        """Take over a saved run, with its past."""
        check_size(cube, limits.LAB_CELLS)
        cube.check_rules()
        cube.check_generation(generation)
        recipe = cube.recipe.with_length(generations=generation)
        recipe = replace(recipe, start=recipe.start and GivenStart(recipe.start.lattice))  # no longer an open plane
        with self._undoably():
            recipe = recipe.with_length(generations=GENERATIONS, record_every=GENERATIONS)
            source = f"Taken from generation {generation:,} of {title}. Left alone, it follows the same history."
            self._go_to(_Position(recipe, generation, generation, source=source), ShownRun.of(cube))

    def cube(self) -> bytes:
        """The history up to the generation on show."""
        with self._lock:
            recipe, generation = self.recipe, self.generation
        frames = limits.DOWNLOAD_BYTES // recipe.frame_bytes
        recipe = recipe.with_length(generations=generation, record_every=1 + generation // min(frames, 10_000))
        with TemporaryDirectory() as scratch:
            record_to_file(recipe, path := Path(scratch, "lab.nc"), keep_partial=False)
            return path.read_bytes()
