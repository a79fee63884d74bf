"""A study's tables: a row for each run, the same as an array, and means over replicates."""

import json
import re
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gridkin.models import model_named, model_names
from gridkin.pipeline.digests import model_digest
from gridkin.pipeline.workspace import Plan
from gridkin.storage.netcdf import save_dataset
from gridkin.storage.spreadsheet import write_csv
from gridkin.sweeps.statistics import margin


def read_rows(folder: Path) -> tuple[pd.DataFrame, list[str]]:
    """The table of runs, and its varied columns."""
    pairs = [
        pair
        for batch in Plan.of(folder).batches
        for pair in json.loads((folder / f".work/{batch}.rows.json").read_bytes())
    ]
    varied = list(dict.fromkeys(key for keys, _ in pairs for key in keys))
    table = pd.DataFrame([row for _, row in pairs]).astype({"outcome_generation": "Int64", "period": "Int64"})
    order = sorted(
        (column for column in table if column not in varied), key=lambda column: column in ("cube", "summary")
    )
    return table[[*varied, *order]], varied


def headlines(table: pd.DataFrame) -> list[str]:
    return list(dict.fromkeys(model_named(name).headline for name in table["model"].unique()))


def _means(table: pd.DataFrame, varied: list[str]) -> pd.DataFrame:
    measures = [f"{name}{suffix}" for name in headlines(table) for suffix in ("", "_mean")] + ["largest_cluster"]
    groups = table.assign(surviving=table["outcome"] != "extinction").groupby(
        varied or np.zeros(len(table)), sort=False, dropna=False
    )
    columns = {"replicates": groups.size(), "surviving": groups["surviving"].mean()}
    for name in measures:
        mean, spread = groups[name].mean(), margin(groups[name].std(), groups.size())
        columns |= {name: mean, f"{name}_low": mean - spread, f"{name}_high": mean + spread}
    return pd.DataFrame(columns).reset_index(drop=not varied)


def _array(table: pd.DataFrame, varied: list[str]) -> Any:
    table = table.drop(columns=[key for key in varied if key == "sweep" or table[key].isna().all()]).infer_objects()
    table = table.astype({"outcome_generation": float, "period": float})
    for name in table.select_dtypes(["object", "string"]):
        table[name] = table[name].fillna("").map(str).astype(object)
    return table.set_index([*(key for key in varied if key in table), "replicate"]).to_xarray()


def _remove_outdated(folder: Path) -> None:
    """Runs made by other code can never be used again. Those that the study no longer asks for may be, so they stay."""
    for model in model_names():
        for store in folder.glob("runs/*"):
            if re.fullmatch(f"{model}-[0-9a-f]{{8}}", store.name) and not store.name.endswith(model_digest(model)[:8]):
                shutil.rmtree(store)
    batches = Plan.of(folder).batches
    for path in (*folder.glob(".work/*"), *folder.glob("logs/*")):
        if (batch := re.search("[0-9a-f]{20}", path.name)) and batch[0] not in batches:
            path.unlink()
    for draft in folder.glob("runs/*/*/.*.tmp"):  # left by a job that was killed
        draft.unlink()


def aggregate(folder: Path) -> None:
    import xarray as xr  # the analysis imports this module too, and does not need it

    table, varied = read_rows(folder)
    write_csv(table, folder / "runs.csv")
    write_csv(_means(table, varied), folder / "means.csv")
    if "sweep" in varied:
        groups = {str(name): _array(rows, varied) for name, rows in table.groupby("sweep", sort=False)}
        save_dataset(xr.DataTree.from_dict(groups), folder / "runs.nc")
    else:
        save_dataset(_array(table, varied), folder / "runs.nc")
    _remove_outdated(folder)
    print(f"{len(table)} runs")
