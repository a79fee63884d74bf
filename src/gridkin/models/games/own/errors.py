"""An error in a rule, as the user's own line and a plain reason."""

import ast
import re
import traceback
from typing import TYPE_CHECKING

from gridkin.core.errors import Refusal, quoted, suggestion
from gridkin.models.games.own.stand_ins import CUTS_FRACTION, NOT_A_NUMBER, NOT_A_STRATEGY
from gridkin.models.games.player import Player, Site
from gridkin.models.trust import RuleSource

if TYPE_CHECKING:
    from gridkin.models.games.own.declarations import Settings

# numba's names of types, and ours.
_KINDS = {
    r"(Player|Starter|Site)": "a site",
    r"Neighbours": "a list of sites",
    r"(readonly )?array|Array": "a table",
    r"u?int|Literal\[int|IntegerLiteral": "a whole number",
    r"float": "a float",
    r"bool|Literal\[bool": "true or false",
    r"none": "None",
    r"(reflected )?list|LiteralList": "a list",
    r"(reflected )?set": "a compiled set",
    r"(Uni)?Tuple": "a tuple",
    r"BoundFunction|Function|type\(": "a function with no () after it",
}


def refusal_at(source: RuleSource, line: int | None, problem: str) -> Refusal:
    if not line or line > len(lines := source.text.split("\n")):
        return Refusal(f"{source.name}: {problem}")
    code = lines[line - 1].strip()
    shown = code[:100] if code.isprintable() else quoted(code)
    return Refusal(f"{source.name}, line {line}: {problem}{'' if problem.endswith('?') else '.'} The line is: {shown}")


def _kind(name: str) -> str:
    return next((words for pattern, words in _KINDS.items() if re.match(pattern, name.strip())), "a value of this kind")


def _kinds(names: str) -> list[str]:
    """Of a list of types, which may have lists in their own brackets."""
    while (plainer := re.sub(r"\([^()]*\)|\[(?!int|bool)[^][]*\]|<[^<>]*>", "", names)) != names:
        names = plainer
    return [_kind(name) for name in names.split(",")]


def _offered(settings: "Settings") -> list[str]:
    return [*settings.numbers, "site", *(name for name in dir(Player) if not name.startswith("_"))]


def _no_such_name(name: str, settings: "Settings") -> str:
    if name in dir(Player) and name not in dir(Site):
        return f"a score may only look, so it cannot use {name}{'; use payoff' if name == 'score' else ''}"
    return f"a site has no {quoted(name)}; {suggestion(name, _offered(settings))}"


def _cannot_be_set(name: str, settings: "Settings") -> str:
    if name in settings.numbers and settings.numbers[name].shape:
        return f"a table is set by its entries; to set them all, write `me.{name}[:] = ...`"
    if name in (*settings.numbers, "strategy"):
        return f"a score changes nothing, so it cannot set {name}"
    if name in _offered(settings):
        return f"{name} cannot be set"
    return f"{quoted(name)} is not in `numbers`; {suggestion(name, ['strategy', *settings.numbers])}"


def _reason(message: str, settings: "Settings") -> str | None:
    """For a message of numba's, or of Python's about a site."""
    site = r"(?:Player|Starter|Site)\w*"
    if found := re.search(
        rf"Unknown attribute '(\w+)' of type {site}|'{site}' object has no attribute '(\w+)'", message
    ):
        return _no_such_name(found[1] or found[2], settings)
    if found := re.search(rf"(\w+) cannot be set here|Cannot resolve setattr: \({site}.*\)\.(\w+) =", message):
        return _cannot_be_set(found[1] or found[2], settings)
    if found := re.search(r"Unknown attribute '(\w+)' of type (.*)", message):
        return f"{found[1]} cannot be compiled" if "Module" in found[2] else f"{_kind(found[2])} has no {found[1]!r}"
    if "no strategy of that number" in message:
        return f"there is no strategy of that number; {settings.codes}"
    if "math domain error" in message:
        return NOT_A_NUMBER
    if ours := next((reason for reason in (CUTS_FRACTION, NOT_A_STRATEGY) if reason in message), None):
        return ours
    if "float() argument" in message and "NoneType" in message:
        return "a number is needed and there is None; a score must return a number on every path"
    if found := re.search(r"name '\w+' is not defined", message):
        return found[0]
    if found := re.search(r"cannot access (?:local|free) variable '(\w+)'", message):
        return f"{found[1]} is read before it is set"
    if found := re.search(r"Untyped global name '(\w+)'", message):
        return f"{found[1]} cannot be compiled; use numbers, lists of numbers, and functions from this file"
    if found := re.search(r"Cannot unify (.*) and (.*) for '(\w*)", message):
        return f"{found[3] or 'a value'} is {_kind(found[1])} in one place and {_kind(found[2])} in another"
    if found := re.search(r"Cannot cast (.*) to (\w+)", message):
        return f"{_kind(found[1])} stands where a number is needed"
    if re.search(r"(?i)>>> setitem\(readonly|cannot modify readonly|is read-only", message):
        return "this table cannot be changed: a score changes nothing, and only `numbers` last between turns"
    if found := re.search(r">>> [gs]etitem\((.*)\)", message):
        if (indexed := _kinds(found[1])[0]) not in ("a table", "a list", "a tuple", "a list of sites"):
            return f"{indexed} cannot take an index"
        return "it needs one whole number as the index for each dimension; for a float, write int(...)"
    if found := re.search(r">>> (\w+)\((.*)\)", message):
        return f"{found[1].strip('_')} cannot be applied to {' and '.join(_kinds(found[2]))}"
    if found := re.search(r"Invalid use of (getiter )?(.*?) ?with (?:parameters|argument)", message):
        return "a loop cannot go over this" if found[1] else f"{_kind(found[2])} cannot be called like this"
    return None


def compiling_refusal(error: Exception, source: RuleSource, file: str, settings: "Settings", line: int) -> Refusal:
    """`file` is the rule's name in tracebacks. `line` serves if the error names none."""
    message, name = re.sub(r"\x1b\[[0-9;]*m", "", str(error)), re.escape(re.split(r"[/\\]", file)[-1])
    found = re.search(rf'{name}(?:", line | \()(\d+)', message)
    reason = _reason(message, settings) or "this cannot be compiled; write it with numbers, lists and loops"
    line = int(found[1]) if found else line
    if undefined := re.search(r"name '(\w+)' is not defined", message):  # numba names only the function
        uses = (node for node in ast.walk(ast.parse(source.text)) if getattr(node, "id", None) == undefined[1])
        line = min((use.lineno for use in uses if isinstance(use, ast.Name) and use.lineno >= line), default=line)
    return refusal_at(source, line, reason)


def running_refusal(error: Exception, source: RuleSource, file: str, settings: "Settings") -> Refusal:
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == file]
    reason = (
        _reason(str(error), settings)
        or re.sub(r"'(Player|Starter|Site)_\w+'", "'site'", str(error))
        or type(error).__name__
    )
    return refusal_at(source, lines[-1] if lines else None, reason)
