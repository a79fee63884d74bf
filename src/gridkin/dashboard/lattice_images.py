"""A lattice, and a cell's explanation, in the form that the browser draws."""

import base64
import io

import numpy as np

from gridkin.core.geometry import Cell
from gridkin.core.pictures import Picture
from gridkin.core.threads import Progress
from gridkin.dashboard.plotly_panels import Json
from gridkin.history.timeline import Timeline
from gridkin.models.model import Model
from gridkin.models.presentation import View
from gridkin.plots.painter import Colours, sharp_scale, write_png

WHOLE_SIDE = 2048  # of a larger lattice, only the part in sight is sent, thinned to this many cells across


def colours_of(model: Model, codes: list[int], name: str | None = None) -> list[str]:
    """The colours of lone cells. Only a colouring that looks at nothing but a cell's code will do."""
    if not codes:
        return []
    colouring = Colours(name if name == "colour_blind" else None).colouring_of(model)
    picture = colouring.paint(View(np.array([codes], np.uint32)))
    return [picture.palette[index] for index in picture.indices[0]]


def legend_of(picture: Picture) -> list[Json]:
    return [{"label": label, "colour": colour} for label, colour in picture.legend.items()]


def image_of(picture: Picture, region: tuple[slice, slice] = (slice(None), slice(None))) -> Json:
    """A PNG with a pixel for each `stride` cells, from the cell at `top` and `left`. `region` is what is in sight.

    A drawing has its own units in place of cells. It is made anew for each region, so that it stays sharp.
    """
    if is_whole := max(picture.size) <= WHOLE_SIDE and not picture.drawing:
        region = slice(None), slice(None)
    (top, _, _), (left, _, _) = (span.indices(side) for side, span in zip(picture.size, region, strict=True))
    part = picture.part(region)
    stride = 1 / sharp_scale(part) if part.drawing else -(-max(part.size) // WHOLE_SIDE)
    write_png(part.sampled(sharp_scale(part) if part.drawing else 1 / stride), file := io.BytesIO(), quickly=True)
    source = f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
    return {
        "source": source,
        "top": top,
        "left": left,
        "stride": stride,
        "whole": is_whole,
        "drawn": bool(part.drawing),
    }


def name_of_cell(model: Model, cell: Cell) -> str:
    return f"Node {model.network.names[cell[1]]}" if model.network else f"Cell {cell}"


def explanation_of(timeline: Timeline, generation: int, cell: Cell, colouring: str | None, progress: Progress) -> Json:
    before = timeline.frame(generation - 1, progress) if generation else None
    frame, model = timeline.frame(generation, progress), timeline.recipe.model_at(max(generation - 1, 0))
    explanation = model.presentation.explain(before, frame, generation, cell)
    colours = colours_of(model, [field.code for field in explanation.diagram.values()], colouring)
    return {
        "name": name_of_cell(model, cell),
        "title": explanation.title,
        "sentences": explanation.sentences,
        "caption": explanation.caption,
        "diagram": [
            {"step": step, "colour": colour, "text": field.text, "marked": field.marked}
            for (step, field), colour in zip(explanation.diagram.items(), colours, strict=True)
        ],
    }
