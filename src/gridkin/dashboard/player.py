"""What one browser tab is watching: one or two runs on one slider."""

import secrets
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import BaseModel, Field

from gridkin.core.errors import Refusal
from gridkin.core.geometry import Cell, census
from gridkin.dashboard import lattice_images, run_plots
from gridkin.dashboard.plotly_panels import Json
from gridkin.dashboard.shown_run import ShownRun, time_limit
from gridkin.models.model import Model
from gridkin.plots.painter import Colours, paint, picking_colouring

_SECONDS_AN_ANSWER = 0.25  # seconds of recomputing between reports of progress
_MEASURING = 0.15  # seconds, for each request for plots
Share = Annotated[float, Field(ge=0, le=1)]


class Query(BaseModel):
    """What the browser is looking at."""

    revision: int = 0
    generation: int = 0
    colouring: str | None = None
    genome: str = ""
    window: tuple[Share, Share, Share] = (0, 0, 1)
    side: int = 0  # the one that `cell` is in
    cell: Cell | None = None


class Side(NamedTuple):
    """One of the runs on show."""

    title: str
    run: ShownRun
    end: int  # its last generation; the slider may go on for the other side
    is_control: bool = False


def genome_code(model: Model, name: str) -> int | None:
    if not picking_colouring(model) or not name.strip():
        return None
    try:
        return model.codes.code_of(name.strip())
    except ValueError as error:
        raise Refusal(f"genome: {error}") from None


class Player:
    """Each method answers one of the browser's questions, or raises `Unfinished` if that needs more time."""

    def __init__(self, sides: list[Side]) -> None:
        self.token = secrets.token_urlsafe(16)
        self.sides, self.revision, self.generation = sides, 0, 0
        self.last = max(side.end for side in sides)  # where the slider ends

    def _answering(self, query: Query) -> tuple[list[Side], int, int]:
        """The sides, the generation and the revision that answer a query."""
        return self.sides, min(max(query.generation, 0), max(side.end for side in self.sides)), self.revision

    def _arrive(self, generation: int, revision: int) -> None:
        self.generation = generation

    @staticmethod
    def _labels(sides: list[Side]) -> list[str]:
        """Short names, for legends."""
        return [""] if len(sides) == 1 else ["Left", "Right"]

    def frame(self, query: Query) -> Json:
        (sides, generation, revision), progress = self._answering(query), time_limit(_SECONDS_AN_ANSWER)
        colourings: dict[str, Any] = {}
        for side in sides:
            colourings |= {
                k: c for k, c in side.run.recipe.model.presentation.colourings().items() if k not in colourings
            }
        name = query.colouring if query.colouring in colourings else next(iter(colourings))
        genome, views = query.genome, []
        for title, run, end, is_control in sides:
            now, model = min(generation, end), run.recipe.model
            if colourings[name].needs_pick and picking_colouring(model) and not genome:
                codes, counts = census(run.timeline.frame(now, progress))
                genome = model.codes.name_of(int(codes[counts.argmax()])) if len(codes) else ""
            picked = genome_code(model, genome) if colourings[name].needs_pick and not is_control else None
            picture = paint(run.timeline, now, Colours(name, picked), progress)
            counts = model.codes.tally(None, run.timeline.frame(now, progress))
            kinds = model.presentation.kinds
            views.append(
                {
                    "title": title,
                    "control": is_control,
                    "generation": now,
                    "size": model.scenario.size,
                    "image": lattice_images.image_of(picture, query.window),
                    "legend": lattice_images.legend_of(picture),
                    "counts": [[kind.label, int(counts[code])] for code, kind in enumerate(kinds) if code],
                }
            )
        self._arrive(generation, revision)
        return {
            "revision": revision,
            "generation": generation,
            "last": self.last,
            "end": max(side.end for side in sides),
            "colourings": {key: colouring.label for key, colouring in colourings.items()},
            "colouring": name,
            "picking": next((key for key, colouring in colourings.items() if colouring.needs_pick), name),
            "picks": colourings[name].needs_pick,
            "genome": genome,
            "views": views,
        }

    def cell(self, query: Query) -> Json:
        """Why the chosen cell is what it is, and its genome if it has one."""
        sides, generation, _ = self._answering(query)
        if query.cell is None or not 0 <= query.side < len(sides):
            return {}
        _, run, end, _ = sides[query.side]
        now, model, progress = min(generation, end), run.recipe.model, time_limit(_SECONDS_AN_ANSWER)
        if not (np.less(query.cell, model.scenario.size) & np.greater_equal(query.cell, 0)).all():
            return {}
        told = lattice_images.explanation_of(run.timeline, now, query.cell, query.colouring, progress)
        code = int(run.timeline.frame(now, progress)[query.cell])
        return told | {
            "generation": now,
            "genome": model.codes.name_of(code) if code and picking_colouring(model) else "",
        }

    def clusters(self, query: Query) -> Json:
        (sides, generation, _), progress = self._answering(query), time_limit(_SECONDS_AN_ANSWER)
        frames = {
            label: (
                run.recipe.model_at(min(generation, end)),
                run.timeline.frame(min(generation, end), progress),
            )
            for label, (_, run, end, _) in zip(self._labels(sides), sides, strict=False)
        }
        return run_plots.cluster_plot(frames)

    def plots(self, query: Query) -> Json:
        """The plots over time, as far as they are known. Until they are `complete`, asking again gives more."""
        sides, last = self.sides, self.last
        labelled = dict(zip(self._labels(sides), sides, strict=False))
        complete = [side.run.measure_samples(min(last, side.end), _MEASURING / len(sides)) for side in sides]
        panels = [run_plots.population_plot({label: side.run for label, side in labelled.items()}, last)]
        measured = {label: side for label, side in labelled.items() if not side.is_control}
        for label, side in measured.items():
            panels += run_plots.measure_plots(side.run, label if len(measured) > 1 else "", last)
        return {"panels": panels, "complete": all(complete)}
