"""From a recipe to a cube."""

import signal
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from gridkin.core import limits
from gridkin.core.atomic import drafting, put_in_place
from gridkin.core.signals import STOP_SIGNALS, handling
from gridkin.core.threads import Progress, over_frames, quietly
from gridkin.history import netcdf
from gridkin.history.cube import cube_layout
from gridkin.history.layout import MemorySink
from gridkin.history.recipe import Recipe, frame_count
from gridkin.history.simulation import Segment, Simulation, begin
from gridkin.history.stored import Sink, append_tallies

Beginning = Callable[[], tuple[Iterable[Segment], Simulation]]  # the history so far, and the simulation at its end


class Interrupted(KeyboardInterrupt):
    """A signal stopped a run, whose generations so far are in `path`."""

    def __init__(self, path: Path, generation: int, number: int) -> None:
        super().__init__(f"stopped at generation {generation}; {path} holds the run so far, and `extend` continues it")
        self.path, self.generation, self.signal = path, generation, number


def _segments(recipe: Recipe, beginning: Beginning | None, threads: int, signals: list[int]) -> Iterator[Segment]:
    """Once `signals` has one, they end with a frame."""
    past, simulation = beginning() if beginning else begin(recipe, threads)
    for segment in chain(past, simulation.segments()):
        if signals and segment.frame is None and segment.generation == simulation.generation:
            segment = segment._replace(frame=simulation.frame())
        stop = bool(signals) and segment.frame is not None
        yield segment
        if stop:
            return


def _write_segments(recipe: Recipe, segments: Iterator[Segment], sink: Sink, threads: int, progress: Progress) -> int:
    """Returns the last generation that was written."""

    def pack(segment: Segment) -> tuple[int, Any, Any]:
        parts = {} if segment.frame is None else segment.frame._asdict()
        packed = {name: sink.pack(part) for name, part in parts.items() if part is not None}
        return segment.generation, segment.tallies, packed

    generation, kinds = 0, len(recipe.model.codes.kinds)
    for generation, tallies, packed in over_frames(pack, segments, recipe.scenario.cells, threads):
        sink.append("step", np.arange(generation + 1 - len(tallies), generation + 1))
        append_tallies(sink, tallies, kinds)
        if packed:
            sink.append("generation", [generation])
        for name, part in packed.items():
            sink.append_frame(name, part)
        progress(generation, recipe.scenario.generations)
    return generation


def _free_partial_name(path: Path) -> Path:
    """An earlier partial run may be this run's input, or hours of other work."""
    names = (path.with_name(f"{path.stem}{f'.{n}' if n > 1 else ''}.partial.nc") for n in range(1, 10**6))
    return next(name for name in names if not name.exists())


def record_to_file(
    recipe: Recipe,
    path: Path,
    *,
    threads: int = 1,
    progress: Progress = quietly,
    beginning: Beginning | None = None,
    keep_partial: bool = True,
) -> None:
    """Write a cube, in memory that does not grow with the generations. A signal leaves `NAME.partial.nc`."""
    recipe.check_size()
    signals: list[int] = []
    with handling(signals.append, STOP_SIGNALS if keep_partial else ()), drafting(path) as draft:
        with netcdf.writing(draft, cube_layout(recipe)) as sink:
            reached = _write_segments(recipe, _segments(recipe, beginning, threads, signals), sink, threads, progress)
        if reached < recipe.scenario.generations:
            put_in_place(draft, partial := _free_partial_name(path))
            raise Interrupted(partial, reached, signals[0])
        put_in_place(draft, path)
    if signals:  # it came as the run ended
        signal.raise_signal(signals[0])


def record_in_memory(
    recipe: Recipe, *, threads: int = 1, progress: Progress = quietly, beginning: Beginning | None = None
) -> MemorySink:
    recipe.check_size(limits.MEMORY_BYTES, "raise record_every, or give an output file")
    sink = MemorySink(cube_layout(recipe), frame_count(recipe.scenario))
    _write_segments(recipe, _segments(recipe, beginning, threads, []), sink, 1, progress)
    return sink
