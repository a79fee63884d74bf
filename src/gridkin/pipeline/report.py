"""What spans the studies: the table of claims, one self-contained page, and the check that no claim failed."""

import base64
import importlib.metadata
import platform
from pathlib import Path

import jinja2
import pandas as pd

from gridkin import __version__
from gridkin.errors import Refusal
from gridkin.figures.findings import GRADES, VERDICTS, Claim, Findings
from gridkin.pipeline.workspace import Plan, studies_to
from gridkin.storage.atomic import write_text
from gridkin.storage.spreadsheet import write_csv
from gridkin.sweeps.claims import score


def report(out: Path) -> None:
    studies = [Findings.of(out / name) for name in studies_to("report", out)]
    rows = [{"study": study.name} | claim.model_dump() for study in studies for claim in study.claims]
    write_csv(pd.DataFrame(rows, columns=["study", *Claim.model_fields]), out / "claims.csv")

    template = jinja2.Template(Path(__file__).with_suffix(".html").read_text(encoding="utf-8"), autoescape=True)
    sections = []
    for study in studies:
        request, runs = Plan.of(out / study.name).request, pd.read_csv(out / study.name / "runs.csv", usecols=["cube"])
        sections.append(
            {
                "study": study,
                "figure": base64.b64encode((out / study.name / "figure.png").read_bytes()).decode(),
                "runs": len(runs),
                "code": sorted({cube.split("/")[1] for cube in runs["cube"]}),
                "request": request,
                "yaml": request.path.read_text(encoding="utf-8-sig", errors="replace"),
            }
        )
    claims = [claim for study in studies for claim in study.claims]
    versions = {"gridkin": __version__, "Python": platform.python_version()} | {
        name: importlib.metadata.version(name) for name in ("numpy", "numba", "snakemake", "matplotlib")
    }
    page = template.render(
        sections=sections, score=claims and score(claims), versions=versions, grades=GRADES, verdicts=VERDICTS
    )
    write_text(out / "report.html", page)


def check(out: Path) -> None:
    failed = [
        f"{name}: {claim.claim} (measured {claim.measured}, published {claim.published})"
        for name in studies_to("check", out)
        for claim in Findings.of(out / name).claims
        if claim.verdict == "failed"
    ]
    if failed:
        raise Refusal(f"these claims failed: {'; '.join(failed)}")
    print("no claim failed")
