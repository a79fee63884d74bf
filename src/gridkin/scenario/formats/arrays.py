"""State codes in NumPy's `.npy` format."""

import io
import math
import tokenize
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridkin.core.errors import Refusal
from gridkin.core.geometry import State
from gridkin.core.limits import SIDE, check_shape
from gridkin.scenario.formats.file_start import FileStart
from gridkin.scenario.formats.forms import GRID_OR_LIST, Form

_HEADER_BYTES = 4096
_WHITE = 255


def read_array(path: Path, last_code: int, form: Form, most_cells: int) -> FileStart:
    """The header is judged first, because NumPy allocates whatever it claims."""
    with path.open("rb") as file:
        head = io.BytesIO(file.read(_HEADER_BYTES))
    try:
        first = np.lib.format.read_magic(head) == (1, 0)
        read_header = np.lib.format.read_array_header_1_0 if first else np.lib.format.read_array_header_2_0
        shape, by_columns, dtype = read_header(head)
    except (ValueError, TypeError, LookupError, SyntaxError, RecursionError, tokenize.TokenError):
        raise Refusal("its .npy header is damaged") from None
    if form.nodes:
        if shape not in ((form.nodes,), (form.nodes, 1), (1, form.nodes)):
            raise Refusal(f"its shape is {shape}, and the network needs one code for each of {form.nodes:,} nodes")
        shape, form = (1, form.nodes), form._replace(table="grid")
    if len(shape) != 2 or min(shape) < 1:
        raise Refusal(f"its shape is {shape}, and a lattice's is (height, width)")
    if dtype.kind not in "biuf":
        raise Refusal(f"it holds values of the type {dtype}, and state codes are whole numbers")
    if form.labels not in (None, "none"):
        raise Refusal("initial.labels goes with a table, and this is an array")
    if form.table != "cells" and not form.nodes:
        check_shape(*shape, most_cells)
    elif shape[0] > most_cells:
        raise Refusal(f"it is past the limit of {most_cells:,} cells")
    if path.stat().st_size < head.tell() + math.prod(shape) * dtype.itemsize:
        raise Refusal(f"it is cut short of the {shape[0]:,} x {shape[1]:,} cells that its header claims")
    values = np.fromfile(path, dtype, math.prod(shape), offset=head.tell())
    values = values.reshape(shape, order="F" if by_columns else "C")
    if dtype.kind == "b":
        return FileStart.of_grid(np.ascontiguousarray(values.view(np.uint8) != 0))
    if form.table == "cells":
        return _as_list(values, last_code, most_cells)
    if form.table is None and shape[1] == 2:
        raise Refusal(GRID_OR_LIST)
    if form.table is None and last_code >= _WHITE and looks_like_an_image(values):
        raise Refusal(f"{_WHITE} may be a state code or white; save booleans, or set initial.table: grid for codes")
    return FileStart.of_grid(_as_codes(values, last_code))


def looks_like_an_image(values: NDArray[Any]) -> bool:
    """Whether it is only 0 and 255, as image libraries give black and white."""
    return bool(values.dtype == np.uint8 and values.max() == _WHITE and ((values == 0) | (values == _WHITE)).all())


def _as_list(values: NDArray[Any], last_code: int, most_cells: int) -> FileStart:
    """A list of cells, as `numpy.argwhere` gives it."""
    places, states = values[:, :2], values[:, 2:]
    if not ((places >= 0) & (places < SIDE) & (places == places.round())).all():
        raise Refusal("in a list of cells, y and x are whole numbers from 0")
    return FileStart.of_list(places, _as_codes(states, last_code) if states.size else None, most_cells)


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
