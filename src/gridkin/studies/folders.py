"""The layout of a results folder, and which files in it are gridkin's.

report.html, claims.csv
NAME/study.yaml, starts/            the study as it was run, and its start files
     runs.csv, runs.nc, means.csv
     methods.txt, references.bib, versions.txt
     findings.json, table.csv, figure.png, figure.pdf, figure.svg
     runs/                          the store: see `store.py`
     logs/
     .work/                         what the jobs pass to each other; it can be made again from the store
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from gridkin.core.atomic import has_mark
from gridkin.core.errors import Refusal

STUDY, FINDINGS, RUNS_TABLE = "study.yaml", "findings.json", "runs.csv"
PLAN = ".work/study.yaml"  # the study as it was last started, which its jobs read
# A user may have files of these names beside a study's results, so gridkin's own begin with a notice.
TEXTS = ("methods.txt", "references.bib", "versions.txt")
NOTICE = "% gridkin writes this file, and replaces it. Edit a copy.\n"
TABLES = (STUDY, RUNS_TABLE, "runs.nc", "means.csv", *TEXTS)
FIGURES = ("table.csv", "figure.png", "figure.pdf", "figure.svg")
LOGS = ("logs/tabulate.log", "logs/analyse.log")
DIGEST = "[0-9a-f]{20}"  # a regular expression
# The files that span studies, each with a mark by which gridkin knows its own.
_REPORTS = {"report.html": b"<title>gridkin report</title>", "claims.csv": b"study,claim,source,published,"}


def runs_table_in(folder: Path) -> Path:
    """It refuses a folder that has none."""
    if not (table := folder / RUNS_TABLE).is_file():
        raise Refusal(f"{folder}: not the results folder of a study, since it has no {RUNS_TABLE}")
    return table


def job_files(folder: Path) -> list[Path]:
    """The requests, rows and logs in a study's folder that are named by a digest."""
    found = (*folder.glob(".work/*"), *folder.glob("logs/*"))
    return [path for path in found if re.match(f"(simulate-|summarise-)?{DIGEST}[-.]", path.name)]


def is_study_folder(folder: Path) -> bool:
    return has_mark(folder / FINDINGS, b'{"name":') or bool(job_files(folder))


def outputs(out: Path, names: Iterable[str]) -> Iterator[Path]:
    """The files that a workflow for these studies may replace."""
    yield from (out / file for file in _REPORTS)
    yield from (out / name / file for name in names for file in (*TABLES, FINDINGS, *FIGURES, *LOGS))


def check_nothing_foreign(out: Path, names: Iterable[str]) -> None:
    """Refuse to replace a file that gridkin did not make."""
    is_study = {name: is_study_folder(out / name) for name in names}
    for path in filter(Path.exists, outputs(out, is_study)):
        if path.parent == out:
            is_ours = has_mark(path, _REPORTS[path.name])
        elif path.name in TEXTS:
            is_ours = has_mark(path, NOTICE.strip().encode())
        else:
            is_ours = is_study[path.relative_to(out).parts[0]]
        if not is_ours:
            raise Refusal(
                f"{path}: gridkin did not make this file, and would replace it; use another --out, or --force"
            )
