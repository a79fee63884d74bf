"""Running a recipe. Any generation's lattice is a checkpoint, and how a run is cut into blocks changes nothing.

A run that has frozen or become periodic is not computed further: its tallies repeat. Looking for that takes time, so it
is done after 32 generations, and then each time the run has grown by a quarter.
"""

import bisect
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gridkin.core.geometry import Counts, Frame, State
from gridkin.history.recipe import Recipe

_SECONDS_A_BLOCK = 0.1  # between chances to show progress, or to stop
_LONGEST_BLOCK = 8192
_FIRST_LOOK = 32
_LONGEST_PERIOD = 60  # of the tallies, when looking for a cycle to skip; a run's true period is the summary's job


class Segment(NamedTuple):
    """Consecutive generations of a history, which end at `generation`."""

    generation: int
    tallies: Counts  # a row for each of its generations: see `Codes.tally`
    frame: Frame | None  # the lattice at its end, if that is recorded


def _period_of(tallies: Counts) -> int | None:
    """The shortest period with which the last 16 rows repeat, if there is one up to half the number of rows."""
    latest_first = tallies[: len(tallies) // 2 - 1 : -1]
    lags_like_last_row = np.flatnonzero((latest_first == tallies[-1]).all(axis=1))[1:]
    for lag in lags_like_last_row.tolist():
        if np.array_equal(tallies[lag:][-16:], tallies[:-lag][-16:]):
            return int(lag)
    return None


class Simulation:
    """A run in progress, from its start or from the `frame` that it has in some `generation`."""

    def __init__(self, recipe: Recipe, generation: int = 0, frame: Frame | None = None, threads: int = 1) -> None:
        self.recipe, self.generation, self._threads = recipe, generation, threads
        self._load(recipe.first_frame() if frame is None else frame)

    def _load(self, frame: Frame) -> None:
        self._model = model = self.recipe.model_at(self.generation)
        self._stepper = model.dynamics.stepper(frame, self._threads)
        updates_a_block = model.dynamics.speed(self.recipe.largest_code) * _SECONDS_A_BLOCK
        self._block = min(max(1, int(updates_a_block / model.scenario.cells)), _LONGEST_BLOCK)
        self._loaded_at = self.generation
        self._next_look = max(self.generation, model.scenario.steady_from) + _FIRST_LOOK
        self._latest_tallies: list[Counts] = []
        self._cycle: Counts | None = None  # once the run is frozen or periodic: the tallies of its next period

    def state(self) -> State:
        return self._stepper.state().astype(self.recipe.dtype, copy=False)

    def frame(self) -> Frame:
        return Frame(self.state(), self._stepper.numbers())

    def blocks(self, until: int) -> Iterator[Counts]:
        """Advance to generation `until`, yielding the tallies a moment's work at a time."""
        edited = self.recipe.edited
        while self.generation < until:
            next_edit = bisect.bisect_right(edited, self.generation)
            stop = min(until, edited[next_edit] - 1) if next_edit < len(edited) else until
            if stop == self.generation:
                yield self._step_to_edit()
            elif self._cycle is not None:
                yield self._skip(self._cycle, min(stop - self.generation, 8 * _LONGEST_BLOCK))
            else:
                yield self._step(min(stop, self.generation + self._block, self._next_look) - self.generation)

    def advance(self, until: int) -> State:
        for _ in self.blocks(until):
            pass
        return self.state()

    def segments(self) -> Iterator[Segment]:
        """The rest of the run, after the present generation."""
        scenario = self.recipe.scenario
        while self.generation < scenario.generations:
            frame_at = min((self.generation // scenario.record_every + 1) * scenario.record_every, scenario.generations)
            for tallies in self.blocks(frame_at):
                yield Segment(self.generation, tallies, self.frame() if self.generation == frame_at else None)

    def _step_to_edit(self) -> Counts:
        before = self.state()
        self._stepper.advance(self.generation, 1)
        self.generation += 1
        frame = self.recipe.edit(self.generation, self.frame())
        self._load(frame)
        return self._model.codes.tally(before, frame.state)[None]

    def _step(self, count: int) -> Counts:
        tallies, needed = self._stepper.advance(self.generation, count), 2 * _LONGEST_PERIOD
        self.generation += count
        if self._next_look - self.generation < needed:
            self._latest_tallies.append(tallies[-needed:])
        if self.generation == self._next_look:
            self._cycle = self._find_cycle(np.concatenate(self._latest_tallies)[-needed:])
            self._latest_tallies = []
            self._next_look += max(_FIRST_LOOK, (self.generation - self._loaded_at) // 4)
        return tallies

    def _find_cycle(self, latest_tallies: Counts) -> Counts | None:
        """Tallies that repeat are only a hint. The proof is a frozen lattice, or one that comes back to itself."""
        if (period := _period_of(latest_tallies)) is None:
            return None
        state = self.state()
        if self._stepper.is_frozen():
            return self._model.codes.tally(state, state)[None]
        return self._tallies_until_return(state, period) if self._model.dynamics.is_deterministic(state) else None

    def _tallies_until_return(self, state: State, period: int) -> Counts | None:
        """It tries a few periods of the tallies: a blinker's population has period 1, and the blinker 2."""
        trial, tallies = self._model.dynamics.stepper(Frame(state), self._threads), []
        for turn in range(4):
            tallies.append(trial.advance(self.generation + turn * period, period))
            if np.array_equal(trial.state(), state):
                return np.concatenate(tallies)
        return None

    def _skip(self, cycle: Counts, count: int) -> Counts:
        """Only the generations beyond whole periods are computed."""
        if rest := count % len(cycle):
            self._stepper.advance(self.generation, rest)
            self._cycle = np.roll(cycle, -rest, axis=0)
        self.generation += count
        return np.tile(cycle, (-(-count // len(cycle)), 1))[:count]


def begin(recipe: Recipe, threads: int = 1) -> tuple[list[Segment], Simulation]:
    """The history up to generation 0, and the simulation that goes on from it."""
    frame = recipe.first_frame()
    return [Segment(0, recipe.model.codes.tally(None, frame.state)[None], frame)], Simulation(recipe, 0, frame, threads)
