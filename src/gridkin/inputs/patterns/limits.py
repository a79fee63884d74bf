"""Limits on files to start from. docs/files.md states them for users."""

from gridkin.errors import Refusal
from gridkin.limits import SIDE

PATTERN_BYTES = 2**30
PICTURE_LINES = 2**20  # of plaintext or Life 1.05, whose blocks may lie side by side
TABLE_LINES = 2**22  # a list of cells has one for each
TABLE_LINE = 32 * SIDE  # characters; `numpy.savetxt` spends 25 on a cell


def check_shape(height: int, width: int, most_cells: int) -> None:
    if max(height, width) > SIDE:
        raise Refusal(f"{height:,} x {width:,} is past the limit of {SIDE:,} cells a side")
    if height * width > most_cells:
        raise Refusal(f"{height:,} x {width:,} is past the limit of {most_cells:,} cells")
