"""Where numba lacks a part of Python, or would silently differ from it, a rule's functions are rewritten."""

import ast
from collections.abc import Iterable

from gridkin.models.games.own import stand_ins

NAMES = {"_stand_ins": stand_ins, "sum": stand_ins.sum_of, "any": stand_ins.any_of, "all": stand_ins.all_of}
_TAKE_SHAPES = ("zeros", "ones", "full", "reshape", "concatenate", "stack", "hstack", "vstack")  # of NumPy's functions
_MAY_GIVE_NAN = ("log", "log2", "log10", "log1p", "sqrt")


def _call(name: str, at: ast.expr, *arguments: ast.expr) -> ast.expr:
    function = ast.Attribute(ast.Name("_stand_ins", ast.Load()), name, ast.Load())
    return ast.copy_location(ast.Call(function, list(arguments), []), at)


class _Expressions(ast.NodeTransformer):
    def __init__(self, numpy: set[str], compiled: bool) -> None:
        """`numpy` has the names by which the rule knows that module."""
        self._numpy, self._compiled = numpy, compiled

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> ast.AST:
        self.generic_visit(node)
        return ast.copy_location(ast.ListComp(node.elt, node.generators), node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.op, ast.Pow) and any(isinstance(part, ast.Name) for part in ast.walk(node)):
            return _call("power", node, node.left, node.right)
        return _call("a_number", node, node) if isinstance(node.op, ast.Div) else node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        """Each use of a site is a new object, so `is` must compare as `==` does."""
        self.generic_visit(node)
        if not any(isinstance(side, ast.Constant) for side in (node.left, *node.comparators)):
            node.ops = [{ast.Is: ast.Eq(), ast.IsNot: ast.NotEq()}.get(type(op), op) for op in node.ops]
        return node if self._compiled else _call("plain_truth", node, node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.Call(ast.Name("max" | "min" as name), [items], [ast.keyword("key", key)]):
                item = key.args.args[0].arg if isinstance(key, ast.Lambda) else "_item"
                value = key.body if isinstance(key, ast.Lambda) else ast.Call(key, [ast.Name(item, ast.Load())], [])
                loop = ast.comprehension(ast.Name(item, ast.Store()), items, [], 0)
                pairs = ast.ListComp(ast.Tuple([value, ast.Name(item, ast.Load())], ast.Load()), [loop])
                return _call("first_with_most", node, pairs, ast.Constant(name == "max"))
            case ast.Call(ast.Attribute(ast.Name(module), name)) if module in self._numpy and name not in _TAKE_SHAPES:
                node.args = [_call("as_array", argument, argument) for argument in node.args]
                if name == "clip" and not node.keywords:
                    return _call("clip", node, *node.args)
                if name == "array":  # which numba cannot apply to an array
                    node.func.attr = "asarray"  # type: ignore[attr-defined]
                    return ast.copy_location(ast.Call(ast.Attribute(node, "copy", ast.Load()), [], []), node)
        may_give_nan = getattr(node.func, "attr", getattr(node.func, "id", None)) in _MAY_GIVE_NAN
        return _call("a_number", node, node) if may_give_nan else node

    def _for_target(self, target: ast.expr, value: ast.expr) -> ast.expr:
        match target, value:
            case ast.Tuple(targets), ast.Tuple(values) if len(targets) == len(values):
                return ast.Tuple(list(map(self._for_target, targets, values)), ast.Load())
            case ast.Attribute(attr="strategy"), _:
                return _call("a_strategy", value, value)
            case ast.Subscript(container), _ if not any(isinstance(part, ast.Call) for part in ast.walk(container)):
                return _call("fitting", value, container, value)
        return value

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        self.generic_visit(node)
        for target in node.targets:
            node.value = self._for_target(target, node.value)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.target, ast.Subscript):
            as_float = ast.copy_location(ast.BinOp(node.value, ast.Mult(), ast.Constant(1.0)), node.value)
            node.value = self._for_target(node.target, as_float if isinstance(node.op, ast.Div) else node.value)
        return node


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
        return _call("if_set", node, node, ast.Name(f"_{node.id}_is_set", ast.Load()))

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


def rewrite(module: ast.Module, *, compiled: bool) -> None:
    imports = (alias for node in module.body if isinstance(node, ast.Import) for alias in node.names)
    numpy = {alias.asname or alias.name for alias in imports if alias.name == "numpy"}
    for function in module.body:
        if isinstance(function, ast.FunctionDef):
            _Expressions(numpy, compiled).visit(function)
            if compiled:
                _UnsetVariables(names := _in_doubt(function)).generic_visit(function)
                function.body[:0] = _flags(names, False)
