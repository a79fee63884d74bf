"""Choosing rows and columns from the table of runs."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from gridkin.dashboard.catalogue_rows import DAMAGED
from gridkin.dashboard.plotly_panels import Json
from gridkin.scenario.describing import number_label

FIRST = ("study", "model", "outcome")  # every table has these columns, and those of `LAST`
LAST = ("problem", "run", "title")
_OFFERED = 30  # runs in a list to choose from
_CHOICES = 40  # a numeric column with more values than this is filtered by a range
Wanted = Mapping[str, list[str] | tuple[float, float]]  # by column: its values as `text_of` writes them, or a range


def parameters_of(table: pd.DataFrame) -> list[str]:
    return [name for name in table.columns if name not in (*FIRST, *LAST)]


def plain_label(name: str) -> str:
    """A widget's label is Markdown, in which nothing between backticks has any effect."""
    return name if re.fullmatch(r"[A-Za-z]+([._][A-Za-z]+)*", name) else f"`{' '.join(name.replace('`', ' ').split())}`"


def search_runs(table: pd.DataFrame, search: str, run: str) -> Json:
    """The first runs whose titles have every word of the search. The runs of `run`'s own study come first."""
    found = table[(table["outcome"].fillna("") != DAMAGED) & (table["run"] != run)]
    titles = found["title"].str.casefold()
    found = found[
        np.logical_and.reduce(
            [titles.notna(), *(titles.str.contains(w, regex=False) for w in search.casefold().split())]
        )
    ]
    is_akin = found["study"].isin(table["study"][table["run"] == run])
    first = pd.concat([found[is_akin], found[~is_akin]]).head(_OFFERED)
    return {"runs": list(zip(first["run"], first["title"], strict=True)), "total": len(found)}


def text_of(value: Any) -> str:
    """A value as a filter and the address write it."""
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    return str(number_label(value)) if isinstance(value, float) else str(value)


def choices_of(column: "pd.Series[Any]") -> list[str] | None:
    """Its values in order, or None if they are numbers, and so many that a range serves better."""
    values = sorted(column.dropna().unique().tolist())
    return None if len(values) > _CHOICES and pd.api.types.is_numeric_dtype(column) else list(map(text_of, values))


def filtered(table: pd.DataFrame, wanted: Wanted) -> pd.DataFrame:
    """The rows with one of each list's values, and within each range."""
    for name, values in wanted.items():
        if isinstance(values, tuple):
            table = table[table[name].between(*values)]
        elif values:
            present = table[name].dropna().unique().tolist()
            table = table[table[name].isin([value for value in present if text_of(value) in values])]
    return table


def wanted_in(address: Mapping[str, list[str]], table: pd.DataFrame) -> dict[str, list[str] | tuple[float, float]]:
    """The filters in an address: `where.payoff.T=1.8`, `where.density=0.1..0.4`, or `where.seed=` for any value."""
    wanted: dict[str, list[str] | tuple[float, float]] = {name: address.get(name, []) for name in FIRST}
    for key, values in address.items():
        if key.startswith("where.") and (name := key.removeprefix("where.")) in table:
            wanted[name] = list(filter(None, values))
            if len(values) == 1 and pd.api.types.is_numeric_dtype(table[name]):
                with suppress(ValueError):
                    low, high = map(float, values[0].split(".."))
                    wanted[name] = low, high
    return wanted


def address_of(wanted: Wanted) -> dict[str, list[str]]:
    """The reverse of `wanted_in`."""
    texts = {name: ["{}..{}".format(*v)] if isinstance(v, tuple) else v for name, v in wanted.items()}
    return {
        name if name in FIRST else f"where.{name}": v or [""] for name, v in texts.items() if v or name not in FIRST
    }


def arranged(table: pd.DataFrame) -> pd.DataFrame:
    """The table to show. Columns that tell these runs apart come before shared ones, and before mostly blank ones."""
    table = table.dropna(axis="columns", how="all") if len(table) else table
    rest = parameters_of(table)
    rest.sort(
        key=lambda name: (name == "seed" or table[name].nunique(dropna=False) <= 1, table[name].isna().mean() > 0.5)
    )
    order = [name for name in ("title", "model", "outcome", "problem", *rest, "study", "run") if name in table]
    return table[order].rename(columns={"title": "run", "run": "file"})
