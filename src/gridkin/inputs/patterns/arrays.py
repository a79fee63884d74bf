"""State codes in NumPy's `.npy` format."""

import io
import math
import tokenize
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridkin.errors import Refusal
from gridkin.inputs.patterns.limits import check_shape
from gridkin.inputs.patterns.pattern import Live
from gridkin.lattice.geometry import State

_HEADER_BYTES = 4096


def read_array(path: Path, last_code: int, most_cells: int) -> State | Live:
    """The header is judged first, because NumPy allocates whatever it claims."""
    with path.open("rb") as file:
        head = io.BytesIO(file.read(_HEADER_BYTES))
    try:
        first = np.lib.format.read_magic(head) == (1, 0)
        read_header = np.lib.format.read_array_header_1_0 if first else np.lib.format.read_array_header_2_0
        shape, by_columns, dtype = read_header(head)
    except (ValueError, TypeError, LookupError, SyntaxError, RecursionError, tokenize.TokenError):
        raise Refusal("its .npy header is damaged") from None
    if len(shape) != 2 or min(shape) < 1:
        raise Refusal(f"its shape is {shape}, and a lattice's is (height, width)")
    if dtype.kind not in "biuf":
        raise Refusal(f"it holds values of the type {dtype}, and state codes are whole numbers")
    check_shape(*shape, most_cells)
    if path.stat().st_size < head.tell() + math.prod(shape) * dtype.itemsize:
        raise Refusal(f"it is cut short of the {shape[0]:,} x {shape[1]:,} cells that its header claims")
    values = np.fromfile(path, dtype, math.prod(shape), offset=head.tell())
    values = values.reshape(shape, order="F" if by_columns else "C")
    return np.ascontiguousarray(values.view(np.uint8) != 0) if dtype.kind == "b" else _as_codes(values, last_code)


def _as_codes(values: NDArray[Any], last_code: int) -> State:
    with np.errstate(invalid="ignore"):
        codes: State = values.astype(np.min_scalar_type(last_code), order="C")
        wrong = (codes != values) | (codes > last_code)
    if wrong.any():
        y, x = np.unravel_index(wrong.argmax(), wrong.shape)
        raise Refusal(f"cell [{y}, {x}]: {not_a_code(str(values[y, x]), last_code)}")
    return codes


def not_a_code(value: str, last_code: int) -> str:
    return f"{value} is not a state code here; they are whole numbers from 0 to {last_code:,}"
