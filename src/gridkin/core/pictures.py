"""A lattice in colour: what the dashboard, the figures and the movies all draw."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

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


@dataclass(frozen=True)
class Picture:
    """A palette index for each cell. The palette and the legend depend on the scenario, never on the generation."""

    indices: NDArray[np.uint8]
    palette: tuple[str, ...]
    legend: dict[str, str]  # label: colour

    @property
    def size(self) -> tuple[int, int]:
        return self.indices.shape[0], self.indices.shape[1]

    def part(self, region: tuple[slice, slice]) -> "Picture":
        """A small part is copied, so that keeping it does not keep the whole."""
        indices = self.indices[region]
        return self if indices.size == self.indices.size else Picture(indices.copy(), self.palette, self.legend)

    def counts(self) -> dict[str, int]:
        """How many cells have each colour of the legend."""
        return {
            label: int((self.indices == self.palette.index(colour)).sum()) if colour in self.palette else 0
            for label, colour in self.legend.items()
        }

    def rgb(self) -> NDArray[np.uint8]:
        return channels(self.palette)[self.indices]
