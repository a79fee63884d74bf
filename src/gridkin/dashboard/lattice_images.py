"""A lattice, and a cell's explanation, in the form that the browser draws."""

import base64
import io
from dataclasses import replace

import numpy as np

from gridkin.core.geometry import Cell
from gridkin.core.pictures import Picture
from gridkin.core.threads import Progress
from gridkin.dashboard.plotly_panels import Json
from gridkin.history.timeline import Timeline
from gridkin.models.model import Model
from gridkin.models.presentation import View
from gridkin.plots.painter import Colours, write_png

WHOLE_SIDE = 2048  # of a larger lattice, only the part in sight is sent, thinned to this many cells across
Window = tuple[float, float, float]  # the top, the left and the extent of the part in sight, as shares of the lattice


def colours_of(model: Model, codes: list[int], name: str | None = None) -> list[str]:
    """The colours of lone cells. Only a colouring that looks at nothing but a cell's code will do."""
    colouring = Colours(name if name == "colour_blind" else None).colouring_of(model)
    picture = colouring.paint(View(np.array([codes], np.uint32)))
    return [picture.palette[index] for index in picture.indices[0]]


def legend_of(picture: Picture) -> list[Json]:
    return [{"label": label, "colour": colour} for label, colour in picture.legend.items()]


def image_of(picture: Picture, window: Window = (0, 0, 1)) -> Json:
    """A PNG with a pixel for each `stride` cells, from the cell at `top` and `left`."""
    (height, width), (top, left, extent) = picture.indices.shape, window
    if max(height, width) <= WHOLE_SIDE:
        top, left, extent = 0, 0, 1
    y, x = min(int(top * height), height - 1), min(int(left * width), width - 1)
    stride = 1 + int(extent * max(height, width) - 1) // WHOLE_SIDE if extent * max(height, width) > 1 else 1
    part = picture.indices[y : y + int(extent * height) + 2 : stride, x : x + int(extent * width) + 2 : stride]
    write_png(replace(picture, indices=np.ascontiguousarray(part)), file := io.BytesIO(), quickly=True)
    source = f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
    return {"source": source, "top": y, "left": x, "stride": stride, "whole": max(height, width) <= WHOLE_SIDE}


def explanation_of(timeline: Timeline, generation: int, cell: Cell, colouring: str | None, progress: Progress) -> Json:
    before = timeline.frame(generation - 1, progress) if generation else None
    state, model = timeline.frame(generation, progress), timeline.recipe.model_at(max(generation - 1, 0))
    explanation = model.presentation.explain(before, state, generation, cell)
    colours = colours_of(model, [field.code for field in explanation.diagram.values()] or [0], colouring)
    return {
        "cell": cell,
        "title": explanation.title,
        "sentences": explanation.sentences,
        "caption": explanation.caption,
        "diagram": [
            {"step": step, "colour": colour, "text": field.text, "marked": field.marked}
            for (step, field), colour in zip(explanation.diagram.items(), colours, strict=False)
        ],
    }
