"""The published studies' own figures and claims.

A study's file names its `module` here. The module has `claims(runs) -> list[Claim]`, where `runs` is the study's
`Ensemble`. If the file lists no panels, it also has `chart(runs) -> Chart`.
"""

import importlib
import pkgutil
from types import ModuleType

from gridkin.core.errors import Refusal, quoted, suggestion


def check_module(name: str) -> None:
    known = [module.name for module in pkgutil.iter_modules(__path__) if not module.ispkg]
    if name not in known:
        raise Refusal(f"module: {quoted(name)} is not known; {suggestion(name, known)}")


def analysis_named(name: str) -> ModuleType:
    check_module(name)
    return importlib.import_module(f"{__name__}.{name}")
