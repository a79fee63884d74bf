"""Typed groups of keys, and the one line that says what is wrong with one."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails, PydanticCustomError

from gridkin.core.errors import Refusal, quoted, suggestion


@lru_cache(maxsize=1024)
def fold(word: str) -> str:
    """One spelling for a word however it is typed: `von Neumann`, `neighborhood`, `record-every`."""
    word = re.sub(r"[\s-]+", "_", word.strip().casefold())
    return word.replace("neighbor", "neighbour").replace("colonized", "colonised").replace("co_op", "coop")


LIST = "[...]"  # `with_keys` keeps a list under this key when it sets a name inside it, as in a payoff matrix
# Marks a `Literal` of words.
WORD = BeforeValidator(lambda value: fold(value) if isinstance(value, str) else value)


def _about(key: object, problem: str) -> PydanticCustomError:
    return PydanticCustomError("key", "{problem}", {"key": str(key)[:60], "problem": problem})


@cache
def _names(section: type[BaseModel]) -> dict[str, str]:
    return {fold(field.alias or name): field.alias or name for name, field in section.model_fields.items()}


@cache
def _headings(section: type[BaseModel]) -> set[str]:
    return {
        name
        for name, field in section.model_fields.items()
        if isinstance(field.default, BaseModel | dict) or field.default == ()
    }


class Section(BaseModel):
    """A mapping in a scenario or a study. The docstring under a field is its help text."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", use_attribute_docstrings=True, serialize_by_alias=True, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _spell_keys(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        if LIST in given:
            raise ValueError(f"expected keys with values, not {quoted(given[LIST])}")
        names, keys = _names(cls), {}
        for key, value in given.items():
            if (name := names.get(fold(str(key)))) is None:
                raise _about(key, f"unknown key; {suggestion(key, names.values())}")
            if name in keys:
                raise _about(key, f"repeats the key {name!r}")
            keys[name] = value
        # A heading with nothing under it, such as `initial:`, is as good as left out.
        return cls.complete(
            {name: value for name, value in keys.items() if value is not None or name not in _headings(cls)}
        )

    @classmethod
    def complete(cls, keys: dict[str, Any]) -> dict[str, Any]:
        """Fill in the defaults that depend on other keys. The keys are spelled rightly; their values are unchecked."""
        return keys

    @classmethod
    def parse(cls, given: object) -> Self:
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise Refusal(_one_line(error.errors()[0])) from None

    def dump(self) -> dict[str, Any]:
        """Every key that has a value, as JSON types. `parse` reads it back."""
        return self.model_dump(mode="json", exclude_none=True)


def at_most_one(keys: Mapping[str, Any], *names: str) -> str | None:
    """Which of `names` is given, refusing two."""
    given = [name for name in names if keys.get(name) is not None]
    if len(given) > 1:
        raise ValueError(f"give {given[0]} or {given[1]}, not both")
    return given[0] if given else None


def _one_line(error: ErrorDetails) -> str:
    context, value = error.get("ctx", {}), error["input"]
    path = [*(part for part in error["loc"] if part != "[key]"), *([context["key"]] if "key" in context else [])]
    if path[-2:-1] == ["size"]:  # often one number, which stands for both sides
        path.pop()
    match error["type"]:
        case "key":
            problem = context["problem"]
        case "value_error":
            problem = str(context["error"])
        case "missing":
            problem = "this key is required" if isinstance(path[-1], str) else "a value is missing"
        case "literal_error":
            choices = re.findall("'(.*?)'", context["expected"])
            problem = f"{quoted(value)} is not known; {suggestion(value, choices)}"
        case "model_type" | "dict_type":
            problem = f"expected keys with values, not {quoted(value)}"
        case "tuple_type" | "list_type":
            problem = f"expected a list, not {quoted(value)}"
        case _:
            problem = f"{error['msg'].removeprefix('Input ')}, not {quoted(value)}"
    where = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path).lstrip(".")
    return f"{where}: {problem}" if where else problem


def _key_for(keys: Mapping[Any, Any], word: str) -> Any:
    """The key that spells `word` in its own way, or else `word`."""
    if word in keys:
        return word
    folded = fold(word)
    return next((key for key in keys if fold(str(key)) == folded), word)


def with_keys(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`base` with each dotted key, such as `payoff.T`, set to its value."""
    result = dict(base)
    for path, value in changes.items():
        head, _, rest = path.partition(".")
        key = _key_for(result, head)
        inner = result.get(key)
        if not isinstance(inner, Mapping):
            inner = {LIST: inner} if isinstance(inner, list | tuple) or hasattr(inner, "tolist") else {}
        result[key] = with_keys(inner, {rest: value}) if rest else value
    return result


def value_at(keys: Mapping[str, Any], path: str) -> Any:
    """The value of a dotted key, or None."""
    value: Any = keys
    for part in path.split("."):
        if not isinstance(value, Mapping):
            return None
        value = value.get(_key_for(value, part))
    return value
