"""Reading `initial.file`. A sweep asks once for each run, so the last few answers are kept."""

import os
from functools import lru_cache
from pathlib import Path

from gridkin.core.errors import Refusal
from gridkin.core.limits import check_shape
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


def read_start(path: Path, model: Model, most_cells: int) -> FileStart:
    """The answer is shared, and is not to be changed."""
    try:
        if not path.is_file():
            raise Refusal("not a file" if path.exists() else "no such file")
        status, initial = path.stat(), model.scenario.initial
        version = status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
        form = Form(initial.table, initial.labels)
        return _read(path.resolve(), version, model.scenario.model, model.codes, initial.generation, form, most_cells)
    except OSError as error:
        raise Refusal(os.strerror(error.errno) if error.errno else str(error)) from None


@lru_cache(maxsize=4)
def _read(
    path: Path, version: object, model: str, codes: Codes, generation: int | None, form: Form, most_cells: int
) -> FileStart:
    if (kind := kind_of_file(path)) == "cube":
        if form != Form():
            raise Refusal("initial.table and initial.labels go with a table, and this is a cube")
        try:
            return _read_cube(path, model, codes, generation, most_cells)
        except Refusal as error:  # the caller names the file
            raise Refusal(str(error).removeprefix(f"{path}: ").replace(str(path), "it")) from None
    if generation is not None:
        raise Refusal("initial.generation goes with a cube, which this is not")
    if kind == "array":
        return read_array(path, codes.last, form, most_cells)
    if kind == "pattern" and form == Form():
        return read_pattern(path, most_cells)
    return read_table(path, codes, form, most_cells)


def _read_cube(path: Path, model: str, codes: Codes, generation: int | None, most_cells: int) -> FileStart:
    with Cube(path) as cube:
        check_shape(*cube.scenario.size, most_cells)
        if cube.scenario.model != model:
            raise Refusal(f"it is a run of {cube.scenario.model}, whose state codes mean something else in {model}")
        for key, ours in codes.settings.items():
            if (made := cube.model.codes.settings[key]) != ours:
                raise Refusal(f"its state codes are for {key}: {made}, and the scenario has {ours}; make them agree")
        timeline = Timeline(cube, budget=0, threads=cores())
        return FileStart.of_grid(timeline.frame(cube.last if generation is None else generation))
