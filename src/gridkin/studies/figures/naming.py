"""Keys and values as a figure names them, and as it shows them."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import Any

import numpy as np

from gridkin.core.errors import Refusal, quoted, suggestion
from gridkin.core.keys import fold
from gridkin.core.numbers import as_typed


def label_text(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def name_among(typed: str, names: Iterable[str]) -> str:
    """However it is spelled."""
    names = list(names)
    if typed in names:
        return typed
    if (found := next((name for name in names if fold(name) == fold(typed)), None)) is None:
        raise Refusal(
            f"{quoted(typed)} is not known; {suggestion(typed, names)}" if names else f"{quoted(typed)} is not varied"
        )
    return found


def _is_same_value(typed: Any, label: Any) -> bool:
    """Whether a value in a figure's `where` names one in the tables."""
    if not isinstance(label, str | bool):
        with suppress(ValueError):
            return abs(float(as_typed(typed)) - label) <= 1e-12 * abs(label)  # type: ignore[no-any-return]
    return fold(label_text(typed)) == fold(label_text(label))


def values_among(key: str, typed: Collection[Any], labels: Collection[Any]) -> list[Any]:
    """Those of a key's labels that the typed values name. Each must name one."""
    for one in typed:
        if not any(_is_same_value(one, label) for label in labels):
            raise Refusal(f"no run has {key} = {quoted(one)}")
    return [label for label in labels if any(_is_same_value(one, label) for one in typed)]
