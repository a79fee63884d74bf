"""The table of every run under the folder.

A study's runs come from its runs.csv. The keys that it holds fixed, and other cubes, take longer. So a thread reads
those, and the table never waits long for it.
What it finds is kept for as long as the file is unchanged, and between launches if there was much.
"""

import hashlib
import json
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import pandas as pd
import platformdirs

from gridkin import __version__
from gridkin.core.atomic import write_text
from gridkin.dashboard.catalogue_filters import FIRST, LAST
from gridkin.dashboard.catalogue_rows import DAMAGED, SUMMARY_SUFFIX, Row, row_of, study_parameters
from gridkin.dashboard.figures import inside, label_of, walk
from gridkin.dashboard.folder import FileVersion, Folder, title_of
from gridkin.studies.folders import RUNS_TABLE

_WORTH_KEEPING = 200  # files
_ROW_FORMAT = 2  # rises when the rows that are kept between launches change
_REST = 0.6  # seconds


class Listing(NamedTuple):
    table: pd.DataFrame  # `run` is the name that opens each
    unread: int  # how many rows still lack some columns


@dataclass
class _Study:
    version: FileVersion
    table: pd.DataFrame
    has_parameters: bool = False  # whether the table has the keys that the study holds fixed


class _Closed(Exception):
    """The dashboard is stopping."""


class Catalogue:
    def __init__(self, folder: Folder) -> None:
        self._folder, self._lock = folder, threading.Lock()
        self._quiet_until, self._closed = 0.0, False
        self._reader: threading.Thread | None = None
        self._studies: dict[str, _Study] = {}
        self._known: dict[str, tuple[list[int], Row | None]] = {}  # by name: the files' versions, and the row
        digest = hashlib.sha256(f"{_ROW_FORMAT} {__version__} {folder.root!r}".encode()).hexdigest()[:16]
        self._store = Path(platformdirs.user_cache_dir("gridkin"), "catalogues", f"{digest}.json")
        with suppress(OSError, ValueError):
            self._known = json.loads(self._store.read_bytes())

    def _study(self, study: str) -> _Study:
        name = inside(study, RUNS_TABLE)
        version = self._folder.version_of(name)
        if study not in self._studies or self._studies[study].version != version:
            try:
                table = _read_runs(self._folder.locate(name))
                table["run"] = inside(study, "x")[:-1] + table["run"]
                table["title"] = _titles(label_of(self._folder, study), table)
            except (ValueError, KeyError, OSError):
                row = {"run": name, "run_id": "", "title": name, "outcome": DAMAGED, "problem": "not a table of runs"}
                table = pd.DataFrame([row])
            table["study"] = label_of(self._folder, study)
            self._studies[study] = _Study(version, table)
        return self._studies[study]

    def title(self, run: str) -> str:
        """A study names its cubes by digest, so theirs says what was varied."""
        for parent in map(str, PurePosixPath(run).parents):
            if self._folder.version_of(inside(parent, RUNS_TABLE)):
                table = self._study(parent).table
                return str(next(iter(table["title"][table["run"] == run]), run))
        return title_of(run)

    def give_way(self) -> None:
        """Rest the reader for a moment: while it works, every other thread is slow."""
        self._quiet_until = time.monotonic() + _REST

    def close(self) -> None:
        """Python cannot exit while a thread that it has abandoned holds HDF5's lock."""
        self._quiet_until, self._closed = 0, True
        if self._reader is not None:
            self._reader.join()

    def _rest(self) -> None:
        while (rest := self._quiet_until - time.monotonic()) > 0:
            time.sleep(min(rest, 0.05))
        if self._closed:
            raise _Closed

    def _read(self, studies: Mapping[str, _Study], loose: Sequence[str], tabled: Sequence[str]) -> None:
        with suppress(_Closed):
            for name, study in studies.items():
                if not study.has_parameters:
                    parameters = study_parameters(self._folder, name, study.table, self._rest)
                    study.table, study.has_parameters = _filled(study.table, parameters), True
            self._read_cubes(loose, tabled)

    def _read_cubes(self, loose: Sequence[str], tabled: Sequence[str]) -> None:
        changed = 0
        for names, described in ((loose, False), (tabled, True)):
            for name in names:
                self._rest()
                summary = () if described else self._folder.version_of(name.removesuffix(".nc") + SUMMARY_SUFFIX)
                version = [described, *self._folder.version_of(name), *summary]
                if name not in self._known or self._known[name][0] != version:
                    self._known[name] = version, row_of(self._folder, name, described=described)
                    changed += 1
        if changed >= _WORTH_KEEPING:
            with suppress(OSError):
                write_text(self._store, json.dumps({name: self._known[name] for name in (*loose, *tabled)}))

    def listing(self, uploads: Sequence[str] = (), patience: float | None = 0.3) -> Listing:
        """It waits `patience` seconds for files to be read, or with None until they all are."""
        studies, loose = {}, [name for name in uploads if self._folder.version_of(name)]
        for place, files in walk(self._folder):
            prefix, is_study = inside(str(place), "x")[:-1], RUNS_TABLE in files
            if is_study:
                studies[str(place)] = self._study(str(place))
            cubes = (name for name in files if name.endswith(".nc") and not name.endswith(SUMMARY_SUFFIX))
            loose += [prefix + name for name in cubes if not (is_study and name == "runs.nc")]
        tabled = [name for study in studies.values() for name in study.table["run"].tolist() if name.endswith(".nc")]
        taken = set(tabled)
        loose = [name for name in loose if name not in taken]
        with self._lock:
            if self._reader is None or not self._reader.is_alive():
                self._reader = threading.Thread(target=self._read, args=(studies, loose, tabled), daemon=True)
                self._reader.start()
        if patience is None or loose or not all(study.has_parameters for study in studies.values()):
            self._quiet_until = 0
            self._reader.join(patience)
        self.give_way()
        unread = sum(len(study.table) for study in studies.values() if not study.has_parameters)
        tables = [study.table.drop(columns="run_id") for study in studies.values()]
        known = {name: row for name, (_, row) in self._known.copy().items()}
        rows = [
            row | {"run": name, "title": title_of(name)} for name in loose if (row := known.get(name, {})) is not None
        ]
        table = pd.concat([pd.DataFrame(rows, columns=None if rows else ["run"]), *tables], ignore_index=True)
        problems = table["run"].map({name: row["problem"] for name, row in known.items() if row and "problem" in row})
        if problems.notna().any():
            table["outcome"] = problems.where(problems.isna(), DAMAGED).fillna(table.get("outcome", problems))
            table["problem"] = problems.fillna(table.get("problem", problems))
        return Listing(_tidy(table), unread + sum(name not in known for name in loose))


def _read_runs(path: Path) -> pd.DataFrame:
    """`run` is each one's cube, or its id if no cube is kept. Whole numbers stay whole beside blanks."""
    text = dict.fromkeys(("cube", "run_id"), str)
    table = pd.read_csv(path, keep_default_na=False, na_values=[""], dtype=text, dtype_backend="numpy_nullable")
    ids = table["run_id"].fillna("") if "run_id" in table else ""
    return table.drop(columns=["cube", "summary"], errors="ignore").assign(run=table["cube"].fillna(ids), run_id=ids)


def _titles(study: str, table: pd.DataFrame) -> "pd.Series[str]":
    """The varied keys are the columns before `replicate`."""
    titles = pd.Series(study, table.index)
    for name in table.loc[:, :"replicate"] if "replicate" in table else ():
        values = table[name]
        if pd.api.types.is_float_dtype(values):
            short = values.map("{:.5g}".format, na_action="ignore")
            values = short if short.nunique() == values.nunique() else values
        if values.nunique() > 1:
            titles += ((" · " if name == "sweep" else f" · {name} ") + values.astype("string")).fillna("")
    return titles


def _filled(table: pd.DataFrame, parameters: pd.DataFrame) -> pd.DataFrame:
    """A sweep that does not vary a key has left its column blank."""
    gaps = [name for name in parameters if name in table and table[name].isna().any()]
    filled = {str(name): table[name].astype(object).where(table[name].notna(), parameters[name]) for name in gaps}
    return table.assign(**filled).join(parameters.drop(columns=table.columns, errors="ignore"))


def _typed(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """One type for a column, though its rows come from many studies. It is text only if some of them are."""
    kind = pd.api.types.infer_dtype(column, skipna=True)
    types: dict[str, Any] = {
        "boolean": "boolean",
        "integer": "Int64",
        "floating": "Float64",
        "mixed-integer-float": "Float64",
    }
    return column.astype(types.get(kind, "string") if column.name not in FIRST else "string").convert_dtypes()


def _tidy(table: pd.DataFrame) -> pd.DataFrame:
    middle = [name for name in table if name not in (*FIRST, *LAST)]
    return pd.DataFrame(
        {name: _typed(column) for name, column in table.reindex(columns=[*FIRST, *middle, *LAST]).items()}
    )
