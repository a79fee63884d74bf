"""YAML with every scalar left as text, for the typed keys to read.

YAML's own guesses would make `001100000` an octal number and `1e-2` a word.
"""

import codecs
import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from gridkin import limits
from gridkin.errors import Refusal, shown

_DEEPEST = 20
_NO_BREAK_SPACE = "\N{NO-BREAK SPACE}"  # comes unseen with text pasted from a page


def read_text(path: Path) -> str:
    """UTF-8, or UTF-16 with a byte-order mark, as YAML allows."""
    with path.open("rb") as file:
        content = file.read(limits.YAML_BYTES + 1)
    if len(content) > limits.YAML_BYTES:
        raise Refusal(f"larger than the limit of {limits.YAML_BYTES:,} bytes; give a large start as a file")
    try:
        return content.decode("utf-16" if content[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8-sig")
    except UnicodeDecodeError:
        raise Refusal("not text in UTF-8; save it in that encoding") from None


def read_yaml(path: Path) -> dict[str, Any]:
    """The keys in a scenario's or a study's file."""
    try:
        if not isinstance(keys := parse_yaml(read_text(path).replace(_NO_BREAK_SPACE, " ")), dict):
            raise Refusal("expected lines of the form `key: value`")
    except OSError as error:
        raise Refusal(f"{path}: {error.strerror}") from None
    except Refusal as error:
        raise Refusal(f"{path}: {error}") from None
    return keys


class _TextDumper(yaml.SafeDumper):
    """It puts no quotes around text that looks like a number."""

    yaml_implicit_resolvers = {first: yaml.SafeDumper.yaml_implicit_resolvers[first][-1:] for first in ("", "~", "n")}


def to_yaml(keys: dict[str, Any]) -> str:
    """What `parse_yaml` reads back as `keys`."""
    return yaml.dump(keys, Dumper=_TextDumper, sort_keys=False, default_flow_style=None, allow_unicode=True, width=120)


def parse_yaml(text: str | bytes) -> Any:
    """Nested dictionaries and lists of strings, with None for a value that is left out."""
    try:
        root = yaml.compose(text, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        hint = " (use spaces, not tabs)" if "'\\t'" in str(error.problem) else ""
        raise Refusal(f"{line}not YAML: {error.problem}{hint}") from None
    except yaml.YAMLError:
        raise Refusal("not text in UTF-8; save it in that encoding") from None
    except RecursionError:
        raise Refusal("nested too deeply") from None
    return None if root is None else _value(root, (), itertools.count())


def _value(node: yaml.Node, path: tuple[str, ...], seen: Iterator[int], depth: int = 0) -> Any:
    if next(seen) > limits.YAML_VALUES or depth > _DEEPEST:
        raise _refusal(node, path[:1], "has too many values, or is nested too deeply")
    if isinstance(node, yaml.ScalarNode):
        return None if node.style is None and node.value in ("", "~", "null") else node.value
    if isinstance(node, yaml.SequenceNode):
        _check_commas_in_list(node, path, nested=depth > len(path))
        return [_value(item, path, seen, depth + 1) for item in node.value]
    keys: dict[str, Any] = {}
    merged: dict[str, Any] = {}
    for before, (key, value) in zip([None, *node.value], node.value, strict=False):
        if not isinstance(key, yaml.ScalarNode):
            raise _refusal(key, path, "a key must be a word")
        if before and value.value == "" and _split_by_comma(before[1], key):
            raise _decimal_comma(before[1], key, (*path, before[0].value))
        if key.value in keys:
            raise _refusal(key, (*path, key.value), "this key is repeated")
        inner = _value(value, (*path, key.value), seen, depth + 1)
        if key.value == "<<" and isinstance(inner, dict):
            merged |= inner
        else:
            keys[key.value] = inner
    return merged | keys


def _split_by_comma(left: yaml.Node, right: yaml.Node) -> bool:
    """Whether two values read as one number with a decimal comma."""
    return (
        isinstance(left, yaml.ScalarNode)
        and isinstance(right, yaml.ScalarNode)
        and left.end_mark.index + 1 == right.start_mark.index
        and left.value.removeprefix("-").isdecimal()
        and right.value.isdecimal()
    )


def _check_commas_in_list(node: yaml.SequenceNode, path: tuple[str, ...], nested: bool) -> None:
    """`[30,40]` is two numbers, but `[1,7, 1,85]` is not four; and among values to vary, `[1,85]` may be one."""
    pairs = list(itertools.pairwise(node.value))
    split = [(left, right) for left, right in pairs if _split_by_comma(left, right)]
    if not node.flow_style or not split:
        return
    spaced = any(right.start_mark.index > left.end_mark.index + 1 for left, right in pairs)
    could_pair = "vary" in path[-3:-1] and not nested and len(split) == len(pairs) and len(pairs) % 2 == 1
    if spaced or (
        could_pair
        and split[0][0].value.lstrip("+-") in ("0", "1")
        and (len(pairs) == 1 or any(float(left.value) >= float(right.value) for left, right in split))
    ):
        raise _decimal_comma(*split[0], path)


def _decimal_comma(left: yaml.Node, right: yaml.Node, path: tuple[str, ...]) -> Refusal:
    typed = shown(f"{left.value},{right.value}")
    return _refusal(left, path, f"{typed} looks like a decimal comma: use a point, or a space after the comma")


def _refusal(node: yaml.Node, path: tuple[str, ...], problem: str) -> Refusal:
    return Refusal(": ".join(filter(None, (f"line {node.start_mark.line + 1}", ".".join(path), problem))))
