"""What a study found, as findings.json keeps it for the report and the dashboard."""

import json
from collections import Counter
from pathlib import Path
from typing import Any, Literal, Self

from gridkin.plots.chart import Chart, Part
from gridkin.studies.folders import FINDINGS

Grade = Literal["read", "abstract", "second-hand", "ours"]
Source = Literal[Grade, "independent"]
Verdict = Literal["reproduced", "differs", "by design", "our finding", "checked", "measured", "inconclusive", "failed"]

GRADES: dict[Source, str] = {
    "read": "checked against the text itself",
    "abstract": "only the abstract was read",
    "second-hand": "from another's account of the source",
    "ours": "we have no result from a source, so this is our own",
    "independent": "an exact value, or one from a separate program",
}
VERDICTS: dict[Verdict, str] = {
    "reproduced": "a source says it, and the runs agree",
    "differs": "a source says something else; a second implementation confirms our result",
    "by design": "a source says it, but we chose the rule so that it would hold, so it is no test of the rule",
    "our finding": "no source says it; the runs stay within bounds that we set",
    "checked": "the runs agree with an exact or independent value",
    "measured": "our own measurement, which is compared with nothing",
    "inconclusive": "the runs are too few or too small to decide",
    "failed": "the runs contradict it, which fails the workflow",
}


class Claim(Part):
    claim: str  # a sentence that can be read alone
    source: Source
    published: str  # what the source says; empty unless there is one
    measured: str
    uncertainty: str  # half the width of the interval; 0 if exact
    tolerance: str
    verdict: Verdict
    note: str = ""
    expected: str = ""  # the value or the bounds that the measurement is tested against
    interval: str = ""  # 95%, over replicates or trials, or a threshold's bracket; empty if exact

    @property
    def result(self) -> str:
        return f"{self.measured} ({self.interval})" if self.interval else self.measured


class Findings(Part):
    name: str
    title: str
    caption: str = ""
    theme: str = ""
    citation: str = ""
    grade: Grade | None = None  # None for a user's own study
    scale: str = ""  # says so if the run is smaller than the source's
    varied: list[str] = []  # the columns of runs.csv that tell its runs apart, besides `replicate`
    chart: Chart
    claims: list[Claim] = []
    warnings: list[str] = []
    plan: str = ""  # the digest of the plan that was carried out; empty if gridkin 0.1.0 wrote the file
    run_count: int | None = None
    versions: dict[str, str] = {}  # of gridkin and its libraries

    @classmethod
    def parse(cls, text: bytes) -> Self:
        """Raises ValueError."""
        found = json.loads(text)
        try:
            return cls.model_validate(found if "plan" in found else _from_0_1_0(found))
        except (LookupError, TypeError, AttributeError):
            raise ValueError("not the findings of a study") from None

    @classmethod
    def of(cls, folder: Path) -> Self:
        return cls.parse((folder / FINDINGS).read_bytes())


def _from_0_1_0(found: dict[str, Any]) -> dict[str, Any]:
    """0.1.0 called every passing claim reproduced, and showed numbers from memory under the grade `recalled`."""
    for claim in found["claims"]:
        claim["expected"] = claim["tolerance"] if " " in claim["tolerance"] else ""
        claim["interval"] = "" if claim["uncertainty"] == "0" else f"± {claim['uncertainty']}".replace("± one", "one")
        if claim["source"] == "recalled":
            claim |= {"source": "ours", "published": "", "expected": "", "tolerance": "", "verdict": "measured"}
        elif claim["source"] == "ours":
            claim |= {"published": "", "verdict": claim["verdict"].replace("reproduced", "our finding")}
        if claim["uncertainty"] == "one run":
            claim["verdict"] = "inconclusive"
    for panel in (panel for row in found["chart"]["rows"] for panel in row if panel["kind"] == "plot"):
        for parts in ("series", "marks") if found["grade"] else ():
            panel[parts] = [part for part in panel[parts] if "recalled" not in part["label"]]
    return found | {"grade": "ours" if found["grade"] == "recalled" else found["grade"]}


def count_verdicts(claims: list[Claim]) -> dict[Verdict, int]:
    counts = Counter(claim.verdict for claim in claims)
    return {verdict: counts[verdict] for verdict in VERDICTS if counts[verdict]}


def in_brief(claims: list[Claim]) -> str:
    """The verdicts in a few words, such as `2 reproduced, 1 differs`."""
    words = {"differs": "differ", "our finding": "our findings"}  # in the plural
    counts = count_verdicts(claims).items()
    return ", ".join(f"{count} {words.get(verdict, verdict) if count > 1 else verdict}" for verdict, count in counts)


def headline(claims: list[Claim]) -> str:
    """Two sentences that account for every claim."""
    tests = [claim for claim in claims if claim.published and claim.verdict != "by design"]
    others = [claim for claim in claims if claim not in tests]
    if not tests:
        return f"No claim here tests what a source says: {in_brief(others)}." if others else ""
    read = sum(claim.source == "read" for claim in tests)
    known = f"{read} read in the source itself, {len(tests) - read} from an abstract or second-hand"
    text = f"Of {len(claims)} claims, {len(tests)} test what a source says ({known}): {in_brief(tests)}."
    rest = "one is not counted as such a test" if len(others) == 1 else f"{len(others)} are not counted as such tests"
    return f"{text} The other {rest}: {in_brief(others)}." if others else text
