"""Any generation of a run, whether it is stored in a cube or computed as it is asked for."""

import threading
import time
from abc import ABC, abstractmethod
from collections import OrderedDict
from itertools import zip_longest
from typing import Any, Self

import numpy as np

from gridkin.engine import Simulation
from gridkin.history.recording import Progress, quietly
from gridkin.history.timeline import Timeline
from gridkin.lattice.geometry import Counts, State
from gridkin.recipe import Recipe
from gridkin.storage.cube import Cube
from gridkin.viewing import limits

_POINTS = 3000  # at most, in a plot of populations
_RECENT = 8
_CHEAP_SECONDS = 2.0


class Unfinished(Exception):
    """The time ran out. The work so far is kept, so asking again goes on from there, and not asking cancels."""

    def __init__(self, remaining: int) -> None:
        self.remaining = remaining  # generations


def within(seconds: float) -> Progress:
    deadline = time.monotonic() + seconds

    def check(done: int, total: int) -> None:
        if done < total and time.monotonic() > deadline:
            raise Unfinished(total - done)

    return check


def seconds_to_compute(recipe: Recipe, generations: int) -> float:
    return recipe.scenario.cells * generations / recipe.model.speed


def _frame_bytes(recipe: Recipe) -> int:
    return recipe.scenario.cells * recipe.dtype.itemsize


def _stride(last: int) -> int:
    """A power of three, since an even stride would hide the commonest oscillation."""
    stride = 1
    while last // stride > _POINTS:
        stride *= 3
    return stride


def doubled_stride(last: int, count: int) -> int:
    """The least power of two that has at most `count` multiples in (0, last]."""
    return 1 << (max(last - 1, 0) // count).bit_length()


class History(ABC):
    """Threads may share one. The lattices that it gives are not to be changed."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.samples: dict[int, dict[str, Any]] = {}  # by generation: what `survey` has measured
        self._lock = threading.Lock()

    @abstractmethod
    def frame(self, generation: int, progress: Progress = quietly) -> State: ...

    @abstractmethod
    def populations(self) -> dict[int, Counts]:
        """By generation, in order: every one in a short run, and evenly spaced ones in a long run."""

    def landmarks(self, last: int, count: int) -> list[int]:
        """About `count` generations or fewer, from 0 to `last`, whose lattices are quick to get."""
        return [*range(0, last, doubled_stride(last, count)), last]


class Stored(History):
    def __init__(self, cube: Cube) -> None:
        limits.check_size(cube.name, cube.scenario.size, limits.REPLAY_CELLS, "dashboard's")
        super().__init__(cube.recipe)
        self.cube = cube
        self._timeline = Timeline(cube, budget=max(limits.CHECKPOINT_BYTES, 3 * _frame_bytes(cube.recipe)))

    def frame(self, generation: int, progress: Progress = quietly) -> State:
        with self._lock:
            return self._timeline.frame(generation, progress)

    def populations(self) -> dict[int, Counts]:
        last, kinds = self.cube.last, len(self.recipe.model.kinds)
        rows = self.cube.tallies(0, last + 1, stride := _stride(last))[:, :kinds]
        final = self.cube.tallies(last, last + 1)[0, :kinds]
        return dict(zip(range(0, last + 1, stride), rows, strict=True)) | {last: final}

    def landmarks(self, last: int, count: int) -> list[int]:
        """A sweep records few frames, but a small run is soon recomputed between them."""
        recorded = self.cube.generations
        if len(recorded) < count and self.cube.has_our_rules and seconds_to_compute(self.recipe, last) < _CHEAP_SECONDS:
            return super().landmarks(last, count)
        return [int(recorded[index]) for index in super().landmarks(len(recorded) - 1, count)]


class Live(History):
    """Its memory is bounded: the further it goes, the wider apart are the lattices and populations that it keeps."""

    def __init__(self, recipe: Recipe) -> None:
        super().__init__(recipe)
        self._room = min(256, max(2, limits.CHECKPOINT_BYTES // _frame_bytes(recipe)))
        self._keyframes: dict[int, State] = {}
        self._recent: OrderedDict[int, State] = OrderedDict()
        self._rows: dict[int, Counts] = {}
        self._reached = 0
        self._simulation: Simulation | None = None
        self._origin: Stored | None = None
        self._shared = 0  # the generations before this one are the origin's

    @classmethod
    def after(cls, other: History, recipe: Recipe) -> Self:
        """The history of `recipe`, which takes over what `other` knows of the generations that they share."""
        history, shared = cls(recipe), _first_difference(other.recipe, recipe)

        def kept(known: dict[int, Any]) -> dict[int, Any]:
            return {generation: value for generation, value in known.copy().items() if generation < shared}

        history.samples, history._rows = kept(other.samples), kept(other.populations())
        history._reached = max(history._rows, default=0)
        if isinstance(other, Stored):
            history._origin, history._shared = other, min(shared, other.cube.last + 1)
        elif isinstance(other, Live):
            history._origin, history._shared = other._origin, min(shared, other._shared)
            history._keyframes, history._recent = kept(other._keyframes), OrderedDict(kept(other._recent))
        return history

    def frame(self, generation: int, progress: Progress = quietly) -> State:
        if self._origin is not None and generation < self._shared:
            return self._origin.frame(generation, progress)
        with self._lock:
            if generation not in self._recent:
                self._compute(generation, progress)
            self._recent.move_to_end(generation)
            return self._recent[generation]

    def _compute(self, generation: int, progress: Progress) -> None:
        known = self._keyframes | self._recent
        base = max((g for g in known if g <= generation), default=-1)
        if self._origin is not None and base < self._shared - 1:
            base, state = self._shared - 1, self._origin.frame(self._shared - 1, progress)
        elif base < 0:
            base, state = 0, self.recipe.first_state()
            self._rows[0] = self.recipe.model.tally(None, state)[: len(self.recipe.model.kinds)]
            self._keyframes[0] = state
        else:
            state = known[base]
        simulation = self._simulation
        if base == generation:
            return self._remember(base, state)
        if simulation is None or not base <= simulation.generation < generation:
            simulation = self._simulation = Simulation(self.recipe, base, state.astype(self.recipe.dtype))
        spacing = doubled_stride(max(generation, self._reached), self._room)
        self._keyframes = {g: state for g, state in self._keyframes.items() if g % spacing == 0}
        while (now := simulation.generation) < generation:
            # The generation before is kept too: explanations need it, and so does every stroke of the brush.
            stop = min(now // spacing * spacing + spacing, max(generation - 1, now + 1))
            for tallies in simulation.blocks(stop):
                self._count(simulation.generation, tallies)
                if simulation.generation == stop:
                    self._remember(stop, state := simulation.state())
                    if stop % spacing == 0:
                        self._keyframes[stop] = state
                try:
                    progress(simulation.generation - base, generation - base)
                except Unfinished:
                    self._remember(simulation.generation, simulation.state())
                    raise
        return None

    def _remember(self, generation: int, state: State) -> None:
        self._recent[generation] = state
        if len(self._recent) > _RECENT:
            self._recent.popitem(last=False)

    def _count(self, generation: int, tallies: Counts) -> None:
        """Note the populations in `tallies`, which end at `generation`."""
        before, self._reached = _stride(self._reached), max(self._reached, generation)
        stride, first, kinds = _stride(self._reached), generation + 1 - len(tallies), len(self.recipe.model.kinds)
        if stride > before:
            self._rows = {g: row for g, row in self._rows.items() if g % stride == 0}
        for g in range(first + -first % stride, generation + 1, stride):
            self._rows[g] = tallies[g - first, :kinds].copy()

    def populations(self) -> dict[int, Counts]:
        return dict(sorted(self._rows.copy().items(), key=lambda item: item[0]))

    def landmarks(self, last: int, count: int) -> list[int]:
        own = [generation for generation in super().landmarks(last, count) if generation >= min(self._shared, last)]
        past = self._origin.landmarks(self._origin.cube.last, count) if self._origin else []
        return [generation for generation in past if generation < min(self._shared, last)] + own


def _first_difference(old: Recipe, new: Recipe) -> int:
    """The first generation whose lattice may differ."""
    old_keys, new_keys = (r.scenario.model_copy(update={"generations": 0, "record_every": 1}) for r in (old, new))
    if old_keys != new_keys or not (old.start is new.start or np.array_equal(old.start, new.start)):  # type: ignore[arg-type]
        return 0
    for pair in zip_longest(old.edits, new.edits):
        if pair[0] is not pair[1] and pair[0] != pair[1]:
            return min(edit.generation for edit in pair if edit is not None)
    return new.scenario.generations + 1
