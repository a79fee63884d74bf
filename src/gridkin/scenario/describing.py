"""A run's parameters as people read them: in a table, and as the scenario that is in force."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import Any

from gridkin.core.keys import fold
from gridkin.history.recipe import Recipe
from gridkin.models.model import Model
from gridkin.scenario.yamlfile import to_yaml

Label = bool | int | float | str
_WHOLE_MAPPINGS = ("rule", "genomes", "nodes")  # their names are data, and not keys


def number_label(number: Fraction | float) -> int | float:
    return int(number) if number == int(number) and -(2**63) < number < 2**63 else float(number)


def label_of(key: str, value: Any, model: Model) -> Label:
    """A dumped key's value in a form that sorts as it should, and survives a spreadsheet."""
    if fold(key) == "size":
        return int(value[0]) if value[0] == value[1] else "{}x{}".format(*value)
    if isinstance(value, str) and not fold(key).endswith(".file"):
        if value.isdigit():  # such as a genome, whose name keeps its leading zeros
            with suppress(ValueError):
                return model.codes.name_of(model.codes.code_of(value))
        if value.lstrip("-").replace("/", "").isdigit():
            return number_label(Fraction(value))
    if fold(key) == "strategies":
        return ", ".join(value)
    if fold(key) == "payoff" and all(isinstance(row, Mapping) for row in value.values()):
        return json.dumps([list(row.values()) for row in value.values()])
    if isinstance(value, float):
        return number_label(value)
    return value if isinstance(value, bool | int | str) else json.dumps(value)


def _dotted(keys: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in keys.items():
        if isinstance(value, Mapping) and key not in _WHOLE_MAPPINGS:
            yield from ((f"{key}.{name}", inner) for name, inner in _dotted(value))
        else:
            yield key, value


def parameters_of(model: Model) -> dict[str, Label]:
    """Every dotted key that has a value."""
    return {key: label_of(key, value, model) for key, value in _dotted(model.scenario.dump()) if value != []}


@lru_cache(maxsize=64)
def _as_yaml(model: Model) -> str:
    return to_yaml(model.scenario.dump(), width=60)


def changing_rule(recipe: Recipe, generation: int) -> str | None:
    """The Life-like rule that makes the next generation, if the run has more than one."""
    last = recipe.model_at(recipe.scenario.generations).scenario
    changes = last.steady_from or last.rule_at(0) != recipe.scenario.rule_at(0)
    return recipe.model_at(generation).scenario.rule_at(generation) if changes else None


def scenario_in_force(recipe: Recipe, generation: int) -> str:
    """As YAML: the keys that make the next generation, under comments that say what has changed."""
    edits = [edit for edit in recipe.edits if edit.changes and edit.generation <= generation]
    notes = [f"changed in generation {edit.generation:,}: {', '.join(edit.changes)}" for edit in edits[-10:]]
    if rule := changing_rule(recipe, generation):
        notes.append(f"the rule in force is {rule}")
    return "".join(f"# {note}\n" for note in notes) + _as_yaml(recipe.model_at(generation))
