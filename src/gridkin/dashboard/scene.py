"""What the browser says that it is looking at, and that made to fit the runs on show."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, NamedTuple

from pydantic import BaseModel, Field

from gridkin.core.drawings import drawing_of
from gridkin.core.geometry import Cell, Frame, State, census
from gridkin.core.threads import Progress
from gridkin.dashboard.shown_run import ShownRun, time_limit
from gridkin.models.model import Model
from gridkin.plots.painter import Colours, Subject, picking_colouring

_SECONDS_AN_ANSWER = 0.25  # of recomputing; then the browser is told the progress
Share = Annotated[float, Field(ge=0, le=1)]
Coordinate = Annotated[float, Field(ge=-1e9, le=1e9)]


def cells_at(model: Model, points: Sequence[tuple[float, float]]) -> list[Cell]:
    """Those that lie at some points of its picture. A node is a cell of the one row that a network's state has."""
    height, width = model.structure.shape
    if (drawing := drawing_of(model.structure)) is None:
        return [(round(y), round(x)) for y, x in points if 0 <= round(y) < height and 0 <= round(x) < width]
    sites = (int(drawing.sites_at(y + 0.5, x + 0.5)) for y, x in points)
    return [divmod(site, width) for site in sites if site >= 0]


class Place(NamedTuple):
    """A cell of a square lattice, or a point of a drawing, at which a cell of that lattice would have its middle."""

    side: int
    y: Coordinate
    x: Coordinate


class Query(BaseModel):
    """What the browser is looking at."""

    revision: int = 0
    generation: int = 0
    colouring: str | None = None
    genome: str = ""
    windows: list[tuple[Share, Share, Share, Share]] = []  # of each lattice in sight: top, left, height and width
    cell: Place | None = None  # the chosen one
    pointer: Place | None = None  # the one under the pointer


class Side(NamedTuple):
    """One of the runs on show."""

    title: str
    run: ShownRun
    end: int  # its last generation; the slider may go on for the other side
    is_control: bool = False


class Scene:
    """A query, made to fit the runs on show. Its methods raise `Unfinished` when they need more time."""

    def __init__(self, sides: list[Side], generation: int, query: Query, usual_genome: str = "") -> None:
        self.sides, self.query = sides, query
        self.generation = min(max(generation, 0), max(side.end for side in sides))
        self.progress: Progress = time_limit(_SECONDS_AN_ANSWER)
        self.colourings = sides[0].run.recipe.model.presentation.colourings()
        for side in sides[1:]:
            others = side.run.recipe.model.presentation.colourings()
            self.colourings |= {name: one for name, one in others.items() if name not in self.colourings}
        self.colouring = query.colouring if query.colouring in self.colourings else next(iter(self.colourings))
        self.genome, self.genome_problem = self._checked_genome(query.genome.strip(), usual_genome)

    def _checked_genome(self, typed: str, usual: str) -> tuple[str, str | None]:
        """A wrong genome gives way to the usual or the commonest one, so that it never stops the picture."""
        side = next((side for side in range(len(self.sides)) if picking_colouring(self.model(side))), None)
        if side is None:
            return "", None
        codes, problem = self.model(side).codes, None
        if typed:
            try:
                return codes.name_of(codes.code_of(typed)), None
            except ValueError as error:
                problem = str(error)
        if usual or not self.colourings[self.colouring].needs_pick:
            return usual, problem
        present, counts = census(self.state(side))
        return codes.name_of(int(present[counts.argmax()])) if len(present) else "", problem

    def generation_of(self, side: int) -> int:
        return min(self.generation, self.sides[side].end)

    def model(self, side: int) -> Model:
        """With the parameters that make the next generation."""
        return self.sides[side].run.recipe.model_at(self.generation_of(side))

    def frame(self, side: int) -> Frame:
        return self.sides[side].run.timeline.frame(self.generation_of(side), self.progress)

    def state(self, side: int) -> State:
        return self.frame(side).state

    def cell_at(self, place: Place | None) -> Cell | None:
        """None unless a site is there."""
        if place is None or not 0 <= place.side < len(self.sides):
            return None
        return next(iter(cells_at(self.model(place.side), [(place.y, place.x)])), None)

    def centre_of(self, side: int, cell: Cell) -> tuple[float, float]:
        """In the terms of a `Place`."""
        structure = self.model(side).structure
        if (drawing := drawing_of(structure)) is None:
            return cell
        y, x = drawing.centre_of(cell[0] * structure.shape[1] + cell[1])
        return y - 0.5, x - 0.5

    def colours(self, side: int) -> Colours:
        if self.genome and self.colourings[self.colouring].needs_pick and not self.sides[side].is_control:
            with suppress(ValueError):  # the other run may have no such genome
                return Colours(self.colouring, self.model(side).codes.code_of(self.genome))
        return Colours(self.colouring)

    def region(self, side: int, margin: int = 0) -> tuple[slice, slice]:
        """The cells whose middles are in sight, and `margin` more on each side."""
        top, left, height, width = self.query.windows[side] if side < len(self.query.windows) else (0, 0, 1, 1)

        def span(start: float, length: float, cells: int) -> slice:
            first = min(round(start * cells), cells - 1)
            return slice(max(first - margin, 0), max(first + 1, round((start + length) * cells)) + margin)

        structure = self.model(side).structure
        rows, columns = drawing.size if (drawing := drawing_of(structure)) else structure.shape
        return span(top, height, rows), span(left, width, columns)

    def subject(self, side: int) -> Subject:
        title, run, end, is_control = self.sides[side]
        return Subject(title, run.timeline, end, self.colours(side), is_control)

    def subjects_in_sight(self, last: int) -> list[Subject]:
        subjects = map(self.subject, range(len(self.sides)))
        return [one._replace(region=self.region(side), last=min(one.last, last)) for side, one in enumerate(subjects)]

    def names(self) -> list[str]:
        """A short one for each side, for legends."""
        return [""] if len(self.sides) == 1 else ["First", "Second"]
