"""From a study's runs to its findings: the figure's data, and the claims with their verdicts."""

from pathlib import Path

from gridkin.figures.findings import Findings
from gridkin.figures.table import table_of
from gridkin.pipeline.tables import headlines, read_rows
from gridkin.pipeline.workspace import Plan
from gridkin.storage.atomic import write_text
from gridkin.storage.spreadsheet import write_csv
from gridkin.studies import analysis_named
from gridkin.sweeps.default_figure import default_chart
from gridkin.sweeps.ensemble import Ensemble
from gridkin.sweeps.study import load_study


def analyse(folder: Path) -> None:
    request = Plan.of(folder).request
    study, (table, varied) = load_study(request.path, request.full), read_rows(folder)
    names = headlines(table)
    # Each run has one model's headline, and NaN for the others, which a sum skips.
    table = table.assign(level=table[names].sum(axis=1), level_mean=table[[f"{n}_mean" for n in names]].sum(axis=1))
    runs, left_out = Ensemble(folder, table), ""
    if study.module:
        analysis = analysis_named(study.module)
        chart, claims = analysis.chart(runs), analysis.claims(runs)
    else:
        (chart, left_out), claims = default_chart(runs, varied, " or ".join(names).replace("_", " ")), []
    findings = Findings(
        name=request.path.stem,
        title=study.title or request.path.stem,
        caption=study.caption.strip(),
        citation=study.source.citation if study.source else "",
        grade=study.source.grade if study.source else None,
        scale=f"{study.scale} {left_out}".strip(),
        varied=varied,
        chart=chart,
        claims=claims,
    )
    write_text(folder / "findings.json", findings.model_dump_json())
    write_csv(table_of(chart, folder), folder / "table.csv")
    for claim in claims:
        print(f"{claim.verdict}: {claim.claim}: measured {claim.measured}, published {claim.published}")
