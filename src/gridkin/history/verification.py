"""Recomputing a cube from nothing but what is in it."""

from dataclasses import dataclass

import numpy as np

from gridkin.core.geometry import Cell, Counts, Frame
from gridkin.core.threads import Progress, over_frames, quietly
from gridkin.history.cube import Cube
from gridkin.history.simulation import Simulation


@dataclass(frozen=True)
class Verification:
    """True if all agrees. Otherwise it says what differs: of a cube, the first generation and cell."""

    message: str
    generation: int | None = None
    cell: Cell | None = None
    is_sound: bool = False

    def __bool__(self) -> bool:
        return self.is_sound

    def __str__(self) -> str:
        return self.message


def _compare_tallies(cube: Cube, last: int, stored: Counts, made: Counts) -> Verification | None:
    if np.array_equal(stored, made):
        return None
    row, column = np.argwhere(stored != made)[0].tolist()
    codes, generation = cube.model.codes, last + 1 - len(made) + row
    name = [*codes.kinds, *codes.transitions][column]
    counts = f"the {name} count is stored as {stored[row, column]}, and recomputed as {made[row, column]}"
    return Verification(f"generation {generation} differs: {counts}", generation)


def _compare_frames(cube: Cube, generation: int, stored: Frame, made: Frame) -> Verification | None:
    if not np.array_equal(stored.state, made.state):
        y, x = divmod(int(np.argmax(stored.state != made.state)), made.state.shape[1])
        values = f"stored {stored.state[y, x]}, recomputed {made.state[y, x]}"
    elif stored.numbers is None or made.numbers is None or np.array_equal(stored.numbers, made.numbers):
        return None
    else:
        differs = stored.numbers != made.numbers
        y, x, number = at = tuple(map(int, np.unravel_index(differs.argmax(), differs.shape)))
        values = (
            f"{cube.model.codes.numbers[number]} is stored as {stored.numbers[at]}, recomputed as {made.numbers[at]}"
        )
    where = cube.model.network.name_of(x) if cube.model.network else f"cell (y={y}, x={x})"
    return Verification(f"generation {generation} differs at {where}: {values}", generation, (y, x))


def verify_cube(cube: Cube, *, threads: int = 1, progress: Progress = quietly) -> Verification:
    cube.check_rules()
    recipe = cube.recipe
    first = recipe.first_frame()
    simulation, miscount = Simulation(recipe, 0, first, threads), None
    made = [recipe.model.codes.tally(None, first.state)[None]]  # the tallies that are yet to be compared

    def load(part: tuple[int, Counts, int | None]) -> tuple[int, Counts, Frame | None]:
        return part[0], part[1], None if part[2] is None else cube.stored_frame(part[2])

    for generation, stored, frame in over_frames(
        load, cube.segments_with_indices(cube.last), recipe.scenario.cells, threads
    ):
        for tallies in simulation.blocks(generation):
            made.append(tallies)
            progress(simulation.generation, cube.last)
        if miscount is None:
            miscount = _compare_tallies(cube, generation, stored, np.concatenate(made))
        made = []
        if frame is None:
            continue
        wrong_cell = _compare_frames(cube, generation, frame, simulation.frame())
        if miscount is not None and wrong_cell is not None and miscount.generation != generation:
            return Verification(f"{miscount}; the next recorded {wrong_cell}", miscount.generation, wrong_cell.cell)
        if wrong_cell is not None or miscount is not None:
            return next(found for found in (wrong_cell, miscount) if found is not None)

    if (missing := cube.first_missing_frame()) is not None:
        problem = "record_every asks for its frame, which is missing; the frames that are there agree"
        return Verification(f"generation {missing} differs: {problem}", missing)
    if (step := cube.first_misnumbered_step()) is not None:
        return Verification(f"generation {step} differs: its counts are labelled as another's", step)
    planned = recipe.scenario.generations
    partial = f"; the run was stopped before {planned}" if cube.last < planned else ""
    return Verification(
        f"verified: generations 0 to {cube.last}, with {len(cube.generations):,} frames{partial}", is_sound=True
    )
