"""Telling the formats apart by what a file holds, since names such as `.lif` and `.txt` are used for several."""

import re
from pathlib import Path
from typing import Literal

from gridkin.core.errors import Refusal, quoted
from gridkin.core.limits import CELLS, PATTERN_BYTES
from gridkin.scenario.formats.coordinates import PAIR, read_coordinates
from gridkin.scenario.formats.file_start import FileStart, refusal_at
from gridkin.scenario.formats.plaintext import LETTERS, read_picture
from gridkin.scenario.formats.rle import HEADER_START, read_rle

_SIGNATURES: dict[bytes, Literal["array", "cube"]] = {b"\x93NUMPY": "array", b"\x89HDF": "cube", b"CDF\x01": "cube"}
_FOREIGN = {
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): "a workbook or an archive; save the sheet as CSV, or unpack the file",
    (b"\x1f\x8b",): "compressed with gzip; unpack it first",
    (b"\x89PNG", b"GIF8", b"\xff\xd8\xff"): "an image, which holds colours and not cells",
    (b"[M2]",): "in the macrocell format; save it from Golly as RLE",
    (b"#MCell",): "in the MCell format; save it from Golly as RLE",
}
_COMMENTS = re.compile(r"(?:\s*+[#!].*+)*+\s*+")
# A line of three cells or more, with or without delimiters. Two numbers are a line of Life 1.06.
_CELL = r'"?(?:[0-9][0-9.e+]*+|g[0-9]{9}|true|false|[cd]|cooperator|defector|empty|alive|dead)"?'
_ROW_OF_CELLS = re.compile(rf"(?im)^[ \t]*+(?:(?:{_CELL}[,;|\t ]++){{2}}{_CELL}(?![a-z$])|[0-9cd]{{3,}}+\s*$)")
_ROW_OF_HASHES = re.compile(r"(?m)^[ \t]*+#++\.[.#]*+[ \t]*+$")


def kind_of_file(path: Path) -> Literal["array", "cube", "table", "pattern"]:
    with path.open("rb") as file:
        head = file.read(4096)
    for signature, kind in _SIGNATURES.items():
        if head.startswith(signature):
            return kind
    for signatures, what in _FOREIGN.items():
        if head.startswith(signatures):
            raise Refusal(f"it is {what}")
    if b"\0" in head:
        raise Refusal("it is not a .npy, a cube or text in UTF-8; if it is text, save it in that encoding")
    lines = [line for line in head.decode("utf-8-sig", "replace").splitlines() if line.strip()[:1] not in "#!"]
    is_table = (
        any(map(_ROW_OF_CELLS.match, lines[:3])) and not HEADER_START.match(lines[0].strip()) and b"#Life" not in head
    )
    return "table" if is_table or path.suffix.lower() in (".csv", ".tsv") else "pattern"


def read_pattern(path: Path, most_cells: int = CELLS) -> FileStart:
    if path.stat().st_size > PATTERN_BYTES:
        raise Refusal(f"it is past the limit of {PATTERN_BYTES:,} bytes for a pattern; use a .npy")
    # Only comments hold anything but ASCII, so a letter in another encoding does no harm.
    return parse_pattern(path.read_text(encoding="utf-8-sig", errors="replace"), most_cells)


def parse_pattern(text: str, most_cells: int = CELLS) -> FileStart:
    """RLE, plaintext, Life 1.05 or Life 1.06, with `\\n` for its line ends."""
    comments = _COMMENTS.match(text)
    assert comments is not None
    start = comments.end()
    line = text[start : start + 200].partition("\n")[0].rstrip()
    if HEADER_START.match(line):
        return read_rle(text, start, most_cells)
    if re.fullmatch(PAIR, line) or re.match(r"\s*#Life 1\.06", text):
        return read_coordinates(text, start, most_cells)
    if not line and _ROW_OF_HASHES.search(text):
        return read_picture(text, most_cells)
    if not line:
        raise Refusal("it holds no pattern")
    # Without a header, only a count, a `b`, a `$` or a `!` tells RLE from a picture.
    if re.fullmatch(r"(?=.*[bo$A])(?=.*[0-9b$!])[\s0-9bo.A$]+(!.*)?", line):
        return read_rle(text, start, most_cells)
    if line[0] in LETTERS:
        return read_picture(text, most_cells)
    raise refusal_at(text, start, f"{quoted(line)} is not RLE, plaintext, Life 1.05 or 1.06; a comment starts with #")
