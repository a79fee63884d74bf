"""A cube's row in the table of runs."""

from collections.abc import Iterator, Mapping
from typing import Any

from gridkin.core.errors import Refusal
from gridkin.dashboard.folder import Folder, title_of
from gridkin.history.cube import Cube
from gridkin.history.netcdf import FileSource
from gridkin.measures.outcome import Outcome, find_outcome
from gridkin.measures.run_row import result_columns, scenario_columns
from gridkin.measures.summary_reading import Summary

DAMAGED = "damaged"
SUMMARY_SUFFIX = ".summary.nc"
_MOMENT = 0.05  # a run that takes longer to compute shows its outcome only if it has a summary
Row = dict[str, Any]


def _parameters(keys: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in keys.items():
        if isinstance(value, Mapping) and not prefix and all(map(str.isidentifier, value)):
            yield from _parameters(value, f"{key}.")
        elif value != []:
            yield prefix + key, str(value)[:80] if isinstance(value, list | dict) else value


def _outcome(folder: Folder, name: str, cube: Cube) -> Outcome | None:
    try:
        with Summary(folder.locate(name.removesuffix(".nc") + SUMMARY_SUFFIX)) as summary:
            if summary.describes(cube):
                return summary.outcome
    except (ValueError, LookupError):  # it has none, or a damaged one
        pass
    try:
        return find_outcome(cube) if cube.recipe.seconds_to_compute(cube.last + 1) < _MOMENT else None
    except Refusal:  # made by other rules
        return None


def _described(folder: Folder, name: str, cube: Cube) -> Row:
    parameters = {key: value for key, value in _parameters(cube.scenario.dump()) if key != "size"}
    results = result_columns(cube, _outcome(folder, name, cube))
    return scenario_columns(cube.scenario) | parameters | {"generations": cube.last} | results


def row_of(folder: Folder, name: str, *, described: bool) -> Row | None:
    """None for a netCDF file that is a summary. If the run is `described` already, only damage is reported."""
    try:
        source = FileSource(folder.locate(name), title_of(name))
        try:
            if str(source.attrs.get("gridkin_content")) == "summary" and not described:
                return None
            cube = Cube(source)
            return {} if described else _described(folder, name, cube)
        finally:
            source.close()
    except Refusal as error:
        return {"outcome": DAMAGED, "problem": str(error).removeprefix(f"{title_of(name)}: ")}
    except Exception as error:  # whatever one file holds, the others must still be listed
        return {"outcome": DAMAGED, "problem": f"it cannot be read ({type(error).__name__})"}
