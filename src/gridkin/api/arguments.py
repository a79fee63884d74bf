"""What several functions take and return."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import xarray as xr

from gridkin import operations
from gridkin.core.errors import Refusal, quoted
from gridkin.history.netcdf import open_dataset
from gridkin.history.outputs import Output

PathLike = str | os.PathLike[str]
Stored = PathLike | xr.Dataset
ScenarioLike = PathLike | Mapping[str, Any]


def origin_of(stored: Stored) -> Path | xr.Dataset:
    if not isinstance(stored, xr.Dataset | str | os.PathLike):
        raise Refusal(f"expected a path or a whole xarray Dataset, not a {type(stored).__name__}")
    return stored if isinstance(stored, xr.Dataset) else Path(stored)


def scenario_of(scenario: ScenarioLike) -> Path | Mapping[str, Any]:
    if not isinstance(scenario, Mapping | str | os.PathLike):
        raise Refusal(f"scenario: expected a dictionary or the path of a YAML file, not {quoted(scenario)}")
    return scenario if isinstance(scenario, Mapping) else Path(scenario)


def output_of(path: PathLike | None, force: bool) -> Output:
    return Output(None if path is None else Path(path), force)


def dataset_of(result: operations.Result) -> xr.Dataset:
    return open_dataset(result) if isinstance(result, Path) else result.dataset()
