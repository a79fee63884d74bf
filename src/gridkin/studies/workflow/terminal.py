"""The lines that `gridkin reproduce` prints."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from gridkin.studies.cost import Cost
from gridkin.studies.findings import Findings, headline, in_brief
from gridkin.studies.plan import Plan

_MOST_CLAIMS, _MOST_FAILURES = 10, 3  # so that one study takes at most 20 lines

Failures = dict[tuple[str, str], Path]  # for each rule and cause, the log of a job that it stopped


def _estimate(name: str, plans: list[Plan]) -> str:
    to_do = [run for plan in plans for run in plan.to_simulate]
    count, cost = sum(len(plan.runs) for plan in plans), sum((run.cost for run in to_do), Cost())
    return f"{name}: {count:,} run{'' if count == 1 else 's'}, {len(to_do):,} to do" + (f"; {cost}" if to_do else "")


def estimates(plans: Mapping[str, Plan]) -> list[str]:
    """A line for each study, and if there are several, a last one for all."""
    lines = [_estimate(name, [plan]) for name, plan in plans.items()]
    return [*lines, _estimate("in all", list(plans.values()))] if len(plans) > 1 else lines


def results(plans: Mapping[str, Plan], failures: Failures, out: Path) -> Iterator[str]:
    """Each finished study's verdicts, and where its figure is. With several, only claims in doubt are spelled out."""
    finished = {}
    for name, plan in plans.items():
        with suppress(OSError, ValueError):
            if (findings := Findings.of(out / name)).plan == plan.digest:
                finished[name] = findings
    for name, findings in finished.items():
        claims = findings.claims
        yield f"{name}: {in_brief(claims) or 'finished'}; the figure is {out / name / 'figure.png'}"
        yield from (f"  warning: {warning}" for warning in findings.warnings)
        in_doubt = [claim for claim in claims if claim.verdict in ("inconclusive", "failed")]
        for claim in claims if len(plans) == 1 and len(claims) <= _MOST_CLAIMS else in_doubt[:_MOST_CLAIMS]:
            yield f"  {claim.verdict}: {claim.claim} Measured: {claim.result}"
    if len(finished) > 1 and (summary := headline([claim for found in finished.values() for claim in found.claims])):
        yield summary
    if all(rule == "check" for rule, _ in failures):  # the only rule that follows the report
        yield f"The report is {out / 'report.html'}"


def _last_line(log: Path) -> str:
    try:
        lines = log.read_text(encoding="utf-8", errors="replace").strip().splitlines()
    except OSError:
        return ""
    return lines[-1].removeprefix("gridkin: ") if lines else ""


def _one_line(record: logging.LogRecord) -> str:
    """Snakemake's message, without the line that names its exception."""
    first, *rest = record.getMessage().strip().splitlines() or [""]
    return " ".join(" ".join(rest or [first]).split())


def workflow_error(errors: list[logging.LogRecord]) -> str:
    """Why Snakemake stopped, when no job failed."""
    if not errors:
        return "Snakemake stopped with no message; try --verbose"
    hint = "; use --force to replace it" if getattr(errors[0], "exception", "") == "ProtectedOutputException" else ""
    return _one_line(errors[0]) + hint


def failed_jobs(errors: list[logging.LogRecord], out: Path) -> Failures:
    causes: Failures = {}
    for before, record in zip([None, *errors], errors, strict=False):
        rule, outputs = getattr(record, "rule_name", None), getattr(record, "output", [])
        if rule and not (out / outputs[-1]).exists():  # a rule's last output exists if a second try succeeded
            # A cluster may end a job before it can write its log. Then the executor's message tells why.
            logs = [out / str(log) for log in getattr(record, "log", [])]
            told = " ".join(str(getattr(record, "rule_msg", None) or "").split()) or (before and _one_line(before))
            cause = (logs and _last_line(logs[0])) or told or "it gave no reason"
            causes.setdefault((rule, cause), next(filter(Path.exists, logs), out / ".snakemake/log"))
    return causes


def failure_lines(causes: Failures, out: Path) -> Iterator[str]:
    for (rule, cause), log in list(causes.items())[:_MOST_FAILURES]:
        yield f"gridkin: {rule} failed: {cause} (log: {log})"
    if len(causes) > _MOST_FAILURES:
        yield f"gridkin: jobs failed for {len(causes) - _MOST_FAILURES} more reasons (logs: {out / '.snakemake/log'})"
