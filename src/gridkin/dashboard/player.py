"""What one browser tab is watching: one or two runs on one slider."""

import io
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from pydantic import Field

from gridkin.core import limits
from gridkin.core.errors import Refusal
from gridkin.core.keys import Section
from gridkin.core.numbers import Natural, Positive
from gridkin.dashboard import heatmaps, lattice_images, run_plots
from gridkin.dashboard.plotly_panels import Json
from gridkin.dashboard.scene import Query, Scene, Side
from gridkin.plots.movies import every, write_frame, write_movie
from gridkin.plots.painter import picking_colouring
from gridkin.scenario.describing import changing_rule

_SECONDS_OF_MEASURING = 0.15  # for each request for plots


class MovieQuery(Query):
    typed: dict[str, str] = {}  # the fields of `_MovieRange`, as the user typed them
    suffix: Literal[".gif", ".mp4", ".html"] = ".gif"
    speed: float = 10


class _MovieRange(Section):
    start: Natural = Field(alias="from")
    to: Natural
    stride: Positive = 1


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
                    "about": picture.drawing.about if picture.drawing else "",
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
        model = scene.model(place.side)
        text = (
            f"{lattice_images.name_of_cell(model, cell)}: {model.presentation.describe(scene.frame(place.side), cell)}"
        )
        return {"place": place, "text": text}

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
        where = {"generation": generation, "place": query.cell, "centre": scene.centre_of(index, cell)}
        return explanation | where | {"genome": model.codes.name_of(code) if has_genome else ""}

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
            height = run.recipe.scenario.shape[0]
            row = cell[0] if cell and cell[0] < height else height // 2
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
