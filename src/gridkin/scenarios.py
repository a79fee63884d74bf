"""From a scenario as a user gives it, in a file or a dictionary, to a recipe."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from gridkin import limits
from gridkin.errors import Refusal
from gridkin.inputs.keys import value_at, with_keys
from gridkin.inputs.patterns.forms import CellList
from gridkin.inputs.patterns.limits import check_shape
from gridkin.inputs.yamlfile import read_yaml
from gridkin.recipe import Recipe, model_of, parse_scenario
from gridkin.starts.contents import read_contents
from gridkin.starts.placing import keys_from_file, lay_out, region_of, with_grid_of_rule

_COSTLY_CELLS = 2**24


def start_file(keys: Mapping[str, Any], folder: Path) -> Path | None:
    """The file that a scenario starts from, if any."""
    name = value_at(keys, "initial.file")
    # Unlike Path's, this leaves a name such as `~$book.csv` alone.
    return None if name is None else folder / os.path.expanduser(str(name))  # noqa: PTH111


@contextmanager
def _blaming(cause: str) -> Iterator[None]:
    try:
        yield
    except Refusal as error:
        raise Refusal(f"{cause}: {error}") from None


def resolve(keys: Mapping[str, Any], folder: Path = Path(), *, most_cells: int = limits.CELLS) -> Recipe:
    """`folder` is what `initial.file` is relative to. The recipe keeps only that file's name.

    A lattice or a file of more than `most_cells` is refused before it is allocated.
    """
    keys = with_grid_of_rule(keys)
    if (path := start_file(keys, folder)) is None:
        scenario = parse_scenario(keys)
        with _blaming("size"):
            check_shape(*scenario.size, most_cells)
        return Recipe(scenario)

    # Listed cells can be checked only once the file has had its say on the size.
    draft = parse_scenario(with_keys(keys, {"initial.cells": (), "initial.blocks": ()}))
    culprit = f"initial.file: {draft.initial.file}"
    with _blaming(culprit):
        contents = read_contents(path, model_of(draft), most_cells)
        if isinstance(contents, CellList):
            lattice = contents.as_lattice(None if value_at(keys, "size") is None else draft.size)
            contents = contents if lattice is None else lattice
        added, open_plane = keys_from_file(contents, keys, draft, most_cells)
    scenario = parse_scenario(with_keys(keys, added | {"initial.file": path.name}))
    with _blaming("size"):
        check_shape(*scenario.size, most_cells)
    with _blaming(culprit):
        region = region_of(contents, scenario)
    if scenario.cells > _COSTLY_CELLS:  # a history too large even at a byte a cell is refused before its start is made
        Recipe(scenario, np.zeros((1, 1), np.uint8)).check_output(remedy="raise record_every, or give a smaller size")
    return Recipe(scenario, lay_out(contents, region, model_of(scenario)), open_plane=open_plane)


def load_scenario(scenario: Path | Mapping[str, Any], changes: Mapping[str, Any]) -> tuple[Recipe, list[Path | None]]:
    """The recipe, with dotted keys changed, and the files that it was read from."""
    if not isinstance(scenario, Path):
        keys = with_keys(scenario, changes)
        return resolve(keys), [start_file(keys, Path())]
    keys = with_keys(read_yaml(scenario), changes)
    with _blaming(str(scenario)):
        if value_at(keys, "scenario") is not None:
            raise Refusal("this is a study, not a scenario; run it with `gridkin reproduce`")
        return resolve(keys, scenario.parent), [scenario, start_file(keys, scenario.parent)]
