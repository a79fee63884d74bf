"""Checking a study's folder. Every run is recomputed, and every table is made again and compared."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from gridkin.core.errors import Refusal, quoted
from gridkin.core.spreadsheet import write_csv
from gridkin.core.threads import Progress, quietly
from gridkin.history.cube import Cube
from gridkin.history.netcdf import open_dataset, open_groups
from gridkin.history.verification import Verification, verify_cube
from gridkin.measures.outcome import find_outcome
from gridkin.measures.summarizing import summarize_in_memory
from gridkin.plots.chart_table import table_of
from gridkin.studies.analysis import Analysis, ensemble_of
from gridkin.studies.batches import measures_of, row_of_run
from gridkin.studies.findings import Findings
from gridkin.studies.folders import FINDINGS, RUNS_TABLE, STUDY, runs_table_in
from gridkin.studies.identity import id_of
from gridkin.studies.recomputing import cube_to_measure
from gridkin.studies.runs import Run, runs_of
from gridkin.studies.store import Store, summary_of
from gridkin.studies.study import Study, load_study
from gridkin.studies.tabulation import Rows, table_of_runs, write_tables

_ROUNDING = 1e-9  # as a share of a value: another processor may add in another order
_CHECKED_OF_CLAIM = {"claim", "measured", "interval", "verdict"}


class _Differs(Exception):
    """What a folder holds is not what its study gives."""


def _first_difference(stored: Any, made: Any) -> tuple[int, ...] | None:
    """Of two arrays of one shape. Texts that are numbers are compared as numbers."""
    texts = [np.asarray(values).astype(str) for values in (stored, made)]
    for at in map(tuple, np.argwhere(texts[0] != texts[1]).tolist()):
        try:
            if not np.isclose(float(texts[0][at]), float(texts[1][at]), rtol=_ROUNDING, atol=1e-13):
                return at
        except ValueError:
            return at
    return None


def _compare_csv(name: str, folder: Path, fresh: Path) -> None:
    """Only the stored columns count, since a later release may add others."""
    try:
        stored, made = (_as_texts(place / name) for place in (folder, fresh))
    except (OSError, ValueError):
        raise _Differs(f"{name} is missing, or is no table") from None
    if len(stored) != len(made):
        raise _Differs(f"{name} has {len(stored):,} rows, and should have {len(made):,}")
    if len(unknown := stored.columns.difference(made.columns)):
        raise _Differs(f"{name} has a column {quoted(unknown[0])} that its study does not make")
    if at := _first_difference(stored, made := made[stored.columns]):
        row, column = at
        values = f"is stored as {quoted(stored.iat[row, column])}, and recomputed as {quoted(made.iat[row, column])}"
        raise _Differs(f"{name}, line {row + 2}: {stored.columns[column]} {values}")


def _as_texts(path: Path) -> pd.DataFrame:
    if not path.read_bytes().strip():
        return pd.DataFrame()
    return pd.read_csv(path, dtype=str, keep_default_na=False, encoding="utf-8-sig")


def _compare_datasets(name: str, stored: xr.Dataset, made: xr.Dataset) -> None:
    for key, variable in stored.variables.items():
        is_comparable = key in made.variables and variable.shape == made[key].shape
        if not is_comparable or not (
            np.array_equal(variable, made[key]) or _first_difference(variable, made[key]) is None
        ):
            raise _Differs(f"{name}: {key} is not what its runs give")


def _check_stored(folder: Path, name: str, run_id: str | None, threads: int) -> Cube:
    """A cube and its summary."""
    try:
        (cube := Cube(folder / name)).recipe  # noqa: B018 - reading it checks it
    except Refusal as error:
        raise _Differs(str(error)) from None
    cube.check_rules()  # this is no difference, but a reason why nothing can be said
    try:
        if not (verdict := verify_cube(cube, threads=threads)):
            raise _Differs(f"{name}: {verdict}")
        if cube.recipe.edits or cube.last < cube.scenario.generations or run_id not in (None, id_of(cube.recipe)):
            raise _Differs(f"{name} is not the run that {STUDY} asks for")
        with open_dataset(folder / summary_of(name)) as summary:
            made = summarize_in_memory(cube, threads=threads).dataset()
            _compare_datasets(summary_of(name), summary.load(), made)
    except (Refusal, OSError) as error:
        raise _Differs(f"{name} or its summary cannot be read: {error}") from None
    return cube


def _row(run: Run, study: Study, store: Store, threads: int) -> dict[str, Any]:
    if source := run.point.recipe.model.definition.source:
        source.check_trust()
    if question := run.point.question:
        return row_of_run(run, question.answer(run.recipe().model, threads), None)
    name = store.cube_of(run) if run.keeps_files(study) else None
    with _check_stored(store.folder, name, run.id, threads) if name else cube_to_measure(run) as cube:
        return row_of_run(run, measures_of(run, cube, find_outcome(cube)), name)


def _compare_tables(study: Study, folder: Path, rows: Rows, fresh: Path) -> None:
    write_tables(rows, fresh)
    for name in (RUNS_TABLE, "means.csv"):
        _compare_csv(name, folder, fresh)
    try:
        stored, made, findings = open_groups(folder / "runs.nc"), open_groups(fresh / "runs.nc"), Findings.of(folder)
    except (OSError, ValueError):
        raise _Differs(f"runs.nc or {FINDINGS} is missing, or damaged") from None
    for group, dataset in stored.items():
        _compare_datasets("runs.nc", dataset, made.get(group, xr.Dataset()))
    analysis = Analysis(study, runs := ensemble_of(study, folder, *table_of_runs(rows)))
    write_csv(table_of(analysis.chart()[0], runs.open_run), fresh / "table.csv")
    _compare_csv("table.csv", folder, fresh)
    if [claim.model_dump(include=_CHECKED_OF_CLAIM) for claim in findings.claims] != [
        claim.model_dump(include=_CHECKED_OF_CLAIM) for claim in analysis.claims()
    ]:
        raise _Differs(f"{FINDINGS}: its claims are not those that the runs give")


def _check(folder: Path, table: pd.DataFrame, threads: int, progress: Progress) -> str:
    if not (folder / STUDY).is_file() and "run_id" not in table:  # gridkin 0.1.0 kept neither
        for number, name in enumerate(table["cube"], 1):
            _check_stored(folder, name, None, threads).close()
            progress(number, len(table))
        return (
            f"verified: {len(table):,} cubes and their summaries; the tables are not checked, since it has no {STUDY}"
        )
    study, store, rows = load_study(folder / STUDY), Store(folder), Rows()
    for run in runs_of(study, folder):
        if len(rows) >= len(table) or run.id != table.get("run_id", table.index)[len(rows)]:
            raise _Differs(
                f"{RUNS_TABLE}, line {len(rows) + 2}: this is not the run that {STUDY} and its files ask for"
            )
        rows.append(json.loads(json.dumps((run.point.labels, _row(run, study, store, threads)))))
        progress(len(rows), len(table))
    with TemporaryDirectory() as fresh:
        _compare_tables(study, folder, rows, Path(fresh))
    return f"verified: {len(rows):,} runs, and every number in its tables"


def verify_study(folder: Path, threads: int = 1, progress: Progress = quietly) -> Verification:
    """It writes nothing into the folder, and runs none of its Python files unless they are trusted."""
    table = runs_table_in(folder)
    try:
        return Verification(_check(folder, _as_texts(table), threads, progress), is_sound=True)
    except _Differs as difference:
        return Verification(str(difference))
