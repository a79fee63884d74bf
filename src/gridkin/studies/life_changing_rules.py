"""Whether green still wins when the rule changes."""

from gridkin.figures.chart import Chart, Mark, Panel, Plot, Snapshot
from gridkin.figures.findings import Claim
from gridkin.studies.shared.life import THRIVING, gene_bands, measured, recorded, those, thriving
from gridkin.sweeps.claims import between
from gridkin.sweeps.ensemble import Ensemble
from gridkin.sweeps.statistics import Estimate, mean_of

BEGINS, ENDS, LAST = 500, 1500, 2500
SWAPS = {"B3/S12": (3, 1), "B3/S345": (2, 4)}  # the gene that stops being a survival count, and one that starts


def _adapted(runs: Ensemble) -> Ensemble:
    """A sudden change of rule can leave only a few still cells, on whose genes nothing selects."""
    return those(runs, runs["level"] > THRIVING)


def chart(runs: Ensemble) -> Chart:
    groups = [(rule, len(group), _adapted(group)) for rule, group in runs.by("interlude")]
    plots: list[Panel] = [
        Plot(
            title=f"{rule} where shaded; {len(adapted)} of {count} runs thrive",
            x_label="generation",
            y_label="share of cells with the gene",
            series=gene_bands(adapted, "gene_frequency", index == 2),
            marks=[Mark(label="", axis="x", value=BEGINS, end=ENDS)],
            y_range=(0, 1.02),
        )
        for index, (rule, count, adapted) in enumerate(groups)
    ]
    snapshots: list[Panel] = [Snapshot(title=f"{rule}, {ENDS}", link=adapted.link(ENDS)) for rule, _, adapted in groups]
    return Chart(rows=[snapshots, plots[:2], plots[2:]])


def _frequency(runs: Ensemble, gene: int, generation: int) -> Estimate:
    return mean_of(measured(runs, "gene_frequency")[:, recorded(runs).tolist().index(generation), gene])


def claims(runs: Ensemble) -> list[Claim]:
    rows, asked = [], "an open question"
    for rule, (lost, gained) in SWAPS.items():
        group = runs.where({"interlude": rule})
        adapted = _adapted(group)
        rows += [
            between(f"Share of runs that thrive after {rule} and back", "ours", asked, thriving(group), low=0.15),
            between(f"In those, gene {lost} under {rule}", "ours", asked, _frequency(adapted, lost, ENDS), high=0.2),
            between(f"And gene {gained}", "ours", asked, _frequency(adapted, gained, ENDS), low=0.8),
            between(f"Gene {lost} once B3/S23 is back", "ours", asked, _frequency(adapted, lost, LAST), low=0.8),
        ]
    return rows
