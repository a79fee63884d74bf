"""The jobs that span studies: the table of claims with one self-contained page, and the check that no claim failed."""

import base64
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from gridkin.core.atomic import write_text
from gridkin.core.errors import Refusal
from gridkin.core.spreadsheet import write_csv
from gridkin.studies.findings import GRADES, VERDICTS, Claim, Findings, count_verdicts, headline
from gridkin.studies.folders import FINDINGS, STUDY, is_study_folder


def finished_studies(out: Path) -> list[str]:
    """The names of the finished studies in a results folder. Each folder has all that the report shows of it."""
    return sorted(path.parent.name for path in out.glob(f"*/{FINDINGS}") if is_study_folder(path.parent))


def _section(folder: Path) -> dict[str, Any]:
    findings = Findings.of(folder)
    return {
        "name": folder.name,
        "study": findings,
        "verdicts": count_verdicts(findings.claims),
        "figure": base64.b64encode((folder / "figure.png").read_bytes()).decode(),
        "yaml": (folder / STUDY).read_text(encoding="utf-8") if findings.plan else None,
    }


def report(out: Path, names: list[str]) -> None:
    sections, unreadable = [], []
    for name in names:
        try:
            sections.append(_section(out / name))
        except (OSError, ValueError):
            unreadable.append(name)
    claims = [(section["name"], claim) for section in sections for claim in section["study"].claims]
    rows = [{"study": name} | claim.model_dump() for name, claim in claims]
    write_csv(pd.DataFrame(rows, columns=["study", *Claim.model_fields]), out / "claims.csv")

    template = jinja2.Template(Path(__file__).with_suffix(".html").read_text(encoding="utf-8"), autoescape=True)
    summary = headline([claim for _, claim in claims])
    page = template.render(sections=sections, unreadable=unreadable, headline=summary, grades=GRADES, verdicts=VERDICTS)
    write_text(out / "report.html", page)


def check(out: Path, names: list[str]) -> None:
    counts = {name: count_verdicts(Findings.of(out / name).claims).get("failed") for name in names}
    if failed := [f"{count} in {name}" for name, count in counts.items() if count]:
        raise Refusal(f"claims failed: {', '.join(failed)}")
    print("no claim failed")
