"""Mistakes in a rule that would raise no error, but give a wrong run or one that cannot be repeated.

These checks protect against mistakes. They do not make a stranger's code safe: see `models/trust.py`.
"""

import ast
import difflib
from collections.abc import Iterator

from gridkin.core.errors import quoted
from gridkin.models.games.own.declarations import FUNCTIONS, Declarations, Settings
from gridkin.models.games.own.errors import refusal_at

Problem = tuple[ast.stmt | ast.expr, str]
_MODULES = ("math", "numpy", "gridkin", "__future__")
_FOR_DEBUGGING = ("pdb", "ipdb", "debugpy", "IPython")
_READERS = ("open", "eval", "exec", "input", "__import__", "load", "loadtxt", "genfromtxt", "fromfile", "memmap")
_OTHER_DRAWS = "these draws could not be repeated; use me.random(), me.random_below(n) or me.random_normal()"


def _imported(node: ast.AST) -> list[str]:
    if isinstance(node, ast.ImportFrom):
        return [f"{node.module}.{alias.name}" for alias in node.names]
    return [alias.name for alias in node.names] if isinstance(node, ast.Import) else []


def _outside_influences(rule: Declarations) -> Iterator[Problem]:
    imports = [node for node in rule.nodes() if isinstance(node, ast.Import | ast.ImportFrom)]
    modules = {alias.asname or alias.name.partition(".")[0] for node in imports for alias in node.names}
    own = {node.name for node in rule.nodes() if isinstance(node, ast.FunctionDef)}
    allowed = _MODULES if rule.settings.compiled else _MODULES + _FOR_DEBUGGING
    for node in imports:
        for parts in (name.split(".") for name in _imported(node)):
            if "random" in parts or parts == ["numpy", "*"]:
                yield node, _OTHER_DRAWS if "random" in parts else "write `import numpy as np`"
            elif parts[0] not in allowed:
                yield node, f"a rule may import only math and numpy; copy what you need of {parts[0]} into this file"
    for part in rule.nodes():
        match part:
            case ast.Attribute(ast.Name(module), "random") if module in modules:
                yield part, _OTHER_DRAWS
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) if name in _READERS and name not in own:
                yield part, "a run must follow from the rule's text alone, so write the values into this file"
            case ast.Call(ast.Name("empty" | "empty_like") | ast.Attribute(attr="empty" | "empty_like")):
                yield part, "such an array starts with any values; use np.zeros"
            case ast.Global():
                yield part, "a rule keeps nothing between turns but its `numbers`; declare this there"


def _texts(node: ast.AST) -> Iterator[ast.Constant]:
    """Those that are used as values, and not in a message or a docstring."""
    match node:
        case ast.Raise() | ast.Expr(ast.Constant() | ast.Call(ast.Name("print"))) | ast.JoinedStr() | ast.arg():
            return
        case ast.Constant(str()):
            yield node
    for child in [node.test] if isinstance(node, ast.Assert) else ast.iter_child_nodes(node):
        yield from _texts(child)


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Without those of any function inside it."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.FunctionDef):
            yield from (child, *_own_nodes(child))


def _misuses(rule: Declarations) -> Iterator[Problem]:
    called = {node.id for node in rule.nodes() if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
    for statement in rule.statements:
        match statement:
            case ast.FunctionDef(name):
                for text in _texts(statement):
                    yield text, f"{quoted(text.value)} is text, and a strategy is a number: {rule.settings.codes}"
                if statement.decorator_list:
                    yield statement, "a function needs no decorator here, since gridkin compiles it"
                known: tuple[str, ...] = FUNCTIONS
            case ast.Assign([ast.Name(name)]):
                known = tuple(Settings.model_fields)
            case _:
                continue
        if name not in (*known, *called) and (meant := difflib.get_close_matches(name.casefold(), known, cutoff=0.8)):
            yield statement, f"nothing uses {name}; did you mean {meant[0]!r}?"
    for node in rule.nodes():
        match node:
            case ast.Call(ast.Name(name)) if name in rule.functions:
                yield node, f"gridkin calls {name} itself{'; write `me.score`' if name == 'score' else ''}"
    for name, function in rule.functions.items():
        for node in _own_nodes(function) if name != "score" else ():
            if isinstance(node, ast.Return) and getattr(node.value, "value", node.value) is not None:
                yield node, f"{name} returns nothing; to change the site, write `me.strategy = ...`"


def check_rule(rule: Declarations) -> None:
    for node, problem in (*_outside_influences(rule), *_misuses(rule)):
        raise refusal_at(rule.source, node.lineno, problem)
