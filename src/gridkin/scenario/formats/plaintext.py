"""Patterns drawn a character to a cell: plaintext, and Life 1.05, whose blocks each follow a line `#P x y`."""

import re
from typing import NamedTuple

import numpy as np

from gridkin.core.errors import Refusal, quoted
from gridkin.core.limits import PLAINTEXT_LINES, check_shape
from gridkin.scenario.formats.file_start import FileStart, Setting, refusal_at

LETTERS = ".O*oX"
_BLOCK = re.compile(r"#P(?:\s+([-+]?[0-9]{1,30})[\s,]+([-+]?[0-9]{1,30}))?")
_DOTS_AND_HASHES = re.compile(r"(?m)^[ \t]*+[.#]{2,}+[ \t]*+$")


class _Row(NamedTuple):
    line: int
    y: int
    x: int
    text: str


def _with_hashes_as_cells(text: str) -> str:
    """`#` starts a comment, but in a picture that has no other live cell, a line of only `#` and `.` is a row."""
    if not re.search(r"(?m)^[ \t]*+[.O*oX]*[O*oX]", text):
        return _DOTS_AND_HASHES.sub(lambda row: row[0].replace("#", "O"), text)
    for row in _DOTS_AND_HASHES.finditer(text):
        if "#" in row[0] and "." in row[0]:
            raise refusal_at(text, row.start(), f"{quoted(row[0])} may be a comment or a row; write O for a live cell")
    return text


def read_picture(text: str, most_cells: int) -> FileStart:
    if text.count("\n") > PLAINTEXT_LINES:
        raise Refusal(f"it is past the limit of {PLAINTEXT_LINES:,} lines")
    text = _with_hashes_as_cells(text)
    rows: list[_Row] = []
    comments, y, x, in_blocks = [], 0, 0, False
    for number, line in enumerate(text.split("\n"), 1):
        bare = line.strip()
        if block := _BLOCK.fullmatch(bare):
            y, x, in_blocks = int(block[2] or y), int(block[1] or x), True
        elif re.match(r"#P\s+[-+0-9]", bare):
            raise Refusal(f"line {number}: {quoted(bare)} is not a block's position, such as #P -1 -1")
        elif bare.startswith(("#", "!")):
            comments.append(bare)
        elif bare:
            rows.append(_Row(number, y, x, line.rstrip()))
            y += 1
        elif not in_blocks:  # a blank line is a row of plaintext, but Life 1.05 writes an empty row as a dot
            y += 1

    indent = min(len(row.text) - len(row.text.lstrip()) for row in rows)
    top, left = min(row.y for row in rows), min(row.x for row in rows)
    shape = max(row.y for row in rows) + 1 - top, max(row.x + len(row.text) for row in rows) - indent - left
    check_shape(*shape, most_cells)
    live = np.zeros(shape, np.bool_)
    for row in rows:
        letters = row.text[indent:].encode()
        if letters.translate(None, LETTERS.encode()):
            stray = row.text[indent:].lstrip(LETTERS)[0]
            raise Refusal(
                f"line {row.line}: {quoted(stray)} is not a cell; write . for a dead one and O for a live one"
            )
        live[row.y - top, row.x - left :][: len(letters)] |= np.frombuffer(letters, np.uint8) != ord(".")
    return FileStart.of_pattern(live, Setting.parse("\n".join(comments)), position=(top, left) if in_blocks else None)
