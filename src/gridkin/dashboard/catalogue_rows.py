"""What the table of runs says of a cube, and of the keys that a study holds fixed."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import pandas as pd

from gridkin.core.errors import Refusal
from gridkin.dashboard.figures import inside
from gridkin.dashboard.folder import Folder, title_of
from gridkin.history.cube import Cube
from gridkin.history.netcdf import FileSource
from gridkin.measures.outcome import Outcome, fate_of, find_outcome
from gridkin.measures.run_row import result_columns, scenario_columns
from gridkin.measures.summary_reading import Summary
from gridkin.models.model import Model
from gridkin.scenario.describing import parameters_of
from gridkin.studies.folders import STUDY
from gridkin.studies.runs import runs_of
from gridkin.studies.study import load_study

DAMAGED = "damaged"
SUMMARY_SUFFIX = ".summary.nc"
_MOMENT = 0.05  # seconds; of a longer run with no summary, only the populations tell the outcome
Row = dict[str, Any]


def _parameters(model: Model) -> Row:
    return {key: value for key, value in parameters_of(model).items() if key != "size"} | scenario_columns(model)


def _parameters_by_run_id(folder: Folder, study: str, rest: Callable[[], None]) -> dict[str, Row]:
    """For the first replicate of each point. It is empty for a study that gridkin 0.1.0 ran."""
    found = {}
    with suppress(Refusal, OSError):
        path = folder.locate(inside(study, STUDY))
        for run in runs_of(load_study(path), path.parent):
            if run.replicate == 0:
                rest()
                found[run.id] = _parameters(run.point.recipe.model)
    return found


def study_parameters(folder: Folder, study: str, runs: pd.DataFrame, rest: Callable[[], None]) -> pd.DataFrame:
    """Every key of each of a study's runs, varied or not. `rest` is called often, and may wait or raise."""
    known, rows = _parameters_by_run_id(folder, study, rest), {}
    firsts = runs[runs["replicate"].fillna(0) == 0] if "replicate" in runs else runs
    for number, name, run_id in zip(firsts.index, firsts["run"], firsts["run_id"], strict=True):
        rows[number] = known.get(run_id, {})
        if not rows[number] and name.endswith(".nc"):
            rest()
            with suppress(Refusal), folder.cube(name) as cube:
                rows[number] = _parameters(cube.model)
    table = pd.DataFrame(list(rows.values()), list(rows), dtype=object)
    return table.reindex(runs.index, method="ffill").drop(columns="seed", errors="ignore")


def _outcome(folder: Folder, name: str, cube: Cube) -> Outcome:
    try:
        with Summary(folder.locate(name.removesuffix(".nc") + SUMMARY_SUFFIX)) as summary:
            if summary.describes(cube):
                return summary.outcome
    except (ValueError, LookupError):  # it has none, or a damaged one
        pass
    if cube.recipe.seconds_to_compute(cube.last + 1) < _MOMENT:
        return find_outcome(cube)
    return fate_of(cube) or Outcome("unknown")


def _described(folder: Folder, name: str, cube: Cube) -> Row:
    return _parameters(cube.model) | {"generations": cube.last} | result_columns(cube, _outcome(folder, name, cube))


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
