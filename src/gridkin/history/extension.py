"""Taking a run further, or down another path."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from gridkin.core.errors import Refusal
from gridkin.core.keys import value_at
from gridkin.history.cube import Cube
from gridkin.history.recipe import Edit, Recipe
from gridkin.history.recording import Beginning
from gridkin.history.simulation import Segment, Simulation
from gridkin.history.timeline import Timeline


def plan_extension(
    cube: Cube, to: int | None, fork_at: int | None, changes: Mapping[str, Any], threads: int
) -> tuple[Recipe, Beginning]:
    """The longer run, and its beginning: what the cube holds, up to the fork. Edits after a fork are left behind."""
    cube.check_rules()
    if (missing := cube.first_missing_frame()) is not None:
        raise Refusal(
            f"{cube.name}: it lacks the frame of generation {missing}; extend the whole cube, not a selection"
        )
    fork = cube.last if fork_at is None else fork_at
    cube.check_generation(fork)
    if to is None:
        to = cube.scenario.generations
    if to < fork or (to == fork and fork_at is None):
        raise Refusal(f"to: {cube.name} is already at generation {fork}; give a later one")
    if cube.recipe.open_plane and (to > cube.scenario.generations or changes):
        room = f"its lattice was sized for {cube.scenario.generations} generations of its rule on the open plane"
        raise Refusal(f"{cube.name}: {room}, and its edges could matter beyond that; run the scenario again instead")

    edits = [edit for edit in cube.recipe.edits if edit.generation <= fork or not (changes or fork_at is not None)]
    if changes:
        cube.recipe.check_changes(changes)
        # Stored as the scenario spells them, and not as they were typed.
        checked = cube.recipe.model_at(fork).with_keys(changes).scenario.dump()
        edits.append(Edit.parse({"generation": fork, "set": {key: value_at(checked, key) for key in changes}}))
    recipe = replace(cube.recipe, edits=tuple(edits)).with_length(generations=to)

    def beginning() -> tuple[Iterable[Segment], Simulation]:
        at_fork = Timeline(cube, budget=0, threads=threads).frame(fork)

        def past() -> Iterator[Segment]:
            for segment in cube.segments(fork):
                frame = at_fork if segment.generation == fork else segment.frame
                if frame is not None and recipe.records(segment.generation):
                    yield segment._replace(frame=frame._replace(state=frame.state.astype(recipe.dtype, copy=False)))
                else:
                    yield segment._replace(frame=None)

        return past(), Simulation(recipe, fork, at_fork, threads)

    return recipe, beginning
