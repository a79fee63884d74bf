"""The control run that a model offers for comparison with one of its own, such as Life with no genes."""

from typing import Final

import numpy as np

from gridkin.history.recipe import Edit, GivenStart, Recipe

CONTROL: Final = "control"  # what users give in place of a second run's name


def control_of(recipe: Recipe) -> tuple[str, Recipe] | None:
    """The control run's title and recipe. It follows every edit, as far as its own keys allow."""
    # A change of rule during the run may give it another title.
    if (control := recipe.model_at(recipe.scenario.generations).presentation.control()) is None:
        return None

    def follow(edit: Edit) -> Edit:
        cells = np.array(edit.cells, np.uint32).reshape(-1, 3)
        cells[:, 2] = control.recode(cells[:, 2])
        changes = {key: value for key, value in edit.changes.items() if key not in control.keys}
        return edit.model_copy(update={"cells": tuple(map(tuple, cells.tolist())), "changes": changes})

    start = GivenStart(control.recode(recipe.start_lattice()))
    return control.title, Recipe(recipe.model.with_keys(control.keys), start, tuple(map(follow, recipe.edits)))
