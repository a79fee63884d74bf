"""A model's typed keys as the fields of a form, and what is typed there as keys again."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import combinations
from typing import Any, Literal, NamedTuple

from gridkin.core.errors import Refusal, blaming
from gridkin.core.keys import value_at, with_keys
from gridkin.models import parse_model
from gridkin.models.model import Model
from gridkin.scenario.yamlfile import parse_yaml, to_yaml

# The lab has its own ways to set these: the slider, the brush and the upload.
_HIDDEN = {"model", "generations", "record_every", "initial.file", "initial.cells", "initial.blocks"}
_FILE_KEYS = {"initial.at", "initial.generation", "initial.table", "initial.labels"}
_FEW = 20  # whole numbers up to here are chosen from a list


class Option(NamedTuple):
    key: str  # dotted
    label: str
    help: str
    form: Literal["choice", "switch", "text"]
    value: Any  # as its field shows it
    choices: tuple[Any, ...] = ()

    @property
    def of_start(self) -> bool:
        return self.key in ("size", "seed") or self.key.startswith("initial.")

    @staticmethod
    def name_of(choice: Any) -> str:
        return "not set" if choice is None else str(choice).replace("_", " ")


def _as_text(value: Any) -> str:
    if value is None or value == []:
        return ""
    if isinstance(value, list | dict):
        return to_yaml(value, in_one_line=True).strip().replace("'", "")
    return str(value)


def _fields(schema: Mapping[str, Any], section: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, field in section["properties"].items():
        target = schema["$defs"][field["$ref"].rpartition("/")[2]] if "$ref" in field else {}
        if "properties" in target:
            yield from _fields(schema, target, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", target | field


def options_of(model: Model) -> dict[str, Option]:
    schema, keys, options = model.definition.keys.model_json_schema(), model.scenario.dump(), {}
    if len(set(keys["size"])) == 1:
        keys["size"] = keys["size"][0]
    hidden = _HIDDEN if model.scenario.initial.file else _HIDDEN | _FILE_KEYS
    for key, field in _fields(schema, schema):
        if key in hidden:
            continue
        value, label = value_at(keys, key), key.rpartition(".")[2].replace("_", " ")
        label = "Starting count" if key == "initial.count" else label
        option = Option(key, label[0].upper() + label[1:], field.get("description", ""), "text", _as_text(value))
        first, *others = field.get("anyOf", [field])
        choices = first.get("enum", ())
        if first.get("type") == "integer" and "minimum" in first and first.get("maximum", _FEW + 1) <= _FEW:
            choices = range(first["minimum"], first["maximum"] + 1)
        if choices:
            unset = [None] if {"type": "null"} in others else []
            option = option._replace(form="choice", value=value, choices=(*unset, *choices))
        elif field.get("type") == "boolean":
            option = option._replace(form="switch", value=value)
        options[key] = option
    return options


def with_option(keys: Mapping[str, Any], key: str, given: Any) -> dict[str, Any]:
    """Checked keys, with one as its field gives it. A blank is the default.

    The new value displaces keys of the start that it contradicts, as a count does a density.
    """
    with blaming(key):
        value = parse_yaml(given) if isinstance(given, str) else given
    changed = _without(with_keys(keys, {key: value}), ())
    try:
        return parse_model(changed).scenario.dump()
    except Refusal:
        # A single key is tried before a pair, and the later keys, which are the model's own, before the common ones.
        rivals = [name for name in reversed(changed.get("initial", {})) if f"initial.{name}" != key]
        if key == "size" or key.startswith("initial."):
            for dropped in (*combinations(rivals, 1), *combinations(rivals, 2), *combinations(rivals, 3)):
                with suppress(Refusal):
                    return parse_model(_without(changed, dropped)).scenario.dump()
        raise


def _without(keys: Mapping[str, Any], start_keys: tuple[str, ...]) -> dict[str, Any]:
    """Blank keys go too, so that they take their defaults."""
    return {
        name: _without({k: v for k, v in value.items() if name != "initial" or k not in start_keys}, ())
        if isinstance(value, Mapping)
        else value
        for name, value in keys.items()
        if value is not None
    }
