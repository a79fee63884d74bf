"""Whether green still wins when the rule changes."""

from gridkin.core.statistics import FRACTION, Estimate, mean_of
from gridkin.measures.summary_reading import Summary
from gridkin.plots.chart import Chart, Mark, Panel, Plot, Snapshot
from gridkin.studies.claims import between, our_finding
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim
from gridkin.studies.published.shared.life import THRIVING, gene_bands, thriving

BEGINS, ENDS, LAST = 500, 1500, 2500
SWAPS = {"B3/S12": (3, 1), "B3/S345": (2, 4)}  # the gene that stops being a survival count, and one that starts
THRIVE = {"B3/S12": ("Most", 0.5), "B3/S345": ("Some", 0.2)}  # in words, and as the least share of the runs


def _adapted(runs: Ensemble) -> Ensemble:
    """A sudden change of rule can leave only a few still cells, on whose genes nothing selects."""
    return runs.select(runs["level"] > THRIVING)


def chart(runs: Ensemble) -> Chart:
    groups = [(rule, len(group), _adapted(group)) for rule, group in runs.by("interlude")]
    plots: list[Panel] = [
        Plot(
            title=f"{rule} where shaded; {len(adapted)} of {count} runs thrive",
            x_label="generation",
            y_label="share of cells with the gene",
            series=gene_bands(adapted, "gene_frequency", FRACTION, index == 2),
            marks=[Mark(label="", axis="x", value=BEGINS, end=ENDS)],
            y_range=(0, 1.02),
        )
        for index, (rule, count, adapted) in enumerate(groups)
    ]
    snapshots: list[Panel] = [Snapshot(title=f"{rule}, {ENDS}", link=adapted.link(ENDS)) for rule, _, adapted in groups]
    return Chart(rows=[snapshots, plots[:2], plots[2:]])


def _frequency(runs: Ensemble, gene: int, generation: int) -> Estimate:
    def read(summary: Summary) -> float:
        return float(summary.read("gene_frequency")[summary.generations.tolist().index(generation), gene])

    return mean_of(runs.from_summaries(read), FRACTION)


def claims(runs: Ensemble) -> list[Claim]:
    rows = []
    for rule, (lost, gained) in SWAPS.items():
        group, (how_many, least) = runs.where({"interlude": rule}), THRIVE[rule]
        adapted, there = _adapted(group), f"In the runs that thrive through an interlude of {rule},"
        rows += [
            our_finding(f"{how_many} runs thrive through an interlude of {rule}.", between(thriving(group), low=least)),
            our_finding(
                f"{there} gene {lost} becomes rare during it.", between(_frequency(adapted, lost, ENDS), high=0.2)
            ),
            our_finding(
                f"{there} gene {gained} becomes common during it.", between(_frequency(adapted, gained, ENDS), low=0.8)
            ),
            our_finding(
                f"{there} gene {lost} is common again once B3/S23 is back.",
                between(_frequency(adapted, lost, LAST), low=0.8),
            ),
        ]
    return rows
