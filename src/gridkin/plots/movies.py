"""A stretch of one run, or of two side by side, as GIF, MP4 or an HTML page. Memory does not grow with its length."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import IO, Any, Literal

import numpy as np

from gridkin.core import limits
from gridkin.core.atomic import replacing
from gridkin.core.errors import Refusal
from gridkin.core.pictures import Picture
from gridkin.core.threads import Progress, quietly
from gridkin.history.control import CONTROL, control_of
from gridkin.history.cube import Cube
from gridkin.history.outputs import check_output
from gridkin.history.stored import Origin
from gridkin.history.timeline import Timeline
from gridkin.plots.encoders import write_gif, write_mp4
from gridkin.plots.html_replay import write_page
from gridkin.plots.movie_frames import MovieFrames
from gridkin.plots.painter import Colours, Subject, choose_scale, picking_colouring, read_colours
from gridkin.plots.suffixes import MOVIES, format_of

_SLOWEST, _FASTEST, _FASTEST_GIF = 0.1, 60, 50  # browsers slow down a GIF whose delays are under 2/100 of a second


def opened_beside(beside: "Origin | str | None") -> AbstractContextManager[Any]:
    """What `export_movie` takes as `beside`. Any text but "control" is a path."""
    if beside is None or (isinstance(beside, str) and beside == CONTROL):
        return nullcontext(beside)
    return Cube(Path(beside) if isinstance(beside, str) else beside)


def export_movie(
    cube: Cube,
    path: Path,
    *,
    beside: Cube | Literal["control"] | None = None,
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
    cubes = [cube, beside] if isinstance(beside, Cube) else [cube]
    check_output(path, [one.path for one in cubes], force=force)
    colours = read_colours(cube.model, colouring, pick)
    subjects = [_subject(one, colours.name, pick, threads) for one in cubes]
    if beside == CONTROL:
        if (control := control_of(cube.recipe)) is None:
            raise Refusal(f"beside: the {cube.scenario.model} model has no control run; name another cube")
        timeline = Timeline(control[1], budget=0, threads=threads)
        subjects.append(Subject(control[0], timeline, cube.last, Colours(colours.name), is_control=True))
    longest = max(cubes, key=lambda one: one.last)
    generations = _generations(longest, start, longest.last if stop is None else stop, stride)
    write_movie(path, subjects, generations, scale=scale, speed=speed, progress=progress)
    return len(generations)


def _subject(cube: Cube, colouring: str | None, pick: str | None, threads: int) -> Subject:
    """A second run of another model keeps its own default colouring."""
    picked = read_colours(cube.model, None, pick).picked if picking_colouring(cube.model) else None
    title = cube.path.stem if cube.path else cube.model.title
    return Subject(title, Timeline(cube, budget=0, threads=threads), cube.last, Colours(colouring, picked))


def _generations(cube: Cube, start: int, stop: int, stride: int | None) -> Sequence[int]:
    cube.check_generation(start)
    cube.check_generation(stop)
    if stride is not None or stop < start:
        return every(start, stop, 1 if stride is None else stride)
    between = cube.generations[cube.index_before(start) + 1 : cube.index_before(stop) + 1]
    return list(np.union1d(between, [start, stop]).tolist())


def every(start: int, stop: int, stride: int) -> range:
    if stop < start:
        raise Refusal(f"to: the range runs backwards, from {start} to {stop}")
    if stride < 1:
        raise Refusal(f"stride: should be 1 or more, not {stride}")
    return range(start, stop + 1, stride)


def _scales(first: list[Picture], scale: int | None) -> list[int]:
    return [choose_scale(picture, scale, limits.MOVIE_SIDE // len(first)) for picture in first]


def write_movie(
    path: Path,
    subjects: list[Subject],
    generations: Sequence[int],
    *,
    scale: int | None = None,
    speed: float,
    most_frames: int = limits.MOVIE_FRAMES,
    progress: Progress = quietly,
) -> None:
    suffix = format_of(path, MOVIES)
    if len(generations) > most_frames:
        remedy = f"give a stride of {-(-(generations[-1] + 1 - generations[0]) // most_frames):,} or more"
        problem = f"{len(generations):,} frames are past the limit of {most_frames:,}"
        raise Refusal(f"stride: {problem}; {remedy}, or a shorter range")
    fastest = _FASTEST_GIF if suffix == ".gif" else _FASTEST
    if not _SLOWEST <= speed <= fastest:
        raise Refusal(f"speed: {suffix} takes from {_SLOWEST} to {fastest} frames a second, not {speed:g}")
    first = [subject.picture(generations[0]) for subject in subjects]
    scales = _scales(first, scale)

    def pictures() -> Iterator[tuple[int, list[Picture]]]:
        for index, generation in enumerate(generations):
            yield generation, [subject.picture(generation) for subject in subjects] if index else first
            progress(index + 1, len(generations))

    with replacing(path) as draft:
        if suffix == ".html":
            write_page(draft, subjects, scales, first, pictures(), speed)
        else:
            frames = MovieFrames(subjects, scales, first, generations[-1])
            write = write_gif if suffix == ".gif" else write_mp4
            write(draft, frames, (frames.draw(*shown) for shown in pictures()), speed)


def write_frame(file: IO[bytes], subjects: list[Subject], generation: int) -> None:
    """One frame of such a movie, as PNG."""
    pictures = [subject.picture(generation) for subject in subjects]
    frames = MovieFrames(subjects, _scales(pictures, None), pictures, max(subject.last for subject in subjects))
    frames.image(frames.draw(generation, pictures)).save(file, "PNG")
