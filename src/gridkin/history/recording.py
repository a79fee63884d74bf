"""From a recipe to a cube."""

import signal
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from gridkin import limits
from gridkin.engine import Piece, Simulation, begin
from gridkin.recipe import Recipe
from gridkin.signals import STOP_SIGNALS, handling
from gridkin.storage import netcdf
from gridkin.storage.atomic import drafting, put_in_place
from gridkin.storage.cube import append_tallies, cube_layout
from gridkin.storage.layout import MemorySink, Sink
from gridkin.threads import over_frames

Progress = Callable[[int, int], object]  # is told how much is done, and of how much; it may raise to cancel
Beginning = Callable[[], tuple[Iterable[Piece], Simulation]]  # the history so far, and the simulation at its end


class Interrupted(KeyboardInterrupt):
    """A signal stopped a run, whose generations so far are in `path`."""

    def __init__(self, path: Path, generation: int, number: int) -> None:
        super().__init__(f"stopped at generation {generation}; {path} holds the run so far, and `extend` continues it")
        self.path, self.generation, self.signal = path, generation, number


def quietly(done: int, total: int) -> None:
    """The `Progress` that shows nothing."""


def _pieces(recipe: Recipe, beginning: Beginning | None, threads: int, signals: list[int]) -> Iterator[Piece]:
    if beginning is None:
        first, simulation = begin(recipe, threads)
        past: Iterable[Piece] = [first]
    else:
        past, simulation = beginning()
    for piece in chain(past, simulation.pieces()):
        if signals and piece.frame is None and piece.generation == simulation.generation:
            piece = piece._replace(frame=simulation.state())
        stop = bool(signals) and piece.frame is not None
        yield piece
        if stop:
            return


def _pour(recipe: Recipe, pieces: Iterator[Piece], sink: Sink, threads: int, progress: Progress) -> int:
    def pack(piece: Piece) -> tuple[int, Any, Any]:
        return piece.generation, piece.tallies, None if piece.frame is None else sink.pack(piece.frame)

    generation, kinds = 0, len(recipe.model.kinds)
    for generation, tallies, packed in over_frames(pack, pieces, recipe.scenario.cells, threads):
        sink.append("step", np.arange(generation + 1 - len(tallies), generation + 1))
        append_tallies(sink, tallies, kinds)
        if packed is not None:
            sink.append("generation", [generation])
            sink.append_frame("state", packed)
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
    recipe.check_output()
    signals: list[int] = []
    with handling(signals.append, STOP_SIGNALS if keep_partial else ()), drafting(path) as draft:
        with netcdf.writing(draft, cube_layout(recipe)) as sink:
            reached = _pour(recipe, _pieces(recipe, beginning, threads, signals), sink, threads, progress)
        if reached < recipe.scenario.generations:
            put_in_place(draft, partial := _free_partial_name(path))
            raise Interrupted(partial, reached, signals[0])
        put_in_place(draft, path)
    if signals:  # it came as the run ended
        signal.raise_signal(signals[0])


def record_in_memory(
    recipe: Recipe, *, threads: int = 1, progress: Progress = quietly, beginning: Beginning | None = None
) -> MemorySink:
    recipe.check_output(limits.MEMORY_BYTES, "raise record_every, or give an output file")
    sink = MemorySink(cube_layout(recipe), recipe.frame_count)
    _pour(recipe, _pieces(recipe, beginning, threads, []), sink, 1, progress)
    return sink
