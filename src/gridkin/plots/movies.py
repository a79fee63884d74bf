"""A stretch of a run as GIF, MP4 or an HTML page, in memory that does not grow with the generations."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from gridkin.core import limits
from gridkin.core.atomic import replacing
from gridkin.core.errors import Refusal
from gridkin.core.pictures import Picture
from gridkin.core.threads import Progress, quietly
from gridkin.history.cube import Cube
from gridkin.history.outputs import check_output
from gridkin.history.timeline import Timeline
from gridkin.plots.encoders import write_gif, write_mp4
from gridkin.plots.html_replay import write_page
from gridkin.plots.movie_frames import MovieFrames
from gridkin.plots.painter import choose_scale, paint, read_colours
from gridkin.plots.suffixes import MOVIES, format_of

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
    force: bool = False,
    threads: int = 1,
    progress: Progress = quietly,
) -> int:
    """Write generations `start` to `stop`, inclusive, in the format that `path` ends in. Returns the number of frames.

    With a `stride` it shows every such generation, recorded or not; without one, both ends and the recorded generations
    between them. `speed` is in frames a second. The other options are those of `export_generation`.
    """
    check_output(path, [cube.path], force=force)
    suffix = format_of(path, MOVIES)
    generations = _generations(cube, start, cube.last if stop is None else stop, stride)
    fastest = _FASTEST_GIF if suffix == ".gif" else _FASTEST
    if not _SLOWEST <= speed <= fastest:
        raise Refusal(f"speed: {suffix} takes from {_SLOWEST} to {fastest} frames a second, not {speed:g}")
    scale = choose_scale(cube.scenario.size, scale, limits.MOVIE_SIDE)
    colours, timeline = read_colours(cube.model, colouring, pick), Timeline(cube, budget=0, threads=threads)
    first, label = paint(timeline, start, colours), colours.colouring_of(cube.model).label

    def pictures() -> Iterator[tuple[int, Picture]]:
        for index, generation in enumerate(generations):
            yield generation, paint(timeline, generation, colours) if index else first
            progress(index + 1, len(generations))

    with replacing(path) as draft:
        if suffix == ".html":
            write_page(draft, cube, pictures(), label, scale, speed)
        else:
            frames = MovieFrames(cube.scenario.size, scale, first, generations[-1], label)
            write = write_gif if suffix == ".gif" else write_mp4
            write(draft, frames, (frames.draw(*shown) for shown in pictures()), speed)
    return len(generations)


def _generations(cube: Cube, start: int, stop: int, stride: int | None) -> Sequence[int]:
    cube.check_generation(start)
    cube.check_generation(stop)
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
    if len(chosen) > limits.MOVIE_FRAMES:
        remedy = f"give a stride of {-(-(stop + 1 - start) // limits.MOVIE_FRAMES):,} or more, or a shorter range"
        raise Refusal(f"stride: {len(chosen):,} frames are past the limit of {limits.MOVIE_FRAMES:,}; {remedy}")
    return chosen if isinstance(chosen, range) else list(map(int, chosen))
