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
from gridkin.studies.folders import PLAN, RUNS_TABLE, STUDY
from gridkin.studies.statistics import ANY_NUMBER, interval_of_mean, limits_of_level

_SIZES = ["height", "width", "nodes"]  # a run on a network has the last, and one on a lattice the others
_LAST_COLUMNS = ("run_id", "cube", "summary")


def _label_column(labels: list[Any]) -> "pd.Series[Any]":
    """None stands for a run whose sweep does not vary the key. pandas would then turn whole numbers into floats."""
    types = {type(label) for label in labels if label is not None}
    return pd.Series(labels, dtype="Int64" if types == {int} else float if types <= {int, float} else object)


def table_of_runs(rows: list[tuple[dict[str, Any], dict[str, Any]]]) -> tuple[pd.DataFrame, list[str]]:
    """The table, and the names of its varied columns."""
    varied = list(dict.fromkeys(key for labels, _ in rows for key in labels))
    table = pd.DataFrame([row for _, row in rows]).astype({"outcome_generation": "Int64", "period": "Int64"})
    table = table.astype({name: "Int64" for name in _SIZES if name in table and table[name].hasnans})
    rest = sorted((column for column in table if column not in varied), key=lambda column: column in _LAST_COLUMNS)
    # `model` and `generations` are known for every run, whether or not its sweep varies them.
    labels = {key: _label_column([labels.get(key) for labels, _ in rows]) for key in varied if key not in table}
    return table.assign(**labels)[[*varied, *rest]], varied


def headlines(table: pd.DataFrame, varied: list[str]) -> list[str]:
    """The measures that have a mean over time. Each model's headline comes before its others."""
    return [name for name in table.columns if f"{name}_mean" in table and f"{name}_mean" not in varied]


def surviving(table: pd.DataFrame) -> "pd.Series[bool]":
    return table["outcome"] != "extinction"


def _means(table: pd.DataFrame, varied: list[str]) -> pd.DataFrame:
    height, width, nodes = (column for _, column in table.reindex(columns=_SIZES).astype(float).items())
    table = table.assign(surviving=surviving(table), cells=nodes.fillna(height * width))
    groups = table.groupby(varied or np.zeros(len(table)), sort=False, dropna=False)
    levels = [f"{name}{suffix}" for name in headlines(table, varied) for suffix in ("", "_mean")]
    limits = {name: limits_of_level(table[name]) for name in levels}
    limits |= {name: (0, groups["cells"].max()) for name in table.columns if name.startswith("largest_cluster")}
    limits |= {name: ANY_NUMBER for name in table.columns if name.startswith("mean_") and name not in varied}
    columns = {"replicates": groups.size(), "surviving": groups["surviving"].mean()}
    for name, (least, most) in limits.items():
        mean = groups[name].mean()
        low, high = interval_of_mean(mean, groups[name].std(), groups[name].count(), (least, most))
        columns |= {name: mean, f"{name}_low": low, f"{name}_high": high}
    return pd.DataFrame(columns).reset_index(drop=not varied)


def _array(rows: list[tuple[dict[str, Any], dict[str, Any]]]) -> xr.Dataset:
    """The runs of one sweep."""
    table, varied = table_of_runs(rows)
    dimensions = [key for key in varied if key != "sweep"]
    unused = ["sweep", *(name for name in _LAST_COLUMNS if table[name].isna().all())]
    table = table.drop(columns=unused, errors="ignore").astype({"outcome_generation": float, "period": float})
    table = table.astype({key: int for key in dimensions if table[key].dtype == "Int64"}).infer_objects()
    for name in table.select_dtypes(["object", "string"]):
        table[name] = table[name].fillna("").map(str).astype(object)
    array: xr.Dataset = table.set_index([*dimensions, "replicate"]).to_xarray()
    return array


def tabulate(folder: Path, rows_files: Iterable[Path]) -> None:
    rows = read_rows(rows_files)
    table, varied = table_of_runs(rows)
    write_csv(table, folder / RUNS_TABLE)
    write_csv(_means(table, varied), folder / "means.csv")
    if "sweep" in varied:
        sweeps = table.groupby("sweep", sort=False).indices.items()
        groups = {str(name): _array([rows[number] for number in numbers]) for name, numbers in sweeps}
        save_dataset(xr.DataTree.from_dict(groups), folder / "runs.nc")
    else:
        save_dataset(_array(rows), folder / "runs.nc")
    write_text(folder / STUDY, (folder / PLAN).read_bytes().decode())
    for draft in folder.glob(f"runs/*/*/{DRAFTS}"):  # left by a job that was killed
        draft.unlink()
    print(f"{len(table)} runs")
