"""A start in a table: a grid of cells, or a list of them. What could be read in two ways is refused."""

from pathlib import Path

import numpy as np

from gridkin.core.errors import Refusal
from gridkin.core.geometry import Live, State
from gridkin.core.limits import check_shape
from gridkin.models.codes import Codes
from gridkin.scenario.formats.fields import BLANK, FALSE, NAMED, TRUE, WORD, Fields, Sheet, open_text
from gridkin.scenario.formats.file_start import FileStart
from gridkin.scenario.formats.forms import SAYS_GRID, Form, counts_on, doubt_about_codes, doubt_about_form

_AXES = {"y": "y", "row": "y", "x": "x", "col": "x", "column": "x"}


def read_table(path: Path, codes: Codes, form: Form, most_cells: int) -> FileStart:
    with open_text(path) as file:
        if form == Form() and file.readline(100).startswith(SAYS_GRID):
            form = Form("grid", "none")
        header, fields = Sheet(file, codes).read(most_cells)
        names = [_AXES.get(word, word) for word in header]
        has_list_header = {"x", "y"} <= set(names) and len(names) < 10  # a wide grid's columns may be lettered
        if form.table == "cells" or (has_list_header and form.table is None):
            return _read_list(fields, names, codes, form, most_cells)
        return FileStart.of_grid(_read_grid(fields, header, codes, form, most_cells))


def _states(fields: Fields, codes: Codes) -> State | Live:
    """TRUE and FALSE are a pattern's live and dead cells."""
    values = fields.values
    if (values <= FALSE).any():
        fields.refuse_any(~np.isin(values, (TRUE, FALSE, BLANK)))
        live: Live = values == TRUE
        return live
    states = np.maximum(values, 0) % NAMED if values.max() >= NAMED else np.maximum(values, 0)
    fields.refuse_any((values == WORD) | (states > codes.last))
    return states.astype(np.min_scalar_type(codes.last))


def _without_margins(fields: Fields, header: list[str], form: Form) -> Fields:
    """Blank rows and columns are cells in a table that leaves its empty cells blank. Otherwise they are margins."""
    rows, columns = fields.written(header)
    if (len(rows), len(columns)) == fields.values.shape:
        return fields
    inner = fields.part(rows, columns)
    has_blanks, writes_empty = (inner.values == BLANK).any(), np.isin(inner.values, (0, NAMED, FALSE)).any()
    if writes_empty and not has_blanks:
        return inner
    if has_blanks or inner.values.min() == inner.values.max() or form.table == "grid":
        return fields
    remedy = "delete them, or set initial.table: grid if they are cells"
    raise Refusal(f"its blank rows or columns may be margins or empty cells; {remedy}")


def _without_labels(fields: Fields, header: list[str], form: Form) -> Fields:
    """With no key, labels are known by their corner, which is no cell. So pandas and R write them."""
    first_row, first_column = fields.values[0], fields.values[:, 0]
    if form.labels is not None:
        top, left = form.labels in ("top", "both") and not header, form.labels in ("left", "both")
    elif header:
        top, left = False, header[0] == "" and counts_on(first_column)
    else:
        has_corner = first_row[0] in (BLANK, WORD) and len(first_row) > 3
        top = left = has_corner and counts_on(first_row[1:]) and counts_on(first_column[1:])
        if top and first_column[1] > first_column[2]:
            raise Refusal("its rows are numbered upwards; set initial.labels: both to take them as they are shown")
    return fields.part(slice(int(top), None), slice(int(left), None))


def _read_grid(fields: Fields, header: list[str], codes: Codes, form: Form, most_cells: int) -> State | Live:
    fields = _without_margins(fields, header, form)
    fields = _without_labels(fields, header[fields.columns[0] :], form)
    if not fields.values.size:
        raise Refusal("it holds no cells besides its labels")
    check_shape(len(fields.lines), len(fields.columns), most_cells)
    if form == Form() and (doubt := doubt_about_form(fields.numbers(), len(codes.kinds))):
        raise Refusal(doubt)
    states = _states(fields, codes)
    if form == Form() and (doubt := doubt_about_codes(fields.numbers(), len(codes.kinds))):
        raise Refusal(doubt)
    return states


def _list_columns(names: list[str]) -> list[int]:
    """The columns of y, x and perhaps the state. Beside a column named `state`, any other is a remark."""
    others = [name for name in names if name not in ("", "y", "x")]
    wanted = ["y", "x", *(["state"] if "state" in others else others)]
    if len(wanted) > 3 or any(names.count(name) != 1 for name in wanted):
        raise Refusal("name the columns of a list of cells y (downwards), x and state")
    return [names.index(name) for name in wanted]


def _read_list(fields: Fields, names: list[str], codes: Codes, form: Form, most_cells: int) -> FileStart:
    if form.labels not in (None, "none", "top"):
        raise Refusal("initial.labels: a list of cells has no labels on its left")
    rows, columns = fields.written(names)
    fields = fields.part(rows, np.array(_list_columns(names)) if names else columns)
    places, states = fields.part(slice(None), slice(2)), fields.part(slice(None), slice(2, None))
    wrong = (places.values < 0) | (places.values >= NAMED)
    places.refuse_any(wrong, "a cell's y and x are whole numbers, from 0 at the top left")
    cells = FileStart.of_list(places.values, _states(states, codes) if states.values.size else None, most_cells)
    if form.table is None and (largest := int(states.numbers().max(initial=0))) >= len(codes.kinds):
        raise Refusal(f"{largest} may be a state code or another number; set initial.table: cells if it is a code")
    return cells
