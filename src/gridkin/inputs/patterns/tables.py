"""A start in a table: a grid of cells, or a list of them. What could be read in two ways is refused."""

import re
from pathlib import Path

import numpy as np

from gridkin.errors import Refusal
from gridkin.inputs.patterns.fields import BLANK, FALSE, NAMED, TRUE, WORD, Codes, Row, Sheet, Values, open_text
from gridkin.inputs.patterns.forms import (
    GRID_OR_LIST,
    SAYS_GRID,
    CellList,
    Form,
    cells_or_grid,
    counts_on,
    other_reading,
)
from gridkin.inputs.patterns.limits import check_shape
from gridkin.inputs.patterns.pattern import Live
from gridkin.lattice.geometry import Counts, State

_AXES = {"y": "y", "row": "y", "x": "x", "col": "x", "column": "x"}
_LIKE_A_CELL = re.compile("[-+.,0-9]+|g[0-9]{9}")


def read_table(path: Path, codes: Codes, form: Form, most_cells: int) -> State | Live | CellList:
    with open_text(path) as file:
        if form == Form() and file.readline(100).startswith(SAYS_GRID):
            form = Form("grid", "none")
        sheet = Sheet(file, codes)
        header, rows = _split_off_words(sheet, sheet.rows(most_cells))
        table = _Table(sheet, codes, header, rows)
        names_axes = {"x", "y"} <= {_AXES.get(word) for word in header} and len(header) < 10
        if form.table == "cells" or (names_axes and form.table is None):
            return table.as_list(form, most_cells)
        return table.as_grid(form, most_cells)


def _split_off_words(sheet: Sheet, rows: list[Row]) -> tuple[list[str], list[Row]]:
    """The last line of words above the cells, which may be their header, and the rows under it.

    A line whose words repeat, or that has a number, or as many names of cells as other words, is no title. It is a row
    with a mistake in it.
    """
    header, first = [], 0
    for index, row in enumerate(rows):
        if (row.values == BLANK).all():
            continue
        if not (row.values == WORD).any():
            break
        fields = [field.casefold() for field in sheet.fields(row.line)]
        words = [field for field in fields if field]
        names = sum(len(field) > 1 and value != WORD for field, value in zip(fields, row.values, strict=True))
        if len(set(words)) < len(words) or any(map(_LIKE_A_CELL.fullmatch, words)) or 2 * names >= len(words):
            break
        header, first = fields, index + 1
    if all((row.values == BLANK).all() for row in rows[first:]):
        raise Refusal("it holds no rows of state codes")
    return header, rows[first:]


def _rectangle(rows: list[Row]) -> Values:
    """A line may end in spare delimiters, but one that is short has lost cells, and nothing says which."""
    first = next(row for row in rows if (row.values != BLANK).any())
    width, needed = len(first.values), 1 + int(np.flatnonzero(first.values != BLANK)[-1])
    table = np.full((len(rows), width), BLANK, np.result_type(*{row.values.dtype for row in rows}))
    for y, row in enumerate(rows):
        if (row.values[width:] != BLANK).any() or (len(row.values) < needed and (row.values != BLANK).any()):
            cells = "1 cell" if len(row.values) == 1 else f"{len(row.values)} cells"
            raise Refusal(f"line {row.line} has {cells}, but line {first.line} has {width}")
        table[y, : len(row.values)] = row.values[:width]
    return table


class _Table:
    """The values of a sheet's rows. Labels and margins are dropped, and each value keeps its line and column."""

    def __init__(self, sheet: Sheet, codes: Codes, header: list[str], rows: list[Row]) -> None:
        self._sheet, self._codes, self._values = sheet, codes, _rectangle(rows)
        self._lines, self._columns = np.array([row.line for row in rows]), np.arange(self._values.shape[1])
        self._header = header if sum(map(bool, header)) > 1 else []  # one word is a title

    def _keep(self, rows: slice | Counts, columns: slice | Counts) -> None:
        self._values = self._values[rows][:, columns]
        self._lines, self._columns = self._lines[rows], self._columns[columns]

    def _refuse_any(self, wrong: Live) -> None:
        if wrong.any():
            y, x = np.unravel_index(wrong.argmax(), wrong.shape)
            raise self._sheet.wrong_cell(int(self._lines[y]), int(self._columns[x]))

    def _written(self) -> tuple[Counts, Counts]:
        """The rows and the columns that are not blank. A column with a header is not."""
        written = self._values != BLANK
        headed = [column < len(self._header) and bool(self._header[column]) for column in self._columns]
        return np.flatnonzero(written.any(axis=1)), np.flatnonzero(written.any(axis=0) | headed)

    def _drop_labels(self, form: Form) -> None:
        """With no key, labels are known only by their corner, as pandas and R write them."""
        rows, columns = self._written()
        first_row, first_column = self._values[rows[0], columns], self._values[rows, columns[0]]
        if form.labels is not None:
            top, left = form.labels in ("top", "both") and not self._header, form.labels in ("left", "both")
        elif self._header:
            top, left = (
                False,
                columns[0] < len(self._header) and not self._header[columns[0]] and counts_on(first_column),
            )
        else:
            has_corner = first_row[0] in (BLANK, WORD) and len(first_row) > 3
            top = left = has_corner and counts_on(first_row[1:]) and counts_on(first_column[1:])
            if top and first_column[1] > first_column[2]:
                raise Refusal("its rows are numbered upwards; set initial.labels: both to take them as they are shown")
        self._keep(slice(rows[0] + 1 if top else 0, None), slice(columns[0] + 1 if left else 0, None))
        if not (self._values != BLANK).any():
            raise Refusal("it holds no cells besides its labels")

    def _drop_margins(self) -> None:
        """Where empty cells are left blank, blank rows and columns are cells too. Otherwise they are not."""
        rows, columns = self._written()
        if len(rows) == len(self._lines) and len(columns) == len(self._columns):
            return
        inner = self._values[rows][:, columns]
        spells_empty = bool(np.isin(inner, (0, NAMED, FALSE)).any())
        if (inner == BLANK).any() or (inner.min() == inner.max() and not spells_empty):
            return
        for name, used, numbers in (("line", rows, self._lines), ("column", columns, self._columns + 1)):
            if len(gaps := np.flatnonzero(np.diff(used) > 1)) and not spells_empty:
                where = numbers[used[gaps[0]] + 1]
                raise Refusal(f"{name} {where} is blank; delete it, or fill it with 0 if its cells are empty")
        self._keep(rows, columns)

    def _states(self) -> State | Live:
        """TRUE and FALSE are a pattern's live and dead cells."""
        values = self._values
        if (values <= FALSE).any():
            self._refuse_any(~np.isin(values, (TRUE, FALSE, BLANK)))
            live: Live = values == TRUE
            return live
        codes = values % NAMED * (values >= 0) if values.max() >= NAMED else np.maximum(values, 0)
        self._refuse_any((values == WORD) | (codes > self._codes.last))
        return codes.astype(np.min_scalar_type(self._codes.last))

    def _numbers(self) -> Values:
        """Those that are written as numbers, with 0 for the others."""
        return np.where(self._values < NAMED, self._values, 0) if self._values.max() >= NAMED else self._values

    def as_grid(self, form: Form, most_cells: int) -> State | Live:
        self._drop_labels(form)
        self._drop_margins()
        check_shape(len(self._lines), len(self._columns), most_cells)
        doubt = other_reading(self._numbers(), self._codes.kinds) if form == Form() else None
        # Labels or a list are a likelier cause than a wrong cell, and any other doubt is a less likely one.
        if doubt and ("initial.labels" in doubt or doubt == GRID_OR_LIST) and not (self._values == WORD).any():
            raise Refusal(doubt)
        states = self._states()
        if doubt:
            raise Refusal(doubt)
        return states

    def _list_columns(self) -> list[int]:
        """Those of y, of x, and of the state if there is one."""
        columns: list[int] = self._written()[1].tolist()
        if not self._header:
            if len(columns) not in (2, 3):
                raise Refusal(
                    f"a list of cells has the columns y, x and perhaps the state, and this has {len(columns)}"
                )
            return columns
        names = {
            column: _AXES.get(word, word) for column, word in enumerate(self._header) if word and column in columns
        }
        if list(names.values()).count("state") == 1:  # then any other column is a remark
            names = {column: name for column, name in names.items() if name in ("y", "x", "state")}
        axes = [column for axis in "yx" for column, name in names.items() if name == axis]
        if len(axes) != 2 or names[axes[0]] == names[axes[1]] or len(names) > 3:
            raise Refusal("name the columns of a list of cells y (downwards), x and state")
        return [*axes, *(column for column in names if column not in axes)]

    def as_list(self, form: Form, most_cells: int) -> State | Live | CellList:
        if form.labels not in (None, "none", "top"):
            raise Refusal("initial.labels: a list of cells has no labels on its left")
        self._keep(self._written()[0], np.array(self._list_columns()))
        if len(wrong := np.argwhere((self._values[:, :2] < 0) | (self._values[:, :2] >= NAMED))):
            line, column = self._lines[wrong[0, 0]], self._columns[wrong[0, 1]] + 1
            raise Refusal(f"line {line}, column {column}: a cell's y and x are whole numbers, from 0 at the top left")
        ys, xs = self._values[:, :2].T.astype(np.int64)
        check_shape(int(ys.max()) + 1, int(xs.max()) + 1, most_cells)
        if self._values.shape[1] == 2:
            return cells_or_grid(ys, xs, np.ones(len(ys), np.bool_))
        self._keep(slice(None), slice(2, None))
        states = self._states()[:, 0]
        if (largest := int(self._numbers().max())) >= self._codes.kinds and form.table is None:
            raise Refusal(f"{largest} may be a state code or another number; set initial.table: cells if it is a code")
        return cells_or_grid(ys, xs, states)
