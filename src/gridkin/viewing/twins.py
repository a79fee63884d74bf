"""The run that a model offers for comparison with one of its own."""

import numpy as np

from gridkin.inputs.keys import with_keys
from gridkin.recipe import Edit, Recipe, parse_scenario


def twin_of(recipe: Recipe) -> tuple[str, Recipe] | None:
    """Its title and its recipe. It follows every edit, as far as its own keys allow."""
    if (twin := recipe.model.twin()) is None:
        return None

    def follow(edit: Edit) -> Edit:
        cells = np.array(edit.cells, np.uint32).reshape(-1, 3)
        cells[:, 2] = twin.recode(cells[:, 2])
        changes = {key: value for key, value in edit.changes.items() if key not in twin.keys}
        return edit.model_copy(update={"cells": tuple(map(tuple, cells.tolist())), "changes": changes})

    scenario = parse_scenario(with_keys(recipe.scenario.dump(), {**twin.keys, "initial": {"file": "twin"}}))
    start = recipe.model.start(None) if recipe.start is None else recipe.start
    result = Recipe(scenario, twin.recode(start), tuple(map(follow, recipe.edits)))
    # A change of rule during the run may earn the twin another title.
    latest = recipe.model_at(recipe.scenario.generations).twin() or twin
    return latest.title, result
