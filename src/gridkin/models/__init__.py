"""The models. A `Model` is a scenario with four small parts, which each model's folder supplies:

codes           what the numbers in a lattice mean
dynamics        how a run starts and steps
measures        what is measured in it
presentation    its colours, explanations and form in the lab

A user's own rule is a text, from which `games/own/` makes a model. `trust.py` says whether its code may run.
"""

import importlib
from collections.abc import Mapping
from typing import Any

from gridkin.core.errors import Refusal, quoted, suggestion
from gridkin.core.keys import value_at
from gridkin.core.structure import Network
from gridkin.models.model import Definition, Model
from gridkin.models.trust import RuleSource

_BUILT_IN = {  # the package, and its `Definition`
    "dilemma": ("games", "DILEMMA"),
    "game": ("games", "GAME"),
    "life": ("life", "LIFE"),
    "public_goods": ("games", "PUBLIC_GOODS"),
}
_OR_A_RULE = "or give the file of your own rule, such as my_rule.py"


class NotInstalled(Refusal):
    """No model has this name."""


def definition_of(model: object) -> Definition:
    """`model` is a built-in model's name, a `RuleSource` or a definition. No file is read, and no rule is run."""
    if isinstance(model, Definition):
        return model
    if isinstance(model, RuleSource):
        from gridkin.models.games.own import definition_of_rule

        return definition_of_rule(model)
    if callable(model):
        raise Refusal("model: a function is not a model; give gridkin.Rule(update=...) or gridkin.Rule(score=...)")
    if model is None:
        raise Refusal(f"model: this key is required; choose from {', '.join(_BUILT_IN)}, {_OR_A_RULE}")
    if (place := _BUILT_IN.get(str(model).strip().casefold())) is None:
        advice = suggestion(model, _BUILT_IN)
        raise NotInstalled(
            f"model: {quoted(model)} is not known; {advice}{'' if advice[-1] == '?' else f', {_OR_A_RULE}'}"
        )
    definition: Definition = getattr(importlib.import_module(f"{__name__}.{place[0]}"), place[1])
    return definition


def definitions() -> dict[str, Definition]:
    """The built-in models, by name."""
    return {name: definition_of(name) for name in _BUILT_IN}


def parse_model(keys: Mapping[str, Any], network: Network | None = None) -> Model:
    """The model that a scenario's keys name, with their values checked."""
    return definition_of(value_at(keys, "model")).parse(keys, network)
