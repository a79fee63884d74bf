"""A lattice, and a cell's explanation, in the form that the browser draws."""

import base64
import io
from typing import Any

import numpy as np
from PIL import Image

from gridkin.history.recording import Progress
from gridkin.lattice.geometry import Cell
from gridkin.lattice.pictures import Picture, channels
from gridkin.models.base import Colouring, Model, View
from gridkin.viewing.charts import Json
from gridkin.viewing.histories import History

WHOLE_SIDE = 2048  # of a larger lattice, only the part in sight is sent, thinned to this many cells across
Window = tuple[float, float, float]  # the top, the left and the extent of the part in sight, as shares of the lattice


def colouring_of(model: Model[Any], name: str | None) -> Colouring:
    """The model's default, if it has none of that name."""
    colourings = model.colourings()
    return colourings.get(name or "") or next(iter(colourings.values()))


def colours_of(model: Model[Any], codes: list[int], name: str | None = None) -> list[str]:
    """The colours of lone cells. Only a colouring that looks at nothing but a cell's code will do."""
    picture = colouring_of(model, name if name == "colour_blind" else None).paint(View(np.array([codes], np.uint32)))
    return [picture.palette[index] for index in picture.indices[0]]


def picture_of(history: History, generation: int, name: str | None, picked: int | None, progress: Progress) -> Picture:
    colouring = colouring_of(history.recipe.model_at(generation), name)
    previous = history.frame(generation - 1, progress) if colouring.needs_previous and generation else None
    return colouring.paint(View(history.frame(generation, progress), previous, picked))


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
    image, file = Image.fromarray(np.ascontiguousarray(part)), io.BytesIO()
    image.putpalette(channels(picture.palette).tobytes())
    image.save(file, "PNG", compress_level=1)
    source = f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
    return {"source": source, "top": y, "left": x, "stride": stride, "whole": max(height, width) <= WHOLE_SIDE}


def explanation_of(history: History, generation: int, cell: Cell, colouring: str | None, progress: Progress) -> Json:
    before = history.frame(generation - 1, progress) if generation else None
    state, model = history.frame(generation, progress), history.recipe.model_at(max(generation - 1, 0))
    told = model.explain(before, state, generation, cell)
    colours = colours_of(model, [note.code for note in told.diagram.values()] or [0], colouring)
    return {
        "cell": cell,
        "title": told.title,
        "sentences": told.sentences,
        "caption": told.caption,
        "diagram": [
            {"step": step, "colour": colour, "text": note.text, "marked": note.marked}
            for (step, note), colour in zip(told.diagram.items(), colours, strict=False)
        ],
    }
