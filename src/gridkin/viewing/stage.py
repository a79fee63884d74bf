"""What one browser tab is watching: one or two runs on one slider."""

import secrets
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import BaseModel, Field

from gridkin.errors import Refusal
from gridkin.lattice.geometry import Cell, census
from gridkin.models.base import Model
from gridkin.viewing import drawing, plots
from gridkin.viewing.charts import Json
from gridkin.viewing.histories import History, within
from gridkin.viewing.survey import advance_survey

_PATIENCE = 0.25  # seconds of recomputing between reports of progress
_SURVEY = 0.15
Share = Annotated[float, Field(ge=0, le=1)]


class Query(BaseModel):
    """What the browser is looking at."""

    revision: int = 0
    generation: int = 0
    colouring: str | None = None
    genome: str = ""
    window: tuple[Share, Share, Share] = (0, 0, 1)
    reel: int = 0  # the one that `cell` is in
    cell: Cell | None = None


class Reel(NamedTuple):
    title: str
    history: History
    end: int  # its last generation; the slider may go on for the other reel
    is_twin: bool = False


def genome_code(model: Model[Any], name: str) -> int | None:
    if not model.has_genomes or not name.strip():
        return None
    try:
        return model.code_of(name.strip())
    except ValueError as error:
        raise Refusal(f"genome: {error}") from None


class Stage:
    """Each method answers one of the browser's questions, or raises `Unfinished` if that needs more time."""

    def __init__(self, reels: list[Reel]) -> None:
        self.token = secrets.token_urlsafe(16)
        self.reels, self.revision, self.generation = reels, 0, 0
        self.last = max(reel.end for reel in reels)  # where the slider ends

    def _shown(self, query: Query) -> tuple[list[Reel], int, int]:
        """The reels, the generation and the revision that answer a query."""
        return self.reels, min(max(query.generation, 0), max(reel.end for reel in self.reels)), self.revision

    def _arrive(self, generation: int, revision: int) -> None:
        self.generation = generation

    @staticmethod
    def _labels(reels: list[Reel]) -> list[str]:
        """Short names, for legends."""
        return [""] if len(reels) == 1 else ["Left", "Right"]

    def frame(self, query: Query) -> Json:
        (reels, generation, revision), progress = self._shown(query), within(_PATIENCE)
        colourings: dict[str, Any] = {}
        for reel in reels:
            colourings |= {k: c for k, c in reel.history.recipe.model.colourings().items() if k not in colourings}
        name = query.colouring if query.colouring in colourings else next(iter(colourings))
        genome, views = query.genome, []
        for title, history, end, is_twin in reels:
            now, model = min(generation, end), history.recipe.model
            if colourings[name].needs_pick and model.has_genomes and not genome:
                codes, counts = census(history.frame(now, progress))
                genome = model.name_of(int(codes[counts.argmax()])) if len(codes) else ""
            picked = genome_code(model, genome) if colourings[name].needs_pick and not is_twin else None
            picture = drawing.picture_of(history, now, name, picked, progress)
            counts = model.tally(None, history.frame(now, progress))
            views.append(
                {
                    "title": title,
                    "twin": is_twin,
                    "generation": now,
                    "size": model.scenario.size,
                    "image": drawing.image_of(picture, query.window),
                    "legend": drawing.legend_of(picture),
                    "counts": [[kind.label, int(n)] for kind, n in zip(model.kinds[1:], counts[1:], strict=False)],
                }
            )
        self._arrive(generation, revision)
        return {
            "revision": revision,
            "generation": generation,
            "last": self.last,
            "end": max(reel.end for reel in reels),
            "colourings": {key: colouring.label for key, colouring in colourings.items()},
            "colouring": name,
            "picking": next((key for key, colouring in colourings.items() if colouring.needs_pick), name),
            "picks": colourings[name].needs_pick,
            "genome": genome,
            "views": views,
        }

    def cell(self, query: Query) -> Json:
        """Why the chosen cell is what it is, and its genome if it has one."""
        reels, generation, _ = self._shown(query)
        if query.cell is None or not 0 <= query.reel < len(reels):
            return {}
        _, history, end, _ = reels[query.reel]
        now, model, progress = min(generation, end), history.recipe.model, within(_PATIENCE)
        if not (np.less(query.cell, model.scenario.size) & np.greater_equal(query.cell, 0)).all():
            return {}
        told = drawing.explanation_of(history, now, query.cell, query.colouring, progress)
        code = int(history.frame(now, progress)[query.cell])
        return told | {"generation": now, "genome": model.name_of(code) if model.has_genomes and code else ""}

    def clusters(self, query: Query) -> Json:
        (reels, generation, _), progress = self._shown(query), within(_PATIENCE)
        frames = {
            label: (history.recipe.model_at(min(generation, end)), history.frame(min(generation, end), progress))
            for label, (_, history, end, _) in zip(self._labels(reels), reels, strict=False)
        }
        return plots.cluster_plot(frames)

    def plots(self, query: Query) -> Json:
        """The plots over time, as far as they are known. Until they are `complete`, asking again gives more."""
        reels, last = self.reels, self.last
        labelled = dict(zip(self._labels(reels), reels, strict=False))
        complete = [advance_survey(reel.history, min(last, reel.end), _SURVEY / len(reels)) for reel in reels]
        panels = [plots.population_plot({label: reel.history for label, reel in labelled.items()}, last)]
        measured = {label: reel for label, reel in labelled.items() if not reel.is_twin}
        for label, reel in measured.items():
            panels += plots.measure_plots(reel.history, label if len(measured) > 1 else "", last)
        return {"panels": panels, "complete": all(complete)}
