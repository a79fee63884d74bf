"""Cubes that gridkin 0.1.0 stored, as `runs/MODEL-CODE/ab/NAME.nc`. They are used where they are.

Their names do not give their ids, so each is opened once, and `runs/earlier.json` keeps the answers.
"""

import json
from contextlib import suppress
from pathlib import Path

from gridkin.errors import Refusal
from gridkin.models import model_names
from gridkin.storage.atomic import write_text
from gridkin.storage.cube import Cube
from gridkin.studies.digests import digest, digest_of_files
from gridkin.studies.identity import id_of, own_model_folder

_INDEX = "runs/earlier.json"
_ENGINE_OF_0_1_0 = "a96fb358a041b36d22e0"  # the digest of its source, which is a part of CODE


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


def _code_of(model: str) -> str:
    """A pattern for CODE. Only that tells whether a user's own model has been edited since."""
    if (own := own_model_folder(model)) is None:
        return "?" * 8
    sources = (path for path in sorted(own.glob("*.py")) if path.name not in ("explanation.py", "lab.py"))
    return digest(_ENGINE_OF_0_1_0, digest_of_files(*sources))[:8]


def find_earlier_runs(folder: Path) -> dict[str, str]:
    """The index, with the cubes that it lacks. Nothing is written."""
    index = read_index(folder)
    for model in (model for model in model_names() if any(folder.glob(f"runs/{model}-*"))):
        for path in sorted(folder.glob(f"runs/{model}-{_code_of(model)}/??/{'?' * 20}.nc")):
            if (name := path.relative_to(folder).as_posix()) not in index:
                with suppress(Refusal), Cube(path) as cube:  # a damaged one is computed again
                    if cube.has_our_rules and not cube.recipe.edits and cube.last == cube.scenario.generations:
                        index[name] = id_of(cube.recipe)
    return index
