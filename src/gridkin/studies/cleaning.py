"""`gridkin clean`: the only thing that deletes stored runs. It takes the runs that a study no longer asks for."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from gridkin.core.atomic import replacing
from gridkin.core.errors import Refusal, quoted, suggestion
from gridkin.history.cube import Cube
from gridkin.history.outputs import is_write_protected
from gridkin.studies.earlier_runs import find_earlier_runs
from gridkin.studies.folders import DIGEST, PLAN, RUNS_TABLE, STUDY, is_study_folder
from gridkin.studies.runs import runs_of
from gridkin.studies.store import JOURNALS, Store, key_in, key_of, summary_of
from gridkin.studies.study import load_study

# Any other file in the store is the user's.
_STORED = re.compile(rf"{DIGEST}(-\d+)?(\.summary)?\.nc")
_MOST_KINDS = 4


def _kind_of_run(path: Path) -> str:
    """Its size and length, by which a user can recognise hours of forgotten `--full` runs."""
    try:
        with Cube(path) as cube:
            return f"of {cube.model.structure.extent} for {cube.last:,} generations"
    except Refusal:
        return "that cannot be read"


class Unwanted(NamedTuple):
    """What one study's store holds, and the study does not ask for."""

    folder: Path
    files: list[Path]
    keys: set[str]  # of measures

    def __str__(self) -> str:
        parts = [f"the measures of {len(self.keys):,} runs"] if self.keys else []
        if self.files:
            cubes = [path for path in self.files if not path.name.endswith(".summary.nc")]
            kinds = Counter(map(_kind_of_run, cubes)).most_common(_MOST_KINDS + 1)
            listed = [f"{count:,} {kind}" for kind, count in kinds[:_MOST_KINDS]] + ["..." for _ in kinds[_MOST_KINDS:]]
            megabytes = sum(path.stat().st_size for path in self.files) / 1e6
            parts.insert(0, f"{len(cubes):,} cubes and their summaries, {megabytes:,.1f} MB ({'; '.join(listed)})")
        return f"{self.folder}: would remove {', and '.join(parts)}"

    def remove(self) -> None:
        for path in self.files:
            path.unlink()
        for journal in self.folder.glob(JOURNALS):
            lines = journal.read_bytes().splitlines(keepends=True)
            if not (kept := [line for line in lines if key_in(line) not in self.keys]):
                journal.unlink()
            elif len(kept) < len(lines):
                with replacing(journal) as draft:
                    draft.write_bytes(b"".join(kept))


def study_folders(out: Path, wanted: list[str]) -> list[Path]:
    """`wanted` has the studies' names, files or folders. Nothing wanted means all."""
    if not out.is_dir():
        raise Refusal(f"{out}: no such folder")
    found = {path.name: path for path in sorted(out.iterdir()) if is_study_folder(path)}
    names = [Path(word).name if Path(word).name in found else Path(word).stem for word in wanted]
    if missing := [name for name in names if name not in found]:
        raise Refusal(f"{out} has no study named {quoted(missing[0])}; {suggestion(missing[0], found)}")
    return [found[name] for name in dict.fromkeys(names or found)]


def _wanted(folder: Path) -> tuple[set[str], set[str]]:
    """The cubes and the measures of the study as it was last finished, and as it was last started."""
    cubes, keys = set[str](), set[str]()
    store = Store(folder, find_earlier_runs(folder))
    descriptions = [path for path in (folder / STUDY, folder / PLAN) if path.is_file()]
    for study in {path.read_bytes(): load_study(path) for path in descriptions}.values():
        for run in runs_of(study, folder):
            keys.add(key_of(run))
            if study.keep == "runs":
                cubes.add(store.cube_of(run))
    if (folder / RUNS_TABLE).is_file():
        try:
            cubes |= set(pd.read_csv(folder / RUNS_TABLE, usecols=["cube"], dtype=str)["cube"].dropna())
        except ValueError:
            raise Refusal(f"{folder / RUNS_TABLE}: not a table of runs; run the study again") from None
    elif not descriptions:
        raise Refusal(f"{folder}: nothing says which runs this study needs; run it again")
    return cubes, keys


def find_unwanted(folder: Path) -> Unwanted:
    """Nothing is changed. Write-protected files are left out."""
    cubes, keys = _wanted(folder)
    wanted = {folder / name for cube in cubes for name in (cube, summary_of(cube))}
    stored = sorted(path for path in folder.glob("runs/*/*/*.nc") if _STORED.fullmatch(path.name))
    files = [path for path in stored if path not in wanted and not is_write_protected(path)]
    measured = {key_in(line) for journal in folder.glob(JOURNALS) for line in journal.read_bytes().splitlines()}
    return Unwanted(folder, files, measured - keys)
