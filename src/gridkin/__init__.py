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
    from gridkin.api import (
        cluster_sizes,
        commonest_genomes,
        export,
        extend,
        frame,
        replay,
        simulate,
        summarize,
        trust,
        verify,
    )
    from gridkin.core.numbers import Chance
    from gridkin.scenario.rule_objects import Rule

__version__ = "0.1.0"
__all__ = [
    "Chance",
    "Refusal",
    "Rule",
    "cluster_sizes",
    "commonest_genomes",
    "export",
    "extend",
    "frame",
    "replay",
    "simulate",
    "summarize",
    "trust",
    "verify",
]
_HOMES = {"Chance": "gridkin.core.numbers", "Rule": "gridkin.scenario.rule_objects"}  # the others are in `api.py`


def __getattr__(name: str) -> Any:
    """Load the library on first use, so that `gridkin --help` does not wait for numba."""
    if name not in __all__:
        raise AttributeError(f"module 'gridkin' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES.get(name, "gridkin.api")), name)


def __dir__() -> list[str]:
    return __all__
