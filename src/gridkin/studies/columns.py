"""What the columns of runs.csv mean to a table of means, and to a figure."""

from typing import Any

import numpy as np
import pandas as pd

from gridkin.core.statistics import ANY_NUMBER, FRACTION, POSITIVE, Limits, interval_of_mean

_NOT_MEASURES = (
    "replicate",
    "seed",
    "height",
    "width",
    "nodes",
    "generations",
    "burn_in",
    "outcome_generation",
    "period",
    "trials",
    "example_trial",
)
_FRACTIONS = ("level", "density", "probability", "leading_share")
_COUNTS = (
    "cluster_count",
    "mean_cluster_size",
    "largest_cluster",
    "richness",
    "shannon",
    "fixation",
    "loss_time",
    "scaled_probability",
    "unfinished",
)


def surviving(table: pd.DataFrame) -> "pd.Series[bool]":
    return table["outcome"] != "extinction"


def measure_columns(table: pd.DataFrame, varied: list[str]) -> list[str]:
    """Those that can be averaged, without the ends of any interval."""
    names = [str(name) for name in table.select_dtypes("number") if name not in (*varied, *_NOT_MEASURES)]
    return [name for name in names if not (name.endswith(("_low", "_high")) and name.rpartition("_")[0] in names)]


def limits_of(column: str, values: Any) -> Limits:
    """Its name says what it is, unless its `values` show that it is a user's own measure with a like name."""
    name = column.removesuffix("_mean")
    is_fraction = name in _FRACTIONS or name.endswith("_fraction") or name.startswith("gene_frequency")
    least, most = FRACTION if is_fraction else POSITIVE if name.startswith(_COUNTS) else ANY_NUMBER
    return ANY_NUMBER if np.any(values < least) or np.any(values > most) else (least, most)


def mean_with_interval(groups: Any, column: str, limits: Limits) -> tuple[Any, Any, Any]:
    """For each group of replicates. One that is alone keeps its own interval, if it has one."""
    mean, deviation, count = (getattr(groups[column], name)().astype(float) for name in ("mean", "std", "count"))
    low, high = interval_of_mean(mean, deviation, count, limits)
    if f"{column}_low" in groups.obj:
        low, high = (
            np.where(count == 1, groups[f"{column}_{end}"].first(), usual)
            for end, usual in (("low", low), ("high", high))
        )
    return mean, low, high
