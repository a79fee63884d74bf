"""CSV that is safe to open in a spreadsheet."""

import re
from pathlib import Path

import pandas as pd

from gridkin.core.atomic import write_text

_FORMULA = re.compile(r"\s*[-+=@]|[\t\r]")
_NUMBER = re.compile(r"[-+]?\d+\.?\d*(e[-+]?\d+)?")


def _as_text(value: object) -> object:
    """An apostrophe keeps a spreadsheet from running someone's text as a formula."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value) else value


def to_csv(table: pd.DataFrame) -> str:
    guarded = table.copy()
    for name in table.select_dtypes(["object", "string"]):
        guarded[name] = pd.Series([_as_text(value) for value in table[name]], table.index, object)
    return guarded.rename(columns=_as_text).to_csv(index=False, lineterminator="\n")


def write_csv(table: pd.DataFrame, path: Path) -> None:
    write_text(path, to_csv(table))
