"""A small scenario for every model, rule and timing."""

import itertools
from typing import get_args

from gridkin.models.games.keys import DilemmaScenario

SMALL = {"size": [11, 13], "generations": 12, "seed": 5}
UPDATES, TIMINGS = (get_args(DilemmaScenario.model_fields[key].annotation) for key in ("update", "timing"))
RULES = itertools.product(UPDATES, TIMINGS)
DILEMMA = SMALL | {"model": "dilemma", "payoff": {"T": 1.55}, "initial": {"cooperators": 0.7}}
LIFE = SMALL | {"model": "life"}

EVERY_KIND = {f"{update}-{timing}": DILEMMA | {"update": update, "timing": timing} for update, timing in RULES} | {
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
    "voter": SMALL | {"model": "voter"},
}
