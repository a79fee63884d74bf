"""The cube of any run of a study: the stored one, or under `keep: tables` one that is computed again from its seed."""

import csv
import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from gridkin.core.errors import Refusal, quoted
from gridkin.history.cube import Cube
from gridkin.history.recipe import Recipe
from gridkin.history.recording import record_in_memory
from gridkin.studies.folders import DIGEST, STUDY, runs_table_in
from gridkin.studies.runs import Run, frame_spacing, runs_of
from gridkin.studies.study import Study, load_study

_SHORT_SECONDS = 0.001


def with_few_frames(recipe: Recipe) -> Recipe:
    """The same history, for a cube that is not kept: a study's usual ten frames, or only the ends of a short run."""
    scenario = recipe.scenario
    is_short = recipe.seconds_to_compute(scenario.generations) < _SHORT_SECONDS
    spacing = max(scenario.record_every, scenario.generations if is_short else frame_spacing(scenario.generations))
    return replace(recipe, model=recipe.model.with_checked_keys(record_every=spacing))


def is_run_id(name: str) -> bool:
    return bool(re.fullmatch(rf"{DIGEST}-\d+", name))


def cube_in_memory(recipe: Recipe) -> Cube:
    return Cube(record_in_memory(recipe).source(), recipe)


def cube_to_measure(run: Run) -> Cube:
    """For a run whose cube is not kept. Only the measures that a study asks for need all its frames."""
    return cube_in_memory(run.recipe() if run.point.asked.names else with_few_frames(run.recipe()))


def run_numbered(study: Study, folder: Path, number: int, run_id: str) -> Run:
    """`number` is its row in the tables. The id shows that the study, its starts and its rules are still the same."""
    run = next(runs_of(study, folder, number, number + 1), None)
    if run is None or run.id != run_id:
        raise Refusal(f"{run_id}: its study or its rules have changed since this run was made; run the study again")
    return run


@lru_cache(maxsize=4)
def _rows(table: Path, modified: int) -> dict[str, tuple[int, dict[str, str]]]:
    """By run id: the row's number, and those of its columns that choose the example of a question."""
    with table.open(encoding="utf-8", errors="replace", newline="") as file:
        reader = csv.DictReader(file)
        wanted = [name for name in reader.fieldnames or () if name.startswith(("example_", "threshold_"))]
        return {
            row.get("run_id", ""): (number, {name: row[name] for name in wanted}) for number, row in enumerate(reader)
        }


def recipe_of_run(folder: Path, run_id: str) -> Recipe:
    """It needs only a finished study's results folder. The path of its study.yaml may stand for that."""
    folder = folder.parent if folder.name == STUDY else folder
    table = runs_table_in(folder)
    if (found := _rows(table, table.stat().st_mtime_ns).get(run_id)) is None:
        raise Refusal(f"{table}: no run has the run_id {quoted(run_id)}")
    return run_numbered(load_study(folder / STUDY), folder, found[0], run_id).recipe_to_show(found[1])
