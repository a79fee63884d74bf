"""YAML 1.2 with every scalar left as text, for the typed keys to read. So `001100000` keeps its zeros."""

import codecs
import io
import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, ScalarNode, SequenceNode
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import Node
from ruamel.yaml.representer import SafeRepresenter

from gridkin.core import limits
from gridkin.core.errors import Refusal, blaming, quoted

_DEEPEST = 20
_NULLS = ("", "~", "null", "Null", "NULL")
# YAML allows tabs anywhere but in indentation, and ruamel.yaml almost nowhere.
_SPACING = re.compile(r"(?m)^([ \t]*+(?=[^#\r\n]))?(.*)")


class TightList(list[Any]):
    """Typed with no spaces, as `[1,5]`. Where a fraction is possible, it may be meant as `decimal`."""

    decimal: str


def read_text(path: Path) -> str:
    """UTF-8, or UTF-16 with a byte-order mark, as YAML allows."""
    with path.open("rb") as file:
        content = file.read(limits.YAML_BYTES + 1)
    if len(content) > limits.YAML_BYTES:
        advice = "" if path.suffix == ".py" else "; give a large start as a file"
        raise Refusal(f"larger than the limit of {limits.YAML_BYTES:,} bytes{advice}")
    try:
        return content.decode("utf-16" if content[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8-sig")
    except UnicodeDecodeError:
        raise Refusal("not text in UTF-8; save it in that encoding") from None


def read_yaml(path: Path) -> dict[str, Any]:
    """The keys in a scenario's or a study's file."""
    try:
        with blaming(path):
            if not isinstance(keys := parse_yaml(read_text(path)), dict):
                raise Refusal("expected lines of the form `key: value`")
    except OSError as error:
        raise Refusal(f"{path}: {error.strerror}") from None
    return keys


class _Representer(SafeRepresenter):
    """ruamel.yaml writes `{x: :0}` with no quotes, and then cannot read it."""

    def represent_scalar(self, tag: Any, value: Any, style: Any = None, anchor: Any = None) -> ScalarNode:
        return super().represent_scalar(tag, value, "'" if value.startswith((":", "?")) else style, anchor)


def to_yaml(keys: Any, *, width: int = 120, in_one_line: bool = False) -> str:
    writer, text = YAML(typ="safe", pure=True), io.StringIO()
    writer.Representer = _Representer
    writer.default_flow_style, writer.width = in_one_line or None, 10**6 if in_one_line else width
    writer.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    writer.dump(keys, text)
    return text.getvalue()


def parse_yaml(text: str) -> Any:
    """Nested dictionaries and lists of strings, with None for a value that is left out."""
    text = text.replace("\N{NO-BREAK SPACE}", " ")  # it comes unseen with text that is pasted from a page
    try:
        root = YAML(typ="base", pure=True).compose(_SPACING.sub(lambda m: (m[1] or "") + m[2].replace("\t", " "), text))
    except MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        hint = " (use spaces, not tabs)" if "'\\t'" in str(error.problem) else ""
        raise Refusal(f"{line}not YAML: {error.problem}{hint}") from None
    except (YAMLError, AssertionError):  # the second is for a %YAML line with an unknown version
        raise Refusal("not YAML 1.2 in UTF-8; save it in that encoding") from None
    except RecursionError:
        raise Refusal("nested too deeply") from None
    return None if root is None else _value(root, (), itertools.count())


def parse_value(text: str) -> Any:
    """One typed value. What starts with a sign of YAML's own, as `#50`, `---` or `!!!` do, stays text."""
    return parse_yaml(text) if re.match(r"""\s*([\w[{'"~]|$)""", text) else text.strip()


def _value(node: Node, path: tuple[str, ...], seen: Iterator[int], depth: int = 0) -> Any:
    """`seen` counts the values, so that aliases cannot multiply them without end."""
    if next(seen) > limits.YAML_VALUES or depth > _DEEPEST:
        raise _refusal(node, path[:1], "has too many values, or is nested too deeply")
    if isinstance(node, SequenceNode):
        return _as_list(node, [_value(item, path, seen, depth + 1) for item in node.value], path)
    if isinstance(node, ScalarNode):
        return None if node.style is None and node.value in _NULLS else node.value
    keys: dict[str, Any] = {}
    merged: dict[str, Any] = {}
    for before, (key, value) in zip([None, *node.value], node.value, strict=False):
        if not isinstance(key, ScalarNode):
            raise _refusal(key, path, "a key must be a word")
        if before and value.value == "" and _split_by_comma(before[1], key):
            raise _comma_in_value(before[1], key, (*path, before[0].value))
        if key.value in keys:
            raise _refusal(key, (*path, key.value), "this key is repeated")
        inner = _value(value, (*path, key.value), seen, depth + 1)
        if key.value != "<<":
            keys[key.value] = inner
            continue
        for part in inner if isinstance(inner, list) else [inner]:
            if not isinstance(part, dict):
                raise _refusal(key, path, "<< takes keys with values, or a list of such")
            merged = part | merged  # the earlier part wins
    return merged | keys


def _split_by_comma(left: Node, right: Node) -> bool:
    """Whether two values read as one, with a comma between digits."""
    return (
        isinstance(left, ScalarNode)
        and isinstance(right, ScalarNode)
        and left.end_mark.index + 1 == right.start_mark.index
        and re.fullmatch(r"-?\d+|.*:[A-Za-z]\d+", left.value) is not None
        and right.value.isdecimal()
    )


def _as_list(node: SequenceNode, items: list[Any], path: tuple[str, ...]) -> list[Any]:
    """`[30,40]` is two numbers, but `[1,7, 1,85]` is not four."""
    pairs = list(itertools.pairwise(node.value)) if node.flow_style else []
    if not (split := [(left, right) for left, right in pairs if _split_by_comma(left, right)]):
        return items
    if any(right.start_mark.index > left.end_mark.index + 1 for left, right in pairs):
        raise _comma_in_value(*split[0], path)
    if len(items) % 2 or len(split) < len(pairs) or items[0].lstrip("-") not in ("0", "1"):
        return items
    if len(items) > 2 and all(float(left) < float(right) for left, right in itertools.pairwise(items)):
        return items
    tight = TightList(items)
    tight.decimal = f"{items[0]}.{items[1]}"
    return tight


def decimal_comma(typed: str) -> str:
    return f"{quoted(typed)} looks like a decimal comma: use a point, or a space after the comma"


def _comma_in_value(left: Node, right: Node, path: tuple[str, ...]) -> Refusal:
    typed = f"{left.value},{right.value}"
    problem = f"{quoted(typed)} has a comma, so put it in quotes" if ":" in typed else decimal_comma(typed)
    return _refusal(left, path, problem)


def _refusal(node: Node, path: tuple[str, ...], problem: str) -> Refusal:
    return Refusal(": ".join(filter(None, (f"line {node.start_mark.line + 1}", ".".join(path), problem))))
