"""A small scenario for every model, rule and timing."""

import itertools
from pathlib import Path
from typing import get_args

from gridkin.models.games.keys import Timing, Update

VOTER = Path(__file__).parent / "rules" / "voter.py"
SMALL = {"size": [11, 13], "generations": 12, "seed": 5}
UPDATES = get_args(Update)
RULES = [
    (update, timing)
    for update, timing in itertools.product(UPDATES, get_args(Timing))
    if update != "birth_death" or timing == "random_sequential"
]
LONERS = {
    "model": "game",
    "strategies": ["cooperator", "defector", "loner"],
    "payoff": [[1, 0, 0.3], [1.5, 0, 0.3], [0.3, 0.3, 0.3]],
}
PUNISHMENT = {
    "model": "public_goods",
    "strategies": ["cooperator", "defector", "moralist", "immoralist"],
    "r": 4.4,
    "fine": 0.1,
    "punishment_cost": 0.1,
}
NETWORKS = {
    "ring": {"nodes": 40, "degree": 4},
    "star": {"nodes": 40},
    "complete": {"nodes": 20},
    "random_regular": {"nodes": 40, "degree": 3},
    "erdos_renyi": {"nodes": 40, "degree": 2.5},
    "watts_strogatz": {"nodes": 40, "degree": 4, "rewiring": 0.3},
    "barabasi_albert": {"nodes": 40, "degree": 4},
    "honeycomb": {"size": 4},
    "kagome": {"size": 4},
}
DILEMMA = SMALL | {"model": "dilemma", "payoff": {"T": 1.55}, "initial": {"cooperators": 0.7}}
LIFE = SMALL | {"model": "life"}

EVERY_KIND = {
    f"{update}-{timing}": DILEMMA
    | {"update": update, "timing": timing}
    | ({"selection": 0.5} if "death" in update else {})
    for update, timing in RULES
} | {
    **{
        kind: LONERS | {"network": {"kind": kind, **keys}, "generations": 12, "seed": 5}
        for kind, keys in NETWORKS.items()
    },
    "loners-on-hexagons": SMALL | LONERS | {"size": [12, 13], "neighbourhood": "hexagonal", "mutation": 0.02},
    "public-goods": SMALL | {"model": "public_goods", "r": 4},
    "punishment-with-vacancies": SMALL
    | PUNISHMENT
    | {"radius": 2, "score": "mean", "initial": {"shares": dict.fromkeys(PUNISHMENT["strategies"], 0.2)}},
    "von-neumann-vacant": DILEMMA
    | {"neighbourhood": "von_neumann", "boundary": "periodic", "empty": "vacant", "self_interaction": False}
    | {"payoff": {"T": "4/3", "S": -0.1}, "initial": {"cooperators": 0.7, "defectors": 0.2}},
    "colonised": DILEMMA
    | {"initial": {"count": 9, "background": "empty", "cells": [{"at": [0, 0], "kind": "defector"}]}},
    "conway": LIFE | {"initial": {"density": 0.4, "active_genes": 0}},
    "two-genes": LIFE,
    "shares-on-a-bounded-plane": LIFE
    | {"boundary": "fixed", "initial": {"count": 60, "genomes": {"001100000": 1, "000110000": 2}}},
    "evolution": LIFE
    | {"inheritance": "crossover", "mutation": 0.1, "initial": {"active_genes": 3, "silent_genes": [2]}},
    "graded": LIFE | {"gene_levels": 10, "initial": {"active_genes": 4}},
    "schedule": LIFE | {"rule": {0: "B3/S23", 4: "B36/S23", 9: "B2/S"}},
    "voter": SMALL | {"model": str(VOTER)},
}
