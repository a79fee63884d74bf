"""A user's own rule as a model. docs/own-rules.md is its guide.

declarations, checks, keys          what its text says, and its scenario's keys; these run none of its code
functions, rewriting, stand_ins     its code, made ready to compile
players, errors                     that code as the engine's `Player`, and its errors in the user's terms
dynamics, measures, presentation    the model's parts
"""

from functools import lru_cache

from gridkin.models.games.own.declarations import read_declarations
from gridkin.models.games.own.dynamics import OwnDynamics, codes_of_rule
from gridkin.models.games.own.keys import scenario_of
from gridkin.models.games.own.measures import OwnMeasures
from gridkin.models.games.own.presentation import OwnPresentation
from gridkin.models.model import Definition, Experiment
from gridkin.models.trust import RuleSource


@lru_cache(maxsize=256)
def definition_of_rule(source: RuleSource) -> Definition:
    """It is safe for any text, since it runs none of it."""
    declared = read_declarations(source)
    parts = scenario_of(declared), codes_of_rule, OwnDynamics, OwnMeasures, OwnPresentation
    experiments = (Experiment("Default start", declared.description, {}),)
    return Definition(source.name, source.name, *parts, experiments, rules_version=1, source=source)
