"""Running, extending, summarising and verifying, as both the command line and `api/` do them.

Each returns the file that it wrote or, with no `output`, what it recorded in memory. Only `api/` turns that into a
Dataset, because importing xarray would double the time of a small command.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gridkin.core.errors import Refusal
from gridkin.core.threads import Progress, cores, quietly
from gridkin.history.cube import Cube
from gridkin.history.extension import plan_extension
from gridkin.history.layout import MemorySink
from gridkin.history.outputs import Output
from gridkin.history.recipe import Recipe
from gridkin.history.recording import Beginning, record_in_memory, record_to_file
from gridkin.history.stored import Origin
from gridkin.history.verification import Verification, verify_cube
from gridkin.measures.summarizing import Options, summarize_in_memory, summarize_to_file
from gridkin.scenario.resolving import load_scenario
from gridkin.studies.recomputing import recipe_of_run

Result = Path | MemorySink


def record(
    recipe: Recipe, path: Path | None, threads: int, progress: Progress, beginning: Beginning | None = None
) -> Result:
    if path is None:
        return record_in_memory(recipe, threads=threads, progress=progress, beginning=beginning)
    record_to_file(recipe, path, threads=threads, progress=progress, beginning=beginning)
    return path


def run(
    scenario: Path | Mapping[str, Any],
    changes: Mapping[str, Any],
    run_id: str | None,
    output: Output,
    threads: int | None,
    progress: Progress = quietly,
) -> Result:
    """With a `run_id`, `scenario` is the results folder of a study."""
    if run_id is None:
        recipe, inputs = load_scenario(scenario, changes)
    elif changes or not isinstance(scenario, Path):
        raise Refusal("run_id: it goes with a study's results folder, and with no changed keys")
    else:
        recipe, inputs = recipe_of_run(scenario, run_id), [scenario]
    return record(recipe, output.checked(inputs, "cube"), cores(threads), progress, None)


def extend(
    origin: Origin,
    to: int | None,
    fork_at: int | None,
    changes: Mapping[str, Any],
    output: Output,
    threads: int | None,
    progress: Progress = quietly,
) -> Result:
    with Cube(origin) as cube:
        path = output.checked([cube.path], "cube")
        recipe, beginning = plan_extension(cube, to, fork_at, changes, cores(threads))
        return record(recipe, path, cores(threads), progress, beginning)


def summarize(origin: Origin, options: Options, output: Output, threads: int | None, progress: Progress) -> Result:
    with Cube(origin) as cube:
        if (path := output.checked([cube.path], "summary")) is None:
            return summarize_in_memory(cube, options, cores(threads), progress)
        summarize_to_file(cube, path, options, cores(threads), progress)
        return path


def verify(origin: Origin, threads: int | None, progress: Progress) -> Verification:
    if isinstance(origin, Path) and origin.is_dir():
        from gridkin.studies.verifying import verify_study  # it imports pandas, xarray and matplotlib

        return verify_study(origin, cores(threads), progress)
    with Cube(origin) as cube:
        return verify_cube(cube, threads=cores(threads), progress=progress)
