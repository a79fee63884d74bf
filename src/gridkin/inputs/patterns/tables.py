"""State codes in CSV, as spreadsheets, pandas, R and NumPy save them."""

import csv
import itertools
import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple, TextIO

import numpy as np
from numpy.typing import NDArray

from gridkin.errors import Refusal, shown
from gridkin.inputs.patterns.arrays import not_a_code
from gridkin.inputs.patterns.digits import split_numbers
from gridkin.inputs.patterns.limits import TABLE_LINE, check_shape
from gridkin.lattice.geometry import State
from gridkin.limits import SIDE

Values = NDArray[np.int32]  # whole numbers, or one of these two:
_BLANK, _OTHER = -1, -2
_LARGEST = 2**31 - 1
_TITLE_LINES = 20
_FEWEST_LABELS = 4  # 0, 1, 2 is as likely a row of the dilemma as a header
_LIKE_A_CELL = "[-+.,0-9]+|g[0-9]{9}"
_NUMBER = re.compile(r"\+?[0-9]{1,30}(?:[.,][0-9]{0,30})?(?:[eE][-+]?[0-9]{1,2})?")


class Codes(NamedTuple):
    """What a table's cells may say."""

    last: int
    of_name: Callable[[str], int]  # raises ValueError
    genomes: bool


class _Row(NamedTuple):
    line: int
    values: Values


def read_table(path: Path, codes: Codes, most_cells: int) -> State:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        delimiter = _delimiter([line for _, line in itertools.islice(_lines(file), _TITLE_LINES)])
        file.seek(0)
        table, lines, columns = _lattice(*_rows(file, delimiter, codes, most_cells))
        check_shape(len(lines), len(columns), most_cells)
        if table.min() == _OTHER or table.max() > codes.last:
            y, x = np.unravel_index(((table == _OTHER) | (table > codes.last)).argmax(), table.shape)
            file.seek(0)
            line = next(line for number, line in _lines(file) if number == lines[y])
            raise _wrong_cell(lines[y], columns[x], _fields(line, delimiter), codes)
    return np.maximum(table, 0, out=table).astype(np.min_scalar_type(codes.last))


def _lines(file: TextIO) -> Iterator[tuple[int, str]]:
    """Those that are not blank, a comment, or Excel's `sep=;`."""
    for number, line in enumerate(iter(partial(file.readline, TABLE_LINE), ""), 1):
        if len(line) == TABLE_LINE or number > 3 * SIDE:
            raise Refusal(f"line {number:,}: the table is past the limit of {SIDE:,} cells a side")
        if line.strip(" \n") and not re.match(r'#(?![A-Z/0]+[!?]|N/A)|"?sep=', line):
            yield number, line.rstrip("\n")


def _delimiter(lines: list[str]) -> str:
    """The first that most lines have. A comma comes late, because it may be a decimal comma between the others."""
    for mark in "\t;|,":
        if 2 * sum(mark in line.strip(" ").removesuffix(mark) for line in lines) > len(lines):
            return mark
    return next((mark for mark in "\t;|, " if lines and mark in lines[-1].strip()), ",")


def _fields(line: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        line = line.strip()
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return [line]


def _value(field: str, codes: Codes) -> int:
    text = field.strip()
    if not text:
        return _BLANK
    if _NUMBER.fullmatch(text):
        number = float(text.replace(",", "."))
        return int(number) if number.is_integer() and number <= _LARGEST and not _doubt(text, codes) else _OTHER
    try:
        return codes.of_name(text.casefold())
    except ValueError:
        return _OTHER


def _doubt(number: str, codes: Codes) -> str | None:
    if codes.genomes and re.fullmatch("0[0-9]{8}", number):
        return f"may be a genome or a state code; write a genome as g{number}"
    if re.fullmatch("[1-9][0-9]{0,2}[.,][0-9]{3}", number) and int(number[:-4] + number[-3:]) <= codes.last:
        return "may have a decimal mark or a mark between thousands; write it with neither"
    return None


def _plain_values(line: str, delimiter: str) -> Values | None:
    """A line of nothing but short numbers, read all at once."""
    text = (line + delimiter).encode()
    if delimiter == " " or text.translate(None, b"0123456789" + delimiter.encode()):
        return None
    numbers, lengths, _ = split_numbers(text)
    if numbers.max() > _LARGEST or (numbers[lengths == 9] < 10**8).any():
        return None
    numbers[lengths == 0] = _BLANK
    return numbers.astype(np.int32)


def _rows(file: TextIO, delimiter: str, codes: Codes, most_cells: int) -> tuple[Values, list[_Row]]:
    """The last line of words above the lattice, which may be its header, and the rows under that."""
    value = lru_cache(maxsize=2**16)(partial(_value, codes=codes))
    rows: list[_Row] = []
    words, begun = np.empty(0, np.int32), False
    for number, line in _lines(file):
        if (values := _plain_values(line, delimiter)) is None:
            fields = _fields(line, delimiter)
            values = np.fromiter(map(value, fields), np.int32, len(fields))
            if values.max() < 0 and values.min() == _OTHER:
                if begun or not _is_heading(number, fields):
                    raise _wrong_cell(number, int(values.argmin()), fields, codes)
                words, rows = values, []
                continue
        begun = begun or values.max() >= 0
        check_shape(len(rows), len(values) - 1, most_cells)  # a row and a column may yet prove to be labels
        rows.append(_Row(number, values))
    if not begun:
        raise Refusal("it holds no rows of state codes")
    return words, rows


def _is_heading(number: int, fields: list[str]) -> bool:
    """A title or a header. Words that repeat, or that look like cells, are a row that was written wrongly."""
    words = [field.strip().casefold() for field in fields if field.strip()]
    if len(words) < 10 and any(axes <= set(words) for axes in ({"x", "y"}, {"row", "col"}, {"row", "column"})):
        raise Refusal(f"line {number}: this is a list of cells; give a table with a row for each row of the lattice")
    return len(set(words)) == len(words) and not any(re.fullmatch(_LIKE_A_CELL, word) for word in words)


def _counts_up(values: Values) -> bool:
    return len(values) > 1 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _rectangle(rows: list[_Row]) -> Values:
    """A line may end in spare delimiters, but one that is short has lost cells, and nothing says which."""
    first = next(row for row in rows if row.values.max() >= 0)
    width = len(first.values)
    needed = 1 + int(np.flatnonzero(first.values != _BLANK)[-1])
    table = np.full((len(rows), width), _BLANK, np.int32)
    for y, row in enumerate(rows):
        if (row.values[width:] != _BLANK).any() or (len(row.values) < needed and row.values.max() >= 0):
            raise Refusal(f"line {row.line} has {len(row.values)} cells, but line {first.line} has {width}")
        table[y, : len(row.values)] = row.values[:width]
    return table


def _lattice(words: Values, rows: list[_Row]) -> tuple[Values, list[int], list[int]]:
    """The table without its labels and margins, with the line of each row and the index of each column."""
    table = _rectangle(rows)
    lines, columns = np.array([row.line for row in rows]), np.arange(table.shape[1])
    written = table != _BLANK
    ys, xs = written.any(axis=1), written.any(axis=0)
    if headed := len(words) == len(xs) and np.count_nonzero(words == _OTHER) > 1:
        xs |= words == _OTHER
    inner = table if ys.all() and xs.all() else table[ys][:, xs]

    corner = bool(inner[0, 0] < 0 and _counts_up(inner[0, 1:]) and _counts_up(inner[1:, 0]))
    has_header = int(corner or (len(inner) > 1 and inner.shape[1] >= _FEWEST_LABELS and _counts_up(inner[0])))
    column = inner[has_header:, 0]
    sure = len(column) >= _FEWEST_LABELS or (headed and words[xs][0] == _BLANK)
    has_index = int(corner or (inner.shape[1] > 1 and sure and _counts_up(column)))
    body = inner[has_header:, has_index:]

    # Where empty cells are left blank, or may be, blank rows and columns are part of the drawing.
    if (body == _BLANK).any() or 0 < body.min() == body.max():
        top, left = (int(ys.argmax()) + 1) * has_header, (int(xs.argmax()) + 1) * has_index
        return table[top:, left:], lines[top:].tolist(), columns[left:].tolist()
    if body.min() > 0:
        for name, used, numbers in (("line", ys, lines), ("column", xs, columns + 1)):
            if len(gaps := np.flatnonzero(np.diff(np.flatnonzero(used)) > 1)):
                where = numbers[np.flatnonzero(used)[gaps[0]] + 1]
                raise Refusal(f"{name} {where} is blank; delete it, or fill it with 0 if its cells are empty")
    return body, lines[ys][has_header:].tolist(), columns[xs][has_index:].tolist()


def _wrong_cell(line: int, column: int, fields: list[str], codes: Codes) -> Refusal:
    text = fields[column].strip()
    problem = f"{shown(text)} {doubt}" if (doubt := _doubt(text, codes)) else not_a_code(shown(text), codes.last)
    if codes.genomes and re.fullmatch("[1-9][0-9]{8}", text):
        problem += f"; write a genome as g{text}"
    if codes.genomes and re.fullmatch("[gG][0-9]+", text):
        try:
            codes.of_name(text)
        except ValueError as error:
            problem = str(error)
    return Refusal(f"line {line}, column {column + 1}: {problem}")
