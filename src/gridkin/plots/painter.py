"""A generation in colour. Figures, stills, movies and the dashboard all paint here."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import IO, NamedTuple

from PIL import Image

from gridkin.core.drawings import drawing_of
from gridkin.core.errors import Refusal, quoted, suggestion
from gridkin.core.keys import fold
from gridkin.core.pictures import Picture, channels
from gridkin.core.threads import Progress, quietly
from gridkin.history.cube import Cube
from gridkin.history.timeline import Timeline
from gridkin.models.model import Model
from gridkin.models.presentation import Colouring, View
from gridkin.plots.chart import Snapshot

OpenRun = Callable[[str], Cube]  # takes what a chart's `Link` holds
_COMFORTABLE_SIDE = 800  # pixels
_SHARP_SIDE = 1200  # pixels, of a drawing that a page or a figure then scales


class Colours(NamedTuple):
    """A choice among a model's colourings."""

    name: str | None = None  # a model that has no colouring of this name uses its default
    picked: int | None = None  # the state code to pick out

    def colouring_of(self, model: Model) -> Colouring:
        colourings = model.presentation.colourings()
        return colourings.get(self.name or "") or next(iter(colourings.values()))


def picking_colouring(model: Model) -> str | None:
    """The name of its colouring that picks out one state code, if it has one."""
    return next((name for name, one in model.presentation.colourings().items() if one.needs_pick), None)


def read_colours(model: Model, colouring: str | None, pick: str | None = None) -> Colours:
    """Check the options as a user types them."""
    offered, picking = model.presentation.colourings(), picking_colouring(model)
    if pick is not None and picking is None:
        raise Refusal(f"pick: the {model.scenario.model} model has no genomes to pick out")
    usual = next(iter(offered)) if pick is None else picking
    name = usual if colouring is None else fold(colouring)
    name = name if name in offered else str(name).replace("color", "colour")
    if name not in offered:
        raise Refusal(f"colouring: {quoted(colouring)} is not known; {suggestion(colouring, offered)}")
    if (name == picking) != (pick is not None):
        raise Refusal(f"pick: a genome to pick out goes with the colouring {picking}; give both or neither")
    try:
        return Colours(name, None if pick is None else model.codes.code_of(pick))
    except ValueError as error:
        raise Refusal(f"pick: {error}") from None


def paint(
    timeline: Timeline, generation: int, colours: Colours, progress: Progress = quietly, *, still: bool = False
) -> Picture:
    """The legend of a `still` may name just the colours that it has."""
    colouring = colours.colouring_of(timeline.recipe.model_at(generation))
    previous = timeline.state(generation - 1, progress) if colouring.needs_previous and generation else None
    state, numbers = timeline.frame(generation, progress)
    picture = colouring.paint(view := View(state, previous, colours.picked, numbers))
    if still and colouring.legend_of:
        picture = replace(picture, legend=colouring.legend_of(view, picture))
    return picture.on(timeline.recipe.model.structure)


class Subject(NamedTuple):
    """A run to show, alone or beside another."""

    title: str
    timeline: Timeline
    last: int  # it waits at this generation while the other goes on
    colours: Colours
    is_control: bool = False  # then it has the other's colours, and needs no legend
    region: tuple[slice, slice] = (slice(None), slice(None))

    @property
    def colouring_label(self) -> str:
        model = self.timeline.recipe.model
        label, drawing = self.colours.colouring_of(model).label, drawing_of(model.structure)
        return f"{label}; {drawing.about}" if drawing and drawing.about else label

    @property
    def is_drawn(self) -> bool:
        """Whether it is not a square lattice."""
        return drawing_of(self.timeline.recipe.model.structure) is not None

    def title_at(self, generation: int) -> str:
        return f"{self.title} (ended at {self.last:,})" if generation > self.last else self.title

    def picture(self, generation: int, progress: Progress = quietly) -> Picture:
        return paint(self.timeline, min(generation, self.last), self.colours, progress).part(self.region)

    def populations(self, generation: int, progress: Progress = quietly) -> list[tuple[str, int]]:
        """The label and the number of each living kind, on the whole lattice."""
        model = self.timeline.recipe.model
        counts = model.codes.tally(None, self.timeline.state(min(generation, self.last), progress))
        return [(kind.label, int(counts[code])) for code, kind in enumerate(model.presentation.kinds) if code]


def paint_snapshot(snapshot: Snapshot, open_run: OpenRun) -> Picture:
    with open_run(snapshot.link.run) as cube:
        generation = cube.last if snapshot.link.generation is None else snapshot.link.generation
        return paint(Timeline(cube, budget=0), generation, read_colours(cube.model, snapshot.colouring), still=True)


def choose_scale(picture: Picture, scale: int | None, longest: int) -> int:
    """Pixels along a cell's side. By default it is even, so that a video's colours stop at the edges of cells."""
    side = max(picture.size)
    if scale is None:
        scale = _COMFORTABLE_SIDE // side // 2 * 2 or (2 if side <= _COMFORTABLE_SIDE else 1)
        if picture.drawing:  # its shapes need some pixels, for which it may be twice as large
            scale = max(scale, min(picture.drawing.least_scale, 2 * _COMFORTABLE_SIDE // side // 2 * 2))
    if scale < 1:
        raise Refusal(f"scale: should be 1 or more, not {scale}")
    if side * scale > longest:
        remedy = f"give a scale of {longest // side} or less" if side <= longest else "export a generation as PNG"
        raise Refusal(f"scale: a side of {side * scale:,} pixels is past the limit of {longest:,}; {remedy}")
    return scale


def as_image(picture: Picture, scale: int = 1) -> Image.Image:
    if picture.drawing:
        return as_image(picture.sampled(scale))
    image = Image.fromarray(picture.indices)
    image.putpalette(channels(picture.palette).tobytes())
    return image.resize((image.width * scale, image.height * scale), Image.Resampling.NEAREST)


def write_png(picture: Picture, file: IO[bytes], scale: int = 1, *, quickly: bool = False) -> None:
    """zlib's usual level is slow on a large lattice of noise, and gains little there."""
    is_large = math.prod(picture.size) * scale**2 > 2**16
    as_image(picture, scale).save(file, "PNG", compress_level=1 if quickly or is_large else 6)


def for_scaling(picture: Picture) -> Picture:
    """For a figure that shows it at any size: a pixel for each cell of a square lattice, or a sharp drawing."""
    return picture.sampled(sharp_scale(picture)) if picture.drawing else picture


def sharp_scale(picture: Picture) -> float:
    """Whole if it can be, so that the squares of a mosaic are equal."""
    return _SHARP_SIDE // max(picture.size) or _SHARP_SIDE / max(picture.size)
