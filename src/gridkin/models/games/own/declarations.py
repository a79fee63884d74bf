"""What a rule's text declares. It is read, and never run, so that a cube from anyone can be opened."""

import ast
import math
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal, NamedTuple, Self

import numpy as np
from pydantic import AfterValidator, Field, TypeAdapter, ValidationError, model_validator

from gridkin.core import limits
from gridkin.core.errors import Refusal, quoted, suggestion
from gridkin.core.keys import WORD, Section, fold
from gridkin.core.numbers import REAL, WHOLE, Chance
from gridkin.models.games.own.errors import refusal_at
from gridkin.models.games.player import Player
from gridkin.models.games.scores import Floats
from gridkin.models.games.start_keys import Name
from gridkin.models.trust import RuleSource

FUNCTIONS = ("score", "update", "start")
Real = Annotated[float, REAL]
# A parameter reaches the engine as a float.
TYPES: dict[str, Any] = {
    "float": Real,
    "int": Annotated[int, Field(gt=-(2**53), lt=2**53), WHOLE],
    "bool": bool,
    "Chance": Chance,
}
_TAKEN_NAMES = ("kinds", "cluster_size", "colour_blind")  # by colourings and summaries


def _as_table(given: Any) -> Floats:
    try:
        table = np.array(given)
    except ValueError:
        table = np.array(None)
    if table.dtype.kind not in "biuf" or not table.size or not np.isfinite(table).all():
        raise ValueError(f"expected a number, or a table with rows of equal length, not {quoted(given)}")
    return table.astype(float)


class Settings(Section):
    """The names that a rule's file may give values to."""

    strategies: tuple[Name, ...] | None = None
    numbers: dict[str, Annotated[Any, AfterValidator(_as_table)]] = {}
    ranges: dict[str, tuple[Real, Real]] = {}
    defaults: dict[str, Any] = {}
    game: Annotated[Literal["public_goods"], WORD] | None = None
    compiled: bool = True

    @cached_property
    def entries(self) -> list[tuple[str, str]]:
        """Each of a site's numbers in order: the name that is declared, and its own, such as `q` and `q_0_1`."""
        tables = self.numbers.items()
        return [(name, "_".join(map(str, (name, *at)))) for name, table in tables for at in np.ndindex(table.shape)]

    @property
    def codes(self) -> str:
        """In words."""
        names = self.strategies or ("the first strategy", "the second")
        return ", ".join(f"{code} is {name}" for code, name in enumerate(("empty", *names)))

    @model_validator(mode="after")
    def _check_numbers(self) -> Self:
        if (count := sum(table.size for table in self.numbers.values())) > limits.NUMBERS:
            raise ValueError(f"numbers: {count:,} for each site are past the limit of {limits.NUMBERS}")
        folded = [fold(entry) for _, entry in self.entries]
        for name, entry in self.entries:
            if not re.fullmatch(r"[^\W\d_]\w{0,29}", name):
                raise ValueError(
                    f"numbers: {quoted(name)} is no name: use a letter, then up to 29 letters, digits or _"
                )
            if (
                name in dir(Player)
                or name in Player._fields
                or fold(entry) in _TAKEN_NAMES
                or folded.count(fold(entry)) > 1
            ):
                raise ValueError(f"numbers: the name {quoted(entry)} is taken; choose another")
        for name, (low, high) in self.ranges.items():
            if name not in (*self.numbers, "score"):
                raise ValueError(f"ranges: {quoted(name)} is not one of the numbers")
            if not 0 < high - low < math.inf:
                raise ValueError(f"ranges.{name}: give the lower end first, and then a higher one")
        return self


class Parameter(NamedTuple):
    name: str
    type: str  # one of `TYPES`
    default: Any
    help: str


@dataclass(frozen=True, eq=False)
class Declarations:
    source: RuleSource
    statements: list[ast.stmt]
    description: str
    settings: Settings
    functions: dict[str, ast.FunctionDef]  # those of `FUNCTIONS` that it has
    parameters: dict[str, Parameter]

    def nodes(self) -> Iterator[ast.AST]:
        return (node for statement in self.statements for node in ast.walk(statement))

    def uses(self, attribute: str) -> bool:
        return any(isinstance(node, ast.Attribute) and node.attr == attribute for node in self.nodes())

    @cached_property
    def has_scores(self) -> bool:
        """False for a rule such as rock-paper-scissors."""
        return self.functions.keys() - {"start"} != {"update"} or self.uses("score") or self.uses("payoff")

    @cached_property
    def plays_game(self) -> bool:
        """Whether it needs the payoffs of a built-in game."""
        is_named = bool(self.settings.game) or "payoff" in self.settings.defaults
        return is_named or self.uses("payoff") or (self.has_scores and "score" not in self.functions)


def parse(source: RuleSource) -> ast.Module:
    """Without any block under `if __name__ == "__main__"`, which is no part of the rule."""
    if len(source.text) > limits.RULE_CHARACTERS:
        raise Refusal(f"{source.name}: it is past the limit of {limits.RULE_CHARACTERS:,} characters")
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(source.text)
    except SyntaxError as error:
        raise refusal_at(source, error.lineno, f"this is not Python: {error.msg}") from None
    except (ValueError, RecursionError, MemoryError):
        raise refusal_at(source, None, "this is not Python, or it is nested too deeply") from None
    module.body = [statement for statement in module.body if not _is_main_block(statement)]
    return module


def _is_main_block(statement: ast.stmt) -> bool:
    match statement:
        case ast.If(test=ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")]), orelse=[]):
            return True
    return False


def _literal(source: RuleSource, node: ast.expr, what: str) -> Any:
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError, RecursionError, OverflowError):
        raise refusal_at(source, node.lineno, f"write {what} out in full, with no names and no calculation") from None


def _settings(source: RuleSource, statements: list[ast.stmt]) -> Settings:
    given, lines = {}, {}
    for statement in statements:
        match statement:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                if name in Settings.model_fields:
                    given[name], lines[name] = _literal(source, value, f"the value of {name}"), statement.lineno
    try:
        return Settings.parse(given)
    except Refusal as error:
        raise refusal_at(source, lines.get(re.split(r"\W", str(error))[0]), str(error)) from None


def _parameters(source: RuleSource, function: ast.FunctionDef) -> Iterator[tuple[int, Parameter]]:
    """Each with its line."""
    arguments, helps = function.args, dict(re.findall(r"(?m)^\s*(\w+): (.*)", ast.get_docstring(function) or ""))
    if not arguments.args or arguments.posonlyargs or arguments.kwonlyargs or arguments.vararg or arguments.kwarg:
        form = f"def {function.name}(me, rate: float = 0.1)"
        raise refusal_at(source, function.lineno, f"give it the site and then any parameters, as in `{form}`")
    defaults = [None] * len(arguments.args) + list(arguments.defaults)
    for argument, default in list(zip(arguments.args, defaults[-len(arguments.args) :], strict=True))[1:]:
        name, line = argument.arg, argument.lineno
        if argument.annotation is None or default is None:
            raise refusal_at(source, line, f"a parameter needs a type and a default, as in `{name}: float = 0.1`")
        kind = getattr(argument.annotation, "id", None) or getattr(argument.annotation, "attr", "")
        if kind not in TYPES:
            raise refusal_at(source, line, f"the type of {name} is not known; {suggestion(kind, TYPES)}")
        try:
            value = TypeAdapter(TYPES[kind]).validate_python(_literal(source, default, f"the default of {name}"))
        except ValidationError:
            raise refusal_at(source, line, f"the default of {name} does not fit its type, {kind}") from None
        text = helps.get(name, "").strip()
        yield line, Parameter(name, kind, value, text[:1].upper() + text[1:])


def read_declarations(source: RuleSource) -> Declarations:
    module, parameters = parse(source), dict[str, Parameter]()
    functions = {
        node.name: node for node in module.body if isinstance(node, ast.FunctionDef) and node.name in FUNCTIONS
    }
    if not functions.keys() - {"start"}:
        raise refusal_at(source, None, "a rule needs a function named score or update")
    for function in functions.values():
        for line, parameter in _parameters(source, function):
            earlier = parameters.get(fold(parameter.name), parameter)
            if earlier._replace(help="") != parameter._replace(help=""):
                problem = f"{parameter.name} and the earlier {earlier.name} are one key, so they must be declared alike"
                raise refusal_at(source, line, problem)
            parameters[fold(parameter.name)] = parameter._replace(help=earlier.help or parameter.help)
    by_name = {parameter.name: parameter for parameter in parameters.values()}
    description = " ".join((ast.get_docstring(module) or "").split())
    return Declarations(source, module.body, description, _settings(source, module.body), functions, by_name)
