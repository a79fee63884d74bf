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
    from gridkin.api import cluster_sizes, commonest_genomes, export, extend, frame, replay, simulate, summarize, verify

__version__ = "0.1.0"
__all__ = [
    "Refusal",
    "cluster_sizes",
    "commonest_genomes",
    "export",
    "extend",
    "frame",
    "replay",
    "simulate",
    "summarize",
    "verify",
]


def __getattr__(name: str) -> Any:
    """Load the library on first use, so that `gridkin --help` does not wait for numba."""
    if name not in __all__:
        raise AttributeError(f"module 'gridkin' has no attribute {name!r}")
    return getattr(importlib.import_module("gridkin.api"), name)


def __dir__() -> list[str]:
    return __all__
