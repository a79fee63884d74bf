"""How a model's lattice starts and steps."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridkin.core.errors import Refusal
from gridkin.core.geometry import Cell, Counts, Frame, Live, Numbers, State
from gridkin.models.codes import Keys, ModelPart

LOST, FIXED, UNFINISHED = range(3)  # how a fixation trial ends
# From the first trial's number, a count and a cap on generations: how each ends, and when.
Trials = Callable[[int, int, int], tuple[Counts, NDArray[np.float64]]]


class Stepper(ABC):
    """A lattice in whatever form its kernel runs fastest."""

    @abstractmethod
    def advance(self, generation: int, count: int) -> Counts:
        """Make the `count` generations after `generation`. Returns a row like `Codes.tally`'s for each."""

    @abstractmethod
    def state(self) -> State:
        """The lattice, as a new array."""

    def numbers(self) -> Numbers | None:
        """What its sites carry, as a new array."""
        return None

    def is_frozen(self) -> bool:
        """Whether it is certain that, under the present rule, no draw can ever change a cell."""
        return False


class Dynamics(ModelPart[Keys], ABC):
    """A model needs `start` and `stepper`. The defaults of the rest are safe, but may cost time or room."""

    def check(self) -> None:
        """Refuse keys that are wrong only for this structure. The scenario alone may not know its network."""

    @abstractmethod
    def start(self) -> State:
        """Generation 0, from the scenario's keys and seed."""

    def start_from_pattern(self, live: Live) -> State:
        """Generation 0, when `initial.file` has live and dead cells. They are given at the lattice's size."""
        return np.where(live, np.uint8(1), np.uint8(self.codes.background))

    def start_from_codes(self, given: State) -> State:
        """Generation 0, when `initial.file` has state codes."""
        return given

    def first_frame(self, state: State) -> Frame:
        """Generation 0, with the numbers that its sites carry."""
        return Frame(state)

    @abstractmethod
    def stepper(self, frame: Frame, threads: int) -> Stepper:
        """A stepper that starts from a copy of `frame`."""

    def is_deterministic(self, state: State) -> bool:
        """Whether chance plays no part in anything that follows `state`."""
        return False

    @property
    def mutates(self) -> bool:
        """Whether a state code may appear that no cell has."""
        return False

    def start_codes(self) -> Sequence[int]:
        """Codes that stand, in `reachable_codes`, for all that `start` may make."""
        return ()

    def reachable_codes(self, codes: Sequence[int] | Counts) -> Sequence[int] | Counts:
        """Codes that stand for all that may descend from `codes`. The largest decides the type of a cube's frames."""
        return (self.codes.last,)

    def speed(self, largest_code: int) -> float:
        """Rough cell updates a second, for estimates and for the pace of progress reports."""
        return 1e7

    def spread(self, frame: Cell, open_plane: bool) -> Cell | None:
        """How many rows and columns beyond `frame` a pattern in it may reach in the run. None if there is no bound."""
        return None

    def unused_keys(self, start: State | None) -> dict[str, str]:
        """Dotted keys that cannot affect this run, each with the reason. `start` is generation 0 if a file gave it."""
        return {}

    def keys_when_rare(self) -> dict[str, Any]:
        """Changes under which the states follow each other in the same way, but faster while one kind is rare."""
        return {}

    def check_trials(self) -> None:
        """Refuse a scenario that cannot have fixation trials. A model that can also has the next two."""
        raise Refusal(f"model: fixation needs a game of two strategies, and not {self.scenario.model}")

    def trials(self, mutant: int) -> Trials:
        raise NotImplementedError

    def keys_of_trial(self, mutant: int, trial: int) -> dict[str, Any]:
        """The seed and the start with which an ordinary run is that trial."""
        raise NotImplementedError
