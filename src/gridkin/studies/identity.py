"""A run's id: a digest of its resolved scenario, its start and the version of its rules, then its last generation.

So runs that differ only in their length share the digest, and the shorter can be extended. Nothing here may depend on
gridkin's source or version. A new scenario key must be left out while it has the value that keeps today's behaviour, or
every stored run would be computed again; a test pins some ids.
"""

import hashlib
import inspect
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from gridkin.bundle import PACKAGE
from gridkin.models import model_named
from gridkin.recipe import Recipe
from gridkin.studies.digests import digest, digest_of_files


def own_model_folder(model: str) -> Path | None:
    """Where a user's own model is. None for one that comes with gridkin."""
    folder = Path(inspect.getfile(model_named(model))).resolve().parent
    return None if folder.is_relative_to(PACKAGE) else folder


@cache
def _rules(model: str) -> tuple[int, str]:
    """Users do not raise `rules_version` at every edit, so their own model counts by its source."""
    folder = own_model_folder(model)
    return model_named(model).rules_version, digest_of_files(*sorted(folder.rglob("*.py"))) if folder else ""


def digest_without_seed(recipe: Recipe, resolved: Mapping[str, Any]) -> str:
    """What replicates share. `resolved` is the recipe's scenario, dumped."""
    start = "" if recipe.start is None else hashlib.sha256(recipe.start.astype("<u4").tobytes()).hexdigest()
    scenario = {key: value for key, value in resolved.items() if key not in ("seed", "generations")}
    return digest(scenario, start, recipe.open_plane, _rules(recipe.scenario.model))


def id_with_seed(shared: str, seed: int, generations: int) -> str:
    return f"{hashlib.sha256(f'{shared} {seed}'.encode()).hexdigest()[:20]}-{generations}"


def id_of(recipe: Recipe) -> str:
    scenario = recipe.scenario
    return id_with_seed(digest_without_seed(recipe, scenario.dump()), scenario.seed, scenario.generations)
