"""A cube's generations in colour."""

from PIL import Image

from gridkin.errors import Refusal, shown, suggestion
from gridkin.history.recording import Progress, quietly
from gridkin.history.timeline import Timeline
from gridkin.inputs.keys import fold
from gridkin.lattice.geometry import Cell, State
from gridkin.lattice.pictures import Picture, channels
from gridkin.models.base import View
from gridkin.storage.cube import Cube

_COMFORTABLE_SIDE = 800  # pixels


class Painter:
    """Paints generations with one of the model's colourings. It is quickest when they come in order."""

    def __init__(self, cube: Cube, colouring: str | None, pick: str | None, threads: int) -> None:
        self._recipe, self._timeline = cube.recipe, Timeline(cube, budget=0, threads=threads)
        self._last: tuple[int, State] | None = None
        model = cube.recipe.model
        offered = model.colourings()
        picking = [name for name, one in offered.items() if one.needs_pick]
        if pick is not None and not picking:
            raise Refusal(f"pick: the {cube.scenario.model} model has no genomes to pick out")
        usual = next(iter(offered)) if pick is None else picking[0]
        self._name = usual if colouring is None else fold(colouring).replace("color", "colour")
        if self._name not in offered:
            raise Refusal(f"colouring: {shown(colouring)} is not known; {suggestion(colouring, offered)}")
        if (self._name in picking) != (pick is not None):
            raise Refusal(f"pick: a genome to pick out goes with the colouring {picking[0]}; give both or neither")
        self.label = offered[self._name].label
        try:
            self._picked = None if pick is None else model.code_of(pick)
        except ValueError as error:
            raise Refusal(f"pick: {error}") from None

    def state(self, generation: int, progress: Progress = quietly) -> State:
        if self._last is None or self._last[0] != generation:
            self._last = generation, self._timeline.frame(generation, progress)
        return self._last[1]

    def paint(self, generation: int, progress: Progress = quietly) -> Picture:
        colouring = self._recipe.model_at(generation).colourings()[self._name]
        previous = self.state(generation - 1, progress) if colouring.needs_previous and generation else None
        return colouring.paint(View(self.state(generation, progress), previous, self._picked))


def choose_scale(size: Cell, scale: int | None, longest: int) -> int:
    """Pixels along a cell's side. By default it is even, so that a video's colours stop at the edges of cells."""
    side = max(size)
    if scale is None:
        scale = _COMFORTABLE_SIDE // side // 2 * 2 or (2 if side <= _COMFORTABLE_SIDE else 1)
    if scale < 1:
        raise Refusal(f"scale: should be 1 or more, not {scale}")
    if side * scale > longest:
        remedy = f"give a scale of {longest // side} or less" if side <= longest else "export a generation as PNG"
        raise Refusal(f"scale: a side of {side * scale:,} pixels is past the limit of {longest:,}; {remedy}")
    return scale


def as_image(picture: Picture, scale: int = 1) -> Image.Image:
    image = Image.fromarray(picture.indices)
    image.putpalette(channels(picture.palette).tobytes())
    return image.resize((image.width * scale, image.height * scale), Image.Resampling.NEAREST)


def png_effort(image: Image.Image) -> int:
    """zlib's usual level is slow on a large lattice of noise, and gains little there."""
    return 6 if image.width * image.height <= 2**16 else 1
