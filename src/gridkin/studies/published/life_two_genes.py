"""The text's main experiment: two active genes, beside Conway's Life."""

import itertools

import numpy as np

from gridkin.core.statistics import ANY_NUMBER, FRACTION, mean_of
from gridkin.plots.chart import Chart, Plot, Snapshot
from gridkin.studies.claims import between, by_design, differing, exactly, published
from gridkin.studies.ensemble import Ensemble
from gridkin.studies.findings import Claim
from gridkin.studies.published.shared.life import CHOSE_THE_RULE, GREEN, genome_shares, recorded

NAMED = {"001100000": GREEN, "000100010": "#56b4e9", "100100000": "#e69f00"}
PAIRS = ["".join("1" if gene in pair else "0" for gene in range(9)) for pair in itertools.combinations(range(9), 2)]
RED = [index for index, genome in enumerate(PAIRS) if "1" not in genome[2:]]
BLUE = [index for index, genome in enumerate(PAIRS) if "1" not in genome[:4]]


def _sides(runs: Ensemble) -> tuple[Ensemble, Ensemble]:
    return runs.where({"initial.active_genes": 2}), runs.where({"initial.active_genes": 0})


def chart(runs: Ensemble) -> Chart:
    ours, conway = _sides(runs)
    generations, shares = recorded(ours)[:121], genome_shares(ours, PAIRS)[:, :121]
    genomes = [
        ours.band(name, generations, shares[..., PAIRS.index(name)], FRACTION, colour=c) for name, c in NAMED.items()
    ]
    pure = [
        ours.band(name, generations[:13], shares[:, :13, group].sum(axis=2), FRACTION, colour=colour)
        for name, group, colour in (("pure blue", BLUE, "#0072b2"), ("pure red", RED, "#d55e00"))
    ]
    densities = [ours.over_time("two genes", colour=GREEN), conway.over_time("Conway", colour="#4d4d4d")]
    return Chart(
        rows=[
            [
                *(Snapshot(title=f"generation {g}", link=ours.link(g)) for g in (0, 20, 100, 600)),
                Snapshot(title="Conway, 600", link=conway.link(600)),
            ],
            [
                Plot(title="The first to go", x_label="generation", y_label="share of living cells", series=pure),
                Plot(
                    title="The text's last three", x_label="generation", y_label="share of living cells", series=genomes
                ),
                Plot(title="Population", x_label="generation", y_label="density", series=densities),
            ],
        ]
    )


def claims(runs: Ensemble) -> list[Claim]:
    ours, conway = _sides(runs)
    generations, shares = recorded(ours).tolist(), genome_shares(ours, PAIRS)
    red, blue = (shares[..., group].sum(axis=2) for group in (RED, BLUE))
    at_10, at_100 = generations.index(10), generations.index(100)
    kept = mean_of(red[:, at_10] / red[:, 0] - blue[:, at_10] / blue[:, 0], ANY_NUMBER)
    # Genomes in order of how much of the run they held, over all replicates.
    lasting = [PAIRS[index] for index in np.argsort(-shares[:, at_100:].sum(axis=(0, 1)))]
    return [
        published(
            "With two active genes, pure red and pure blue genomes are almost gone by generation 100.",
            "read",
            "both die",
            between(mean_of((red + blue)[:, at_100], FRACTION), high=0.01),
        ),
        differing(
            "With two active genes, pure red keeps more of its share than pure blue does by generation 10.",
            "read",
            "red dies first",
            between(kept, low=0),
            note="Pure red is one genome in 36 and pure blue ten, so red looks gone sooner; it does not fall faster.",
        ),
        published(
            "With two active genes, 000100010 and 100100000 are among the five genomes that last longest.",
            "read",
            "they last beside the winner",
            exactly(set(NAMED) <= set(lasting[:5]), True, replicates=len(ours)),
        ),
        by_design(
            "With two active genes, the genome 001100000 ends with nearly all the cells.",
            "read",
            "it wins",
            between(mean_of(shares[:, -1, PAIRS.index("001100000")], FRACTION), low=0.9),
            note=CHOSE_THE_RULE,
        ),
        published(
            "With two active genes, the population fills the space at a high density.",
            "read",
            "it fills the space",
            between(ours.mean(), low=0.35),
        ),
        published(
            "From the same cells with no active gene, Conway's Life thins to a low density.",
            "read",
            "thin islands",
            between(conway.mean(), high=0.07),
        ),
    ]
