"""A trusted rule's file, run, with its functions made ready to compile.

Where compiled code and Python would differ, both are given one function of ours. So the history does not depend on
whether the rule is compiled.
"""

import ast
import linecache
import math
import sys
from functools import cache
from types import FunctionType, ModuleType
from typing import Any

import numba
import numpy as np

from gridkin.core.compiled import checked, inline
from gridkin.models.games.own.checks import check_rule
from gridkin.models.games.own.declarations import Declarations, parse
from gridkin.models.games.own.rewriting import NAMES, rewrite

# Python raises an error where compiled code gives an infinity, and NumPy has other versions of some.
_ROUNDED = (
    "exp",
    "expm1",
    "log",
    "log1p",
    "log2",
    "log10",
    "sqrt",
    "pow",
    "power",
    "hypot",
    "sin",
    "cos",
    "tan",
    "sinh",
    "cosh",
    "tanh",
)


@cache
def _as_compiled(function: Any) -> Any:
    return numba.njit(lambda *values: function(*values))


def _rounding_as_compiled(value: Any) -> Any:
    """For a rule that is not compiled."""
    if value is math or value is np:
        stand_in = ModuleType(value.__name__)
        stand_in.__getattr__ = lambda name: _rounding_as_compiled(getattr(value, name))  # type: ignore[method-assign]
        return stand_in
    name = getattr(value, "__name__", None)
    is_rounded = name in _ROUNDED and any(value is getattr(module, name, None) for module in (math, np))
    return _as_compiled(value) if is_rounded else value


def _as_constant(value: Any) -> Any:
    """Compiled code takes a list of numbers only as an array, and sees no change to one."""
    if isinstance(value, list | np.ndarray):
        try:
            table = np.array(value)
        except ValueError:
            return value
        if table.dtype.kind in "biuf":
            table.flags.writeable = False
            return table
    return value


class Functions:
    """Making one runs the file. Kernels can call its functions; Python calls them uncompiled."""

    def __init__(self, rule: Declarations, file: str) -> None:
        check_rule(rule)
        tree, text = parse(rule.source), rule.source.text
        rewrite(tree, compiled=rule.settings.compiled)
        linecache.cache[file] = len(text), None, text.splitlines(keepends=True), file
        # numba finds a function's module by name when it loads a kernel from the cache.
        module = ModuleType(f"gridkin_rule_{rule.source.digest[:20]}")
        sys.modules[module.__name__] = module
        names = vars(module)
        names |= NAMES
        exec(compile(ast.fix_missing_locations(tree), file, "exec"), names)
        for key, value in names.items():
            if isinstance(value, FunctionType) and value.__globals__ is names:
                names[key] = checked(value)
            else:
                names[key] = _as_constant(value if rule.settings.compiled else _rounding_as_compiled(value))
        self._rule, self._names = rule, names

    def with_parameters(self, name: str) -> Any:
        """One of the rule's functions, as a function of the site alone."""
        rule, given = self._rule, []
        for argument in rule.functions[name].args.args[1:]:
            kind = rule.parameters[argument.arg].type.replace("Chance", "float")
            given.append(f"{kind}(me._world.parameters[{list(rule.parameters).index(argument.arg)}])")
        names = {"__name__": self._names["__name__"], "function": self._names[name]}
        exec(f"def call_{name}(me): return function(me, {', '.join(given)})", names)
        return inline(names[f"call_{name}"])
