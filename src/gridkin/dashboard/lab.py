"""The lab's player, which is the one owner of a board.

Every change comes through `Lab.change`, in order, with the revision that it was made on. Every answer says which
revision it shows. So a stale value can never pass for a new one.
"""

import threading
from collections import deque
from typing import Literal

from pydantic import Base64Bytes, BaseModel, JsonValue

from gridkin.core import limits
from gridkin.core.errors import Refusal
from gridkin.dashboard.folder import checked_upload_name
from gridkin.dashboard.lab_board import Board, cube_of
from gridkin.dashboard.lab_form import NETWORK_FORMS, TABLE_FORMS, form_of
from gridkin.dashboard.lab_models import model_named, titles
from gridkin.dashboard.lattice_images import colours_of
from gridkin.dashboard.player import Player
from gridkin.dashboard.plotly_panels import Json
from gridkin.dashboard.scene import Coordinate, Query, Scene, Side, cells_at
from gridkin.dashboard.shown_run import ShownRun, Unfinished
from gridkin.history.control import control_of
from gridkin.history.cube import Cube


class Stroke(BaseModel):
    """A part of one drag of the brush."""

    number: int  # the parts of a drag share it, and are undone together
    brush: int
    cells: list[tuple[Coordinate, Coordinate]]  # as in a `Place`


class Upload(BaseModel):
    name: str
    content: Base64Bytes
    form: str = ""  # one of `TABLE_FORMS`, or `NETWORK_FORMS`


class Change(Query):
    """It applies to the query's generation of the query's revision."""

    kind: Literal["option", "paint", "file", "experiment", "model", "reset", "reseed", "undo"]
    key: str = ""
    value: JsonValue = None
    stroke: Stroke | None = None
    upload: Upload | None = None


def _sides_of(board: Board, known: list[ShownRun]) -> list[Side]:
    """They take over what the `known` runs have computed."""
    titled = [(board.recipe.model.title, board.recipe), *filter(None, [control_of(board.recipe)])]
    sides = []
    for side, (title, recipe) in enumerate(titled):
        run = known[side].continued(recipe) if side < len(known) else ShownRun.of(recipe)
        sides.append(Side(title, run, limits.GENERATIONS, is_control=side > 0))
    return sides


def _edits_replaced(before: Board, after: Board) -> str | None:
    if after.recipe is before.recipe or all(edit.generation <= after.generation for edit in before.recipe.edits):
        return None
    return f"This replaced the edits after generation {after.generation:,}. Undo brings them back."


class Lab(Player):
    def __init__(self, board: Board | None = None, past: Cube | None = None) -> None:
        """`past` is the saved run that the board was taken from."""
        self.board = board or Board.of_experiment(model_named(next(iter(titles()))))
        self.revision, self._lock, self._last_stroke = 0, threading.Lock(), -1
        self._earlier: deque[Board] = deque(maxlen=limits.UNDO_STEPS)
        self._other_models: dict[str, Board] = {}  # each model keeps its board
        super().__init__(_sides_of(self.board, [ShownRun.of(past)] if past else []), self.board.last)

    def copy(self) -> "Lab":
        with self._lock:
            other = Lab(self.board, self.sides[0].run.timeline.cube)
            other._earlier, other._other_models = self._earlier.copy(), self._other_models.copy()
        return other

    def _scene(self, query: Query) -> Scene:
        """A query from before the latest change gets the generation that the change led to."""
        with self._lock:
            board, sides, revision = self.board, self.sides, self.revision
        generation = query.generation if query.revision == revision else board.generation
        brushes = board.model.presentation.lab_layout().brushes
        usual_genome = next((board.model.codes.name_of(brush.code) for brush in brushes if brush.chosen), "")
        return Scene(sides, generation, query.model_copy(update={"revision": revision}), usual_genome)

    def _frame(self, scene: Scene) -> Json:
        frame, model = super()._frame(scene), scene.model(0)
        with self._lock:
            if scene.query.revision == self.revision:
                self.board = self.board.at(scene.generation)
                self.last = self.board.last
            board = self.board
        brushes = model.presentation.lab_layout().brushes
        colours = colours_of(model, [brush.code for brush in brushes], scene.colouring)
        return frame | {
            "last": board.last,
            "heading": board.heading(),
            "form": form_of(model),
            "experiment": board.experiment.name if board.experiment and not board.typed else None,
            "brushes": [
                {"label": brush.label, "colour": None if brush.chosen else colour, "chosen": brush.chosen}
                for brush, colour in zip(brushes, colours, strict=True)
            ],
        }

    def change(self, change: Change) -> Json:
        """Answers with the frame that it leads to or, if that takes a while, with its revision and generation."""
        with self._lock:
            if change.revision != self.revision:
                raise Refusal("another tab has changed this board; here it is as it stands, so try again")
            before = self.board.at(min(max(change.generation, 0), limits.GENERATIONS))
            if change.kind == "undo" and self._earlier:
                self._show(self._earlier.pop(), stroke=-1)
            elif (after := self._changed(before, change)) is not before:
                stroke = change.stroke.number if change.stroke else -1
                is_same_drag = stroke >= 0 and stroke == self._last_stroke
                self._show(after, stroke)
                if not is_same_drag:
                    self._earlier.append(before)
            else:
                self.board = before
            position = {"revision": self.revision, "generation": self.board.generation}
            notice = {"notice": _edits_replaced(before, self.board) if change.kind in ("paint", "option") else None}
        try:
            return self.frame(change.model_copy(update=position)) | notice
        except Unfinished:
            return position | notice

    def _show(self, board: Board, stroke: int) -> None:
        self.sides = _sides_of(board, [side.run for side in self.sides])
        self._other_models[self.board.recipe.scenario.model] = self.board
        self.board, self.last, self._last_stroke = board, board.last, stroke
        self.revision += 1

    def _changed(self, board: Board, change: Change) -> Board:
        model = board.recipe.scenario.model
        match change.kind:
            case "option":
                return board.with_option(change.key, change.value)
            case "paint" if change.stroke:
                cells = cells_at(board.model, change.stroke.cells)
                return board.painted(cells, _code_of_brush(board, change.stroke.brush, change.genome))
            case "file" if change.upload:
                name = checked_upload_name(change.upload.name, change.upload.content)
                if change.upload.form in NETWORK_FORMS or name.lower().endswith(".graphml"):
                    return board.with_network(name, change.upload.content, NETWORK_FORMS.get(change.upload.form, {}))
                return board.with_file(name, change.upload.content, TABLE_FORMS.get(change.upload.form, {}))
            case "experiment":
                return Board.of_experiment(board.model.definition, str(change.value))
            case "model" if change.value != model:
                return self._other_models.get(str(change.value)) or Board.of_experiment(model_named(str(change.value)))
            case "reset":
                return board.reset()
            case "reseed":
                return board.reseeded()
        return board

    def cube(self, query: Query) -> bytes:
        """The history up to the generation on show."""
        scene = self._scene(query)
        return cube_of(scene.sides[0].run.recipe, scene.generation)


def _code_of_brush(board: Board, number: int, genome: str) -> int:
    if not 0 <= number < len(brushes := board.model.presentation.lab_layout().brushes):
        raise Refusal(f"brush: there is no number {number}")
    try:
        return board.model.codes.code_of(genome.strip()) if brushes[number].chosen and genome else brushes[number].code
    except ValueError as error:
        raise Refusal(f"genome: {error}") from None
