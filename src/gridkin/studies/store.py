"""The finished runs of one study. Nothing but `gridkin clean` deletes from it.

    runs/MODEL/ab/ID.nc, ID.summary.nc    a run's cube and summary; `ab` begins the id
    runs/measures/*.log                   a line for each run that a job finished: its key, a tab, and a JSON `Record`

Snakemake deletes a job's outputs before it starts the job, so these files are not outputs of any rule.
"""

import json
import os
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from gridkin.models.measures import MEASURES_VERSION
from gridkin.studies.earlier_runs import read_index
from gridkin.studies.runs import Run

JOURNALS = "runs/measures/*.log"


class Record(NamedTuple):
    measures: dict[str, Any]
    files: list[int]  # the sizes and times of the cube and the summary that were measured; empty if none was kept


def summary_of(cube: str) -> str:
    return f"{cube.removesuffix('.nc')}.summary.nc"


def key_of(run: Run) -> str:
    """All that decides a run's measures."""
    return f"{run.id} {run.point.burn_in} {MEASURES_VERSION} {run.point.asked.digest}".rstrip()


def key_in(line: bytes) -> str:
    """The key on a line of a journal."""
    return line.partition(b"\t")[0].decode(errors="replace")


class Store:
    """Paths are relative to the study's folder. Only `new_journal` writes."""

    def __init__(self, folder: Path, earlier: dict[str, str] | None = None) -> None:
        """`earlier` has the id of each cube that is not named by its id. By default, as the folder's index has them."""
        self.folder = folder
        self._earlier: dict[str, dict[int, str]] = {}  # by the id's digest, then by its generations
        for cube, run_id in (read_index(folder) if earlier is None else earlier).items():
            digest, generations = run_id.split("-")
            self._earlier.setdefault(digest, {})[int(generations)] = cube

    def cube_of(self, run: Run) -> str:
        """Where its cube is, or will be."""
        scenario = run.point.recipe.scenario
        earlier = self._earlier.get(run.id.partition("-")[0], {}).get(scenario.generations)
        return earlier or f"runs/{scenario.model}/{run.id[:2]}/{run.id}.nc"

    def shorter_cubes(self, run: Run) -> list[Path]:
        """The cubes of the same run with fewer generations, longest first."""
        digest, scenario = run.id.partition("-")[0], run.point.recipe.scenario
        cubes = {generations: self.folder / cube for generations, cube in self._earlier.get(digest, {}).items()}
        place = self.folder / f"runs/{scenario.model}/{digest[:2]}"
        for name in os.listdir(place) if place.is_dir() else ():  # noqa: PTH208 - pathlib is slow on thousands
            if name.startswith(digest) and (generations := name[len(digest) + 1 :].removesuffix(".nc")).isdecimal():
                cubes[int(generations)] = place / name
        return [cubes[generations] for generations in sorted(cubes, reverse=True) if generations < scenario.generations]

    def file_marks(self, run: Run) -> list[int]:
        """What `Record.files` would hold now."""
        cube = self.cube_of(run)
        try:
            files = [(self.folder / name).stat() for name in (cube, summary_of(cube))]
        except OSError:
            return []
        return [number for file in files for number in (file.st_size, file.st_mtime_ns)]

    @cached_property
    def _lines(self) -> dict[str, list[bytes]]:
        lines: dict[str, list[bytes]] = {}
        for journal in sorted(self.folder.glob(JOURNALS)):
            for line in journal.read_bytes().splitlines():
                lines.setdefault(key_in(line), []).append(line)
        return lines

    def measures_of(self, run: Run, *, with_files: bool) -> dict[str, Any] | None:
        """None unless the run is finished. `with_files`, its cube and summary must also be as they were then."""
        for line in reversed(self._lines.get(key_of(run), ())):
            with suppress(ValueError, TypeError):  # a job was killed as it wrote the line
                record = Record(*json.loads(line.partition(b"\t")[2]))
                if not with_files or (record.files and record.files == self.file_marks(run)):
                    return record.measures
        return None

    def new_journal(self) -> Callable[[Run, Record], None]:
        """A function that notes a run as finished. Each job has its own file, so they need no lock."""
        path = self.folder / JOURNALS.replace("*", f"{time.time_ns()}-{secrets.token_hex(4)}")
        path.parent.mkdir(parents=True, exist_ok=True)

        def note(run: Run, record: Record) -> None:
            with path.open("ab") as file:
                file.write(f"{key_of(run)}\t{json.dumps(record, separators=(',', ':'))}\n".encode())

        return note
