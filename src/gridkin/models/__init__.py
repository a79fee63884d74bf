"""The models. Each is a folder whose `MODEL` is a subclass of `base.Model`.

Folders are found here, and in the folders that the environment variable GRIDKIN_MODELS lists.
"""

import importlib
import os
import pkgutil
from functools import cache
from typing import TYPE_CHECKING, Any

from gridkin.errors import Refusal, shown, suggestion

if TYPE_CHECKING:
    from gridkin.models.base import Model

if _folders := [os.path.realpath(name) for name in os.environ.get("GRIDKIN_MODELS", "").split(os.pathsep) if name]:
    __path__.extend(_folders)
    os.environ["GRIDKIN_MODELS"] = os.pathsep.join(_folders)  # a workflow's jobs start in another folder


@cache
def model_names() -> tuple[str, ...]:
    return tuple(sorted(module.name for module in pkgutil.iter_modules(__path__) if module.ispkg))


def model_named(name: object) -> "type[Model[Any]]":
    if name is None:
        raise Refusal(f"model: this key is required; choose from {', '.join(model_names())}")
    if (folder := str(name).strip().casefold()) not in model_names():
        raise Refusal(f"model: {shown(name)} is not known; {suggestion(name, model_names())}")
    model: type[Model[Any]] = importlib.import_module(f"{__name__}.{folder}").MODEL
    return model
