"""The job that works through a batch of runs. It skips those that are finished, so an interrupted batch resumes."""

import gzip
import json
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any

from gridkin.core.atomic import replacing
from gridkin.core.errors import Refusal, blaming
from gridkin.history import netcdf
from gridkin.history.cube import Cube
from gridkin.history.extension import plan_extension
from gridkin.history.outputs import is_write_protected
from gridkin.history.recipe import Recipe
from gridkin.history.recording import record_in_memory, record_to_file
from gridkin.measures.outcome import Outcome, find_outcome
from gridkin.measures.run_row import measure_run, scenario_columns
from gridkin.measures.summarizing import summarize_in_memory, summarize_to_file
from gridkin.measures.summary_reading import Summary
from gridkin.models.measures import MEASURES_VERSION
from gridkin.studies.archive import trust_rules
from gridkin.studies.digests import digest
from gridkin.studies.folders import PLAN
from gridkin.studies.identity import id_of
from gridkin.studies.plan import BatchName, fingerprint
from gridkin.studies.recomputing import cube_to_measure
from gridkin.studies.runs import Run, runs_of
from gridkin.studies.store import Record, Store, summary_of
from gridkin.studies.study import load_study

_SMALL_BYTES = 2**24  # a cube up to this size is measured in memory, which saves reading it back


def _sound_cube(path: Path, run_id: str | None = None) -> Cube | None:
    """None if the file is missing, damaged, unfinished or another run's. Reading a chunk checks its checksum."""
    try:
        cube = Cube(path)
    except Refusal:
        return None
    with suppress(Refusal):
        whole = sum(len(part.tallies) for part in cube.segments(cube.last)) == cube.scenario.generations + 1
        if whole and cube.has_our_rules and not cube.recipe.edits and run_id in (None, id_of(cube.recipe)):
            return cube
    cube.close()
    return None


def _stored_outcome(path: Path, cube: Cube) -> Outcome | None:
    """None unless `path` is a sound summary of this cube, with today's measures."""
    with suppress(Refusal, LookupError), Summary(path) as summary:
        summary.read_everything()
        if summary.describes(cube) and summary.attrs.get("measures_version", 1) == MEASURES_VERSION:
            return summary.outcome
    return None


def _check_replaceable(path: Path) -> None:
    if is_write_protected(path):
        raise Refusal(f"{path}: this file must be made again, but it is write-protected")


def measures_of(run: Run, cube: Cube, outcome: Outcome, summary: Path | None = None) -> dict[str, Any]:
    """`summary` is the cube's, if one is stored."""
    asked, burn_in = run.point.asked, run.point.burn_in
    with Summary(summary or summarize_in_memory(cube).source()) if asked.from_summary else nullcontext() as opened:
        return measure_run(cube, outcome, burn_in) | asked.columns(cube, opened, burn_in)


class _Worker:
    def __init__(self, store: Store, *, keep_files: bool, recompute: bool, threads: int) -> None:
        self._store, self._keep_files, self._recompute, self._threads = store, keep_files, recompute, threads
        self.counts = dict.fromkeys(("simulated", "extended", "reused"), 0)

    def _extend(self, run: Run, path: Path) -> bool:
        """Whether a shorter cube was there to go on from."""
        for shorter in self._store.shorter_cubes(run):
            if cube := _sound_cube(shorter):
                with cube:
                    recipe, beginning = plan_extension(cube, run.point.recipe.scenario.generations, None, {}, 1)
                    if id_of(recipe) == run.id:
                        record_to_file(recipe, path, beginning=beginning, keep_partial=False)
                        return True
        return False

    def _new_cube(self, run: Run, recipe: Recipe, path: Path) -> Cube:
        if not self._keep_files:
            self.counts["simulated"] += 1
            return cube_to_measure(run)
        _check_replaceable(path)
        if not self._recompute and not recipe.open_plane and self._extend(run, path):
            self.counts["extended"] += 1
            return Cube(path)
        self.counts["simulated"] += 1
        if recipe.nbytes > _SMALL_BYTES:
            record_to_file(recipe, path, keep_partial=False)
            return Cube(path)
        netcdf.save(recorded := record_in_memory(recipe), path)
        return Cube(recorded.source(), recipe)

    def finish(self, run: Run) -> Record:
        """Make whatever the store lacks of a run."""
        if question := run.point.question:
            self.counts["simulated"] += 1
            with blaming(", ".join(f"{key} = {label}" for key, label in run.point.labels.items()) or "the scenario"):
                return Record(question.answer(run.recipe().model, self._threads), [])
        name = self._store.cube_of(run)
        path, summary = self._store.folder / name, self._store.folder / summary_of(name)
        stored = None if self._recompute else _sound_cube(path, run.id)
        self.counts["reused"] += stored is not None
        with stored or self._new_cube(run, run.recipe(), path) as cube:
            outcome = _stored_outcome(summary, cube) if stored else None
            if outcome is None and self._keep_files:
                _check_replaceable(summary)
                outcome = summarize_to_file(cube, summary)
            measures = measures_of(run, cube, outcome or find_outcome(cube), summary if self._keep_files else None)
        return Record(measures, self._store.file_marks(run) if self._keep_files else [])


def row_of_run(run: Run, measures: dict[str, Any], cube: str | None) -> dict[str, Any]:
    about, question = scenario_columns(run.point.recipe.model) | {"burn_in": run.point.burn_in}, run.point.question
    if question:
        has_size = question.threshold is None
        about = {
            key: value
            for key, value in about.items()
            if key == "model" or (has_size and key not in ("generations", "burn_in"))
        }
    return {
        "replicate": run.replicate,
        "seed": run.seed,
        **about,
        **measures,
        "run_id": run.id,
        "cube": cube,
        "summary": cube and summary_of(cube),
    }


def simulate(folder: Path, batch: str, rows_file: Path, recompute: bool, threads: int = 1) -> None:
    """Finish the runs of a batch, and write their rows. With `recompute`, nothing that is stored is used."""
    name, study, store = BatchName.parse(batch), load_study(folder / PLAN), Store(folder)
    trust_rules(folder)
    worker = _Worker(store, keep_files=study.keep == "runs", recompute=recompute, threads=threads)
    rows, fingerprints = [], []
    note = store.new_journal()
    for run in runs_of(study, folder, name.first, name.stop):
        keep_files = run.keeps_files(study)
        measures = None if recompute else store.measures_of(run, with_files=keep_files)
        if measures is None:
            note(run, record := worker.finish(run))
            measures = record.measures
        else:
            worker.counts["reused"] += 1
        cube = store.cube_of(run) if keep_files else None
        rows.append([run.point.labels, row_of_run(run, measures, cube)])
        fingerprints.append(fingerprint(run, cube))
    if digest(fingerprints) != name.digest:
        raise Refusal("the study or its model changed after the workflow started; start it again")
    print(", ".join(f"{word} {count}" for word, count in worker.counts.items()))
    with replacing(rows_file) as draft:
        draft.write_bytes(gzip.compress(json.dumps(rows).encode(), compresslevel=1, mtime=0))


def read_rows(files: Iterable[Path]) -> list[tuple[dict[str, Any], dict[str, Any]]]:
    """The labels of each run, and the rest of its row."""
    return [(labels, row) for file in files for labels, row in json.loads(gzip.decompress(file.read_bytes()))]
