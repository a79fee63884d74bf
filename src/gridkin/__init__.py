"""Evolution on lattices and networks: games such as the Prisoner's Dilemma, and Life with heritable genomes.

>>> import gridkin
>>> history = gridkin.simulate({"model": "dilemma", "size": 20, "generations": 5})
>>> history.state.shape
(6, 20, 20)
"""

import importlib
from typing import TYPE_CHECKING, Any

from gridkin.core.errors import Refusal

if TYPE_CHECKING:
    from gridkin.api.invasion import critical_ratio, fixation, fixation_trial, threshold
    from gridkin.api.runs import cluster_sizes, commonest_genomes, extend, frame, simulate, summarize, trust, verify
    from gridkin.api.showing import export, plot, replay
    from gridkin.api.studies import StudyResults, open_study, run_study
    from gridkin.core.numbers import Chance
    from gridkin.scenario.rule_objects import Rule

__version__ = "0.1.0"
__all__ = [
    "Chance",
    "Refusal",
    "Rule",
    "StudyResults",
    "cluster_sizes",
    "commonest_genomes",
    "critical_ratio",
    "export",
    "extend",
    "fixation",
    "fixation_trial",
    "frame",
    "open_study",
    "plot",
    "replay",
    "run_study",
    "simulate",
    "summarize",
    "threshold",
    "trust",
    "verify",
]
_HOMES = {  # the others are in `api.runs`
    "api.invasion": ("critical_ratio", "fixation", "fixation_trial", "threshold"),
    "api.showing": ("export", "plot", "replay"),
    "api.studies": ("StudyResults", "open_study", "run_study"),
    "core.numbers": ("Chance",),
    "scenario.rule_objects": ("Rule",),
}


def __getattr__(name: str) -> Any:
    """Load the library on first use, so that `gridkin --help` does not wait for numba."""
    if name not in __all__:
        raise AttributeError(f"module 'gridkin' has no attribute {name!r}")
    home = next((module for module, names in _HOMES.items() if name in names), "api.runs")
    return getattr(importlib.import_module(f"gridkin.{home}"), name)


def __dir__() -> list[str]:
    return __all__
