"""What a study found, as it is kept in the study's folder for the report and the dashboard.

findings.json   a `Findings`
runs.csv        a row for each run; its `cube` and `summary` are paths relative to this folder
runs.nc         the same, with the varied keys as dimensions
means.csv       means over replicates, with intervals
table.csv       the numbers in the figure
figure.png, figure.pdf, figure.svg
runs/           the cubes and summaries, in folders below; `X.nc` has its summary beside it as `X.summary.nc`
"""

from pathlib import Path
from typing import Literal, Self

from gridkin.figures.chart import Chart, Part

Grade = Literal["read", "abstract", "second-hand", "recalled", "ours"]
Verdict = Literal["reproduced", "differs", "inconclusive", "failed"]

GRADES: dict[Grade, str] = {
    "read": "checked against the text itself",
    "abstract": "only the abstract was read",
    "second-hand": "from another's account of the source",
    "recalled": "from memory, unchecked",
    "ours": "no source gives a result, so this is our own",
}
VERDICTS: dict[Verdict, str] = {
    "reproduced": "agrees with the source",
    "differs": "departs from the source, for a stated reason, and agrees with our own pinned value",
    "inconclusive": "the run is too small to decide",
    "failed": "agrees with neither, which fails the workflow",
}


class Claim(Part):
    claim: str
    source: Grade
    published: str
    measured: str
    uncertainty: str  # half the width of a 95% interval over replicates; 0 if exact
    tolerance: str
    verdict: Verdict
    note: str = ""


class Findings(Part):
    name: str
    title: str
    caption: str = ""
    citation: str = ""
    grade: Grade | None = None  # None for a user's own study
    scale: str = ""  # says so if the run is smaller than the source's
    varied: list[str] = []  # the columns of runs.csv that tell its runs apart, besides `replicate`
    chart: Chart
    claims: list[Claim] = []

    @classmethod
    def of(cls, folder: Path) -> Self:
        return cls.model_validate_json((folder / "findings.json").read_bytes())
