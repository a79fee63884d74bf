"""Life in the lab: the experiments that its text reports."""

from typing import Any

from gridkin.models.model import Experiment

WINNER = "001100000"


def _soup(active_genes: int, count: int = 750) -> dict[str, Any]:
    return {"initial": {"count": count, "active_genes": active_genes}}


EXPERIMENTS = (
    Experiment(
        "Two active genes",
        "Before each generation, every cell moves to an adjacent field with a number of neighbours that its genes "
        f"like. Green cells, {WINNER}, seek the two or three that keep them alive, and usually take over, while "
        "Conway's cells thin to islands.",
        _soup(2),
    ),
    Experiment(
        "Four active genes",
        "Beside the two useful genes, each survivor carries two that seldom fire. Several such genomes are about as "
        "fit as each other, and live side by side for a long time.",
        _soup(4),
    ),
    Experiment(
        "Eight active genes",
        "Nearly every field attracts these cells, so most moves are mistakes. From a sparse start the population is "
        "on the verge: reseed a few times to see it both die and recover.",
        _soup(8, 300),
    ),
    Experiment(
        "Nine active genes",
        "Every field is as good as any other, so the cells wander blindly. The population dwindles and dies, though "
        "that can take hundreds of generations.",
        _soup(9),
    ),
    Experiment("Too few cells", "Good genes cannot help cells that start too far apart to meet.", _soup(2, 50)),
    Experiment(
        "Too many cells", "There is no room to move, and overcrowding kills nearly all at once.", _soup(2, 2250)
    ),
    Experiment(
        "Rescue by mutation",
        "No cell starts with the useful genes 2 and 3, so the population crashes. With crossover and mutation it may "
        "find them in time. Reseed to try its luck again.",
        {
            "size": 64,
            "inheritance": "crossover",
            "mutation": 0.01,
            "initial": {"count": 1230, "active_genes": 4, "silent_genes": [2, 3]},
        },
    ),
    Experiment(
        "Graded genes",
        "Each gene is a level from 0 to 9, and a cell moves to the field that it likes most.",
        _soup(4) | {"gene_levels": 10},
    ),
    Experiment(
        "Changing rules",
        "From generation 300, cells survive with one or two neighbours, and from 900 with two or three again. With "
        "crossover and mutation, the winning genes follow the rule. Play it at 200 a second, and watch the plots.",
        {
            "size": 64,
            "rule": {0: "B3/S23", 300: "B3/S12", 900: "B3/S23"},
            "inheritance": "crossover",
            "mutation": 0.01,
            "initial": {"count": 1230, "active_genes": 2},
        },
    ),
    Experiment("Empty universe", "Choose a genome, and paint a colony of your own.", _soup(2, 0)),
)
