"""A stretch of a run as GIF, MP4 or an HTML page, in memory that does not grow with the generations."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from gridkin.errors import Refusal
from gridkin.exports.encoders import write_gif, write_mp4
from gridkin.exports.page import write_page
from gridkin.exports.painting import Painter, choose_scale
from gridkin.exports.screen import Screen
from gridkin.exports.targets import MOVIES, format_of
from gridkin.history.recording import Progress, quietly
from gridkin.lattice.pictures import Picture
from gridkin.storage.atomic import replacing
from gridkin.storage.cube import Cube

MOVIE_FRAMES = 100_000
MOVIE_SIDE = 8192  # pixels
_SLOWEST, _FASTEST, _FASTEST_GIF = 0.1, 60, 50  # browsers slow down a GIF whose delays are under 2/100 of a second


def export_movie(
    cube: Cube,
    path: Path,
    *,
    start: int = 0,
    stop: int | None = None,
    stride: int | None = None,
    colouring: str | None = None,
    pick: str | None = None,
    scale: int | None = None,
    speed: float = 10,
    threads: int = 1,
    progress: Progress = quietly,
) -> int:
    """Write generations `start` to `stop`, inclusive, in the format that `path` ends in. Returns the number of frames.

    With a `stride` it shows every such generation, recorded or not; without one, both ends and the recorded generations
    between them. `speed` is in frames a second. The other options are those of `export_generation`.
    """
    suffix = format_of(path, MOVIES)
    generations = _generations(cube, start, cube.last if stop is None else stop, stride)
    fastest = _FASTEST_GIF if suffix == ".gif" else _FASTEST
    if not _SLOWEST <= speed <= fastest:
        raise Refusal(f"speed: {suffix} takes from {_SLOWEST} to {fastest} frames a second, not {speed:g}")
    scale = choose_scale(cube.scenario.size, scale, MOVIE_SIDE)
    painter = Painter(cube, colouring, pick, threads)
    first = painter.paint(start)

    def pictures() -> Iterator[tuple[int, Picture]]:
        for index, generation in enumerate(generations):
            yield generation, painter.paint(generation) if index else first
            progress(index + 1, len(generations))

    with replacing(path) as draft:
        if suffix == ".html":
            write_page(draft, cube, pictures(), painter.label, scale, speed)
        else:
            screen = Screen(cube.scenario.size, scale, first, generations[-1], painter.label)
            write = write_gif if suffix == ".gif" else write_mp4
            write(draft, screen, (screen.frame(*shown) for shown in pictures()), speed)
    return len(generations)


def _generations(cube: Cube, start: int, stop: int, stride: int | None) -> Sequence[int]:
    before, until = cube.index_before(start), cube.index_before(stop)
    if stop < start:
        raise Refusal(f"generation: the range runs backwards, from {start} to {stop}")
    if stride is not None and stride < 1:
        raise Refusal(f"stride: should be 1 or more, not {stride}")
    chosen = (
        range(start, stop + 1, stride)
        if stride
        else np.union1d(cube.generations[before + 1 : until + 1], [start, stop])
    )
    if len(chosen) > MOVIE_FRAMES:
        remedy = f"give a stride of {-(-(stop + 1 - start) // MOVIE_FRAMES):,} or more, or a shorter range"
        raise Refusal(f"stride: {len(chosen):,} frames are past the limit of {MOVIE_FRAMES:,}; {remedy}")
    return chosen if isinstance(chosen, range) else list(map(int, chosen))
