"""What a study varies: lists, exact ranges, keys that move together, and named cases."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Annotated, Any, NamedTuple, Self

from pydantic import Field, model_validator

from gridkin.core import limits
from gridkin.core.errors import Refusal, quoted
from gridkin.core.formulas import read_formula
from gridkin.core.keys import Section, at_most_one, fold
from gridkin.core.numbers import WHOLE, Exact, exact, spelled
from gridkin.scenario.describing import Label, number_label


class Range(Section):
    """Evenly spaced values, computed exactly; or values that are evenly spaced on a log scale."""

    first: Exact = Field(alias="from")
    """The first value."""
    to: Exact
    """The last value, if the steps land on it."""
    step: Exact | None = None
    """The spacing, negative to count down. By default, 1."""
    count: Annotated[int, Field(ge=2, le=limits.RUNS), WHOLE] | None = None
    """Instead: how many values, with both ends."""
    log: bool = False
    """With `count`: each value is the same multiple of the one before, to four digits."""
    whole: bool = False
    """Whether to round to whole numbers, as a size needs."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        at_most_one(dict(self), "step", "count")
        if self.log and (self.count is None or self.first * self.to <= 0):
            raise ValueError("log needs a count, and two ends on the same side of 0")
        if self._step == 0 or (self.to - self.first) / self._step < 0:
            raise ValueError(
                f"steps of {spelled(self._step)} never lead from {spelled(self.first)} to {spelled(self.to)}"
            )
        if (self.to - self.first) / self._step >= limits.RUNS:
            raise ValueError(f"the range has more values than the limit of {limits.RUNS:,} runs")
        return self

    @property
    def _step(self) -> Fraction:
        return (
            (self.to - self.first) / (self.count - 1) if self.count else Fraction(1) if self.step is None else self.step
        )

    @property
    def size(self) -> int:
        return 1 + (self.to - self.first) // self._step

    def value(self, index: int) -> Fraction:
        value = self.first + index * self._step
        if self.log and 0 < index < self.size - 1:
            value = Fraction(f"{float(self.first) * float(self.to / self.first) ** (index / (self.size - 1)):.4g}")
        return Fraction(round(value)) if self.whole else value


class Together(Section):
    """A quantity of the study's own, which moves several keys at once."""

    values: list[Any] | dict[str, Any] | None = None
    """A list or a range of numbers."""
    follow: dict[str, Any] | None = Field(default=None, alias="set")
    """Dotted scenario keys, each with a formula in the quantity, such as `1 + r`, `-r/2` or `10 ** -r`."""
    cases: dict[str, dict[str, Any] | None] | None = None
    """Instead: names, each with the dotted scenario keys that it sets."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (at_most_one(dict(self), "values", "cases") == "values") != bool(self.follow) or not (
            self.values or self.cases
        ):
            raise ValueError("give values and set, or else cases")
        return self


class Setting(NamedTuple):
    """One value of an axis."""

    changes: dict[str, Any]
    label: Label | None  # None for a scenario key, whose label is its value once that is checked


class Axis(NamedTuple):
    """An entry of `vary`. A range is not expanded, so a study of any size is counted at once."""

    size: int
    keys: list[str]  # the dotted scenario keys that it sets
    setting: Callable[[int], Setting]


def _values(given: object, read: Callable[[Any], Any] = lambda value: value) -> tuple[int, Callable[[int], Any]]:
    """How many there are, and the value at each index."""
    if isinstance(given, Mapping):
        spaced = Range.parse(given)
        return spaced.size, lru_cache(maxsize=4096)(spaced.value)
    if not isinstance(given, list) or not given:
        raise Refusal(f"expected a list such as [1, 2], or a range {{from: 1, to: 2, step: 0.1}}, not {quoted(given)}")
    return len(given), list(map(read, given)).__getitem__


def read_axis(name: str, given: object) -> Axis:
    if not isinstance(given, Mapping) or {fold(str(key)) for key in given} & {"from", "to", "step"}:
        size, value = _values(given)
        return Axis(size, [name], lambda index: Setting({name: value(index)}, None))
    together = Together.parse(given)
    if together.cases:
        cases = [Setting(changes or {}, case) for case, changes in together.cases.items()]
        return Axis(len(cases), list(dict.fromkeys(key for case in cases for key in case.changes)), cases.__getitem__)
    formulas = {key: read_formula(name, formula) for key, formula in (together.follow or {}).items()}
    try:
        size, value = _values(together.values, exact)
    except ValueError as error:
        raise Refusal(f"values: {error}") from None

    def setting(index: int) -> Setting:
        number = value(index)
        return Setting({key: formula(number) for key, formula in formulas.items()}, number_label(number))

    return Axis(size, list(formulas), setting)
