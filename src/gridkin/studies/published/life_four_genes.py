"""Coalitions of genomes with four active genes."""

import itertools

from gridkin.core.statistics import FRACTION, POSITIVE, mean_of
from gridkin.studies.claims import between, exactly, our_finding, published
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim
from gridkin.studies.published.shared.life import genome_shares, measured

NAMED = ("001100011", "101100010")
# Genes 2 and 3, with two of those that seldom fire or do little harm.
COALITION = [
    "".join("1" if gene in (2, 3, *pair) else "0" for gene in range(9))
    for pair in itertools.combinations((0, 1, 7, 8), 2)
]


def claims(runs: Ensemble) -> list[Claim]:
    final = genome_shares(runs, COALITION)[:, -1]
    both = (final[:, [COALITION.index(name) for name in NAMED]] > 0).all(axis=1)
    return [
        published(
            "With four active genes, a few genomes still coexist in generation 600.",
            "read",
            "two coexist for long",
            between(mean_of(measured(runs, "richness")[:, -1], POSITIVE), 1.5, 4),
        ),
        our_finding(
            "With four active genes, nearly all cells end with genes 2 and 3, and two of genes 0, 1, 7 and 8.",
            between(mean_of(final.sum(axis=1), FRACTION), low=0.9),
            note="Both genomes that the text names are of this kind.",
        ),
        published(
            "With four active genes, some runs end with both 001100011 and 101100010.",
            "read",
            "these two can coexist",
            exactly(bool(both.any()), True, replicates=len(runs)),
            note=f"That is so in {both.sum()} of {len(runs)} runs. Which genomes last varies with the seed.",
        ),
    ]
