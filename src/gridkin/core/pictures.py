"""A population in colour: what the dashboard, the figures and the movies all draw."""

import colorsys
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridkin.core.drawings import INKS, Drawing, Window, drawing_of, pixels_of
from gridkin.core.structure import Structure

# Okabe and Ito's colours, which colour-blind readers can tell apart, and two greys.
DISTINCT_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6b4c9a", "#8c8c8c", "#4d4d4d")
# From dark to light, in steps that readers with any colour vision can order.
_RAMP = ("#440154", "#3b528b", "#21918c", "#5ec962", "#fde725")


def channels(colours: Sequence[str]) -> NDArray[np.uint8]:
    """Colours written `#rrggbb`, as rows of red, green and blue."""
    return np.array([list(bytes.fromhex(colour[1:])) for colour in colours], np.uint8)


def as_hex(rows: NDArray[Any]) -> tuple[str, ...]:
    """The reverse of `channels`."""
    return tuple(f"#{row.tobytes().hex()}" for row in np.rint(rows).astype(np.uint8))


def ramp(count: int) -> tuple[str, ...]:
    """Colours for `count` ordered values."""
    stops = np.linspace(0, len(_RAMP) - 1, count)
    return as_hex(np.stack([np.interp(stops, range(len(_RAMP)), channel) for channel in channels(_RAMP).T], axis=1))


def distinct_colours(count: int) -> tuple[str, ...]:
    """`DISTINCT_COLOURS` if they are enough. Else hues a golden angle apart, each at one of three depths."""
    if count <= len(DISTINCT_COLOURS):
        return DISTINCT_COLOURS[:count]
    depths = ((0.85, 0.95), (0.45, 1.0), (0.9, 0.6))
    return as_hex(
        255 * np.array([colorsys.hsv_to_rgb((0.58 + 0.381966 * n) % 1, *depths[n % 3]) for n in range(count)])
    )


@dataclass(frozen=True)
class Picture:
    """A palette index for each site. The palette and the legend depend on the scenario, never on the generation."""

    indices: NDArray[np.uint8]
    palette: tuple[str, ...]
    legend: dict[str, str]  # label: colour
    drawing: Drawing | None = None  # where the sites lie; with none, `indices` is the picture
    window: Window | None = None  # the part of the drawing that is shown

    def on(self, structure: Structure) -> "Picture":
        """As that structure is drawn."""
        if (drawing := drawing_of(structure)) is None:
            return self
        return Picture(
            self.indices, self.palette + INKS, self.legend, drawing, (0, drawing.size[0], 0, drawing.size[1])
        )

    @property
    def size(self) -> tuple[int, int]:
        """In cells, or in the units of its drawing."""
        top, bottom, left, right = self.window or (0, self.indices.shape[0], 0, self.indices.shape[1])
        return bottom - top, right - left

    def part(self, region: tuple[slice, slice]) -> "Picture":
        """A small part of a square lattice is copied, so that keeping it does not keep the whole."""
        if self.window:
            rows, columns = range(*self.window[:2])[region[0]], range(*self.window[2:])[region[1]]
            return replace(self, window=(rows.start, rows.stop, columns.start, columns.stop))
        indices = self.indices[region]
        return self if indices.size == self.indices.size else replace(self, indices=indices.copy())

    def sampled(self, scale: float) -> "Picture":
        """With about `scale` pixels to each unit of `size`, as a picture that has no drawing.

        A square lattice is only ever thinned, since whoever shows it can enlarge it.
        """
        if not (self.drawing and self.window):
            return self.part((slice(None, None, math.ceil(1 / scale - 1e-9)),) * 2)
        inks = np.arange(len(self.palette) - len(INKS), len(self.palette), dtype=np.uint8)
        pixels = np.concatenate([self.indices.ravel(), inks]).take(pixels_of(self.drawing, self.window, scale))
        return Picture(pixels, self.palette, self.legend)

    def counts(self) -> dict[str, int]:
        """How many cells have each colour of the legend."""
        return {
            label: int((self.indices == self.palette.index(colour)).sum()) if colour in self.palette else 0
            for label, colour in self.legend.items()
        }

    def rgb(self) -> NDArray[np.uint8]:
        return channels(self.palette)[self.indices]
