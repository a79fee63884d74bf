"""Cubes that gridkin 0.1.0 stored, as `runs/MODEL-CODE/ab/NAME.nc`. They are used where they are.

Their names do not give their ids, so each is opened once, and `runs/earlier.json` keeps the answers.
"""

import json
from contextlib import suppress
from pathlib import Path

from gridkin.core.atomic import write_text
from gridkin.core.errors import Refusal
from gridkin.history.cube import Cube
from gridkin.studies.identity import id_of

_INDEX = "runs/earlier.json"


def read_index(folder: Path) -> dict[str, str]:
    """The id of each cube, by its path."""
    try:
        index: dict[str, str] = json.loads((folder / _INDEX).read_bytes())
    except (OSError, ValueError):
        return {}
    return index


def write_index(folder: Path, index: dict[str, str]) -> None:
    if index != read_index(folder):
        write_text(folder / _INDEX, json.dumps(index))


def find_earlier_runs(folder: Path) -> dict[str, str]:
    """The index, with the cubes that it lacks. Nothing is written."""
    index = read_index(folder)
    for path in sorted(folder.glob(f"runs/*-{'?' * 8}/??/{'?' * 20}.nc")):
        if (name := path.relative_to(folder).as_posix()) not in index:
            with suppress(Refusal), Cube(path) as cube:  # a damaged one is computed again
                is_whole = not cube.recipe.edits and cube.last == cube.scenario.generations
                if is_whole and cube.has_our_rules:
                    index[name] = id_of(cube.recipe)
    return index
