"""A movie's frame: the lattice, and under it the generation and the legend."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from gridkin.core.geometry import Cell
from gridkin.core.pictures import Picture, channels
from gridkin.plots.painter import as_image

_PAPER, _INK = 255, 32  # greys
_SHADES = 16  # between them, for the edges of letters
_NARROWEST = 320  # pixels, so that the caption fits
Pixels = NDArray[np.uint8]


def _even(length: int) -> int:
    """H.264 needs even sides."""
    return length + length % 2


class MovieFrames:
    """Frames of one size, as indices into one palette: the pictures' own, then greys from paper to ink."""

    def __init__(self, size: Cell, scale: int, first: Picture, last_generation: int, label: str) -> None:
        self._scale, self._colours = scale, channels(first.palette[: 256 - 2])
        self._paper, self._shades = len(self._colours), min(_SHADES, 256 - len(self._colours))
        greys = np.linspace(_PAPER, _INK, self._shades).astype(np.uint8).repeat(3)
        self.palette = (self._colours.tobytes() + greys.tobytes()).ljust(3 * 256, b"\0")

        self._top, width = size[0] * scale, _even(max(_NARROWEST, size[1] * scale))
        self._left = (width - size[1] * scale) // 4 * 2
        self._em = em = max(14, width // 50)
        self._font, self._line, self._width = ImageFont.load_default(em), em * 3 // 2, width
        self._of = f" of {last_generation:,}"
        # The colouring's name stands opposite the counter, if there is room for both.
        x = int(width - em // 2 - self._font.getlength(label))
        fits = x > 2 * em + self._font.getlength(f"Generation {last_generation:,}{self._of}")
        self._label = [((0, x), label)] if fits else []
        self._legend = lru_cache(maxsize=1)(self._draw_legend)
        # An edit may reword the legend, as when new payoffs change the scores, but the frames keep one size.
        self._legend_lines = 1 + self._places(tuple(first.legend))[-1][0] if first.legend else 0
        self.size = _even(self._top + em + self._line * (1 + self._legend_lines)), width

    def _places(self, labels: tuple[str, ...]) -> list[Cell]:
        """The line and the x of each entry of a legend."""
        places: list[Cell] = []
        line, x = 0, self._em // 2
        for label in labels:
            length = int(self._em * 1.3 + self._font.getlength(label))
            if places and x + length > self._width:
                line, x = line + 1, self._em // 2
            places.append((line, x))
            x += length + self._em
        return places

    def _draw_text(self, words: list[tuple[Cell, str]], lines: int) -> Pixels:
        image = Image.new("L", (self._width, self._line * lines))
        for (line, x), word in words:
            ImageDraw.Draw(image).text((x, (line + 0.5) * self._line), word, 255, self._font, "lm")
        return np.array(image.point([self._paper + (ink * (self._shades - 1) + 127) // 255 for ink in range(256)]))

    def _draw_legend(self, legend: tuple[tuple[str, str], ...]) -> Pixels:
        em, places = self._em, self._places(tuple(label for label, _ in legend))
        words = [((line, x + int(em * 1.3)), label) for (line, x), (label, _) in zip(places, legend, strict=True)]
        pixels = self._draw_text(words, self._legend_lines)
        for (line, x), (_, colour) in zip(places, legend, strict=True):
            y = line * self._line + (self._line - em) // 2
            nearest = np.abs(self._colours.astype(int) - channels([colour])).sum(axis=1).argmin()
            pixels[y : y + em, x : x + em] = self._paper + self._shades // 2
            pixels[y + 1 : y + em - 1, x + 1 : x + em - 1] = nearest
        return pixels

    def draw(self, generation: int, picture: Picture) -> Pixels:
        pixels = np.full(self.size, self._paper, np.uint8)
        cells = np.asarray(as_image(picture, self._scale))
        pixels[: self._top, self._left :][:, : cells.shape[1]] = cells
        counter = self._draw_text([((0, self._em // 2), f"Generation {generation:,}{self._of}"), *self._label], 1)
        caption = np.vstack([counter, self._legend(tuple(picture.legend.items()))])
        pixels[self._top + self._em // 2 :][: len(caption)] = caption
        return pixels
