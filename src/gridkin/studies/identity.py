"""A run's id: a digest of its resolved scenario, its files and the version of its rules, then its last generation.

So runs that differ only in their length share the digest, and the shorter can be extended. Nothing here may depend on
gridkin's source or version. So a key that a model gained after its first release counts only when it is not at its
default, which must keep the earlier behaviour. A test pins some ids.
"""

import hashlib
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from gridkin.core.structure import Network
from gridkin.history.recipe import Recipe
from gridkin.studies.digests import digest


@lru_cache(maxsize=2)
def _network_digest(network: Network) -> str:
    return hashlib.sha256(network.edges.astype("<u4").tobytes() + repr(network.names.tolist()).encode()).hexdigest()


def digest_without_seed(recipe: Recipe, resolved: Mapping[str, Any]) -> str:
    """What replicates share. `resolved` is the recipe's scenario, dumped."""
    start = "" if recipe.start is None else hashlib.sha256(recipe.start.lattice.astype("<u4").tobytes()).hexdigest()
    left_out = {"seed", "generations", *recipe.scenario.later_keys_at_default()}
    scenario = {key: value for key, value in resolved.items() if key not in left_out}
    definition = recipe.model.definition
    rules = definition.rules_version, definition.source.digest if definition.source else ""
    if recipe.start is not None and recipe.start.numbers is not None:
        start += hashlib.sha256(recipe.start.numbers.astype("<f8").tobytes()).hexdigest()
    network = [_network_digest(given)] if (given := recipe.model.given_network) else []
    return digest(scenario, start, recipe.open_plane, rules, *network)


def id_with_seed(shared: str, seed: int, generations: int) -> str:
    return f"{hashlib.sha256(f'{shared} {seed}'.encode()).hexdigest()[:20]}-{generations}"


def id_of(recipe: Recipe) -> str:
    scenario = recipe.scenario
    return id_with_seed(digest_without_seed(recipe, scenario.dump()), scenario.seed, scenario.generations)
