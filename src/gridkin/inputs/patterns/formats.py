"""Telling the formats apart by what a file holds, since names such as `.lif` and `.txt` are used for several."""

import re
from pathlib import Path
from typing import Literal

from gridkin.errors import Refusal, shown
from gridkin.inputs.patterns.coordinates import PAIR, read_coordinates
from gridkin.inputs.patterns.limits import PATTERN_BYTES
from gridkin.inputs.patterns.pattern import Pattern, refusal_at
from gridkin.inputs.patterns.pictures import LETTERS, read_picture
from gridkin.inputs.patterns.rle import HEADER_START, read_rle
from gridkin.limits import CELLS

_SIGNATURES: dict[bytes, Literal["array", "cube"]] = {b"\x93NUMPY": "array", b"\x89HDF": "cube", b"CDF\x01": "cube"}
_FOREIGN = {
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): "a workbook or an archive; save the sheet as CSV, or unpack the file",
    (b"\x1f\x8b",): "compressed with gzip; unpack it first",
    (b"\x89PNG", b"GIF8", b"\xff\xd8\xff"): "an image, which holds colours and not cells",
    (b"[M2]",): "in the macrocell format; save it from Golly as RLE",
    (b"#MCell",): "in the MCell format; save it from Golly as RLE",
}
_COMMENTS = re.compile(r"(?:\s*+[#!].*+)*+\s*+")
_THREE_NUMBERS = re.compile(rb"(?:[0-9][0-9.e+]*+[,;\t ]++){2}[0-9]")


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
    return "table" if path.suffix.lower() in (".csv", ".tsv") or _THREE_NUMBERS.match(head) else "pattern"


def read_pattern(path: Path, most_cells: int = CELLS) -> Pattern:
    if path.stat().st_size > PATTERN_BYTES:
        raise Refusal(f"it is past the limit of {PATTERN_BYTES:,} bytes for a pattern; use a .npy")
    # Only comments hold anything but ASCII, so a letter in another encoding does no harm.
    return parse_pattern(path.read_text(encoding="utf-8-sig", errors="replace"), most_cells)


def parse_pattern(text: str, most_cells: int = CELLS) -> Pattern:
    """RLE, plaintext, Life 1.05 or Life 1.06, with `\\n` for its line ends."""
    comments = _COMMENTS.match(text)
    assert comments is not None
    start = comments.end()
    line = text[start : start + 200].partition("\n")[0].rstrip()
    if HEADER_START.match(line):
        return read_rle(text, start, most_cells)
    if re.fullmatch(PAIR, line) or re.match(r"\s*#Life 1\.06", text):
        return read_coordinates(text, start, most_cells)
    if not line:
        raise Refusal("it holds no pattern")
    # Without a header, only a count, a `b`, a `$` or a `!` tells RLE from a picture.
    if re.fullmatch(r"(?=.*[bo$A])(?=.*[0-9b$!])[\s0-9bo.A$]+(!.*)?", line):
        return read_rle(text, start, most_cells)
    if line[0] in LETTERS:
        return read_picture(text, most_cells)
    raise refusal_at(text, start, f"{shown(line)} is not RLE, plaintext, Life 1.05 or 1.06; a comment starts with #")
