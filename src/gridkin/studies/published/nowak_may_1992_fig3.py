"""The kaleidoscope, against the number of cells of each colour in the printed panels."""

from gridkin.plots.chart import Chart, Panel, Snapshot, Table
from gridkin.plots.painter import paint_snapshot
from gridkin.studies.claims import exactly, published
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim

COLOURS = {
    "blue": "stays cooperator",
    "red": "stays defector",
    "yellow": "cooperator to defector",
    "green": "defector to cooperator",
}
PRINTED = {
    30: (7084, 1433, 1004, 280),
    217: (2456, 4637, 1244, 1464),
    219: (2464, 4901, 1372, 1064),
    221: (2104, 4933, 1428, 1336),
}


def _snapshot(runs: Ensemble, generation: int) -> Snapshot:
    return Snapshot(title=f"generation {generation}", link=runs.link(generation), colouring="nowak_may")


def _counts(runs: Ensemble, generation: int) -> tuple[int, ...]:
    counts = paint_snapshot(_snapshot(runs, generation), runs.open_run).counts()
    return tuple(counts[label] for label in COLOURS.values())


def chart(runs: Ensemble) -> Chart:
    rows = [
        [
            str(generation),
            *(f"{ours:,} ({theirs:,})" for ours, theirs in zip(_counts(runs, generation), printed, strict=True)),
        ]
        for generation, printed in PRINTED.items()
    ]
    title = "Cells of each colour: ours, and in brackets those read from the printed panel"
    snapshots: list[Panel] = [_snapshot(runs, generation) for generation in PRINTED]
    return Chart(rows=[snapshots, [Table(title=title, columns=["generation", *COLOURS], rows=rows)]])


def claims(runs: Ensemble) -> list[Claim]:
    return [
        published(
            f"In generation {generation}, the kaleidoscope has as many blue, red, yellow and green cells as the "
            "printed panel.",
            "read",
            "the panel's cells",
            exactly(_counts(runs, generation), printed),
            note="The paper prints no counts. A program read them from the cells of its panel.",
        )
        for generation, printed in PRINTED.items()
    ]
