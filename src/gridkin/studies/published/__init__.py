"""The published studies' own figures and claims.

A study's file names its `module` here. The module has `chart(runs) -> Chart` and `claims(runs) -> list[Claim]`, where
`runs` is the study's `Ensemble`.
"""

import importlib
import pkgutil
from typing import TYPE_CHECKING, Protocol

from gridkin.core.errors import Refusal, quoted, suggestion

if TYPE_CHECKING:
    from gridkin.plots.chart import Chart
    from gridkin.studies.ensemble import Ensemble
    from gridkin.studies.findings import Claim


class Analysis(Protocol):
    def chart(self, runs: "Ensemble") -> "Chart": ...

    def claims(self, runs: "Ensemble") -> "list[Claim]": ...


def check_module(name: str) -> None:
    known = [module.name for module in pkgutil.iter_modules(__path__) if not module.ispkg]
    if name not in known:
        raise Refusal(f"module: {quoted(name)} is not known; {suggestion(name, known)}")


def analysis_named(name: str) -> Analysis:
    check_module(name)
    return importlib.import_module(f"{__name__}.{name}")
