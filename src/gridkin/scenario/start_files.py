"""Reading `initial.file`. A sweep asks once for each run, so the last few answers are kept."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from gridkin.core import limits
from gridkin.core.errors import Refusal
from gridkin.core.geometry import Numbers
from gridkin.core.threads import cores
from gridkin.history.cube import Cube
from gridkin.history.timeline import Timeline
from gridkin.models.codes import Codes
from gridkin.models.model import Model
from gridkin.scenario.formats.arrays import read_array
from gridkin.scenario.formats.detection import kind_of_file, read_pattern
from gridkin.scenario.formats.file_start import FileStart
from gridkin.scenario.formats.forms import Form
from gridkin.scenario.formats.tables import read_table


@contextmanager
def reading(path: Path) -> Iterator[object]:
    """It gives numbers that change when the file does. The caller names the file in any refusal."""
    try:
        if path.is_file():
            status = path.stat()
            yield status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
            return
        problem = "not a file" if path.exists() else "no such file"
    except OSError as error:
        problem = os.strerror(error.errno) if error.errno else str(error)
    except Refusal as error:  # a cube names itself
        problem = str(error).removeprefix(f"{path.resolve()}: ").replace(str(path.resolve()), "it")
    raise Refusal(problem)


def read_start(path: Path, model: Model, most_cells: int) -> FileStart:
    """The answer is shared, and is not to be changed."""
    initial, nodes = model.scenario.initial, model.network.nodes if model.network else None
    form = Form(initial.table, initial.labels, nodes)
    with reading(path) as version:
        return _read(path.resolve(), version, model.scenario.model, model.codes, initial.generation, form, most_cells)


def numbers_in(path: Path, model: Model) -> Numbers | None:
    """Those that a cube hands on to a run whose sites carry the same."""
    if not model.codes.numbers or kind_of_file(path) != "cube":
        return None
    numbers = read_start(path, model, limits.CELLS).numbers
    if numbers is not None and numbers.shape[:2] != model.scenario.shape:
        raise Refusal("its sites carry numbers, so the run must have its size; to drop them, export it as .npy")
    return numbers


@lru_cache(maxsize=4)
def _read(
    path: Path, version: object, model: str, codes: Codes, generation: int | None, form: Form, most_cells: int
) -> FileStart:
    if (kind := kind_of_file(path)) == "cube":
        if form.table or form.labels:
            raise Refusal("initial.table and initial.labels go with a table, and this is a cube")
        return _read_cube(path, model, codes, generation, limits.CELLS if form.nodes else most_cells)
    if generation is not None:
        raise Refusal("initial.generation goes with a cube, which this is not")
    if kind == "array":
        return read_array(path, codes.last, form, most_cells)
    if kind == "pattern" and form == Form():
        return read_pattern(path, most_cells)
    return read_table(path, codes, form, most_cells)


def _read_cube(path: Path, model: str, codes: Codes, generation: int | None, most_cells: int) -> FileStart:
    with Cube(path) as cube:
        cube.model.structure.check_size(most_cells)
        is_own_rule = cube.model.definition.source is not None or model.lower().endswith(".py")
        if cube.scenario.model != model and not (is_own_rule and cube.model.codes.kinds == codes.kinds):
            raise Refusal(f"it is a run of {cube.scenario.model}, whose state codes mean something else in {model}")
        for key, ours in codes.settings.items():
            if (made := cube.model.codes.settings.get(key, ours)) != ours:
                raise Refusal(f"its state codes are for {key}: {made}, and the scenario has {ours}; make them agree")
        timeline = Timeline(cube, budget=0, threads=cores())
        state, numbers = timeline.frame(cube.last if generation is None else generation)
        return replace(FileStart.of_grid(state), numbers=numbers if cube.model.codes.numbers == codes.numbers else None)
