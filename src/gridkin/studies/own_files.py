"""The Python files that a study names: its measures and its module. Like a rule, they run only if trusted."""

import ast
import inspect
import linecache
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from gridkin.core.errors import Refusal, quoted, suggestion
from gridkin.core.geometry import Frame
from gridkin.models.model import Model
from gridkin.models.trust import RuleSource
from gridkin.scenario.rule_files import read_rule

_EXTRAS = ("numbers", "edges", "scenario")  # what a measure may ask for, by naming an argument so


def functions_in(source: RuleSource) -> dict[str, list[str]]:
    """Each with the names of its arguments that have no default. Nothing is run."""
    try:
        body = ast.parse(source.text).body
    except (SyntaxError, ValueError) as error:
        raise Refusal(f"{source.name}, line {getattr(error, 'lineno', 1)}: this is not Python") from None
    found = ((node.name, node.args) for node in body if isinstance(node, ast.FunctionDef))
    return {name: [one.arg for one in given.args[: len(given.args) - len(given.defaults)]] for name, given in found}


@contextmanager
def naming_lines(source: RuleSource) -> Iterator[None]:
    """The whole traceback goes to the job's log, and one line to the user."""
    try:
        yield
    except Refusal:
        raise
    except Exception as error:
        traceback.print_exc()
        lines = [
            line
            for frame, line in traceback.walk_tb(error.__traceback__)
            if frame.f_globals.get("_DIGEST") == source.digest
        ]
        where = f"{source.name}, line {lines[-1]}" if lines else source.name
        raise Refusal(f"{where}: {type(error).__name__}: {error}") from error


@lru_cache(maxsize=16)
def module_of(source: RuleSource) -> ModuleType:
    file, module = source.about_to_run(), ModuleType(f"gridkin_file_{source.digest[:20]}")
    linecache.cache[file] = len(source.text), None, source.text.splitlines(keepends=True), file
    sys.modules[module.__name__], vars(module)["_DIGEST"] = module, source.digest
    with naming_lines(source):
        exec(compile(source.text, file, "exec"), vars(module))
    return module


class OwnMeasure(NamedTuple):
    """A function of a lattice that gives a number. Its column has its name."""

    name: str
    source: RuleSource

    def of(self, frame: Frame, model: Model) -> float:
        function: Callable[..., Any] = getattr(module_of(self.source), self.name)
        state, numbers = (None if part is None else (part[0] if model.network else part).copy() for part in frame)
        extras = {
            "numbers": lambda: dict(
                zip(model.codes.numbers, np.moveaxis(numbers, -1, 0) if numbers is not None else (), strict=True)
            ),
            "edges": model.structure.edge_list,
            "scenario": model.scenario.dump,
        }
        wanted = list(inspect.signature(function).parameters)[1:]
        with naming_lines(self.source):
            # Signed and wide, so that a difference or a product of codes does not wrap around.
            value = function(
                np.asarray(state, np.int64), **{name: get() for name, get in extras.items() if name in wanted}
            )
        if np.ndim(value) or np.asarray(value).dtype.kind not in "biuf":
            raise Refusal(f"{self.source.name}: {self.name} must return one number, not {quoted(value)}")
        return float(value)


def read_measure(typed: str, folder: Path) -> OwnMeasure:
    """From `FILE.py:FUNCTION`."""
    file, _, name = (part.strip() for part in typed.rpartition(":"))
    if name not in (functions := functions_in(source := read_rule(folder / file))):
        raise Refusal(f"{source.name} has no function {quoted(name)}; {suggestion(name, functions)}")
    if not set(functions[name][1:]) <= set(_EXTRAS):
        raise Refusal(f"{source.name}: {name} takes the lattice, and then may take only {', '.join(_EXTRAS)}")
    return OwnMeasure(name, source)
