"""The job that turns a study's runs into its findings: the figure, and the claims with their verdicts."""

from collections.abc import Iterable
from contextlib import nullcontext
from functools import lru_cache
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from gridkin import __version__
from gridkin.core.atomic import write_text
from gridkin.core.errors import Refusal, quoted
from gridkin.core.spreadsheet import write_csv
from gridkin.history.cube import Cube
from gridkin.plots.chart import Chart
from gridkin.plots.chart_table import table_of
from gridkin.plots.printing import Look, drawn, has_error_bars, save
from gridkin.scenario.rule_files import names_a_rule, read_rule
from gridkin.studies.archive import trust_rules
from gridkin.studies.batches import read_rows
from gridkin.studies.columns import surviving
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.figures.default import with_default_panels
from gridkin.studies.figures.panels import chart_of
from gridkin.studies.findings import GRADES, Claim, Findings
from gridkin.studies.folders import FINDINGS, PLAN
from gridkin.studies.methods import versions
from gridkin.studies.own_files import module_of, naming_lines
from gridkin.studies.published import analysis_named
from gridkin.studies.recomputing import cube_in_memory, run_numbered
from gridkin.studies.runs import Run
from gridkin.studies.study import Study, load_study
from gridkin.studies.tabulation import table_of_runs


def ensemble_of(study: Study, folder: Path, table: pd.DataFrame, varied: list[str]) -> Ensemble:
    """All of a study's runs, from its table."""
    numbers = {run_id: number for number, run_id in enumerate(table["run_id"])}

    @lru_cache(maxsize=256)
    def run_of(run_id: str) -> Run:
        return run_numbered(study, folder, numbers[run_id], run_id)

    @lru_cache(maxsize=8)
    def recomputed(run_id: str) -> Cube:
        return cube_in_memory(run_of(run_id).recipe_to_show(dict(table.iloc[numbers[run_id]])))

    if "outcome" in table:
        # A run has NaN for the measures of other models, so the first that it has is its headline.
        names = [name for name in table.columns if f"{name}_mean" in table and name not in varied]
        levels = {
            f"level{end}": table[[name + end for name in names]].astype(float).bfill(axis=1).iloc[:, 0]
            for end in ("", "_mean")
        }
        table = table.assign(**levels, surviving=surviving(table))
    return Ensemble(
        folder,
        table,
        varied,
        lambda name: recomputed(name) if name in numbers else Cube(folder / name),
        lambda run_id: run_of(run_id).point,
    )


class Analysis:
    """What a study makes of its runs. Its own code comes first for claims, and its key `figure` for the figure."""

    def __init__(self, study: Study, runs: Ensemble) -> None:
        self._study, self._runs = study, runs
        self._source = read_rule(runs.folder / str(study.module)) if names_a_rule(study.module) else None
        self._module = module_of(self._source) if self._source else study.module and analysis_named(study.module)

    def _call(self, name: str, kind: type) -> Any:
        """None if the module has no such function."""
        if not callable(function := getattr(self._module, name, None)):
            return None
        with naming_lines(self._source) if self._source else nullcontext():
            result = function(self._runs)
        if not isinstance(result, kind):
            raise Refusal(f"module: {name} must return a {kind.__name__}, not {quoted(result)}")
        return result

    def claims(self) -> list[Claim]:
        return self._call("claims", list) or []

    @property
    def draws_itself(self) -> bool:
        return not self._study.figure.panels and callable(getattr(self._module, "figure", None))

    def own_figure(self) -> Figure:
        figure: Figure = self._call("figure", Figure)
        return figure

    def chart(self) -> tuple[Chart, str]:
        """Also a sentence on what it leaves out."""
        keys, left_out = self._study.figure, ""
        if self.draws_itself:
            return Chart(rows=[]), ""
        if not keys.panels:
            if chart := self._call("chart", Chart):
                return chart, ""
            keys, left_out = with_default_panels(keys, self._runs)
        return chart_of(keys, self._runs), left_out


def _footnote(findings: Findings, runs: Ensemble) -> str:
    meanings = {
        "outcome": "95% intervals over replicates",
        "probability": "95% intervals over trials",
        "threshold": "the brackets of thresholds",
    }
    errors = " or ".join(meaning for column, meaning in meanings.items() if column in runs.columns)
    source = f"{findings.citation}: {GRADES[findings.grade]}." if findings.grade else ""
    return " ".join(
        filter(
            None, (source, f"Bands and bars are {errors}." if has_error_bars(findings.chart) else "", findings.scale)
        )
    )


def _draw(study: Study, analysis: Analysis, findings: Findings, runs: Ensemble) -> None:
    keys, metadata = study.figure, (f"gridkin {__version__}", f"gridkin study {findings.plan}")
    look = Look(keys.width, keys.font_size, keys.style_in(runs.folder), tuple(keys.formulas))
    if analysis.draws_itself:
        with look.applied():
            save(analysis.own_figure(), runs.folder / "figure", *metadata)
        return
    title = study.title if keys.title is None else keys.title
    footnote = _footnote(findings, runs) if keys.footnote else ""
    with drawn(findings.chart, runs.open_run, look, title, footnote) as (figure, missing):
        save(figure, runs.folder / "figure", *metadata)
    if missing:
        remedy = "install a font that has them, such as Noto Sans CJK, "
        remedy += f"then delete {findings.name}/figure.png and run it again"
        findings.warnings.append(f"no installed font has {quoted(missing)}, so the figure shows boxes; {remedy}")


def _warnings(runs: Ensemble) -> list[str]:
    table = runs.table.reindex(columns=["threshold_precise", "unfinished"])
    wide, capped = table["threshold_precise"].eq(False).sum(), table["unfinished"].sum()
    found = [f"{wide} thresholds ran out of budget, so their brackets are wider than precision"] if wide else []
    return found + (
        [f"{capped:,.0f} trials reached the cap; they count as not fixed, and widen the intervals"] if capped else []
    )


def analyse(folder: Path, name: str, plan_digest: str, rows_files: Iterable[Path]) -> None:
    study = load_study(folder / PLAN)
    trust_rules(folder)
    runs = ensemble_of(study, folder, *table_of_runs(read_rows(rows_files)))
    analysis = Analysis(study, runs)
    chart, left_out = analysis.chart()
    findings = Findings(
        name=name,
        title=study.title or name,
        caption=study.caption.strip(),
        theme=study.theme.strip(),
        citation=study.source.citation if study.source else "",
        grade=study.source.grade if study.source else None,
        scale=f"{study.scale} {left_out}".strip(),
        varied=runs.varied,
        chart=chart,
        claims=analysis.claims(),
        warnings=_warnings(runs),
        plan=plan_digest,
        run_count=len(runs),
        versions=versions(),
    )
    write_csv(table_of(chart, runs.open_run), folder / "table.csv")
    _draw(study, analysis, findings, runs)
    write_text(folder / FINDINGS, findings.model_dump_json())
    for warning in findings.warnings:
        print(f"warning: {warning}")
    for claim in findings.claims:
        print(f"{claim.verdict}: {claim.claim} Measured: {claim.result}")
