"""The models. A `Model` is a scenario with four small parts, which each model's folder supplies:

codes           what the numbers in a lattice mean
dynamics        how a run starts and steps
measures        what is measured in it
presentation    its colours, explanations and form in the lab

A user's own model is a package whose `MODEL` is a `Definition`, in a folder that GRIDKIN_MODELS lists.
"""

import importlib
import os
import pkgutil
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from gridkin.core.errors import Refusal, quoted, suggestion
from gridkin.core.keys import value_at
from gridkin.core.structure import Network
from gridkin.models.model import Definition, Model

_BUILT_IN = {  # the package, and its `Definition`
    "dilemma": ("games", "DILEMMA"),
    "game": ("games", "GAME"),
    "public_goods": ("games", "PUBLIC_GOODS"),
    "life": ("life", "LIFE"),
}
_FOLDERS = [os.path.realpath(name) for name in os.environ.get("GRIDKIN_MODELS", "").split(os.pathsep) if name]
if _FOLDERS:
    __path__.extend(_FOLDERS)
    os.environ["GRIDKIN_MODELS"] = os.pathsep.join(_FOLDERS)  # a workflow's jobs start in another folder


class NotInstalled(Refusal):
    """No model of this name can be loaded."""


@cache
def _places() -> dict[str, tuple[str, str]]:
    own = {module.name: (module.name, "MODEL") for module in pkgutil.iter_modules(_FOLDERS) if module.ispkg}
    return dict(sorted((own | _BUILT_IN).items()))


def definition_of(name: object) -> Definition:
    if name is None:
        raise Refusal(f"model: this key is required; choose from {', '.join(_places())}")
    if (place := _places().get(str(name).strip().casefold())) is None:
        raise NotInstalled(f"model: {quoted(name)} is not known; {suggestion(name, _places())}")
    try:
        definition: Definition = getattr(importlib.import_module(f"{__name__}.{place[0]}"), place[1])
    except ImportError as error:
        remedy = "docs/architecture.md shows what a model imports"
        raise NotInstalled(f"model: {quoted(name)} cannot be loaded ({error}); {remedy}") from None
    return definition


def definitions() -> dict[str, Definition]:
    """Every model that can be loaded, by name."""
    found = {}
    for name in _places():
        with suppress(NotInstalled):
            found[name] = definition_of(name)
    return found


def own_model_folder(name: str) -> Path | None:
    """Where a user's own model is. None for a model that comes with gridkin."""
    return None if name in _BUILT_IN else Path(importlib.import_module(f"{__name__}.{name}").__path__[0])


def parse_model(keys: Mapping[str, Any], network: Network | None = None) -> Model:
    """The model that a scenario's keys name, with their values checked."""
    return definition_of(value_at(keys, "model")).parse(keys, network)
