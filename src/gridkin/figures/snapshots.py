"""The picture that a snapshot stands for."""

from collections.abc import Callable

from gridkin.figures.chart import Snapshot
from gridkin.history.timeline import Timeline
from gridkin.lattice.pictures import Picture
from gridkin.models.base import View
from gridkin.storage.cube import Cube

OpenRun = Callable[[str], Cube]  # takes what a `Link` holds


def picture_of(snapshot: Snapshot, open_run: OpenRun) -> Picture:
    with open_run(snapshot.link.run) as cube:
        generation = cube.last if snapshot.link.generation is None else snapshot.link.generation
        colourings, timeline = cube.recipe.model_at(generation).colourings(), Timeline(cube)
        colouring = colourings[snapshot.colouring or next(iter(colourings))]
        previous = timeline.frame(generation - 1) if colouring.needs_previous and generation else None
        return colouring.paint(View(timeline.frame(generation), previous))


def counts_by_colour(picture: Picture) -> dict[str, int]:
    """How many cells have each colour of the legend."""
    return {
        label: int((picture.indices == picture.palette.index(colour)).sum()) if colour in picture.palette else 0
        for label, colour in picture.legend.items()
    }
