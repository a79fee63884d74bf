"""Life 1.06: a line `x y` for each live cell."""

import re

import numpy as np

from gridkin.core.errors import quoted
from gridkin.core.limits import check_shape
from gridkin.scenario.formats.file_start import FileStart, Setting, refusal_at

PAIR = r"[-+]?[0-9]{1,18}+[ \t]++[-+]?[0-9]{1,18}+"
_LINES = re.compile(rf"(?:[ \t]*+(?:{PAIR}[ \t]*+|#.*+)?+\n)*+")


def read_coordinates(text: str, start: int, most_cells: int) -> FileStart:
    """`start` is where the comments end."""
    text += "\n"
    sound = _LINES.match(text, start)
    assert sound is not None
    if sound.end() < len(text):
        line = text[sound.end() : text.index("\n", sound.end())]
        raise refusal_at(text, sound.end(), f"{quoted(line)} is not a cell of Life 1.06, such as -1 0")
    setting = Setting.parse(text[:start])
    if not (numbers := re.sub("#.*", "", text[start:]).strip()):
        return FileStart.of_pattern(np.zeros((0, 0), np.bool_), setting)
    xs, ys = np.fromstring(numbers, np.int64, sep=" ").reshape(-1, 2).T
    top, left = int(ys.min()), int(xs.min())
    shape = int(ys.max()) + 1 - top, int(xs.max()) + 1 - left
    check_shape(*shape, most_cells)
    live = np.zeros(shape, np.bool_)
    live[ys - top, xs - left] = True
    return FileStart.of_pattern(live, setting, position=(top, left))
