"""The formulas under a study's `set`, such as `1 + r`. Python parses them, and they are computed exactly, never run."""

import ast
import operator
import re
from collections.abc import Callable
from fractions import Fraction

from gridkin.core.errors import Refusal, quoted
from gridkin.core.numbers import exact

Formula = Callable[[Fraction], Fraction]
_QUANTITY = "quantity_"  # stands for its name, which may be `lambda` or `b/c`
_LONGEST, _HIGHEST_POWER = 200, 100


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if abs(exponent) > _HIGHEST_POWER or max(abs(base.numerator), base.denominator) > 10**_HIGHEST_POWER:
        raise OverflowError
    return exact(base**exponent)


_OPERATIONS: dict[type[ast.AST], Callable[..., Fraction]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: _power,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}


def _compile(node: ast.expr, source: str) -> Formula:
    """Raises ValueError."""
    if isinstance(node, ast.Name) and node.id == _QUANTITY:
        return lambda quantity: quantity
    if isinstance(node, ast.Constant):
        number = exact(ast.get_source_segment(source, node))
        return lambda _: number
    if isinstance(node, ast.BinOp | ast.UnaryOp) and (operation := _OPERATIONS.get(type(node.op))):
        operands = [node.left, node.right] if isinstance(node, ast.BinOp) else [node.operand]
        parts = [_compile(operand, source) for operand in operands]
        return lambda quantity: operation(*(part(quantity) for part in parts))
    raise ValueError(source)


def read_formula(name: str, typed: object) -> Formula:
    factor = rf"(?![eE][-+]?\d){re.escape(name)}(?!\w)"  # not the exponent of 1e-3
    source = re.sub(rf"(?<![\w.])([\d.]+) *(?={factor})", r"\1*", str(typed).strip())  # 2r is 2*r
    source = re.sub(rf"(?<![\w.]){re.escape(name)}(?!\w)", _QUANTITY, source)
    source = source.replace("−", "-").replace("×", "*").replace("^", "**")
    try:
        if len(str(typed)) > _LONGEST:
            raise ValueError(source)
        formula = _compile(ast.parse(source, mode="eval").body, source)
    except (SyntaxError, ValueError):
        allowed = f"numbers, {name}, + - * / ** and brackets, as in 1 + 2*{name}"
        raise Refusal(f"{quoted(typed)} is not a formula in {name}; use {allowed}") from None

    def checked(quantity: Fraction) -> Fraction:
        try:
            return formula(quantity)
        except (ArithmeticError, ValueError):
            raise Refusal(f"{quoted(typed)} has no value at {name} = {float(quantity):g}, or too large a one") from None

    return checked
