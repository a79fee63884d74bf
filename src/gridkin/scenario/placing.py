"""A file's cells on a lattice. The scenario's keys override the file's, and no cell is ever left out."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from gridkin.core import limits
from gridkin.core.errors import Refusal, blaming, quoted
from gridkin.core.geometry import Cell, State
from gridkin.core.keys import value_at, with_keys
from gridkin.models import parse_model
from gridkin.models.keys import Scenario
from gridkin.models.model import Model
from gridkin.scenario.formats.file_start import BoundedGrid, FileStart

_BOUNDARIES = {"torus": "periodic", "plane": "fixed"}
_SHORTEST_SIDE = 3
_SIGHT = 2  # a cell's fate depends on its neighbours' scores or moves, and those on their own neighbours


def with_grid_of_rule(keys: Mapping[str, Any]) -> Mapping[str, Any]:
    """`rule: B3/S23:T20,10`, as Golly writes it, gives the size and the boundary too."""
    rule, _, text = str(value_at(keys, "rule")).partition(":")
    if not (text and isinstance(value_at(keys, "rule"), str)):
        return keys
    with blaming("rule"):
        grid = BoundedGrid.parse("".join(text.split()))
    if grid.topology not in _BOUNDARIES or 0 in grid.size:
        raise Refusal(
            f"rule: gridkin lacks the grid {quoted(text)}; it has a torus (T) and a plane (P), with two sides"
        )
    implied = {"size": grid.size, "boundary": _BOUNDARIES[grid.topology]}
    given = {key: value for key in implied if (value := value_at(keys, key)) is not None}
    scenario = parse_model({"model": value_at(keys, "model"), "generations": 0, **given}).scenario
    for key in given:
        if getattr(scenario, key) != implied[key]:
            raise Refusal(f"rule: {quoted(text)} after the rule gives another {key}; leave out one of them")
    return with_keys(keys, implied | {"rule": rule})


def keys_from_file(
    start: FileStart, keys: Mapping[str, Any], draft: Model, most_cells: int
) -> tuple[dict[str, Any], bool]:
    """The keys that the file supplies to a scenario, and whether the size is room enough rather than the file's own."""
    added = _rule_and_boundary(start, keys, draft)
    if value_at(keys, "size") is not None:
        return added, False
    if (size := start.size) is None:
        raise Refusal("it lists only some cells, which does not say how large the lattice is; give a size")
    if needs_room := 0 in size:
        if draft.scenario.initial.at or value_at(keys, "initial.cells") or value_at(keys, "initial.blocks"):
            raise Refusal("initial.at, cells and blocks count from the lattice's corner, so give a size")
        size = _room_enough(start.frame, draft.with_keys(added), size, most_cells)
    limits.check_shape(*size, most_cells)
    if min(size) < _SHORTEST_SIDE:
        raise Refusal(f"it is {size[0]} x {size[1]}, and a lattice has sides of {_SHORTEST_SIDE} or more; give a size")
    return added | {"size": size}, needs_room


def _rule_and_boundary(start: FileStart, keys: Mapping[str, Any], draft: Model) -> dict[str, Any]:
    added, (rule, grid) = {}, start.setting
    if rule and draft.scenario.rule_at(0) and value_at(keys, "rule") is None:
        draft.with_keys({"rule": rule})  # checked here, so that a refusal names the file
        added["rule"] = rule
    if grid and grid.size != (0, 0) and value_at(keys, "boundary") is None:
        if grid.topology not in _BOUNDARIES:
            raise Refusal(f"it lives on a {grid.topology}, which gridkin lacks; give a boundary to run it on another")
        added["boundary"] = _BOUNDARIES[grid.topology]
    return added


def _room_enough(frame: Cell, model: Model, size: Cell, most_cells: int) -> Cell:
    """`size`, with room enough along each side that is 0."""
    if (spread := model.dynamics.spread(frame, open_plane=size == (0, 0))) is None:
        raise Refusal("under these rules a pattern may spread any distance in a generation; give a size")
    height, width = (size[axis] or frame[axis] + 2 * (spread[axis] + _SIGHT) for axis in (0, 1))
    if max(height, width) > limits.SIDE or height * width > most_cells:
        room = f"room for {model.scenario.generations:,} generations would be {height:,} x {width:,}"
        raise Refusal(f"{room}, past the limit of {most_cells:,} cells or {limits.SIDE:,} a side; give a size")
    return height, width


def _region(start: FileStart, scenario: Scenario) -> tuple[slice, slice]:
    """Where the cells go. As in Golly, cell `side // 2` is the middle of a side."""
    extent, grid, corner = start.extent, start.setting.grid, []
    at = scenario.initial.at or ((0, 0) if start.listed else None)
    for axis, side in enumerate(scenario.size):
        if at is not None:
            corner.append(at[axis] + start.inset[axis])
        elif start.position and grid and grid.size[axis] == side:
            corner.append(side // 2 + start.position[axis] + start.inset[axis])
        elif start.frame[axis] <= side:
            corner.append(side // 2 - start.frame[axis] // 2 + start.inset[axis])
        else:  # blank margins may hang over the edge
            corner.append(side // 2 - extent[axis] // 2)

    lattice, cells = "a lattice of {} x {}".format(*scenario.size), "{} x {}".format(*extent)
    if any(length > side for length, side in zip(extent, scenario.size, strict=True)):
        raise Refusal(f"its cells span {cells}, which does not fit {lattice}; give a larger size")
    if any(not 0 <= first <= side - length for first, length, side in zip(corner, extent, scenario.size, strict=True)):
        where = f"initial.at {list(at)}" if at else "the position that it gives"
        raise Refusal(f"at {where} its {cells} cells do not fit {lattice}; choose another initial.at")
    return slice(corner[0], corner[0] + extent[0]), slice(corner[1], corner[1] + extent[1])


def place(start: FileStart, model: Model) -> State:
    """Generation 0, in the smallest type that holds it."""
    region, dynamics = _region(start, model.scenario), model.dynamics
    is_pattern = start.cells.dtype == np.bool_
    given: Any = np.zeros(model.scenario.size, start.cells.dtype)
    if not is_pattern and start.cells.shape != given.shape:  # state codes are surrounded by what surrounds a pattern
        around = dynamics.start_from_pattern(np.zeros(given.shape, np.bool_))
        given = around.astype(np.result_type(around, given))
    given[region][start.listed or ...] = start.cells
    state = dynamics.start_from_pattern(given) if is_pattern else dynamics.start_from_codes(given)
    return state.astype(np.min_scalar_type(int(state.max())), copy=False)
