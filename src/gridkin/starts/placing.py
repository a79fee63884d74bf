"""A file's cells on a lattice. The scenario's keys override the file's, and no cell is ever left out."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from gridkin import limits
from gridkin.errors import Refusal, shown
from gridkin.inputs.keys import value_at, with_keys
from gridkin.inputs.patterns.forms import CellList
from gridkin.inputs.patterns.limits import check_shape
from gridkin.inputs.patterns.pattern import Grid, Pattern
from gridkin.lattice.geometry import Cell, State
from gridkin.models.base import Model
from gridkin.models.common_keys import Scenario
from gridkin.recipe import model_of, parse_scenario
from gridkin.starts.contents import Contents

_BOUNDARIES = {"torus": "periodic", "plane": "fixed"}
_SHORTEST_SIDE = 3
_SIGHT = 2  # a cell's fate depends on its neighbours' scores or moves, and those on their own neighbours


def with_grid_of_rule(keys: Mapping[str, Any]) -> Mapping[str, Any]:
    """`rule: B3/S23:T20,10`, as Golly writes it, gives the size and the boundary too."""
    rule, _, text = str(value_at(keys, "rule")).partition(":")
    if not (text and isinstance(value_at(keys, "rule"), str)):
        return keys
    try:
        grid = Grid.parse("".join(text.split()))
    except Refusal as error:
        raise Refusal(f"rule: {error}") from None
    if grid.topology not in _BOUNDARIES or 0 in grid.size:
        raise Refusal(f"rule: gridkin lacks the grid {shown(text)}; it has a torus (T) and a plane (P), with two sides")
    implied = {"size": grid.size, "boundary": _BOUNDARIES[grid.topology]}
    for key in (key for key in implied if value_at(keys, key) is not None):
        given = parse_scenario({"model": value_at(keys, "model"), "generations": 0, key: value_at(keys, key)})
        if getattr(given, key) != implied[key]:
            raise Refusal(f"rule: {shown(text)} after the rule gives another {key}; leave out one of them")
    return with_keys(keys, implied | {"rule": rule})


def keys_from_file(
    contents: Contents, keys: Mapping[str, Any], draft: Scenario, most_cells: int
) -> tuple[dict[str, Any], bool]:
    """The keys that the file supplies to a scenario, and whether the size is room enough rather than the file's own."""
    added = _setting(contents, keys, draft) if isinstance(contents, Pattern) else {}
    if value_at(keys, "size") is not None:
        return added, False
    if isinstance(contents, CellList):
        raise Refusal("it lists only some cells, which does not say how large the lattice is; give a size")
    if not isinstance(contents, Pattern):
        size, roomy = (contents.shape[0], contents.shape[1]), False
    elif roomy := 0 in (size := contents.setting.grid.size if contents.setting.grid else (0, 0)):
        if draft.initial.at or value_at(keys, "initial.cells") or value_at(keys, "initial.blocks"):
            raise Refusal("initial.at, cells and blocks count from the lattice's corner, so give a size")
        size = _room(contents, model_of(draft.parse(draft.dump() | added)), size, most_cells)
    check_shape(*size, most_cells)
    if min(size) < _SHORTEST_SIDE:
        raise Refusal(f"it is {size[0]} x {size[1]}, and a lattice has sides of {_SHORTEST_SIDE} or more; give a size")
    return added | {"size": size}, roomy


def _setting(pattern: Pattern, keys: Mapping[str, Any], draft: Scenario) -> dict[str, Any]:
    added, (rule, grid) = {}, pattern.setting
    if rule and "rule" in type(draft).model_fields and value_at(keys, "rule") is None:
        draft.parse(draft.dump() | {"rule": rule})  # so that a refusal is laid to the file
        added["rule"] = rule
    if grid and grid.size != (0, 0) and value_at(keys, "boundary") is None:
        if grid.topology not in _BOUNDARIES:
            raise Refusal(f"it lives on a {grid.topology}, which gridkin lacks; give a boundary to run it on another")
        added["boundary"] = _BOUNDARIES[grid.topology]
    return added


def _room(pattern: Pattern, model: Model[Any], own: Cell, most_cells: int) -> Cell:
    """`own`, with room enough along each side that is 0."""
    if (spread := model.spread(pattern.frame, open_plane=own == (0, 0))) is None:
        raise Refusal("under these rules a pattern may spread any distance in a generation; give a size")
    around = [distance + _SIGHT for distance in spread]
    height, width = (side or frame + 2 * margin for side, frame, margin in zip(own, pattern.frame, around, strict=True))
    if max(height, width) > limits.SIDE or height * width > most_cells:
        room = f"room for {model.scenario.generations:,} generations would be {height:,} x {width:,}"
        raise Refusal(f"{room}, past the limit of {most_cells:,} cells or {limits.SIDE:,} a side; give a size")
    return height, width


def region_of(contents: Contents, scenario: Scenario) -> tuple[slice, slice]:
    """Where the cells go. As in Golly, cell `side // 2` is the middle of a side."""
    pattern = contents if isinstance(contents, Pattern) else None
    box = contents.live.shape if isinstance(contents, Pattern) else contents.shape
    at, corner = scenario.initial.at or ((0, 0) if isinstance(contents, CellList) else None), []
    for axis, side in enumerate(scenario.size):
        frame, inset = (pattern.frame[axis], pattern.inset[axis]) if pattern else (box[axis], 0)
        if at is not None:
            corner.append(at[axis] + inset)
        elif pattern and pattern.position and pattern.setting.grid and pattern.setting.grid.size[axis] == side:
            corner.append(side // 2 + pattern.position[axis] + inset)
        elif frame <= side:
            corner.append(side // 2 - frame // 2 + inset)
        else:  # blank margins may hang over the edge
            corner.append(side // 2 - box[axis] // 2)

    lattice = f"a lattice of {scenario.size[0]} x {scenario.size[1]}"
    if any(length > side for length, side in zip(box, scenario.size, strict=True)):
        raise Refusal(f"its cells span {box[0]} x {box[1]}, which does not fit {lattice}; give a larger size")
    if any(not 0 <= first <= side - length for first, length, side in zip(corner, box, scenario.size, strict=True)):
        place = f"initial.at {list(at)}" if at else "the position that it gives"
        raise Refusal(f"at {place} its {box[0]} x {box[1]} cells do not fit {lattice}; choose another initial.at")
    return slice(corner[0], corner[0] + box[0]), slice(corner[1], corner[1] + box[1])


def lay_out(contents: Contents, region: tuple[slice, slice], model: Model[Any]) -> State:
    """Generation 0, in the smallest type that holds it."""
    cells = contents.live if isinstance(contents, Pattern) else contents
    place: Any = region
    if isinstance(cells, CellList):
        place, cells = (region[0].start + cells.ys, region[1].start + cells.xs), cells.states
    given: Any = np.zeros(model.scenario.size, np.bool_)
    if cells.dtype != np.bool_:
        # State codes are surrounded by whatever surrounds a pattern.
        around = given if cells.shape == given.shape else model.start(given)
        given = around.astype(np.result_type(around, cells))
    given[place] = cells
    state = model.start(given)
    return state.astype(np.min_scalar_type(int(state.max())), copy=False)
