"""Numbers as people type them, as field types."""

import math
import numbers
import re
from fractions import Fraction
from functools import lru_cache
from typing import Annotated

from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator, WithJsonSchema

from gridkin.core.errors import quoted

_TOLERANCE = Fraction(1, 10**12)
_DECIMAL = r"[-+]?(?:\d[\d_]{0,39}\.?\d{0,40}|\.\d{1,40})(?:[eE](?:\+?\d{1,2}|-\d{1,3}))?"


def _simplest_between(low: Fraction, high: Fraction) -> Fraction:
    whole = math.ceil(low)
    if whole <= high:
        return Fraction(whole)
    return whole - 1 + 1 / _simplest_between(1 / (high - whole + 1), 1 / (low - whole + 1))


@lru_cache(maxsize=4096)
def simplest(number: Fraction) -> Fraction:
    """The fraction with the smallest denominator within 1e-12 of `number`."""
    return _simplest_between(number - _TOLERANCE, number + _TOLERANCE)


def as_typed(value: object) -> Fraction:
    """The number that `value` spells, with no rounding: `1.8`, `"1e-2"`, `"23/3"`."""
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        if max(abs(int(value.numerator)), int(value.denominator)) < 10**140:
            return Fraction(int(value.numerator), int(value.denominator))
        raise ValueError("the number has too many digits")
    if not isinstance(value, str | numbers.Number):
        raise ValueError(f"expected a number, not {quoted(value)}")
    return _from_text(str(value))


@lru_cache(maxsize=4096)  # a sweep reads the same few numbers for every run
def _from_text(value: str) -> Fraction:
    text = value.strip().replace("−", "-")
    if match := re.fullmatch(rf"({_DECIMAL})(?:\s*/\s*({_DECIMAL}))?", text):
        if (divisor := Fraction(match[2] or 1)) == 0:
            raise ValueError(f"{quoted(value)} divides by zero")
        return Fraction(match[1]) / divisor
    if re.fullmatch(r"[-+]?[\d.]*(,\d+)+([eE][-+]?\d+)?", text):
        raise ValueError(f"{quoted(value)} has a comma: use a point for a decimal comma, and nothing between thousands")
    raise ValueError(f"expected a number, not {quoted(value)}")


def exact(value: object) -> Fraction:
    """A fraction is itself, and a decimal is the simplest fraction within 1e-12 of it."""
    number = as_typed(value)
    return number if isinstance(value, numbers.Rational) or "/" in str(value) else simplest(number)


@lru_cache(maxsize=4096)
def spelled(number: Fraction) -> int | float | str:
    """The plainest JSON value that `exact` reads back as `number`."""
    if number.denominator == 1:
        return number.numerator
    decimal = float(number)
    return decimal if Fraction(repr(decimal)) == number == simplest(number) else str(number)


def _whole(value: object) -> int:
    if type(value) is int and abs(value) < 10**140:
        return value
    if (number := as_typed(value)).denominator != 1:
        raise ValueError(f"expected a whole number, not {quoted(value)}")
    return number.numerator


def _real(value: object) -> float:
    return value if type(value) is float and math.isfinite(value) else float(as_typed(value))


Exact = Annotated[
    Fraction,
    PlainValidator(exact),
    PlainSerializer(spelled),
    WithJsonSchema({"type": ["number", "string"], "format": "fraction"}),
]
# Bounds come before the validator, so that pydantic puts them in the schema.
WHOLE, REAL = BeforeValidator(_whole), BeforeValidator(_real)
Natural = Annotated[int, Field(ge=0), WHOLE]
Positive = Annotated[int, Field(ge=1), WHOLE]
Chance = Annotated[float, Field(ge=0, le=1), REAL]
