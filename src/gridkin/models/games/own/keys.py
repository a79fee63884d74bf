"""A rule's scenario: the keys of the game that it builds on, less those that it replaces, and its parameters."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, ClassVar

from pydantic import Field, model_validator

from gridkin.core.errors import quoted, suggestion
from gridkin.core.keys import LIST, Section, fold, value_at
from gridkin.models.games.games import (
    FIELD_DEFAULTS,
    USUAL_STRATEGIES,
    GameScenario,
    PublicGoodsScenario,
    UsualScenario,
    with_defaults,
)
from gridkin.models.games.keys import LATTICE_KEYS, PlayersScenario
from gridkin.models.games.own.declarations import TYPES, Declarations
from gridkin.models.games.own.errors import refusal_at
from gridkin.models.games.start_keys import Name

_UPDATE_KEYS, _PAYOFF_KEYS = ("update", "noise", "exponent", "selection", "mutation"), ("self_interaction", "score")
_NO_DEFAULTS = ("model", "strategies", "generations", "record_every", "initial.file", "network.file")
_OWN = "own_"  # begins the field of a parameter, whose key may be any name


class _NoGameScenario(UsualScenario):
    """For a rule that uses no payoffs."""

    first_keys = GameScenario.first_keys
    strategies: tuple[Name, ...] = USUAL_STRATEGIES
    """From 2 to 16 names. Their state codes are 1, 2 and so on."""

    def payoffs_from_others(self, group_size: Any) -> list[list[Any]]:
        return [self.payoffs_from_itself(group_size)] * len(self.strategies)

    def payoffs_from_itself(self, group_size: Any) -> list[Any]:
        return [Fraction(0)] * len(self.strategies)


with_defaults(_NoGameScenario, **FIELD_DEFAULTS)


class OwnKeys(Section):
    """What the scenario of every rule has besides its game's."""

    declared: ClassVar[Declarations]

    @property
    def parameters(self) -> tuple[float, ...]:
        return tuple(getattr(self, _OWN + name) for name in self.declared.parameters)

    @classmethod
    def complete(cls, keys: dict[str, Any]) -> dict[str, Any]:
        names = {fold(field.alias or name): field.alias or name for name, field in cls.model_fields.items()}
        defaults = {names[fold(key)]: value for key, value in cls.declared.settings.defaults.items()}
        if keys.get("network") is not None:
            defaults = {key: value for key, value in defaults.items() if key not in LATTICE_KEYS}
        elif keys.keys() & set(LATTICE_KEYS):
            defaults.pop("network", None)
        for key in defaults.keys() & {"payoff", "network"}:  # one entry may be given alone
            if isinstance(given := keys.get(key), Mapping) and not given.keys() & {LIST, "kind", "file"}:
                earlier = defaults[key] if isinstance(defaults[key], Mapping) else {LIST: defaults[key]}
                keys = keys | {key: {**earlier, **given}}
        return super().complete(defaults | keys)

    @model_validator(mode="after")
    def _check_rule(self: Any) -> Any:
        if self.declared.settings.strategies not in (None, self.strategies):
            raise ValueError(
                f"strategies: the rule has its own, which are {', '.join(self.declared.settings.strategies)}"
            )
        if "update" not in self.declared.functions and self.update in ("replicator", "birth_death"):
            raise ValueError(f"update: {self.update} does not work with a score of your own")
        return self


def _check_names(rule: Declarations, keys: set[str]) -> None:
    """`keys` are the built-in ones that the scenario keeps."""
    for name in rule.parameters:
        if fold(name) in (*keys, "payoff"):
            raise refusal_at(
                rule.source, None, f"the parameter {name} has the name of a scenario's key; choose another"
            )
    for key in _NO_DEFAULTS:
        if value_at(rule.settings.defaults, key) is not None:
            raise refusal_at(rule.source, None, f"defaults: {key} cannot be given here; give it in the scenario")
    for key in rule.settings.defaults:
        if fold(key) not in keys:
            advice = suggestion(key, sorted(keys - set(_NO_DEFAULTS)))
            raise refusal_at(rule.source, None, f"defaults: {quoted(key)} is not a key here; {advice}")


def scenario_of(rule: Declarations) -> type[PlayersScenario]:
    game = PublicGoodsScenario if rule.settings.game else GameScenario
    base: type[PlayersScenario] = game if rule.plays_game else _NoGameScenario
    # A key that the rule replaces becomes a constant.
    replaced = (_UPDATE_KEYS if "update" in rule.functions else ()) + (() if rule.plays_game else _PAYOFF_KEYS)
    _check_names(rule, base.model_fields.keys() - replaced)
    types: dict[str, Any] = {"model": str, **dict.fromkeys(replaced, ClassVar[Any])}
    values: dict[str, Any] = {key: base.model_fields[key].default for key in replaced}
    for name, kind, default, about in rule.parameters.values():
        types[_OWN + name], values[_OWN + name] = TYPES[kind], Field(default, alias=name, description=about)
    if rule.settings.strategies:
        types["strategies"] = base.model_fields["strategies"].annotation
        values["strategies"] = Field(rule.settings.strategies, validate_default=True)
    values |= {"declared": rule, "__annotations__": types, "__module__": __name__}
    return type("OwnScenario", (OwnKeys, base), values)
