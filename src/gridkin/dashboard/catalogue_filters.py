"""Choosing rows and columns from the table of runs."""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

from gridkin.dashboard.catalogue_rows import DAMAGED

FIRST = ("study", "model", "outcome")  # every table has these columns, and those of `LAST`
LAST = ("problem", "run", "title")
_OFFERED = 5000  # in a list to choose from; the table has the rest
_CHOICES = 40  # a numeric column with more values than this is filtered by a range


def parameters_of(table: pd.DataFrame) -> list[str]:
    return [name for name in table.columns if name not in (*FIRST, *LAST)]


def plain_label(name: str) -> str:
    """A widget's label is Markdown, in which nothing between backticks has any effect."""
    return name if re.fullmatch(r"[A-Za-z]+([._][A-Za-z]+)*", name) else f"`{' '.join(name.replace('`', ' ').split())}`"


def partners(table: pd.DataFrame, run: str | None) -> dict[str, str]:
    """The titles of runs to choose from, by name. The runs of `run`'s own study come first."""
    sound = table[table["outcome"].fillna("") != DAMAGED]
    akin = sound["study"].isin(table["study"][table["run"] == run])
    ordered = pd.concat([sound[akin], sound[~akin]]).head(_OFFERED)
    return dict(zip(ordered["run"], ordered["title"], strict=True))


def choices_of(column: "pd.Series[Any]") -> list[Any] | None:
    """The values to choose among, or None if they are numbers, and so many that a range serves better."""
    values = sorted(column.dropna().unique().tolist())
    return None if len(values) > _CHOICES and pd.api.types.is_numeric_dtype(column) else values


def filtered(table: pd.DataFrame, wanted: Mapping[str, list[Any] | tuple[float, float]]) -> pd.DataFrame:
    """The rows with one of each list's values, and time_limit each range. Columns that are then blank go."""
    for name, values in wanted.items():
        if values:
            table = table[table[name].between(*values) if isinstance(values, tuple) else table[name].isin(values)]
    return table.dropna(axis="columns", how="all") if len(table) else table


def arranged(table: pd.DataFrame) -> pd.DataFrame:
    """The table to show. Columns that tell these runs apart come before shared ones, and before mostly blank ones."""
    rest = parameters_of(table)
    rest.sort(
        key=lambda name: (name == "seed" or table[name].nunique(dropna=False) <= 1, table[name].isna().mean() > 0.5)
    )
    order = [name for name in ("title", "model", "outcome", "problem", *rest, "study", "run") if name in table]
    return table[order].rename(columns={"title": "run", "run": "file"})
