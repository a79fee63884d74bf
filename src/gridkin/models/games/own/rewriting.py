"""Where numba lacks a part of Python, or would silently differ from it, a rule's functions are rewritten."""

import ast
from collections.abc import Iterable
from typing import Any

import numba

from gridkin.core.compiled import checked


@numba.njit(error_model="python")  # type: ignore[untyped-decorator]
def _power(base: Any, exponent: Any) -> Any:
    if isinstance(base, int) and isinstance(exponent, int) and exponent < 0:
        raise ValueError("a whole number has no negative power here; write the base as a float, such as 2.0")
    return base * base if exponent == 2 else base**exponent


@checked
def _sum(values: Iterable[Any], total: Any = 0) -> Any:
    for value in values:
        total = total + value
    return total


@checked
def _any(values: Iterable[Any]) -> bool:
    return len([1 for value in values if value]) > 0


@checked
def _all(values: Iterable[Any]) -> bool:
    return len([1 for value in values if not value]) == 0


@checked
def _if_set(value: Any, is_set: bool) -> Any:
    if not is_set:
        raise NameError("a variable is read before it is set")
    return value


NAMES = {"_power": _power, "_if_set": _if_set, "sum": _sum, "any": _any, "all": _all}  # for a rule's module


class _Expressions(ast.NodeTransformer):
    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> ast.AST:
        self.generic_visit(node)
        return ast.copy_location(ast.ListComp(node.elt, node.generators), node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.op, ast.Pow) or not any(isinstance(part, ast.Name) for part in ast.walk(node)):
            return node
        return ast.copy_location(ast.Call(ast.Name("_power", ast.Load()), [node.left, node.right], []), node)


def _stored(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)}


def _flags(names: Iterable[str], value: bool) -> list[ast.stmt]:
    return [ast.Assign([ast.Name(f"_{name}_is_set", ast.Store())], ast.Constant(value)) for name in sorted(names)]


class _UnsetVariables(ast.NodeTransformer):
    """Compiled code reads a variable that was never set as zero. So each that is in doubt gets a flag."""

    def __init__(self, names: set[str]) -> None:
        self._names = names

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id not in self._names or not isinstance(node.ctx, ast.Load):
            return node
        flag = ast.Name(f"_{node.id}_is_set", ast.Load())
        return ast.copy_location(ast.Call(ast.Name("_if_set", ast.Load()), [node, flag], []), node)

    def visit_Assign(self, node: ast.Assign | ast.AnnAssign) -> list[ast.AST]:
        targets = node.targets if isinstance(node, ast.Assign) else [node.target] if node.value else []
        return [self.generic_visit(node), *_flags(_stored(ast.Tuple(list(targets))) & self._names, True)]

    visit_AnnAssign = visit_Assign

    def visit_AugAssign(self, node: ast.AugAssign) -> list[ast.AST]:
        reads = [ast.copy_location(ast.Name(name, ast.Load()), node) for name in _stored(node.target)]
        return [*(ast.copy_location(ast.Expr(self.visit(read)), node) for read in reads), self.generic_visit(node)]

    def visit_For(self, node: ast.For) -> ast.AST:
        self.generic_visit(node)
        node.body[:0] = _flags(_stored(node.target) & self._names, True)
        return node

    def visit_ListComp(self, node: ast.ListComp) -> ast.AST:
        return _UnsetVariables(self._names - _stored(node)).generic_visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.Lambda) -> ast.AST:
        return node

    visit_Lambda = visit_FunctionDef


def _in_doubt(function: ast.FunctionDef) -> set[str]:
    """Its variables that are first set in a branch or a loop."""
    certain, doubtful = {argument.arg for argument in function.args.args}, set[str]()
    for statement in function.body:
        if isinstance(statement, ast.Assign):
            certain |= _stored(ast.Tuple(statement.targets)) - doubtful
        doubtful |= _stored(statement) - certain
    return doubtful - {node.target.id for node in ast.walk(function) if isinstance(node, ast.NamedExpr)}


def rewrite(function: ast.FunctionDef, *, compiled: bool) -> None:
    _Expressions().visit(function)
    if compiled:
        _UnsetVariables(names := _in_doubt(function)).generic_visit(function)
        function.body[:0] = _flags(names, False)
