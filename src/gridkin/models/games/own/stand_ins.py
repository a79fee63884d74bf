"""The functions that `rewriting.py` puts into a rule. Each does the same whether or not the rule is compiled."""

from collections.abc import Callable, Iterable
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core.errors import TypingError
from numba.extending import overload

from gridkin.core.compiled import checked

NOT_A_NUMBER = "the result is not a number (NaN), as for infinity over infinity or the root of a negative number"
NOT_A_STRATEGY = "a strategy is a whole number such as 1 or 2, and not true, false or a fraction"
CUTS_FRACTION = "this list holds whole numbers, and would cut off a fraction; start it with floats, such as [0.0, 0.0]"
_INLINE = {"forceinline": True, "_nrt": True}


def _in_kernels(function: Callable[..., Any]) -> Callable[[Callable[..., Any]], Any]:
    """Give a function another body in compiled code, chosen by the types of its arguments."""
    decorate: Callable[[Callable[..., Any]], Any] = overload(function, jit_options=_INLINE, strict=False)
    return decorate


def a_number(value: Any) -> Any:
    if np.any(value != value):
        raise ValueError(NOT_A_NUMBER)
    return value


@_in_kernels(a_number)
def _(value: Any) -> Any:
    def of_one(value: Any) -> Any:
        if value != value:
            raise ValueError(NOT_A_NUMBER)
        return value

    return a_number if isinstance(value, types.Array) else of_one


@numba.njit(error_model="python")  # type: ignore[untyped-decorator]
def power(base: Any, exponent: Any) -> Any:
    """Compiled for Python too, which would round some powers otherwise."""
    return _power(base, exponent)


def _power(base: Any, exponent: Any) -> Any: ...


@_in_kernels(_power)
def _(base: Any, exponent: Any) -> Any:
    def of_whole_numbers(base: Any, exponent: Any) -> Any:
        if exponent < 0 or abs(float(base)) ** exponent >= 2.0**63:
            raise ValueError("this power is no whole number below 2**63; write the base as a float, such as 2.0")
        return base**exponent

    if isinstance(base, types.Integer) and isinstance(exponent, types.Integer):
        return of_whole_numbers
    if isinstance(exponent, types.Float):  # a compiler that saw a constant 2 would multiply
        return lambda base, exponent: a_number(1.0 * base * base if exponent == 2 else base**exponent)
    return lambda base, exponent: a_number(base**exponent)


def as_array(value: Any) -> Any:
    """numba's NumPy takes no lists."""
    return np.array(value) if isinstance(value, list) else value


@_in_kernels(as_array)
def _(value: Any) -> Any:
    return (lambda value: np.array(value)) if isinstance(value, types.List) else lambda value: value


def fitting(container: Any, value: Any) -> Any:
    """A value for an entry of a list. In compiled code, a list of whole numbers would cut off its fraction."""
    return value


@_in_kernels(fitting)
def _(container: Any, value: Any) -> Any:
    entries = container.dtype if isinstance(container, types.List) else None
    if isinstance(entries, types.Integer | types.Boolean) and isinstance(value, types.Float):
        raise TypingError(CUTS_FRACTION)
    return fitting


def a_strategy(value: Any) -> Any:
    if isinstance(value, bool | np.bool_) or (isinstance(value, float) and value % 1):
        raise ValueError(NOT_A_STRATEGY)
    return value


@_in_kernels(a_strategy)
def _(value: Any) -> Any:
    def whole(value: Any) -> Any:
        if value % 1:
            raise ValueError(NOT_A_STRATEGY)
        return value

    if isinstance(value, types.Boolean):
        raise TypingError(NOT_A_STRATEGY)
    return whole if isinstance(value, types.Float) else lambda value: value


def plain_truth(value: Any) -> Any:
    """For a rule that is not compiled: NumPy's own true and true add up to true."""
    return bool(value) if isinstance(value, np.bool_) else value


@checked
def if_set(value: Any, is_set: bool) -> Any:
    if not is_set:
        raise NameError("a variable is read before it is set")
    return value


@checked
def clip(value: Any, low: Any, high: Any) -> Any:
    return np.minimum(np.maximum(value, low), high)


@checked
def first_with_most(pairs: list[tuple[Any, Any]], wants_most: bool) -> Any:
    """`max` or `min`, from pairs of a key and an item."""
    best, chosen = pairs[0]
    for key, item in pairs:
        if key > best if wants_most else key < best:
            best, chosen = key, item
    return chosen


@checked
def sum_of(values: Iterable[Any], total: Any = 0) -> Any:
    for value in values:
        total = total + value
    return total


@checked
def any_of(values: Iterable[Any]) -> bool:
    return len([1 for value in values if value]) > 0


@checked
def all_of(values: Iterable[Any]) -> bool:
    return len([1 for value in values if not value]) == 0
