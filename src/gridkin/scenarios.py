"""From a scenario as a user gives it, in a file or a dictionary, to a recipe."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from gridkin.errors import Refusal
from gridkin.inputs.keys import value_at, with_keys
from gridkin.inputs.yamlfile import read_yaml
from gridkin.recipe import Recipe, model_of, parse_scenario


def start_file(keys: Mapping[str, Any], folder: Path) -> Path | None:
    """The file that a scenario starts from, if any."""
    name = value_at(keys, "initial.file")
    return None if name is None else folder / Path(str(name)).expanduser()


def resolve(keys: Mapping[str, Any], folder: Path = Path()) -> Recipe:
    """`folder` is what `initial.file` is relative to. The recipe keeps only that file's name."""
    if (path := start_file(keys, folder)) is None:
        return Recipe(parse_scenario(keys))
    given = np.load(path, allow_pickle=False).astype(np.uint32)
    scenario = parse_scenario(with_keys(keys, {"size": given.shape, "initial.file": path.name}))
    return Recipe(scenario, model_of(scenario).start(given))


def load_scenario(scenario: Path | Mapping[str, Any], changes: Mapping[str, Any]) -> tuple[Recipe, list[Path | None]]:
    """The recipe, with dotted keys changed, and the files that it was read from."""
    if not isinstance(scenario, Path):
        keys = with_keys(scenario, changes)
        return resolve(keys), [start_file(keys, Path())]
    keys = with_keys(read_yaml(scenario), changes)
    try:
        if value_at(keys, "scenario") is not None:
            raise Refusal("this is a study, not a scenario; run it with `gridkin reproduce`")
        return resolve(keys, scenario.parent), [scenario, start_file(keys, scenario.parent)]
    except Refusal as error:
        raise Refusal(f"{scenario}: {error}") from None
