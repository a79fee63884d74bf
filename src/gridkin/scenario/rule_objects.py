"""A rule that is written in a notebook. It becomes the text of a file, so that it is stored and trusted alike."""

import ast
import inspect
import re
import sysconfig
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from gridkin.core.errors import Refusal
from gridkin.models import definition_of
from gridkin.models.trust import RuleSource


def _written_out(name: str, value: Any) -> str:
    def plain(part: Any) -> Any:
        if isinstance(part, Mapping):
            return {key: plain(item) for key, item in part.items()}
        if isinstance(part, list | tuple):
            return (list if isinstance(part, list) else tuple)(map(plain, part))
        return part.tolist() if isinstance(part, np.ndarray | np.generic) else part

    text = re.sub(r"(?<![\w'\"])inf\b", "1e999", repr(plain(value)))
    try:
        ast.literal_eval(text)
    except (ValueError, SyntaxError):
        raise Refusal(
            f"{name}: a function that is copied may use numbers, lists of numbers and functions, "
            f"not a {type(value).__name__}"
        ) from None
    return text


def _outer_names(code: CodeType) -> Iterator[str]:
    yield from (*code.co_names, *code.co_freevars)
    for inner in code.co_consts:
        yield from _outer_names(inner) if isinstance(inner, CodeType) else ()


def _is_installed(function: FunctionType) -> bool:
    """Such a function is imported, and not copied."""
    return function.__code__.co_filename.startswith(
        tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
    )


class _File:
    def __init__(self) -> None:
        self.values: dict[str, Any] = {}
        self.imports: list[str] = []
        self.constants: list[str] = []
        self.functions: list[str] = []

    def add(self, name: str, value: Any) -> None:
        """With all that it uses."""
        if name in self.values:
            if self.values[name] is not value:
                raise Refusal(f"{name}: the rule has two different things of this name; rename one")
            return
        self.values[name] = value
        home = "numpy" if isinstance(value, np.ufunc) else getattr(value, "__module__", None)
        if isinstance(value, ModuleType):
            self.imports.append(f"import {value.__name__}" + (f" as {name}" if name != value.__name__ else ""))
        elif isinstance(value, FunctionType) and not _is_installed(value):
            self._add_function(name, value)
        elif callable(value) and home and hasattr(value, "__name__"):
            alias = f" as {name}" if name != value.__name__ else ""
            self.imports.append(f"from {home} import {value.__name__}{alias}")
        elif isinstance(value, np.ndarray):
            self.imports.append("import numpy")
            self.constants.append(f"{name} = numpy.array({_written_out(name, value)})")
        else:
            self.constants.append(f"{name} = {_written_out(name, value)}")

    def _add_function(self, name: str, function: FunctionType) -> None:
        try:
            text = textwrap.dedent(inspect.getsource(function))
            (tree,) = ast.parse(text).body
        except (OSError, SyntaxError, ValueError):
            tree = None
        if not isinstance(tree, ast.FunctionDef):
            raise Refusal(f"{name}: its text cannot be found; write it with `def`, in a notebook or in a file")
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        outside = function.__globals__ | {free: cell.cell_contents for free, cell in cells}
        in_header = {node.id for node in ast.walk(tree.args) if isinstance(node, ast.Name)}
        in_body = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        for used in sorted((in_header | in_body & set(_outer_names(function.__code__))) & outside.keys()):
            if used == "Chance":
                self.imports.append("from gridkin import Chance")
            else:
                self.add(used, outside[used])
        self.functions.append(re.sub(rf"def\s+{tree.name}\b", f"def {name}", text, count=1).rstrip())

    def text(self) -> str:
        head = "\n\n".join(filter(None, ("\n".join(sorted(set(self.imports))), "\n".join(self.constants))))
        return "\n\n\n".join(filter(None, (head, *self.functions))) + "\n"


def text_of_function(function: Callable[..., Any]) -> str:
    """A file that has it under its own name, with all that it uses."""
    (file := _File()).add(getattr(function, "__name__", "function"), function)
    return file.text()


class Rule(RuleSource):
    """A rule of your own, to give as a scenario's `model`. The arguments are the names that a rule's file may have.

    It copies the text of the functions, and the constants and functions that they use, as they are now.
    """

    def __init__(
        self,
        *,
        score: Callable[..., float] | None = None,
        update: Callable[..., None] | None = None,
        start: Callable[..., None] | None = None,
        strategies: Sequence[str] | None = None,
        numbers: Mapping[str, Any] | None = None,
        ranges: Mapping[str, Sequence[float]] | None = None,
        defaults: Mapping[str, Any] | None = None,
        game: str | None = None,
        compiled: bool = True,
        name: str = "rule",
    ) -> None:
        file, given = _File(), dict[str, Any](strategies=strategies, numbers=numbers, ranges=ranges, defaults=defaults)
        given |= {
            "game": game,
            "compiled": None if compiled else False,
            "start": start,
            "score": score,
            "update": update,
        }
        for key, value in given.items():
            if value is not None:
                file.add(key, value)
        super().__init__(f"{name.removesuffix('.py')}.py", file.text())
        definition_of(self)  # so that a mistake shows at once

    @property
    def source(self) -> str:
        """The text of the rule's file."""
        return self.text

    def __repr__(self) -> str:
        return f"<gridkin.Rule {self.name}, digest {self.digest[:8]}>"
