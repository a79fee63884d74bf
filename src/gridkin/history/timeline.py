"""Any generation of a run. One that is not stored is computed from the nearest lattice before it."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from itertools import zip_longest
from typing import Self

import numpy as np

from gridkin.core.geometry import Counts, Frame, State
from gridkin.core.threads import Progress, quietly
from gridkin.history.cube import Cube
from gridkin.history.recipe import Recipe
from gridkin.history.simulation import Simulation

_LEAST_SECONDS = 0.002  # of computing between evenly spaced checkpoints; closer ones would cost more than they save


def power_of_two_spacing(last: int, count: int) -> int:
    """The least power of two that has at most `count` multiples below `last`, besides 0."""
    return 1 << (max(last - 1, 0) // count).bit_length()


def first_difference(old: Recipe, new: Recipe) -> int:
    """The first generation whose lattice may differ."""
    old_keys, new_keys = (r.scenario.model_copy(update={"generations": 0, "record_every": 1}) for r in (old, new))
    old_start, new_start = (() if r.start is None else r.start.lattice for r in (old, new))
    if (
        old_keys != new_keys
        or old.model.definition is not new.model.definition
        or old.model.given_network is not new.model.given_network
    ):
        return 0
    if not (old_start is new_start or np.array_equal(old_start, new_start)):
        return 0
    for pair in zip_longest(old.edits, new.edits):
        if pair[0] is not pair[1] and pair[0] != pair[1]:
            return min(edit.generation for edit in pair if edit is not None)
    return new.scenario.generations + 1


class Timeline:
    """The lattices of a stored cube, of a recipe that has never been run, or of a cube that was edited later.

    It keeps `budget` bytes of checkpoints, and at least the last lattice. Half are evenly spaced, so that no jump is
    long. Half are the latest, so that a step is quick. Threads may share it. Its lattices are not to be changed.
    """

    def __init__(self, run: Cube | Recipe, *, budget: int = 2**26, threads: int = 1) -> None:
        self.cube = run if isinstance(run, Cube) else None
        self.recipe = run.recipe if isinstance(run, Cube) else run
        self.last_stored = self.cube.last if self.cube else -1  # the cube serves up to this generation
        self.on_tallies: Callable[[int, Counts], None] = lambda generation, tallies: None  # told of each new block
        self._ends_with_cube, self._budget, self._threads = self.cube is not None, budget, threads
        room = min(256, max(1, budget // self.recipe.frame_bytes))
        self._spaced_room, self._latest_room = room // 2, room - room // 2
        self._spacing = 1 << int(_LEAST_SECONDS / self.recipe.seconds_to_compute(1)).bit_length()
        self._spaced: dict[int, Frame] = {}
        self._latest: OrderedDict[int, Frame] = OrderedDict()
        self._simulation: Simulation | None = None
        self._lock = threading.Lock()

    def continued(self, recipe: Recipe) -> Self:
        """The timeline of an edited recipe. It takes over what is known of the generations that the two share."""
        other, end = type(self)(recipe, budget=self._budget), first_difference(self.recipe, recipe)
        if end > 0:
            other.cube, other.last_stored, other._spacing = self.cube, min(self.last_stored, end - 1), self._spacing
            other._spaced = {g: frame for g, frame in self._spaced.copy().items() if g < end}
            other._latest = OrderedDict((g, frame) for g, frame in dict.copy(self._latest).items() if g < end)
        return other

    def frame(self, generation: int, progress: Progress = quietly) -> Frame:
        """`progress` may raise to cancel; the work done so far is kept for the next call."""
        if self.cube and self._ends_with_cube:
            self.cube.check_generation(generation)
        with self._lock:
            nearest, load = self._nearest(generation)
            frame = load() if nearest == generation else self._compute(nearest, load, generation, progress)
            self._keep_as_latest(generation, frame)
            return frame

    def state(self, generation: int, progress: Progress = quietly) -> State:
        return self.frame(generation, progress).state

    def forget(self) -> None:
        """Give up the checkpoints."""
        with self._lock:
            self._spaced, self._latest, self._simulation = {}, OrderedDict(), None

    def _nearest(self, generation: int) -> tuple[int, Callable[[], Frame]]:
        """The latest generation up to this one whose lattice is at hand, and how to get that lattice."""
        if generation in self._latest:
            return generation, lambda: self._latest[generation]
        nearest, load = 0, self._start
        if (cube := self.cube) and (index := cube.index_before(min(generation, self.last_stored))) >= 0:
            nearest, load = int(cube.generations[index]), lambda: cube.frame(index)
        if nearest < generation:
            kept = self._spaced | self._latest
            if (later := max((g for g in kept if nearest <= g <= generation), default=None)) is not None:
                return later, lambda: kept[later]
        return nearest, load

    def _start(self) -> Frame:
        if self.cube:  # a selection that lacks generation 0
            self.cube.check_rules()
        return self.recipe.first_frame()

    def _compute(self, nearest: int, load: Callable[[], Frame], generation: int, progress: Progress) -> Frame:
        if self.cube:
            self.cube.check_rules()
        simulation = self._simulation
        if simulation is None or not nearest <= simulation.generation <= generation:
            simulation = self._simulation = Simulation(self.recipe, nearest, load(), self._threads)
        first = simulation.generation
        for stop in self._stops(first, generation):
            for tallies in simulation.blocks(stop):
                self.on_tallies(simulation.generation, tallies)
                try:
                    progress(simulation.generation - first, generation - first)
                except Exception:  # another caller may move the simulation before this one comes back
                    self._keep_as_latest(simulation.generation, simulation.frame())
                    raise
            self._keep_as_latest(stop, frame := simulation.frame())
            if self._spaced_room and stop % self._spacing == 0:
                self._spaced[stop] = frame
        return frame

    def _stops(self, first: int, generation: int) -> list[int]:
        """Where to keep a checkpoint on the way. Those 1, 2, 4 ... generations back make a walk backwards cheap."""
        back = [generation - 2**power for power in range((generation - first).bit_length())][: self._latest_room - 1]
        spaced = range(0)
        if self._spaced_room:
            self._spacing = max(self._spacing, power_of_two_spacing(generation + 1, self._spaced_room))
            self._spaced = {g: frame for g, frame in self._spaced.items() if g % self._spacing == 0}
            spaced = range(first - first % self._spacing, generation, self._spacing)
        return [*sorted(stop for stop in {*back, *spaced} if stop > first), generation]

    def _keep_as_latest(self, generation: int, frame: Frame) -> None:
        self._latest[generation] = frame
        self._latest.move_to_end(generation)
        while len(self._latest) > self._latest_room:
            self._latest.popitem(last=False)
