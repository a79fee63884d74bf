"""Coalitions of genomes with four active genes."""

import itertools

from gridkin.figures.chart import Chart, Mark, Plot, Snapshot
from gridkin.figures.findings import Claim
from gridkin.studies.shared.life import (
    genome_shares,
    measured,
    recorded,
)
from gridkin.sweeps.claims import between
from gridkin.sweeps.ensemble import Ensemble
from gridkin.sweeps.statistics import mean_of, share_of

NAMED = ("001100011", "101100010")
# Genes 2 and 3, with two of those that seldom fire or do little harm.
COALITION = [
    "".join("1" if gene in (2, 3, *pair) else "0" for gene in range(9))
    for pair in itertools.combinations((0, 1, 7, 8), 2)
]


def chart(runs: Ensemble) -> Chart:
    generations, shares = recorded(runs), genome_shares(runs, COALITION)
    genomes = [
        runs.band(name + " (in the text)" * (name in NAMED), generations, shares[..., index])
        for index, name in enumerate(COALITION)
    ]
    richness = runs.band("mean of the runs", generations, measured(runs, "richness"))
    two = Mark(label="published: two coexist", axis="y", value=2)
    return Chart(
        rows=[
            [Snapshot(title=f"generation {g}", link=runs.link(g)) for g in (0, 50, 200, 600)],
            [
                Plot(x_label="generation", y_label="share of living cells", series=genomes, y_range=(0, 0.9)),
                Plot(x_label="generation", y_label="number of genomes", series=[richness], marks=[two], log_y=True),
            ],
        ]
    )


def claims(runs: Ensemble) -> list[Claim]:
    final = genome_shares(runs, COALITION)[:, -1]
    return [
        between(
            "Genomes left in generation 600",
            "read",
            "two coexist for long",
            mean_of(measured(runs, "richness")[:, -1]),
            1.5,
            4,
        ),
        between(
            "Share of cells with genes 2 and 3 and two of 0, 1, 7 and 8",
            "read",
            "both named genomes are such",
            mean_of(final.sum(axis=1)),
            low=0.9,
        ),
        between(
            "Share of runs that end with both 001100011 and 101100010",
            "read",
            "it can happen",
            share_of((final[:, [COALITION.index(name) for name in NAMED]] > 0).all(axis=1)),
            low=0.01,
            note="Which genomes last varies with the seed.",
        ),
    ]
