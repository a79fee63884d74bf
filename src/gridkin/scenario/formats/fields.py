"""A table's text as rows of numbers. What the rows mean is for `tables.py` to say."""

import csv
import itertools
import re
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple, Self, TextIO

import numpy as np
from numpy.typing import NDArray

from gridkin.core.errors import Refusal, quoted
from gridkin.core.limits import SIDE, TABLE_LINE, TABLE_LINES, check_shape
from gridkin.models.codes import Codes
from gridkin.scenario.formats.arrays import not_a_code
from gridkin.scenario.formats.digits import split_numbers

Values = NDArray[np.int64]
# A field's value is the whole number that it spells, or one of these. A name is `NAMED` plus its state code.
BLANK, WORD, FALSE, TRUE, NAMED = -1, -2, -3, -4, 2**40
_LINES_TO_SAMPLE = 20
_NUMBER = re.compile(r"\+?[0-9]{1,30}(?:[.,][0-9]{0,30})?(?:[eE][-+]?[0-9]{1,2})?")
_LIKE_A_CELL = re.compile("[-+.,0-9]+|g[0-9]{9}")
# Not `#,#,,`, whose signs are cells, nor a spreadsheet's `#N/A` or `#DIV/0!`.
_COMMENT = re.compile(r'"?(#(?![,;|\t]|[A-Z/0]+[!?]|N/A)|sep=)')


class _Row(NamedTuple):
    line: int
    values: Values | NDArray[np.int32]


def _lines(file: TextIO) -> Iterator[tuple[int, str]]:
    file.seek(0)
    for number, line in enumerate(iter(partial(file.readline, TABLE_LINE), ""), 1):
        if len(line) == TABLE_LINE:
            raise Refusal(f"line {number:,}: the table is past the limit of {SIDE:,} cells a side")
        if number > TABLE_LINES:
            raise Refusal(f"it is past the limit of {TABLE_LINES:,} lines; use a .npy")
        if line.strip(" \n") and not _COMMENT.match(line):
            yield number, line.rstrip("\n")


def _delimiter(lines: list[str]) -> str:
    """The first that most lines have. A comma comes late, because it may be a decimal comma between the others."""
    for mark in "\t;|,":
        if 2 * sum(mark in line.strip(" ").removesuffix(mark) for line in lines) > len(lines):
            return mark
    return next((mark for mark in "\t;|, " if lines and mark in lines[-1].strip()), "")


def _doubt(number: str, codes: Codes) -> str | None:
    if codes.last >= len(codes.kinds) and re.fullmatch("0[0-9]{8}", number):
        return f"may be a genome or a state code; write a genome as g{number}"
    if re.fullmatch("[1-9][0-9]{0,2}[.,][0-9]{3}", number) and int(number[:-4] + number[-3:]) <= codes.last:
        return "may have a decimal mark or a mark between thousands; write it with neither"
    return None


def _value(field: str, codes: Codes) -> int:
    if not (text := field.strip().casefold()):
        return BLANK
    if _NUMBER.fullmatch(text):
        number = float(text.replace(",", "."))
        return int(number) if number.is_integer() and number < 2**31 and not _doubt(text, codes) else WORD
    if text in ("true", "false"):
        return TRUE if text == "true" else FALSE
    kinds = [
        code for code, kind in enumerate(codes.kinds) if text in (kind.casefold(), kind[0].casefold())
    ]  # `cooperator`, or `c`
    try:
        return NAMED + (kinds[0] if len(kinds) == 1 else 0 if text == "dead" else codes.code_of(text))
    except ValueError:
        return WORD


class Sheet:
    """An open table. With no delimiter, as in `01110`, each character is a field."""

    def __init__(self, file: TextIO, codes: Codes) -> None:
        self._file, self._codes = file, codes
        self._delimiter = _delimiter([line for _, line in itertools.islice(_lines(file), _LINES_TO_SAMPLE)])

    def _split(self, line: str) -> list[str]:
        if not self._delimiter:
            return list(line.strip()) if len(line.split()) == 1 else [line]
        try:
            text = line.strip() if self._delimiter == " " else line
            return next(csv.reader([text], delimiter=self._delimiter, skipinitialspace=True))
        except csv.Error:
            return [line]

    def _plain_values(self, line: str) -> NDArray[np.int32] | None:
        """A long line of nothing but short numbers, read all at once."""
        text, delimiter = (line + self._delimiter).encode(), self._delimiter.strip(" ").encode()
        if len(line) < 50 or not delimiter or text.translate(None, b"0123456789" + delimiter):
            return None
        numbers, lengths, _ = split_numbers(text)
        if numbers.max() >= 2**31 or (numbers[lengths == 9] < 10**8).any():
            return None
        numbers[lengths == 0] = BLANK
        return numbers.astype(np.int32)

    def _rows(self, most_cells: int) -> list[_Row]:
        value, rows, fields = lru_cache(maxsize=2**16)(partial(_value, codes=self._codes)), [], 0
        for number, line in _lines(self._file):
            plain = self._plain_values(line)
            rows.append(_Row(number, np.array([*map(value, self._split(line))], np.int64) if plain is None else plain))
            # A list of cells takes three fields for each, and a grid may have labels.
            fields += len(rows[-1].values)
            check_shape(1, len(rows[-1].values) - 1, most_cells)
            if fields > 4 * most_cells + SIDE:
                raise Refusal(f"it is past the limit of {most_cells:,} cells")
        return rows

    def _texts(self, line: int) -> list[str]:
        return [field.strip() for field in self._split(next(t for number, t in _lines(self._file) if number == line))]

    def _as_heading(self, row: _Row) -> list[str] | None:
        """A line's words, if they differ and are mostly not cells. Otherwise it is a row, perhaps with a mistake."""
        if not (row.values == WORD).any():
            return None
        texts = [text.casefold() for text in self._texts(row.line)]
        words = [text for text in texts if text]
        names = sum(len(text) > 1 and value != WORD for text, value in zip(texts, row.values, strict=True))
        is_row = len(set(words)) < len(words) or any(map(_LIKE_A_CELL.fullmatch, words)) or 2 * names >= len(words)
        return None if is_row else texts

    def read(self, most_cells: int) -> tuple[list[str], "Fields"]:
        """The header, which is the last line of words above the cells unless it has only one, and the fields below."""
        rows, header, first = self._rows(most_cells), list[str](), 0
        for index, row in enumerate(rows):
            if (row.values != BLANK).any():
                if (heading := self._as_heading(row)) is None:
                    values, lines = (
                        _rectangle(rows[first:], row, len(header)),
                        np.array([row.line for row in rows[first:]]),
                    )
                    return header, Fields(self, values, lines, np.arange(values.shape[1]))
                header, first = heading if sum(map(bool, heading)) > 1 else [], index + 1
        raise Refusal("it holds no rows of state codes")

    def why_not_a_cell(self, line: int, column: int) -> str:
        text, codes = self._texts(line)[column], self._codes
        problem = f"{quoted(text)} {doubt}" if (doubt := _doubt(text, codes)) else not_a_code(quoted(text), codes.last)
        if codes.last >= len(codes.kinds) and re.fullmatch("[1-9][0-9]{8}", text):
            problem += f"; write a genome as g{text}"
        if codes.last >= len(codes.kinds) and re.fullmatch("[gG][0-9]+", text):
            try:
                codes.code_of(text)
            except ValueError as error:
                problem = str(error)
        return problem


def _rectangle(rows: list[_Row], first: _Row, least_width: int) -> Values:
    """A line may end in spare delimiters, but one that is short has lost cells, and nothing says which."""
    width, needed = max(len(first.values), least_width), 1 + int(np.flatnonzero(first.values != BLANK)[-1])
    table = np.full((len(rows), width), BLANK, np.result_type(*{row.values.dtype for row in rows}))
    for y, row in enumerate(rows):
        if (row.values[width:] != BLANK).any() or (len(row.values) < needed and (row.values != BLANK).any()):
            cells = "1 cell" if len(row.values) == 1 else f"{len(row.values)} cells"
            raise Refusal(f"line {row.line} has {cells}, but line {first.line} has {width}")
        table[y, : len(row.values)] = row.values[:width]
    return table


class Fields(NamedTuple):
    """Some rows and columns of a sheet, which keep their numbers for messages."""

    sheet: Sheet
    values: Values
    lines: Values
    columns: Values

    def part(self, rows: slice | Values, columns: slice | Values) -> Self:
        return self._replace(
            values=self.values[rows][:, columns], lines=self.lines[rows], columns=self.columns[columns]
        )

    def written(self, header: list[str]) -> tuple[Values, Values]:
        """The rows and the columns that are not blank. A column with a header is not."""
        is_written = self.values != BLANK
        has_header = np.isin(self.columns, [column for column, word in enumerate(header) if word])
        return np.flatnonzero(is_written.any(axis=1)), np.flatnonzero(is_written.any(axis=0) | has_header)

    def numbers(self) -> Values:
        """The values, with 0 for each name."""
        return np.where(self.values < NAMED, self.values, 0) if self.values.max(initial=0) >= NAMED else self.values

    def refuse_any(self, wrong: NDArray[np.bool_], problem: str | None = None) -> None:
        if wrong.any():
            y, x = np.unravel_index(wrong.argmax(), wrong.shape)
            line, column = int(self.lines[y]), int(self.columns[x])
            raise Refusal(f"line {line}, column {column + 1}: {problem or self.sheet.why_not_a_cell(line, column)}")


def open_text(path: Path) -> TextIO:
    """Only titles and comments hold anything but ASCII, so a letter in another encoding does no harm."""
    return path.open(encoding="utf-8-sig", errors="replace")
