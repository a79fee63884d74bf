"""What the dashboard knows of one run: its lattices, its populations, and the measures of some lattices.

Work is done a moment at a time, so that the browser can show progress, and can cancel by not asking again.
"""

import time
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from gridkin.core import limits
from gridkin.core.errors import blaming
from gridkin.core.geometry import Counts, Frame
from gridkin.core.pictures import Picture
from gridkin.core.threads import Progress
from gridkin.history.cube import Cube
from gridkin.history.recipe import Recipe
from gridkin.history.timeline import Timeline, first_difference, power_of_two_spacing
from gridkin.models.model import Model
from gridkin.plots.painter import Colours, paint

_CHECKPOINT_BYTES = 2**26
_POINTS = 3000  # at most, in a plot of populations
_MOST_SAMPLES, _FEWEST_SAMPLES = 256, 16
_SAMPLED_CELLS = 2**27  # measured in all, so large lattices get fewer samples
_GENOMES = 512  # kept from each sample: the commonest
_ROW_CELLS = 512  # at most, in a heatmap of one row
_CHEAP_SECONDS = 5.0


class Unfinished(Exception):
    """The time ran out. The work so far is kept, so asking again goes on from there."""

    def __init__(self, remaining: int) -> None:
        self.remaining = remaining  # generations


def time_limit(seconds: float) -> Progress:
    """A `Progress` that raises `Unfinished` after this time."""
    deadline = time.monotonic() + seconds

    def check(done: int, total: int) -> None:
        if done < total and time.monotonic() > deadline:
            raise Unfinished(total - done)

    return check


def check_size(cube: Cube, most_cells: int) -> None:
    with blaming(cube.name):
        cube.model.structure.check_size(most_cells)


def _population_stride(last: int) -> int:
    """A power of three, since an even stride would hide the commonest oscillation."""
    stride = 1
    while last // stride > _POINTS:
        stride *= 3
    return stride


def _evenly_spaced(last: int, count: int) -> list[int]:
    return [*range(0, last, power_of_two_spacing(last, count)), last]


class Sample(NamedTuple):
    """What is measured in one lattice."""

    values: dict[str, Any]  # of the model's own measures
    genome_shares: dict[int, float]  # by state code, commonest first
    cells_by_cluster_size: list[NDArray[np.float64]]  # for each kind: its shares in clusters of 1, 2-3, 4-7 ... cells


def _sample(model: Model, frame: Frame) -> Sample:
    values, shares, by_size = model.measures.measure(frame), {}, []
    if (counts := values.pop("genome_count", None)) is not None:
        commonest = np.argsort(-counts, kind="stable")[:_GENOMES]
        codes = values.pop("genome_code")[commonest].tolist()
        shares = dict(zip(codes, (counts[commonest] / counts.sum()).tolist(), strict=True))
    for sizes in model.measures.cluster_sizes(frame.state):
        cells = np.bincount(np.frexp(sizes)[1] - 1, sizes, frame.state.size.bit_length())
        by_size.append(cells / (cells.sum() or np.nan))
    return Sample(values, shares, by_size)


class ShownRun:
    """Threads may share one. Its memory is bounded: the longer the run, the wider apart is what it keeps."""

    def __init__(self, timeline: Timeline) -> None:
        self.timeline, self.recipe = timeline, timeline.recipe
        self._samples: dict[int, Sample] = {}  # by generation
        self.painted_row: tuple[int, dict[int, Picture]] = 0, {}  # a row, and its picture by generation
        self._row_colours = Colours()
        self.row_stride = -(-self.recipe.scenario.shape[1] // _ROW_CELLS)
        self._populations: dict[int, Counts] = {}  # of the generations that no cube has
        timeline.on_tallies = self._note_populations

    @classmethod
    def of(cls, run: Cube | Recipe) -> Self:
        if isinstance(run, Cube):
            check_size(run, limits.REPLAY_CELLS)
        frame_bytes = (run.recipe if isinstance(run, Cube) else run).frame_bytes
        return cls(Timeline(run, budget=max(_CHECKPOINT_BYTES, 3 * frame_bytes)))

    def continued(self, recipe: Recipe) -> Self:
        """The run of an edited recipe. It takes over what is known of the generations that the two share."""
        other, end = type(self)(self.timeline.continued(recipe)), first_difference(self.recipe, recipe)
        other._samples = {g: sample for g, sample in self._samples.copy().items() if g < end}
        other._populations = {g: row for g, row in self._populations.copy().items() if g < end}
        return other

    def _note_populations(self, generation: int, tallies: Counts) -> None:
        """`tallies` end at `generation`."""
        first, known = generation + 1 - len(tallies), next(reversed(self._populations), 0)
        stride, kinds = _population_stride(max(known, generation)), len(self.recipe.model.codes.kinds)
        if stride > _population_stride(known):
            self._populations = {g: row for g, row in self._populations.items() if g % stride == 0}
        new = max(first, known + 1, self.timeline.last_stored + 1)
        for g in range(new + -new % stride, generation + 1, stride):
            self._populations[g] = tallies[g - first, :kinds].copy()

    def populations(self) -> dict[int, Counts]:
        """By generation, in order: every one in a short run, and evenly spaced ones in a long run."""
        codes, cube, last = self.recipe.model.codes, self.timeline.cube, self.timeline.last_stored
        if cube is None:
            stored = {0: codes.tally(None, self.timeline.state(0))[: len(codes.kinds)]}
        else:
            rows = cube.tallies(0, last + 1, stride := _population_stride(last))[:, : len(codes.kinds)]
            stored = dict(zip(range(0, last + 1, stride), rows, strict=True)) | {last: cube.populations_at(last)}
        return stored | self._populations.copy()

    def _generations_to_sample(self, last: int) -> list[int]:
        """From 0 to `last`. Where a cube records few frames and recomputing is slow, only the recorded ones."""
        count = min(_MOST_SAMPLES, max(_FEWEST_SAMPLES, _SAMPLED_CELLS // self.recipe.scenario.cells))
        even, cube, last_stored = _evenly_spaced(last, count), self.timeline.cube, min(self.timeline.last_stored, last)
        if cube is None:
            return even
        is_cheap = cube.has_our_rules and self.recipe.seconds_to_compute(last_stored) < _CHEAP_SECONDS
        if is_cheap and len(cube.generations) < count:
            return even
        recorded = cube.generations[_evenly_spaced(len(cube.generations) - 1, count)].tolist()
        return sorted({*(g for g in recorded if g <= last_stored), *(g for g in even if g > last_stored), last})

    def samples_in_order(self) -> dict[int, Sample]:
        return dict(sorted(self._samples.copy().items(), key=lambda item: item[0]))

    def paint_row(self, row: int, colours: Colours, last: int, seconds: float) -> bool:
        """Fill `painted_row` for a moment. Returns whether it is complete up to `last`."""
        wanted, (old_row, known) = self._generations_to_sample(last), self.painted_row
        pictures = {g: known[g] for g in wanted if g in known} if (old_row, self._row_colours) == (row, colours) else {}
        deadline, progress = time.monotonic() + seconds, time_limit(seconds)
        with suppress(Unfinished):
            for generation in (g for g in wanted if g not in pictures):
                picture = replace(paint(self.timeline, generation, colours, progress), drawing=None, window=None)
                pictures[generation] = picture.part((slice(row, row + 1), slice(None, None, self.row_stride)))
                if time.monotonic() > deadline:
                    break
        self.painted_row, self._row_colours = (row, pictures), colours
        return len(pictures) == len(wanted)

    def measure_samples(self, last: int, seconds: float) -> bool:
        """Measure samples for a moment, coarsely at first. Returns whether they are complete up to `last`."""
        wanted, samples = self._generations_to_sample(last), self._samples
        for generation in samples.copy().keys() - wanted:  # in place, since another thread may be measuring too
            samples.pop(generation, None)
        deadline, progress = time.monotonic() + seconds, time_limit(seconds)
        # The ends, then every 128th, every 64th, and so on.
        order = sorted(range(len(wanted) - 1), key=lambda index: -(index & -index or len(wanted)))
        for generation in [last, *(wanted[index] for index in order)]:
            if generation in samples:
                continue
            if samples and time.monotonic() > deadline:
                return False
            try:
                frame = self.timeline.frame(generation, progress)
            except Unfinished:
                return False
            samples[generation] = _sample(self.recipe.model_at(generation), frame)
        return True
