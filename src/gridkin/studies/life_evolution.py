"""Rescue by mutation."""

from gridkin.figures.chart import Chart, Plot, Snapshot
from gridkin.figures.findings import Claim
from gridkin.studies.shared.life import (
    gene_bands,
    measured,
    those,
)
from gridkin.sweeps.claims import between
from gridkin.sweeps.ensemble import Ensemble
from gridkin.sweeps.statistics import Estimate, mean_of, share_of

GENES = "initial.active_genes"
RESCUED = 0.2


def _rescued(runs: Ensemble) -> Estimate:
    return share_of(runs["level"] > RESCUED)


def _saved(runs: Ensemble) -> Ensemble:
    return those(runs, (runs[GENES] == 4) & (runs["level"] > RESCUED))


def chart(runs: Ensemble) -> Chart:
    saved, four = _saved(runs), runs.where({GENES: 4})
    fates = {"rescued": saved, "not rescued": those(four, four["level"] <= RESCUED)}
    densities = [group.over_time(f"{name}: {len(group)} runs") for name, group in fates.items() if len(group)]
    return Chart(
        rows=[
            [Snapshot(title=f"generation {g}", link=saved.link(g)) for g in (0, 30, 100, 300, 1000)],
            [
                Plot(title="Four genes", x_label="generation", y_label="density", series=densities),
                Plot(
                    x_label="active genes of the founders",
                    y_label="share of runs rescued",
                    series=[runs.curve(GENES, "", _rescued)],
                ),
            ],
            [
                Plot(
                    title="Genes in the rescued runs",
                    x_label="generation",
                    y_label="share of cells with the gene",
                    series=gene_bands(saved, "gene_frequency"),
                )
            ],
        ]
    )


def claims(runs: Ensemble) -> list[Claim]:
    saved = _saved(runs)
    found = measured(saved, "gene_frequency")[:, -1, 2:4].mean(axis=1)
    return [
        between(
            "The lowest density of the rescued runs with four genes",
            "read",
            "a crash",
            mean_of(saved.levels().min(axis=1)),
            high=0.1,
        ),
        between(
            "Share of runs rescued with four genes",
            "read",
            "mutation rescues",
            _rescued(runs.where({GENES: 4})),
            low=0.3,
        ),
        between("Final frequency of genes 2 and 3 in those", "read", "they spread", mean_of(found), low=0.9),
        between(
            "Share of runs rescued with five or six genes",
            "read",
            "they can die out",
            _rescued(those(runs, runs[GENES] > 4)),
            high=0.6,
        ),
    ]
