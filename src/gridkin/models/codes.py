"""What the numbers in a lattice mean. Each is a *state code*, and 0 is an empty cell."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from gridkin.core.errors import quoted, suggestion
from gridkin.core.geometry import Counts, State
from gridkin.core.keys import fold
from gridkin.core.structure import Structure
from gridkin.models.keys import Scenario

Keys = TypeVar("Keys", bound=Scenario)


@dataclass(frozen=True)
class Codes:
    """A *kind* is a class of cells whose population is counted in every generation.

    Each kind has one code, unless a subclass raises `last`. Then the last kind also takes all higher codes.
    """

    kinds: tuple[str, ...]  # their names by code, beginning with `empty`
    counted_changes: tuple[tuple[int, int], ...] = ()  # the changes of kind that are counted too: (from, to)
    background: int = 0  # what a pattern file's dead cells stand for by default; its live cells are 1
    numbers: tuple[str, ...] = ()  # the names of those that each site carries besides its code

    @property
    def last(self) -> int:
        """The largest code that means anything."""
        return len(self.kinds) - 1

    @property
    def description(self) -> str:
        """What the codes mean, for a reader of the cube."""
        return ", ".join(f"{code} {kind}" for code, kind in enumerate(self.kinds))

    @property
    def settings(self) -> dict[str, Any]:
        """The scenario's keys that decide what the codes mean, with their values. They cannot change during a run."""
        return {}

    @cached_property
    def transitions(self) -> list[str]:
        """The names of the counted changes."""
        return [f"{self.kinds[before]}_to_{self.kinds[after]}" for before, after in self.counted_changes]

    def names_of(self, codes: Counts) -> NDArray[np.str_]:
        """The names of state codes, as tables write them."""
        return np.array(self.kinds).take(codes, mode="clip")

    def name_of(self, code: int) -> str:
        return str(self.names_of(np.array([code]))[0])

    def code_of(self, name: str) -> int:
        """The reverse of `name_of`. Raises ValueError."""
        for code, kind in enumerate(self.kinds):
            if fold(kind) == fold(name):
                return code
        raise ValueError(f"{quoted(name)} is not known; {suggestion(name, self.kinds)}")

    def kinds_of(self, state: State) -> NDArray[np.uint8]:
        if self.last < len(self.kinds):
            return state.astype(np.uint8, copy=False)
        kinds: NDArray[np.uint8] = (state != 0).view(np.uint8)
        for code in range(2, len(self.kinds)):
            kinds += state >= code
        return kinds

    def tally(self, before: State | None, state: State) -> Counts:
        """One generation's *tally*: the population of each kind, then the count of each transition from `before`."""
        now = self.kinds_of(state)
        populations = [np.count_nonzero(now == kind) for kind in range(len(self.kinds))]
        if before is None:
            return np.array(populations + [0] * len(self.transitions))
        then = self.kinds_of(before)
        return np.array(populations + [np.count_nonzero((then == a) & (now == b)) for a, b in self.counted_changes])

    def lost_in_pattern(self, state: State) -> list[str]:
        """Words for each thing in `state` that a file of live and dead cells cannot hold."""
        kinds, background = self.kinds_of(state), self.kinds[self.background]
        return [
            f"the {count:,} {kind!r} cells, which read back as {background!r}"
            for code, kind in enumerate(self.kinds)
            if code not in (1, self.background) and (count := np.count_nonzero(kinds == code))
        ]


class ModelPart(Generic[Keys]):
    """What a model's dynamics, measures and presentation each know."""

    def __init__(self, scenario: Keys, codes: Codes, structure: Structure) -> None:
        self.scenario, self.codes, self.structure = scenario, codes, structure
