"""What one browser tab is watching: one or two runs on one slider."""

import io
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, Field

from gridkin.core import limits
from gridkin.core.errors import Refusal
from gridkin.core.geometry import Cell, State, census
from gridkin.core.keys import Section
from gridkin.core.numbers import Natural, Positive
from gridkin.core.threads import Progress
from gridkin.dashboard import heatmaps, lattice_images, run_plots
from gridkin.dashboard.plotly_panels import Json
from gridkin.dashboard.shown_run import ShownRun, time_limit
from gridkin.models.model import Model
from gridkin.plots.movies import every, write_frame, write_movie
from gridkin.plots.painter import Colours, Subject, picking_colouring
from gridkin.scenario.describing import changing_rule

_SECONDS_AN_ANSWER = 0.25  # of recomputing; then the browser is told the progress
_SECONDS_OF_MEASURING = 0.15  # for each request for plots
Share = Annotated[float, Field(ge=0, le=1)]


class Place(NamedTuple):
    side: int
    y: int
    x: int


class Query(BaseModel):
    """What the browser is looking at."""

    revision: int = 0
    generation: int = 0
    colouring: str | None = None
    genome: str = ""
    windows: list[tuple[Share, Share, Share, Share]] = []  # of each lattice in sight: top, left, height and width
    cell: Place | None = None  # the chosen one
    pointer: Place | None = None  # the one under the pointer


class MovieQuery(Query):
    typed: dict[str, str] = {}  # the fields of `_MovieRange`, as the user typed them
    suffix: Literal[".gif", ".mp4", ".html"] = ".gif"
    speed: float = 10


class _MovieRange(Section):
    start: Natural = Field(alias="from")
    to: Natural
    stride: Positive = 1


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

    def state(self, side: int) -> State:
        return self.sides[side].run.timeline.frame(self.generation_of(side), self.progress)

    def cell_at(self, place: Place | None) -> Cell | None:
        """None unless it is on a lattice."""
        if place is None or min(place) < 0 or place.side >= len(self.sides):
            return None
        return (place.y, place.x) if np.less(place[1:], self.model(place.side).scenario.size).all() else None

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

        rows, columns = self.model(side).scenario.size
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


class Player:
    """Each public method answers one of the browser's questions."""

    def __init__(self, sides: list[Side], last: int) -> None:
        self.sides, self.last = sides, last  # `last` is where the slider ends

    def _scene(self, query: Query) -> Scene:
        return Scene(self.sides, query.generation, query)

    def free_memory(self) -> None:
        for side in self.sides:
            side.run.timeline.forget()

    def frame(self, query: Query) -> Json:
        return self._frame(self._scene(query))

    def _frame(self, scene: Scene) -> Json:
        views = []
        for index, side in enumerate(scene.sides):
            subject, generation = scene.subject(index), scene.generation_of(index)
            picture = subject.picture(generation, scene.progress)
            views.append(
                {
                    "title": side.title,
                    "generation": generation,
                    "size": picture.size,
                    "image": lattice_images.image_of(picture, scene.region(index, margin=1)),
                    "legend": [] if side.is_control else lattice_images.legend_of(picture),
                    "counts": subject.populations(generation, scene.progress),
                    "rule": changing_rule(side.run.recipe, generation),
                }
            )
        return {
            "revision": scene.query.revision,
            "generation": scene.generation,
            "last": self.last,
            "end": max(side.end for side in scene.sides),
            "colourings": {name: colouring.label for name, colouring in scene.colourings.items()},
            "colouring": scene.colouring,
            "picking": next((name for name, colouring in scene.colourings.items() if colouring.needs_pick), None),
            "genome": scene.genome,
            "genomeProblem": scene.genome_problem,
            "views": views,
            "readout": self._readout(scene),
        }

    def readout(self, query: Query) -> Json:
        scene = self._scene(query)
        return {"generation": scene.generation, "readout": self._readout(scene)}

    def _readout(self, scene: Scene) -> Json | None:
        """What the cell under the pointer is."""
        if (place := scene.query.pointer) is None or (cell := scene.cell_at(place)) is None:
            return None
        return {"place": place, "text": scene.model(place.side).presentation.describe(scene.state(place.side), cell)}

    def cell(self, query: Query) -> Json:
        """Why the chosen cell is what it is, and its genome if it has one."""
        scene = self._scene(query)
        if query.cell is None or (cell := scene.cell_at(query.cell)) is None:
            return {}
        index = query.cell.side
        side, model, generation = scene.sides[index], scene.model(index), scene.generation_of(index)
        explanation = lattice_images.explanation_of(
            side.run.timeline, generation, cell, query.colouring, scene.progress
        )
        code = int(scene.state(index)[cell])
        has_genome = code and picking_colouring(model) and not side.is_control
        return explanation | {"generation": generation, "genome": model.codes.name_of(code) if has_genome else ""}

    def present(self, query: Query) -> Json:
        """The panels about the generation on show."""
        scene = self._scene(query)
        lattices = [
            run_plots.Lattice(name, scene.generation_of(side), scene.model(side), scene.state(side))
            for side, name in enumerate(scene.names())
        ]
        own = [lattice for lattice, side in zip(lattices, scene.sides, strict=True) if not side.is_control]
        leaders = [run_plots.leaders(lattice, scene.colouring, named=len(own) > 1) for lattice in own]
        return {"clusters": run_plots.cluster_plot(lattices), "leaders": list(filter(None, leaders))}

    def _measured(self, scene: Scene) -> list[tuple[int, str, int]]:
        """The side, the name and the last generation of each run that is no control."""
        own = [index for index, side in enumerate(scene.sides) if not side.is_control]
        names = scene.names() if len(own) > 1 else [""]
        return [(index, names[index], min(self.last, scene.sides[index].end)) for index in own]

    def plots(self, query: Query) -> Json:
        """The plots over time, as far as they are known. Until they are `complete`, asking again gives more."""
        scene, last = self._scene(query), self.last
        seconds = _SECONDS_OF_MEASURING / len(scene.sides)
        complete = [side.run.measure_samples(min(last, side.end), seconds) for side in scene.sides]
        runs = {name: side.run for name, side in zip(scene.names(), scene.sides, strict=True)}
        panels = [run_plots.population_plot(runs, last)]
        for side, name, _ in self._measured(scene):
            panels += run_plots.measure_plots(scene.sides[side].run, name, last, scene.colouring)
        return {"panels": panels, "complete": all(complete)}

    def heatmaps(self, query: Query) -> Json:
        """Like `plots`. The row is the chosen cell's, or else the middle one."""
        scene, last, panels, complete = self._scene(query), self.last, list[Json](), list[bool]()
        for side, name, end in self._measured(scene):
            run, cell = scene.sides[side].run, scene.cell_at(query.cell)
            row = cell[0] if cell and cell[0] < run.recipe.scenario.size[0] else run.recipe.scenario.size[0] // 2
            complete.append(run.measure_samples(end, _SECONDS_OF_MEASURING))
            complete.append(run.paint_row(row, scene.colours(side), end, _SECONDS_OF_MEASURING))
            panels += heatmaps.heatmaps_of(run, name, last)
        return {"panels": panels, "complete": all(complete)}

    def picture(self, query: Query) -> bytes:
        """The lattices as they are on show."""
        scene = self._scene(query)
        write_frame(file := io.BytesIO(), scene.subjects_in_sight(max(self.last, scene.generation)), scene.generation)
        return file.getvalue()

    def movie(self, query: MovieQuery) -> bytes:
        scene, wanted = self._scene(query), _MovieRange.parse(query.typed)
        generations = every(wanted.start, wanted.to, wanted.stride)
        if wanted.to > self.last:
            raise Refusal(f"to: the last generation is {self.last:,}")
        with TemporaryDirectory() as scratch:
            path, subjects = Path(scratch, f"movie{query.suffix}"), scene.subjects_in_sight(self.last)
            write_movie(path, subjects, generations, speed=query.speed, most_frames=limits.DASHBOARD_MOVIE_FRAMES)
            return path.read_bytes()
