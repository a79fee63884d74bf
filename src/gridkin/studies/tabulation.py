"""The job that makes a study's tables: a row for each run, the same as an array, and means over replicates."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from gridkin.core.atomic import DRAFTS, write_text
from gridkin.core.spreadsheet import write_csv
from gridkin.history.netcdf import save_dataset
from gridkin.studies.batches import read_rows
from gridkin.studies.columns import limits_of, mean_with_interval, measure_columns, surviving
from gridkin.studies.folders import PLAN, RUNS_TABLE, STUDY
from gridkin.studies.methods import write_methods
from gridkin.studies.questions import EVIDENCE
from gridkin.studies.study import load_study

Rows = list[tuple[dict[str, Any], dict[str, Any]]]  # the labels of each run, and the rest of its row
_SIZES = ["height", "width", "nodes"]  # a run on a network has the last, and one on a lattice the others
_LAST_COLUMNS = ("run_id", "cube", "summary")


def _label_column(labels: list[Any]) -> "pd.Series[Any]":
    """None stands for a run whose sweep does not vary the key. pandas would then turn whole numbers into floats."""
    types = {type(label) for label in labels if label is not None}
    return pd.Series(labels, dtype="Int64" if types == {int} else float if types <= {int, float} else object)


def table_of_runs(rows: Rows) -> tuple[pd.DataFrame, list[str]]:
    """The table, and the names of its varied columns."""
    varied = list(dict.fromkeys(key for labels, _ in rows for key in labels))
    table = pd.DataFrame([row for _, row in rows])
    for name in table.columns[table.isna().any()]:  # whole numbers stay whole beside blanks
        if {type(row.get(name)) for _, row in rows} == {int, type(None)} or name in ("outcome_generation", "period"):
            table[name] = table[name].astype("Int64")
    table = table.astype({name: "Int64" for name in ("outcome_generation", "period") if name in table})
    rest = sorted((column for column in table if column not in varied), key=lambda column: column in _LAST_COLUMNS)
    # `model` and `generations` are known for every run, whether or not its sweep varies them.
    labels = {key: _label_column([labels.get(key) for labels, _ in rows]) for key in varied if key not in table}
    return table.assign(**labels)[[*varied, *rest]], varied


def _means(table: pd.DataFrame, varied: list[str]) -> pd.DataFrame:
    height, width, nodes = (column for _, column in table.reindex(columns=_SIZES).astype(float).items())
    cells, measures = nodes.fillna(height * width), measure_columns(table, varied)
    groups = table.groupby(varied or np.zeros(len(table)), sort=False, dropna=False)
    columns: dict[str, Any] = {"replicates": groups.size()}
    if "outcome" in table:
        columns["surviving"] = (
            surviving(table).where(table["outcome"].notna()).astype(float).groupby(groups.ngroup()).mean().to_numpy()
        )
    for name in measures:
        limits = (
            (0, cells.groupby(groups.ngroup()).max().to_numpy())
            if name.startswith("largest_cluster")
            else limits_of(name, table[name].dropna())
        )
        columns |= dict(
            zip((name, f"{name}_low", f"{name}_high"), mean_with_interval(groups, name, limits), strict=True)
        )
    return pd.DataFrame(columns).reset_index(drop=not varied)


def _array(rows: Rows) -> xr.Dataset:
    """The runs of one sweep."""
    table, varied = table_of_runs(rows)
    dimensions = [key for key in varied if key != "sweep"]
    unused = ["sweep", EVIDENCE, *(name for name in _LAST_COLUMNS if table[name].isna().all())]
    table = table.drop(columns=unused, errors="ignore")
    table = table.astype(
        {name: int if name in dimensions else float for name in table.select_dtypes("Int64")}
    ).infer_objects()
    for name in table.select_dtypes(["object", "string"]):
        table[name] = table[name].fillna("").map(str).astype(object)
    array: xr.Dataset = table.set_index([*dimensions, "replicate"]).to_xarray()
    return array.rename({name: name.replace("/", "_over_") for name in dimensions})  # a slash separates groups


def write_tables(rows: Rows, folder: Path) -> None:
    table, varied = table_of_runs(rows)
    write_csv(table.drop(columns=EVIDENCE, errors="ignore"), folder / RUNS_TABLE)
    write_csv(_means(table, varied), folder / "means.csv")
    if "sweep" in varied:
        sweeps = table.groupby("sweep", sort=False).indices.items()
        groups = {str(name): _array([rows[number] for number in numbers]) for name, numbers in sweeps}
        save_dataset(xr.DataTree.from_dict(groups), folder / "runs.nc")
    else:
        save_dataset(_array(rows), folder / "runs.nc")


def tabulate(folder: Path, rows_files: Iterable[Path]) -> None:
    write_tables(rows := read_rows(rows_files), folder)
    write_text(folder / STUDY, (folder / PLAN).read_bytes().decode())
    write_methods(load_study(folder / PLAN), folder)
    for draft in folder.glob(f"runs/*/*/{DRAFTS}"):  # left by a job that was killed
        draft.unlink()
    print(f"{len(rows)} runs")
