"""Taking a run further, or down another path."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from gridkin.engine import Piece, Simulation
from gridkin.errors import Refusal
from gridkin.history.recording import Beginning
from gridkin.history.timeline import Timeline
from gridkin.inputs.keys import value_at, with_keys
from gridkin.recipe import Edit, Recipe, parse_scenario
from gridkin.storage.cube import Cube


def plan_extension(
    cube: Cube, to: int | None, fork_at: int | None, changes: Mapping[str, Any], threads: int
) -> tuple[Recipe, Beginning]:
    """The longer run, and its beginning: what the cube holds, up to the fork. Edits after a fork are left behind."""
    cube.check_rules()
    if (missing := cube.first_missing_frame()) is not None:
        raise Refusal(
            f"{cube.name}: it lacks the frame of generation {missing}; extend the whole cube, not a selection"
        )
    joint = cube.last if fork_at is None else fork_at
    cube.index_before(joint)
    if to is None:
        to = cube.scenario.generations
    if to < joint or (to == joint and fork_at is None):
        raise Refusal(f"to: {cube.name} is already at generation {joint}; give a later one")
    if cube.recipe.open_plane and (to > cube.scenario.generations or changes):
        room = f"its lattice was sized for {cube.scenario.generations} generations of its rule on the open plane"
        raise Refusal(f"{cube.name}: {room}, and its edges could matter beyond that; run the scenario again instead")

    edits = [edit for edit in cube.recipe.edits if edit.generation <= joint or not (changes or fork_at is not None)]
    if changes:
        # Stored as the scenario spells them, and not as they were typed.
        checked = parse_scenario(with_keys(cube.recipe.model_at(joint).scenario.dump(), changes)).dump()
        edits.append(Edit.parse({"generation": joint, "set": {key: value_at(checked, key) for key in changes}}))
    recipe = replace(cube.recipe, edits=tuple(edits)).but(generations=to)

    def beginning() -> tuple[Iterable[Piece], Simulation]:
        state = Timeline(cube, budget=0, threads=threads).frame(joint)

        def past() -> Iterator[Piece]:
            for piece in cube.pieces(joint):
                frame = state if piece.generation == joint else piece.frame
                if frame is not None and recipe.records(piece.generation):
                    yield piece._replace(frame=frame.astype(recipe.dtype, copy=False))
                else:
                    yield piece._replace(frame=None)

        return past(), Simulation(recipe, joint, state, threads)

    return recipe, beginning
