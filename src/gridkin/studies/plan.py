"""A study, checked and cut into batches of runs. Planning reads the store, and writes nothing."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from gridkin import __version__
from gridkin.core import limits
from gridkin.core.atomic import write_text
from gridkin.core.errors import blaming
from gridkin.core.keys import value_at
from gridkin.scenario.resolving import input_files
from gridkin.studies.archive import Archive, archive_of
from gridkin.studies.cost import Cost, cost_of
from gridkin.studies.digests import digest
from gridkin.studies.earlier_runs import find_earlier_runs, write_index
from gridkin.studies.figures.checking import FigureCheck
from gridkin.studies.folders import DIGEST, PLAN, job_files
from gridkin.studies.questions import question_of
from gridkin.studies.runs import Point, Run, checked_runs
from gridkin.studies.store import Store, key_of
from gridkin.studies.study import Request, Study

_LEAST_SECONDS, _MOST_BATCHES = 2, 250
BATCH = rf"({DIGEST})-(\d+)-(\d+)-(\d+)"  # a regular expression for a `BatchName`


class BatchName(NamedTuple):
    """It names the file of the batch's rows, which is the output of its job."""

    digest: str  # of the runs
    first: int  # the numbers of its first run, and of the one after its last
    stop: int
    attempt: int  # rises when a stored run is found damaged, so that the output is missing and the job runs again

    def __str__(self) -> str:
        return "-".join(map(str, self))

    @classmethod
    def parse(cls, text: str) -> Self:
        runs, first, stop, attempt = text.split("-")
        return cls(runs, int(first), int(stop), int(attempt))


class PlannedRun(NamedTuple):
    key: str  # in the store
    fingerprint: str
    cost: Cost
    finished: bool
    has_cube: bool  # which may lack a summary, or be damaged


@dataclass(frozen=True, eq=False)
class Plan:
    study: Study
    archive: Archive
    earlier_runs: dict[str, str]
    runs: list[PlannedRun]
    batches: dict[str, Cost]

    @cached_property
    def digest(self) -> str:
        """A digest of all that decides the study's tables and figure, except an edit to gridkin's source."""
        return digest(self.archive.text, [BatchName.parse(batch).digest for batch in self.batches], __version__)

    @cached_property
    def has_questions(self) -> bool:
        return any(map(question_of, self.study.parts().values()))

    @property
    def to_simulate(self) -> list[PlannedRun]:
        return [run for run in self.runs if not (run.finished or run.has_cube)]


def fingerprint(run: Run, cube: str | None) -> str:
    """All that decides a run's row."""
    return f"{key_of(run)} {run.replicate} {cube} {run.point.labels}"


def _cost_of_point(point: Point, *, keep_files: bool) -> Cost:
    if point.question:
        return replace(cost_of(point.recipe, keep_files=False), seconds=point.question.seconds(point.recipe.model))
    if keep_files:
        return cost_of(point.recipe, keep_files=True)
    recipe = point.recipe
    recipe.check_size(limits.MEMORY_BYTES, "`keep: tables` holds a run in memory, so raise record_every")
    return cost_of(recipe, keep_files=False)


def _spans(runs: list[PlannedRun]) -> Iterator[tuple[int, int]]:
    """Consecutive runs of about equal cost. A longer study gets more batches, and longer ones."""
    total = sum(run.cost.seconds for run in runs)
    count = math.ceil(min(total / _LEAST_SECONDS, 2 * math.sqrt(total), _MOST_BATCHES))
    first, seconds, made = 0, 0.0, 0
    for stop, run in enumerate(runs, 1):
        seconds += run.cost.seconds
        if stop == len(runs) or (made + 1 < count and seconds >= total * (made + 1) / count):
            yield first, stop
            first, made = stop, made + 1


def _batches(runs: list[PlannedRun], folder: Path) -> dict[str, Cost]:
    matches = (re.match(BATCH, path.name) for path in folder.glob(".work/*"))
    written = [BatchName.parse(match[0]) for match in matches if match]
    batches = {}
    for first, stop in _spans(runs):
        batch = runs[first:stop]
        name = BatchName(digest([run.fingerprint for run in batch]), first, stop, 0)
        if attempts := [other.attempt for other in written if other._replace(attempt=0) == name]:
            is_damaged = not all(run.finished for run in batch)
            name = name._replace(attempt=max(attempts) + is_damaged)
        batches[str(name)] = sum((run.cost for run in batch), Cost())
    return batches


def plan_study(request: Request, folder: Path) -> Plan:
    """`folder` is where the study's results are, or will be."""
    keys, study = request.read()
    earlier = find_earlier_runs(folder)
    store, check = Store(folder, earlier), FigureCheck(study)
    has_store = (folder / "runs").is_dir()
    runs, starts, cost = [], dict[str, Path](), Cost()
    with blaming(request.path):
        starts |= check.files(request.path.parent)
        for run in checked_runs(study, request.path.parent):
            keep_files = run.keeps_files(study)
            if run.replicate == 0:
                check.note(run.point)
                cost = _cost_of_point(run.point, keep_files=keep_files)
                for key, path in input_files(run.point.keys, request.path.parent).items():
                    starts[str(value_at(run.point.keys, key))] = path
            cube = store.cube_of(run)
            finished = store.measures_of(run, with_files=keep_files) is not None
            has_cube = has_store and not finished and (folder / cube).exists()
            runs.append(
                PlannedRun(key_of(run), fingerprint(run, cube if keep_files else None), cost, finished, has_cube)
            )
        check.finish()
    return Plan(study, archive_of(request.path, keys, starts), earlier, runs, _batches(runs, folder))


def write_plan(plan: Plan, folder: Path) -> None:
    """The first job of a study. The others read this copy, so an edit cannot disturb a running workflow."""
    current = (plan.digest, *plan.batches)
    for path in job_files(folder):
        if not any(name in path.name for name in current):
            path.unlink()
    plan.archive.copy_starts(folder)
    write_index(folder, plan.earlier_runs)
    write_text(folder / PLAN, plan.archive.text)
