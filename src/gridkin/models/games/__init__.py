"""Games between neighbours: the Prisoner's Dilemma ("Rats and Lemmings"), any payoff matrix, and public goods.

keys, games, start_keys, network_keys    the scenarios, and each game's payoffs
scores, update_rules, timings            with `core/structure.py`, the four parts that combine freely
engine, world, player                    the general engine, which runs any such combination
best; imitation, situations              two accelerators, which give the engine's histories
trials                                   fixation trials
dynamics                                 the start, and the choice of kernel
measures, presentation, explanation, wording, lab_options, experiments
own/                                     a user's own rule, on the general engine
"""

from gridkin.models.games import experiments
from gridkin.models.games.dynamics import DILEMMA_CODES, GameDynamics, codes_of
from gridkin.models.games.games import DilemmaScenario, GameScenario, PublicGoodsScenario
from gridkin.models.games.measures import DilemmaMeasures, GameMeasures
from gridkin.models.games.presentation import DilemmaPresentation, GamePresentation
from gridkin.models.model import Definition

DILEMMA = Definition(
    "dilemma",
    "Rats and Lemmings",
    DilemmaScenario,
    lambda _: DILEMMA_CODES,
    GameDynamics,
    DilemmaMeasures,
    DilemmaPresentation,
    experiments.DILEMMA,
    rules_version=1,
)
GAME = Definition(
    "game",
    "Matrix game",
    GameScenario,
    codes_of,
    GameDynamics,
    GameMeasures,
    GamePresentation,
    experiments.GAME,
    rules_version=1,
)
PUBLIC_GOODS = Definition(
    "public_goods",
    "Public goods",
    PublicGoodsScenario,
    codes_of,
    GameDynamics,
    GameMeasures,
    GamePresentation,
    experiments.PUBLIC_GOODS,
    rules_version=1,
)
