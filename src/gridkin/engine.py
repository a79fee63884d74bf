"""Running a recipe. Any generation's lattice is a checkpoint, and how a run is cut into blocks changes nothing."""

import bisect
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gridkin.lattice.geometry import Counts, State
from gridkin.recipe import Recipe

_SECONDS_A_BLOCK = 0.1  # between chances to show progress, or to stop
_LONGEST_BLOCK = 8192
_LONGEST_PERIOD = 60  # of the populations, when looking for a cycle to skip; a run's true period is the summary's job


class Piece(NamedTuple):
    """A stretch of history that ends at `generation`."""

    generation: int
    tallies: Counts  # a row for each of its generations: see `Model.tally`
    frame: State | None  # the lattice at its end, if that is recorded


class Simulation:
    """A run in progress, from its start or from the `state` that it has in some `generation`."""

    def __init__(self, recipe: Recipe, generation: int = 0, state: State | None = None, threads: int = 1) -> None:
        self.recipe, self.generation, self._threads = recipe, generation, threads
        self._load(recipe.first_state() if state is None else state)

    def _load(self, state: State) -> None:
        self._model = self.recipe.model_at(self.generation)
        self._stepper = self._model.stepper(state, self._threads)
        self._recent: list[Counts] = []
        self._loaded_at, self._look_at = self.generation, max(self.generation, self._model.steady_from) + 32
        self._cycle: Counts | None = None  # once the future is proven: the tallies that come next, round and round

    def state(self) -> State:
        return self._stepper.state().astype(self.recipe.dtype, copy=False)

    def blocks(self, until: int) -> Iterator[Counts]:
        """Advance to generation `until`, yielding the tallies a moment's work at a time."""
        edited, cells = self.recipe.edited, self.recipe.scenario.cells
        while self.generation < until:
            coming = bisect.bisect_right(edited, self.generation)
            room = (min(until, edited[coming] - 1) if coming < len(edited) else until) - self.generation
            if room == 0:
                yield self._step_to_edit()
            elif self._cycle is not None:
                yield self._skip(self._cycle, min(room, 8 * _LONGEST_BLOCK))
            else:
                moment = max(1, int(self._stepper.speed * _SECONDS_A_BLOCK / cells))
                yield self._step(min(room, moment, _LONGEST_BLOCK, self._look_at - self.generation))

    def advance(self, until: int) -> State:
        for _ in self.blocks(until):
            pass
        return self.state()

    def pieces(self) -> Iterator[Piece]:
        """The rest of the run, after the present generation."""
        scenario = self.recipe.scenario
        while self.generation < scenario.generations:
            frame_at = min((self.generation // scenario.record_every + 1) * scenario.record_every, scenario.generations)
            for tallies in self.blocks(frame_at):
                yield Piece(self.generation, tallies, self.state() if self.generation == frame_at else None)

    def _step_to_edit(self) -> Counts:
        before = self.state()
        self._stepper.advance(self.generation, 1)
        self.generation += 1
        state = self.recipe.edit(self.generation, self.state())
        self._load(state)
        return self._model.tally(before, state)[None]

    def _step(self, count: int) -> Counts:
        tallies = self._stepper.advance(self.generation, count)
        self.generation += count
        if self._look_at - self.generation < 2 * _LONGEST_PERIOD:
            self._recent.append(tallies[-2 * _LONGEST_PERIOD :])
        if self.generation == self._look_at:
            self._cycle = self._proven_future(np.concatenate(self._recent)[-2 * _LONGEST_PERIOD :])
            self._recent, self._look_at = [], self.generation + max(32, (self.generation - self._loaded_at) // 4)
        return tallies

    def _proven_future(self, recent: Counts) -> Counts | None:
        """The tallies of one period, if the lattice is frozen or is seen to come back to itself."""
        echoes = np.flatnonzero((recent[: len(recent) // 2 - 1 : -1] == recent[-1]).all(axis=1))[1:]
        guess = next((int(lag) for lag in echoes if np.array_equal(recent[lag:][-16:], recent[:-lag][-16:])), None)
        if guess is None:
            return None
        state = self.state()
        if self._stepper.frozen():
            return self._model.tally(state, state)[None]
        if self._model.deterministic(state):
            probe, parts = self._model.stepper(state, self._threads), []
            for turn in range(4):  # a blinker's population has period 1, and the blinker 2
                parts.append(probe.advance(self.generation + turn * guess, guess))
                if np.array_equal(probe.state(), state):
                    return np.concatenate(parts)
        return None

    def _skip(self, cycle: Counts, count: int) -> Counts:
        if rest := count % len(cycle):
            self._stepper.advance(self.generation, rest)
            self._cycle = np.roll(cycle, -rest, axis=0)
        self.generation += count
        return np.tile(cycle, (-(-count // len(cycle)), 1))[:count]


def begin(recipe: Recipe, threads: int = 1) -> tuple[Piece, Simulation]:
    """Generation 0, and the simulation that goes on from it."""
    state = recipe.first_state()
    return Piece(0, recipe.model.tally(None, state)[None], state), Simulation(recipe, 0, state, threads)
