"""The job that turns a study's runs into its findings: the figure, and the claims with their verdicts."""

import importlib.metadata
import platform
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from gridkin import __version__
from gridkin.core.atomic import write_text
from gridkin.core.errors import quoted
from gridkin.core.spreadsheet import write_csv
from gridkin.history.cube import Cube
from gridkin.plots.chart_table import table_of
from gridkin.plots.printing import draw
from gridkin.studies.archive import trust_rules
from gridkin.studies.batches import read_rows
from gridkin.studies.default_figure import default_chart
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import GRADES, Findings
from gridkin.studies.folders import FINDINGS, PLAN
from gridkin.studies.published import analysis_named
from gridkin.studies.recomputing import cube_in_memory, run_numbered
from gridkin.studies.study import Study, load_study
from gridkin.studies.tabulation import headlines, surviving, table_of_runs

_LIBRARIES = ("numpy", "numba", "snakemake", "matplotlib")


def ensemble_of(study: Study, folder: Path, rows_files: Iterable[Path]) -> tuple[Ensemble, list[str]]:
    """All of a study's runs, and the varied columns."""
    table, varied = table_of_runs(read_rows(rows_files))
    names, numbers = headlines(table, varied), {run_id: number for number, run_id in enumerate(table["run_id"])}

    @lru_cache(maxsize=8)
    def recomputed(run_id: str) -> Cube:
        return cube_in_memory(run_numbered(study, folder, numbers[run_id], run_id).recipe())

    # A run has NaN for the measures of other models, so the first that it has is its headline.
    table = table.assign(
        level=table[names].bfill(axis=1).iloc[:, 0],
        level_mean=table[[f"{name}_mean" for name in names]].bfill(axis=1).iloc[:, 0],
        surviving=surviving(table),
    )
    return Ensemble(folder, table, lambda name: recomputed(name) if name in numbers else Cube(folder / name)), varied


def analyse(folder: Path, name: str, plan_digest: str, rows_files: Iterable[Path]) -> None:
    study, left_out = load_study(folder / PLAN), ""
    trust_rules(folder)
    runs, varied = ensemble_of(study, folder, rows_files)
    if study.module:
        analysis = analysis_named(study.module)
        chart, claims = analysis.chart(runs), analysis.claims(runs)
    else:
        (chart, left_out), claims = default_chart(runs, varied), []
    versions = {"gridkin": __version__, "Python": platform.python_version()}
    findings = Findings(
        name=name,
        title=study.title or name,
        caption=study.caption.strip(),
        theme=study.theme.strip(),
        citation=study.source.citation if study.source else "",
        grade=study.source.grade if study.source else None,
        scale=f"{study.scale} {left_out}".strip(),
        varied=varied,
        chart=chart,
        claims=claims,
        plan=plan_digest,
        run_count=len(runs),
        versions=versions | {library: importlib.metadata.version(library) for library in _LIBRARIES},
    )
    source = f"{findings.citation}: {GRADES[findings.grade]}." if findings.grade else ""
    write_csv(table_of(chart, runs.open_run), folder / "table.csv")
    if missing := draw(
        chart, runs.open_run, folder / "figure", title=findings.title, source=source, scale=findings.scale
    ):
        remedy = f"install a font that has them, such as Noto Sans CJK, then delete {name}/figure.png and run it again"
        findings.warnings.append(f"no installed font has {quoted(missing)}, so the figure shows boxes; {remedy}")
    write_text(folder / FINDINGS, findings.model_dump_json())
    for warning in findings.warnings:
        print(f"warning: {warning}")
    for claim in claims:
        print(f"{claim.verdict}: {claim.claim} Measured: {claim.result}")
