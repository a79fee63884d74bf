"""How a run ends, exactly, whichever of its generations were recorded.

The cube's populations say where to look, and recomputing a few lattices settles it.
"""

import bisect
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gridkin.core.geometry import Counts, Frame, State
from gridkin.history.cube import BLOCK, Cube
from gridkin.history.simulation import Simulation
from gridkin.history.timeline import Timeline


class Outcome(NamedTuple):
    name: str  # extinction, fixation, cycle, none or unknown
    generation: int | None = None  # the first in which it holds
    period: int | None = None

    def __str__(self) -> str:
        if self.name == "cycle":
            return f"a cycle of period {self.period} from generation {self.generation}"
        if self.generation is None:
            return "none within the run" if self.name == "none" else self.name
        return f"{self.name} at generation {self.generation}"


def find_outcome(cube: Cube) -> Outcome:
    """Extinction comes before fixation, and that before a cycle. A cycle counts once a lattice has recurred."""
    if not cube.has_our_rules:  # nothing can be recomputed, but the populations still speak
        return fate_of(cube) or Outcome("unknown")
    if fate := fate_of(cube):
        return fate
    final = cube.last_frame().state
    return _fixation_in_lattice(cube, final) or _cycle(cube, final) or Outcome("none")


def _last_edit(cube: Cube) -> int:
    return max((generation for generation in cube.recipe.edited if generation <= cube.last), default=0)


def fate_of(cube: Cube) -> Outcome | None:
    """An extinction or a fixation that the populations show. It recomputes nothing."""
    measures = cube.recipe.model_at(cube.last).measures
    for name, holds in measures.fates(cube.populations_at(cube.last)[None]).items():
        if holds[0]:
            since = 0
            for first, populations in cube.populations():
                if len(not_yet := np.flatnonzero(~measures.fates(populations)[name])):
                    since = first + int(not_yet[-1]) + 1
            return Outcome(name, since)
    return None


def _first(holds: Callable[[int], bool], cube: Cube, low: int, high: int) -> int:
    """The first generation in [low, high] for which `holds`, which stays true once it is, and is true at `high`."""
    recorded = cube.generations[np.searchsorted(cube.generations, low) : np.searchsorted(cube.generations, high)]
    index = bisect.bisect_left(recorded, True, key=lambda generation: holds(int(generation)))
    low, high = int(recorded[index - 1]) + 1 if index else low, int(recorded[index]) if index < len(recorded) else high
    return low + bisect.bisect_left(range(low, high), True, key=holds)


def _fixation_in_lattice(cube: Cube, final: State) -> Outcome | None:
    """A fixation that the populations do not show, such as one genome that is left of several."""
    measures = cube.model.measures
    if not measures.shows_fixation(final) or cube.recipe.model_at(cube.last).dynamics.mutates:
        return None
    timeline = Timeline(cube)

    def is_fixed(generation: int) -> bool:
        return measures.shows_fixation(timeline.state(generation))

    # Between edits, genomes can only be lost. So find the last stretch that begins with several.
    end = cube.last
    for start in sorted({0, *(g for g in cube.recipe.edited if g <= end)}, reverse=True):
        if not is_fixed(start) or (start < end and not is_fixed(end - 1)):
            mutates = cube.recipe.model_at(start).dynamics.mutates
            return Outcome("fixation", end if mutates else _first(is_fixed, cube, start, end))
        end = start
    return None


def _period(cube: Cube, final: State, earliest: int) -> int | None:
    """The period with which the last lattice recurs, if it is one that could have been seen since `earliest`.

    If the lattice p generations ago was the same, then what comes next has been seen before. So the run is taken past
    its end, and each new row of tallies rules out more values of p. In a chaotic run, two or three rows rule out all.
    """
    last, recipe = cube.last, cube.recipe
    goal = cube.populations_at(last)
    stepper = recipe.model_at(last).dynamics.stepper(Frame(final), 1)
    ahead = stepper.advance(last, 4)
    longest = 0
    for first in range(earliest, last, BLOCK):
        rows = np.concatenate([cube.tallies(first, first + BLOCK + len(ahead)), ahead])
        count = min(BLOCK, last - first)
        alike = (rows[:count, : len(goal)] == goal).all(axis=1)
        for step, row in enumerate(ahead, 1):
            alike &= (rows[step : step + count] == row).all(axis=1)
        if alike.any():
            longest = last - first - int(alike.argmax())
            break
    if not longest:
        return None
    stepper = recipe.model_at(last).dynamics.stepper(Frame(final), 1)
    for period in range(1, longest + 1):
        population: Counts = stepper.advance(last + period - 1, 1)[0, : len(goal)]
        if np.array_equal(population, goal) and np.array_equal(stepper.state(), final):
            return period
    return None


def _cycle(cube: Cube, final: State) -> Outcome | None:
    model = cube.recipe.model_at(cube.last)
    earliest = max(_last_edit(cube), model.scenario.steady_from)
    if earliest >= cube.last or not model.dynamics.is_deterministic(final):
        return None
    if (period := _period(cube, final, earliest)) is None:
        return None
    timeline, kinds = Timeline(cube), len(model.codes.kinds)

    def recurs(generation: int) -> bool:
        state = timeline.state(generation)
        later = Simulation(cube.recipe, generation, Frame(state)).advance(generation + period)
        return model.dynamics.is_deterministic(state) and np.array_equal(later, state)

    for first in range(earliest, cube.last - period + 1, BLOCK):
        then = cube.tallies(first + period, first + period + BLOCK)[:, :kinds]
        if len(unlike := np.flatnonzero((cube.tallies(first, first + len(then))[:, :kinds] != then).any(axis=1))):
            earliest = first + int(unlike[-1]) + 1
    if earliest <= cube.last - period and recurs(earliest):
        return Outcome("cycle", earliest, period)
    if earliest > cube.last - period or not recurs(cube.last - period):
        return None
    return Outcome("cycle", _first(recurs, cube, earliest, cube.last - period), period)
