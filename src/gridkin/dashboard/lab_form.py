"""A model's typed keys as the fields of a form, and what is typed there as keys again."""

from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from itertools import combinations
from typing import Any

from gridkin.core import limits
from gridkin.core.errors import Refusal, blaming, quoted
from gridkin.core.keys import value_at
from gridkin.dashboard.lab_models import titles
from gridkin.dashboard.plotly_panels import Json
from gridkin.models.keys import Scenario
from gridkin.models.model import Model
from gridkin.scenario.yamlfile import parse_value, to_yaml

TABLE_FORMS: dict[str, dict[str, str]] = {
    "Not set": {},
    "A grid of state codes": {"table": "grid"},
    "A grid with labels on top": {"labels": "top"},
    "A grid with labels on the left": {"labels": "left"},
    "A grid with labels on both": {"labels": "both"},
    "A list of cells: y, x": {"table": "cells"},
}
NETWORK_FORMS: dict[str, dict[str, bool]] = {
    "A network: links or GraphML": {},
    "A network: links under a header": {"header": True},
    "A network: links with no header": {"header": False},
}
# The lab has its own ways to set these: the slider, the brush and the upload.
_HIDDEN = {"model", "generations", "record_every", "initial.file", "initial.cells", "initial.blocks"}
_FILE_KEYS = {"initial.at", "initial.generation", "initial.table", "initial.labels"}
_LABELS = {
    "initial.count": "starting count",
    "network.kind": "network",
    "network.size": "size of the network",
    "initial.nodes": "chosen nodes",
    "r": "synergy factor, r",
    "initial.generation": "generation of the cube",
}
_UNSET = {"network.kind": "none: a lattice"}
_FEW = 20  # whole numbers up to here are chosen from a list


def _as_text(value: Any) -> str:
    if value is None or value == []:
        return ""
    if isinstance(value, list | dict):
        return to_yaml(value, in_one_line=True).strip().replace("'", "")
    return str(value)


def _properties(schema: Json, section: Json, prefix: str = "") -> Iterator[tuple[str, Json]]:
    for name, field in section["properties"].items():
        reference = field.get("anyOf", [field])[0].get("$ref")
        target = schema["$defs"][reference.rpartition("/")[2]] if reference else {}
        if "properties" in target:
            yield from _properties(schema, target, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", target | field


def _field(key: str, schema: Json) -> Json:
    """`choices` has the value and the name of each, if the key is not typed."""
    label = _LABELS.get(key) or key.rpartition(".")[2].replace("_", " ")
    first, *others = schema.get("anyOf", [schema])
    values = first.get("enum", [])
    if first.get("type") == "integer" and "minimum" in first and first.get("maximum", _FEW + 1) <= _FEW:
        values = range(first["minimum"], first["maximum"] + 1)
    choices = [(value, str(value).replace("_", " ")) for value in values]
    if schema.get("type") == "boolean":
        choices = [(True, "yes"), (False, "no")]
    if choices and {"type": "null"} in others:
        choices = [(None, _UNSET.get(key, "not set")), *choices]
    return {
        "key": key,
        "label": label[0].upper() + label[1:],
        "help": schema.get("description", ""),
        "choices": choices,
    }


@cache
def _fields(keys: type[Scenario], *, has_file: bool) -> dict[str, Json]:
    schema, hidden = keys.model_json_schema(), _HIDDEN if has_file else _HIDDEN | _FILE_KEYS
    return {key: _field(key, field) for key, field in _properties(schema, schema) if key not in hidden}


def fields_of(model: Model) -> dict[str, Json]:
    layout = model.presentation.lab_layout()
    typed = _fields(model.definition.keys, has_file=model.scenario.initial.file is not None)
    in_matrix = (key for row in layout.matrix.rows.values() for key in row) if layout.matrix else ()
    entries = {
        key: {"key": key, "label": " meets ".join(key.split(".")[1:]), "help": "", "choices": []} for key in in_matrix
    }
    listed = {
        key: _field(key, {"anyOf": [{"enum": values}, {"type": "null"}]}) | {"help": typed[key]["help"]}
        for key, values in layout.choices.items()
    }
    return entries | {key: listed.get(key, field) for key, field in typed.items() if key not in layout.hidden_keys}


@lru_cache(maxsize=64)
def form_of(model: Model) -> Json:
    """Its `layout` is the same for many scenarios, so the browser seldom has to build it again."""
    fields, keys, layout = dict(fields_of(model)), model.scenario.dump(), model.presentation.lab_layout()
    if len(set(keys.get("size", ()))) == 1:
        keys["size"] = keys["size"][0]
    values = {key: value_at(keys, key) if f["choices"] else _as_text(value_at(keys, key)) for key, f in fields.items()}
    if file := value_at(keys, "network.file"):
        fields["network.kind"] = fields["network.kind"] | {
            "choices": [(file, file), *fields["network.kind"]["choices"]]
        }
        values["network.kind"] = file
    matrix = None
    if layout.matrix:
        rows = [(heading, [fields.pop(key) for key in row]) for heading, row in layout.matrix.rows.items()]
        matrix = {"title": layout.matrix.title, "columns": layout.matrix.columns, "rows": rows}
    featured = [fields.pop(key) for key in layout.featured_keys if key in fields]
    of_start = [fields.pop(key) for key in list(fields) if key in ("size", "seed") or key.startswith("initial.")]
    return {
        "model": model.scenario.model,
        "values": values,
        "layout": {
            "models": list((titles() | {model.scenario.model: model.title}).items()),
            "experiments": [experiment.name for experiment in model.definition.experiments],
            "matrix": matrix,
            "featured": featured,
            "rules": list(fields.values()),
            "start": of_start,
            "tableForms": [*TABLE_FORMS, *(NETWORK_FORMS if "network.kind" in values else [])],
            "uploadMegabytes": limits.UPLOAD_MEGABYTES,
        },
    }


def with_option(model: Model, key: str, given: Any) -> Json:
    """The checked keys, with one as its field gives it. A blank is the default."""
    if key not in fields_of(model):
        raise Refusal(f"{quoted(key)} is not a field of the lab")
    with blaming(key):
        value = parse_value(given) if isinstance(given, str) else given
    keys = _without_blanks(model.presentation.with_option(key, value))
    if key == "size":
        return model.definition.parse(_recentred(keys, model)).scenario.dump()
    # A key of the start displaces those that it contradicts, as a count does a density. One is tried before two, and
    # the later keys, which are the model's own, before the common ones.
    rivals = [name for name in reversed(keys["initial"]) if key.startswith("initial.") and f"initial.{name}" != key]
    refusals = []
    for dropped in (dropped for count in range(4) for dropped in combinations(rivals, count)):
        initial = {name: value for name, value in keys["initial"].items() if name not in dropped}
        try:
            return model.definition.parse(keys | {"initial": initial}).scenario.dump()
        except Refusal as error:
            refusals.append(error)
    raise next((error for error in refusals if str(error).startswith(key)), refusals[0])


def _without_blanks(keys: Mapping[str, Any]) -> Json:
    return {k: _without_blanks(v) if isinstance(v, Mapping) else v for k, v in keys.items() if v is not None}


def _recentred(keys: Json, old: Model) -> Json:
    """With a new size, whatever the start places keeps its distance from the middle."""
    size, initial = old.definition.parse(keys | {"initial": {}}).scenario.size, keys["initial"]

    def moved(placed: Json) -> Json:
        at = [placed["at"][axis] + size[axis] // 2 - old.scenario.size[axis] // 2 for axis in (0, 1)]
        if not all(0 <= at[axis] <= size[axis] - placed.get("size", (1, 1))[axis] for axis in (0, 1)):
            raise Refusal(f"size: the cells of the start do not fit {size[0]} x {size[1]}")
        return placed | {"at": at}

    initial = initial | {name: list(map(moved, initial.get(name, []))) for name in ("cells", "blocks")}
    return keys | {"initial": moved(initial) if "at" in initial else initial}
