"""Run-length encoded patterns, as Golly's help describes them under "Extended RLE format"."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from gridkin.core.errors import Refusal, quoted
from gridkin.core.geometry import Cell, Live
from gridkin.core.limits import SIDE, check_shape
from gridkin.scenario.formats.digits import split_numbers
from gridkin.scenario.formats.file_start import BoundedGrid, FileStart, Setting, refusal_at

HEADER_START = re.compile(r"[xX]\s*=")
_HEADER = re.compile(r"x\s*=\s*([0-9]{1,30})[\s,]+y\s*=\s*([0-9]{1,30})(?:[\s,]([^$!]*))?", re.IGNORECASE)
# A rule may hold commas, as in `:T30,20`, so it ends only where another key begins.
_RULE = re.compile(r"\brule\s*=(.*?)(?:[\s,]\w+\s*=|$)", re.IGNORECASE)
_NUMBER_KEY = re.compile(r"\b\w+\s*=\s*-?[0-9]+(?=[\s,]|$)")  # for a viewer, as in `fps = 40`
_POSITION = re.compile(r"(?m)^#CXRLE .*?Pos *= *(-?[0-9]{1,30}), *(-?[0-9]{1,30})")
_DIGITS = "0123456789"
# The letters for dead cells and for live ones. Catalogues of syntheses mark some live cells with x or y.
_TWO_STATES, _HISTORY = ("b.", "oApqrstuvwxy"), ("b.BD", "oACE")
_PIECE = re.compile(rb"(?s).{1,65536}(?<![0-9])")  # small enough for the arrays made from it to stay in the cache
Runs = NDArray[np.uint16]  # rows of y, the first x, and the x after the last


def read_rle(text: str, start: int, most_cells: int) -> FileStart:
    """`start` is where the header begins or, if there is none, the runs."""
    comments, rule, frame = text[:start], None, (0, 0)
    if HEADER_START.match(text, start):
        line = text[start : start + 1000].partition("\n")[0]
        if not (header := _HEADER.fullmatch(line)):
            raise refusal_at(
                text, start, f"{quoted(line)} is not a header on a line of its own, such as x = 3, y = 3, rule = B3/S23"
            )
        frame = int(header[2]), int(header[1])
        check_shape(*frame, most_cells)
        if named := _RULE.search(line):
            rule = named[1].strip().rstrip(",")
        elif rest := _NUMBER_KEY.sub("", header[3] or "").strip(", \t"):
            raise refusal_at(text, start, f"{quoted(rest)} follows the size; expected a rule, as in rule = B3/S23")
        start += len(line)

    setting, (dead, live) = Setting.parse(comments, rule), _TWO_STATES
    if setting.rule and setting.rule.lower().endswith("history"):
        setting, (dead, live) = setting._replace(rule=setting.rule[: -len("history")]), _HISTORY

    body, closed, _ = re.sub(r"\n[ \t]*#.*", "\n", text[start:]).partition("!")
    tokens = "".join(body.split()).encode()
    allowed = f"{_DIGITS}${dead}{live}"
    if tokens.translate(None, allowed.encode()) or (b"A" in tokens and re.search(b"[p-y]A", tokens)):
        stray = re.search(rf"[^\s{re.escape(allowed)}]|[p-y]\s*A", body)
        assert stray is not None
        problem = _stray_problem(stray[0], setting.rule, live == _HISTORY[1])
        raise refusal_at(text[:start] + body, start + stray.start(), problem)
    if tokens[-1:].isdigit() and not closed:
        raise Refusal("it ends in the middle of a run, so it seems to be cut short")

    runs, rows = _live_runs(tokens.rstrip(_DIGITS.encode()), live, most_cells)
    if not closed and rows < frame[0]:
        raise Refusal(f"it has {rows} of its {frame[0]} rows and no closing !, so it seems to be cut short")
    return FileStart.of_pattern(_paint(runs), setting, frame, _position(comments, frame, setting.grid))


def _position(comments: str, declared: Cell, grid: BoundedGrid | None) -> Cell | None:
    """As in Golly, the size in the header is centred, whatever the cells span. With none, they start in the corner."""
    if given := _POSITION.search(comments):
        return int(given[2]), int(given[1])
    if grid is None:
        return None
    fits = all(length > 0 and (length <= side or side == 0) for length, side in zip(declared, grid.size, strict=True))
    height, width = declared if fits else grid.size
    return -(height // 2), -(width // 2)


def _stray_problem(letter: str, rule: str | None, history: bool) -> str:
    if history and letter == "F":
        return "'F' is a boundary cell of a History rule, which gridkin does not run"
    if "A" <= letter[-1] <= "X":
        of_rule = f" of the rule {quoted(rule)}" if rule else ""
        return f"{quoted(letter)} is a further state{of_rule}; a pattern's cells are b (dead) and o (alive)"
    return f"{quoted(letter)} has no meaning in RLE, whose letters are b (dead), o (alive), $ (new row) and ! (end)"


def _pieces(tokens: bytes) -> Iterator[bytes]:
    done = 0
    while done < len(tokens):
        if not (piece := _PIECE.match(tokens, done)):
            raise Refusal(f"a run count is past the limit of {SIDE:,} cells a side")
        yield piece[0]
        done = piece.end()


def _live_runs(tokens: bytes, live: str, most_cells: int) -> tuple[list[Runs], int]:
    """The runs of live cells, and the number of rows that the tokens reach."""
    is_live = np.zeros(256, np.bool_)
    is_live[list(live.encode())] = True
    found, y, x, width = [], 0, 0, 0
    for piece in _pieces(tokens):
        counts, lengths, letters = split_numbers(piece)
        counts += lengths == 0
        if counts.max() > SIDE:
            count = f"{counts.max():,} or more" if counts.max() == 10**12 else f"{counts.max():,}"
            raise Refusal(f"a run count of {count} is past the limit of {SIDE:,} cells a side")
        if counts.min() == 0:
            raise Refusal("a run count is 0, which programs read in different ways; delete that run")
        breaks = letters == ord("$")
        down = counts * breaks
        ys, along = y + np.cumsum(down), x + np.cumsum(counts - down)
        ends = along - np.maximum.accumulate(along * breaks)
        y, x = int(ys[-1]), int(ends[-1])
        if len(chosen := np.flatnonzero(is_live[letters])):
            runs = np.stack([ys[chosen], ends[chosen] - counts[chosen], ends[chosen]])
            width = max(width, int(runs[2].max()))
            check_shape(int(runs[0, -1]) + 1, width, most_cells)
            found.append(runs.astype(np.uint16))
    return found, y + bool(tokens)


def _extent(found: list[Runs]) -> Cell:
    return (int(found[-1][0, -1]) + 1, max(int(runs[2].max()) for runs in found)) if found else (0, 0)


def _paint(found: list[Runs]) -> Live:
    """Mark where each run starts and stops; a running sum fills in between."""
    height, width = _extent(found)
    steps = np.zeros(height * width + 1, np.int8)
    for ys, starts, ends in found:
        rows = ys.astype(np.int64) * width
        steps[rows + starts] += 1
        steps[rows + ends] -= 1
    return np.cumsum(steps, dtype=np.int8, out=steps)[:-1].view(np.bool_).reshape(height, width)
