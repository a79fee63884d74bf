"""What `initial.file` holds. A sweep asks once for each run, so the last few answers are kept."""

import os
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from gridkin.errors import Refusal
from gridkin.history.timeline import Timeline
from gridkin.inputs.patterns.arrays import read_array
from gridkin.inputs.patterns.fields import Codes
from gridkin.inputs.patterns.formats import kind_of_file, read_pattern
from gridkin.inputs.patterns.forms import CellList, Form
from gridkin.inputs.patterns.limits import check_shape
from gridkin.inputs.patterns.pattern import Live, Pattern
from gridkin.inputs.patterns.tables import read_table
from gridkin.lattice.geometry import State
from gridkin.models.base import Model
from gridkin.recipe import model_of, parse_scenario
from gridkin.storage.cube import Cube
from gridkin.threads import cores

Contents = Pattern | State | Live | CellList


class Meaning(NamedTuple):
    """All that decides what a state code means."""

    model: str
    keys: tuple[tuple[str, Any], ...]

    @classmethod
    def of(cls, model: Model[Any]) -> "Meaning":
        return cls(model.scenario.model, tuple((key, getattr(model.scenario, key)) for key in model.fixed_keys))

    def plain_model(self) -> Model[Any]:
        return model_of(parse_scenario({"model": self.model, "generations": 0, **dict(self.keys)}))


def read_contents(path: Path, model: Model[Any], most_cells: int) -> Contents:
    """The answer is shared, and is not to be changed."""
    try:
        if not path.is_file():
            raise Refusal("not a file" if path.exists() else "no such file")
        status = path.stat()
        version = status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
        initial = model.scenario.initial
        form = Form(initial.table, initial.labels)
        return _read(path.resolve(), version, Meaning.of(model), initial.generation, form, most_cells)
    except OSError as error:
        raise Refusal(os.strerror(error.errno) if error.errno else str(error)) from None


@lru_cache(maxsize=4)
def _read(
    path: Path, version: tuple[int, ...], meaning: Meaning, generation: int | None, form: Form, most_cells: int
) -> Contents:
    if (kind := kind_of_file(path)) == "cube":
        if form != Form():
            raise Refusal("initial.table and initial.labels go with a table, and this is a cube")
        try:
            return _generation(path, meaning, generation, most_cells)
        except Refusal as error:  # the caller names the file
            raise Refusal(str(error).removeprefix(f"{path}: ").replace(str(path), "it")) from None
    if generation is not None:
        raise Refusal("initial.generation goes with a cube, which this is not")
    if kind == "pattern" and form == Form():
        return read_pattern(path, most_cells)
    model = meaning.plain_model()
    if kind == "array":
        return read_array(path, model.last_code, form, most_cells)
    return read_table(path, Codes(model.last_code, len(model.kinds), partial(_code_of, model)), form, most_cells)


def _code_of(model: Model[Any], word: str) -> int:
    """A kind's name or its first letter, such as `cooperator` or `c`; `dead`; or a genome. Raises ValueError."""
    names = [kind.name for kind in model.kinds]
    if len(found := [code for code, name in enumerate(names) if word in (name, name[0])]) == 1:
        return found[0]
    return 0 if word == "dead" else model.code_of(word)


def _generation(path: Path, meaning: Meaning, generation: int | None, most_cells: int) -> State:
    with Cube(path) as cube:
        check_shape(*cube.scenario.size, most_cells)
        theirs = Meaning.of(cube.recipe.model)
        if theirs.model != meaning.model:
            raise Refusal(f"it is a run of {theirs.model}, whose state codes mean something else in {meaning.model}")
        for (key, made), (_, ours) in zip(theirs.keys, meaning.keys, strict=True):
            if made != ours:
                raise Refusal(f"its state codes are for {key}: {made}, and the scenario has {ours}; make them agree")
        return Timeline(cube, budget=0, threads=cores()).frame(cube.last if generation is None else generation)
