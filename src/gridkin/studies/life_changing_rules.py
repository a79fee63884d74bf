"""Whether green still wins when the rule changes."""

from gridkin.figures.chart import Chart, Mark, Panel, Plot, Snapshot
from gridkin.figures.findings import Claim
from gridkin.studies.shared.life import gene_bands, measured, recorded
from gridkin.sweeps.claims import between
from gridkin.sweeps.ensemble import Ensemble
from gridkin.sweeps.statistics import Estimate, mean_of

INTERLUDE = 500, 1500
SWAPS = {"B3/S12": (3, 1), "B3/S345": (2, 4)}  # the gene that stops being a survival count, and one that starts


def chart(runs: Ensemble) -> Chart:
    groups = list(runs.by("interlude"))
    plots: list[Panel] = [
        Plot(
            title=f"{rule} in the shaded interlude",
            x_label="generation",
            y_label="share of cells with the gene",
            series=gene_bands(group, "gene_frequency", index == 2),
            marks=[Mark(label="", axis="x", value=INTERLUDE[0], end=INTERLUDE[1])],
            y_range=(0, 1.02),
        )
        for index, (rule, group) in enumerate(groups)
    ]
    snapshots: list[Panel] = [Snapshot(title=f"{rule}, 1500", link=group.link(INTERLUDE[1])) for rule, group in groups]
    return Chart(rows=[snapshots, plots[:2], plots[2:]])


def claims(runs: Ensemble) -> list[Claim]:
    def frequency(rule: str, gene: int, generation: int) -> Estimate:
        group = runs.where({"interlude": rule})
        return mean_of(measured(group, "gene_frequency")[:, recorded(group).tolist().index(generation), gene])

    rows = []
    for rule, (lost, gained) in SWAPS.items():
        rows += [
            between(
                f"Gene {lost} after {rule}", "ours", "green might lose", frequency(rule, lost, INTERLUDE[1]), high=0.2
            ),
            between(
                f"Gene {gained} after {rule}",
                "ours",
                "green might lose",
                frequency(rule, gained, INTERLUDE[1]),
                low=0.8,
            ),
            between(
                f"Gene {lost} once Conway's rule is back",
                "ours",
                "green might win",
                frequency(rule, lost, 2500),
                low=0.8,
            ),
        ]
    return rows
