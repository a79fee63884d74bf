"""A movie's frame: one lattice or two side by side, and under them the generation and the legend."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from gridkin.core.geometry import Cell
from gridkin.core.pictures import Picture, channels
from gridkin.plots.painter import Subject, as_image

_PAPER, _INK = 255, 32  # greys
_SHADES = 16  # between them, for the edges of letters
_MOST_COLOURS = 256 - 8  # the other entries of the palette are greys
_NARROWEST = 320  # pixels, so that a caption fits
Pixels = NDArray[np.uint8]
Font = ImageFont.FreeTypeFont | ImageFont.ImageFont


def _even(length: int) -> int:
    """H.264 needs even sides."""
    return length + length % 2


def _font_for(text: str, size: int) -> Font:
    if text.isascii():
        return ImageFont.load_default(size)
    from gridkin.plots.fonts import font_file_for  # it imports matplotlib, which takes a while

    return ImageFont.truetype(font_file_for(text), size)


class MovieFrames:
    """Frames of one size, as indices into one palette: the pictures' own colours, then greys from paper to ink."""

    def __init__(self, subjects: list[Subject], scales: list[int], first: list[Picture], last_generation: int) -> None:
        self._subjects, self._scales = subjects, scales
        others = dict.fromkeys(c for picture in first[1:] for c in picture.palette if c not in first[0].palette)
        self._colours = channels([*first[0].palette, *others][:_MOST_COLOURS])
        self._in_palette = [self._nearest(picture.palette) for picture in first]
        self._paper, self._shades = len(self._colours), min(_SHADES, 256 - len(self._colours))
        greys = np.linspace(_PAPER, _INK, self._shades).astype(np.uint8).repeat(3)
        self.palette = (self._colours.tobytes() + greys.tobytes()).ljust(3 * 256, b"\0")

        heights, widths = (np.array([picture.size for picture in first]).T * scales).tolist()
        self._columns = [_even(max(_NARROWEST, width)) for width in widths]
        self._em = em = max(14, sum(self._columns) // (50 if len(first) == 1 else 75))
        self._lefts = [sum(self._columns[:side]) + side * _even(em) for side in range(len(first))]
        self._font = _font_for("".join(label for picture in first for label in picture.legend), em)
        self._line, self._width = em * 3 // 2, self._lefts[-1] + self._columns[-1]
        self._top = _even(self._line) if len(first) > 1 else 0  # room for titles
        self._bottom = self._top + max(heights)

        self._of, label = f" of {last_generation:,}", subjects[0].colouring_label
        # The colouring's name stands opposite the counter, if there is room for both.
        x = int(self._width - em // 2 - self._font.getlength(label))
        fits = x > 2 * em + self._font.getlength(f"Generation {last_generation:,}{self._of}")
        self._label = [((0, x), label)] if fits else []
        self._legend, self._title = lru_cache(maxsize=1)(self._draw_legend), lru_cache(maxsize=4)(self._draw_title)
        # An edit may reword the legend, as when new payoffs change the scores, but the frames keep one size.
        legend = self._legend_of(first)
        self._legend_lines = 1 + self._places(tuple(label for label, _ in legend))[-1][0] if legend else 0
        self.size = _even(self._bottom + em + self._line * (1 + self._legend_lines)), self._width

    def _nearest(self, colours: tuple[str, ...]) -> Pixels:
        """The index of each in the palette. It is exact unless two lattices have too many colours between them."""
        distances = np.abs(channels(colours)[:, None].astype(int) - self._colours).sum(axis=2)
        nearest: Pixels = distances.argmin(axis=1).astype(np.uint8)
        return nearest

    def _legend_of(self, pictures: list[Picture]) -> tuple[tuple[str, str], ...]:
        """Two runs share one, unless a label or a colour means something else on the other side."""
        own = [
            picture.legend for picture, subject in zip(pictures, self._subjects, strict=True) if not subject.is_control
        ]
        entries = tuple(dict.fromkeys(entry for legend in own for entry in legend.items()))
        if len(own) == 1 or all(len(set(column)) == len(entries) for column in zip(*entries, strict=True)):
            return entries
        sides = zip(("left", "right"), own, strict=True)
        return tuple((f"{side}: {label}", colour) for side, legend in sides for label, colour in legend.items())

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

    def _draw_text(self, words: list[tuple[Cell, str]], lines: int, font: Font) -> Pixels:
        image = Image.new("L", (self._width, self._line * lines))
        for (line, x), word in words:
            ImageDraw.Draw(image).text((x, (line + 0.5) * self._line), word, 255, font, "lm")
        return np.array(image.point([self._paper + (ink * (self._shades - 1) + 127) // 255 for ink in range(256)]))

    def _draw_title(self, title: str) -> Pixels:
        title = " ".join(title.encode(errors="replace").decode().split())
        return self._draw_text([((0, self._em // 2), title)], 1, _font_for(title, self._em))

    def _draw_legend(self, legend: tuple[tuple[str, str], ...]) -> Pixels:
        em, places = self._em, self._places(tuple(label for label, _ in legend))
        words = [((line, x + int(em * 1.3)), label) for (line, x), (label, _) in zip(places, legend, strict=True)]
        pixels = self._draw_text(words, self._legend_lines, self._font)
        for (line, x), (_, colour) in zip(places, legend, strict=True):
            y = line * self._line + (self._line - em) // 2
            pixels[y : y + em, x : x + em] = self._paper + self._shades // 2
            pixels[y + 1 : y + em - 1, x + 1 : x + em - 1] = self._nearest((colour,))
        return pixels

    def draw(self, generation: int, pictures: list[Picture]) -> Pixels:
        pixels = np.full(self.size, self._paper, np.uint8)
        for side, (subject, picture) in enumerate(zip(self._subjects, pictures, strict=True)):
            scale = self._scales[side]
            drawn = picture.sampled(scale) if picture.drawing else picture
            indices = self._in_palette[side].take(drawn.indices) if side else drawn.indices
            cells = np.asarray(as_image(Picture(indices, picture.palette[:1], {}), 1 if picture.drawing else scale))
            column = pixels[:, self._lefts[side] :][:, : self._columns[side]]
            column[self._top :, (column.shape[1] - cells.shape[1]) // 4 * 2 :][: len(cells), : cells.shape[1]] = cells
            if self._top:
                column[: self._line] = self._title(subject.title_at(generation))[:, : column.shape[1]]
        words = [((0, self._em // 2), f"Generation {generation:,}{self._of}"), *self._label]
        caption = np.vstack([self._draw_text(words, 1, self._font), self._legend(self._legend_of(pictures))])
        pixels[self._bottom + self._em // 2 :][: len(caption)] = caption
        return pixels

    def image(self, pixels: Pixels) -> Image.Image:
        image = Image.fromarray(pixels)
        image.putpalette(self.palette)
        return image
