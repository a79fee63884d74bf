"""The table of every run under the folder.

A study's runs come from its runs.csv. Other cubes have to be opened, so a thread does that, and the table never waits
long for it. What it finds is kept for as long as the file is unchanged, and between launches if there was much.
"""

import hashlib
import json
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import pandas as pd
import platformdirs

from gridkin import __version__
from gridkin.core.atomic import write_text
from gridkin.dashboard.catalogue_filters import FIRST, LAST
from gridkin.dashboard.catalogue_rows import DAMAGED, SUMMARY_SUFFIX, Row, row_of
from gridkin.dashboard.figures import inside, label_of, walk
from gridkin.dashboard.folder import Folder, title_of
from gridkin.studies.folders import RUNS_TABLE

_WORTH_KEEPING = 200  # files
_REST = 0.6  # seconds


class Listing(NamedTuple):
    table: pd.DataFrame  # `run` is the name that opens each
    unread: int  # how many rows have only that, so far


class Catalogue:
    def __init__(self, folder: Folder) -> None:
        self._folder, self._lock = folder, threading.Lock()
        self._quiet_until, self._closed = 0.0, False
        self._reader: threading.Thread | None = None
        self._studies: dict[str, tuple[tuple[int, ...], pd.DataFrame]] = {}
        self._known: dict[str, tuple[list[int], Row | None]] = {}  # by name: the files' versions, and the row
        digest = hashlib.sha256(f"{__version__} {folder.root!r}".encode()).hexdigest()[:16]
        self._store = Path(platformdirs.user_cache_dir("gridkin"), "catalogues", f"{digest}.json")
        with suppress(OSError, ValueError):
            self._known = json.loads(self._store.read_bytes())

    def _study(self, study: str) -> pd.DataFrame:
        name = inside(study, RUNS_TABLE)
        version = self._folder.version_of(name)
        if study not in self._studies or self._studies[study][0] != version:
            try:
                table = _read_runs(self._folder.locate(name))
                table["run"] = inside(study, "x")[:-1] + table["run"]
                table["title"] = _titles(label_of(self._folder, study), table)
            except (ValueError, KeyError, OSError):
                table = pd.DataFrame(
                    [{"run": name, "title": name, "outcome": DAMAGED, "problem": "not a table of runs"}]
                )
            table["study"] = label_of(self._folder, study)
            self._studies[study] = version, table
        return self._studies[study][1]

    def title(self, run: str) -> str:
        """A study names its cubes by digest, so theirs says what was varied."""
        for parent in map(str, PurePosixPath(run).parents):
            if self._folder.version_of(inside(parent, RUNS_TABLE)):
                table = self._study(parent)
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

    def _read(self, loose: Sequence[str], tabled: Sequence[str]) -> None:
        changed = 0
        for names, described in ((loose, False), (tabled, True)):
            for name in names:
                while (rest := self._quiet_until - time.monotonic()) > 0:
                    time.sleep(min(rest, 0.05))
                if self._closed:
                    return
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
        tables, loose = [], [name for name in uploads if self._folder.version_of(name)]
        for place, files in walk(self._folder):
            prefix, is_study = inside(str(place), "x")[:-1], RUNS_TABLE in files
            tables += [self._study(str(place))] if is_study else []
            cubes = (name for name in files if name.endswith(".nc") and not name.endswith(SUMMARY_SUFFIX))
            loose += [prefix + name for name in cubes if not (is_study and name == "runs.nc")]
        tabled = [name for table in tables for name in table["run"].tolist() if name.endswith(".nc")]
        taken = set(tabled)
        loose = [name for name in loose if name not in taken]
        with self._lock:
            if self._reader is None or not self._reader.is_alive():
                self._reader = threading.Thread(target=self._read, args=(loose, tabled), daemon=True)
                self._reader.start()
        if patience is None or (patience and loose):
            self._quiet_until = 0
            self._reader.join(patience)
        self.give_way()
        known = {name: row for name, (_, row) in self._known.copy().items()}
        rows = [
            row | {"run": name, "title": title_of(name)} for name in loose if (row := known.get(name, {})) is not None
        ]
        table = pd.concat([pd.DataFrame(rows, columns=None if rows else ["run"]), *tables], ignore_index=True)
        problems = table["run"].map({name: row["problem"] for name, row in known.items() if row and "problem" in row})
        if problems.notna().any():
            table["outcome"] = problems.where(problems.isna(), DAMAGED).fillna(table.get("outcome", problems))
            table["problem"] = problems.fillna(table.get("problem", problems))
        return Listing(_tidy(table), sum(name not in known for name in loose))


def _read_runs(path: Path) -> pd.DataFrame:
    """`run` is each one's cube, or its id if no cube is kept. Whole numbers stay whole beside blanks."""
    text = dict.fromkeys(("cube", "run_id"), str)
    table = pd.read_csv(path, keep_default_na=False, na_values=[""], dtype=text, dtype_backend="numpy_nullable")
    names = table["cube"].fillna(table["run_id"]) if "run_id" in table else table["cube"]
    return table.drop(columns=["run_id", "cube", "summary"], errors="ignore").assign(run=names.fillna(""))


def _titles(study: str, table: pd.DataFrame) -> "pd.Series[str]":
    """The varied keys are the columns before `replicate`."""
    titles = pd.Series(study, table.index)
    for name in table.loc[:, :"replicate"] if "replicate" in table else ():
        if table[name].nunique() > 1:
            titles += ((" · " if name == "sweep" else f" · {name} ") + table[name].astype("string")).fillna("")
    return titles


def _tidy(table: pd.DataFrame) -> pd.DataFrame:
    """One type for each column, though one study's T is 1.8 and another's 9/5."""
    middle = [name for name in table if name not in (*FIRST, *LAST)]
    table = table.reindex(columns=[*FIRST, *middle, *LAST]).convert_dtypes()
    return table.astype({name: "string" for name in table if table[name].dtype == object or name in FIRST})
