"""Lattices as RLE, plaintext and CSV, a band of rows at a time."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridkin.core.geometry import Live, State
from gridkin.scenario.formats.file_start import BoundedGrid
from gridkin.scenario.formats.forms import SAYS_GRID, doubt_about_codes, doubt_about_form

Letters = NDArray[np.uint8]  # a row for each token; zeros are padding
_BAND = 2**16  # cells
_LINE = 64  # a run takes up to 6 characters more, and the custom is 70 at most
_DEAD, _LIVE, _BREAK = b"bo$"


def _bands(lattice: NDArray[Any]) -> Iterator[NDArray[Any]]:
    rows = max(1, _BAND // lattice.shape[1])
    return (lattice[first : first + rows] for first in range(0, len(lattice), rows))


def _spelled(numbers: NDArray[Any], spare: int) -> Letters:
    """Each number's digits, and `spare` columns after them. 0 has no digits."""
    places = len(str(numbers.max()))
    letters, rest = np.zeros((len(numbers), places + spare), np.uint8), numbers.astype(np.uint32)
    for place in reversed(range(places)):
        higher = rest // np.uint32(10)
        letters[:, place] = (rest - higher * np.uint32(10) + np.uint32(ord("0"))) * (rest != 0)
        rest = higher
    return letters


def _joined(letters: Letters) -> bytes:
    return letters.tobytes().translate(None, b"\0")


def as_csv(state: State, kinds: int) -> Iterator[bytes]:
    """Where the numbers alone could be read in another way, a comment first says that they are a grid."""
    if doubt_about_form(state, kinds) or doubt_about_codes(state, kinds):
        yield f"{SAYS_GRID}\n".encode()
    for band in _bands(state):
        letters = _spelled(band.ravel(), spare=1)
        letters[:, -2] |= ord("0")
        letters[:, -1] = ord(",")
        letters[band.shape[1] - 1 :: band.shape[1], -1] = ord("\n")
        yield _joined(letters)


def _picture(band: Live, dead: int, live: int, row_end: int) -> Letters:
    letters = np.full((len(band), band.shape[1] + 1), row_end, np.uint8)
    letters[:, :-1] = np.uint8(dead) + band * np.uint8(live - dead)
    return letters


def as_plaintext(live: Live, comments: list[str], rule: str | None, grid: BoundedGrid) -> Iterator[bytes]:
    """Every row is written in full, so that the lattice keeps its size in any reader."""
    lines = [*comments, *([f"Rule: {rule}"] if rule else []), f"Grid: {grid}"]
    yield "".join(f"!{line}\n" for line in lines).encode()
    for band in _bands(live):
        yield _picture(band, *b".O\n").tobytes()


def _starts_of_runs(values: NDArray[Any]) -> NDArray[np.intp]:
    return np.flatnonzero(np.concatenate([[True], values[1:] != values[:-1]]))


def as_rle(live: Live, comments: list[str], rule: str | None, grid: BoundedGrid) -> Iterator[bytes]:
    """The header declares the whole lattice, which puts every cell in its place on Golly's grid too."""
    lines = comments if rule else [*comments, f"Grid: {grid}"]
    header = f"x = {live.shape[1]}, y = {live.shape[0]}" + (f", rule = {rule}:{grid}" if rule else "")
    yield ("".join(f"#C {line}\n" for line in lines) + header + "\n").encode()
    rows_left = 1 + int(np.flatnonzero(live.any(axis=1)).max(initial=0))
    column = 0
    for band in _bands(live[:rows_left]):
        cells = _picture(band, _DEAD, _LIVE, _BREAK).ravel()
        starts = _starts_of_runs(cells)
        tags, counts = cells[starts], np.diff(starts, append=len(cells))
        # Dead cells at the end of a row go unsaid, and the ends of empty rows then join into one run.
        said = np.flatnonzero((tags != _DEAD) | (np.roll(tags, -1) != _BREAK))
        starts = _starts_of_runs(tags := tags[said])
        tags, counts = tags[starts], np.add.reduceat(counts[said], starts)
        if (rows_left := rows_left - len(band)) == 0:
            tags[-1] = ord("!")
        letters = _spelled(counts * (counts > 1), spare=2)
        letters[:, -2] = tags
        ends = column + np.cumsum(1 + sum(digit != 0 for digit in letters[:, :-2].T))
        letters[:, -1] = ord("\n") * (np.diff(ends // _LINE, prepend=0) > 0)
        if rows_left == 0:
            letters[-1, -1] = ord("\n")
        column = int(ends[-1]) % _LINE
        yield _joined(letters)
