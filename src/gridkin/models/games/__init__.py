"""Games on a lattice: the spatial Prisoner's Dilemma, or "Rats and Lemmings".

keys, scores, update_rules    the scenario, each player's score, and the chance to copy a neighbour
dynamics                      the start, and the choice of kernel
imitation, kernel_tables      the general kernel, which runs every rule and timing
best                          a faster kernel for synchronous `best`
measures, presentation, explanation, experiments
"""

from gridkin.models.games.dynamics import DilemmaDynamics
from gridkin.models.games.experiments import EXPERIMENTS
from gridkin.models.games.keys import DilemmaScenario
from gridkin.models.games.measures import DilemmaMeasures
from gridkin.models.games.presentation import DilemmaPresentation
from gridkin.models.games.scores import CODES
from gridkin.models.model import Definition

DILEMMA = Definition(
    "Rats and Lemmings",
    DilemmaScenario,
    lambda _: CODES,
    DilemmaDynamics,
    DilemmaMeasures,
    DilemmaPresentation,
    EXPERIMENTS,
    rules_version=1,
)
