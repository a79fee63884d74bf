"""Counter-based chance: a draw is a pure function of seed, generation, purpose and index.

A stream is SplitMix64, started at a hash of the first three. Stored cubes depend on every bit of this.
"""

import hashlib
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from gridkin.core.compiled import inline, kernel
from gridkin.core.vectors import high_product

# A purpose is a small number. Starts and networks use these, and a model numbers its own from 1.
OCCUPANCY, NETWORK = 0, 1000

Bits = np.uint64


@inline
def draw(key: Bits, index: int) -> Bits:
    """The 64 random bits at `index` of a stream."""
    bits = key + np.uint64(index + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inline
def stream(seed: int, generation: int, purpose: int) -> Bits:
    """The key of the stream that helps to make `generation`."""
    return draw(draw(draw(np.uint64(seed), 0), generation), purpose)


@inline
def below(bits: Bits, count: int) -> tuple[int, Bits]:
    """A uniform whole number below `count`, and the bits that are left for a further choice."""
    return high_product(bits, count), bits * np.uint64(count)


@inline
def below_in_lanes(bits: Bits, count: int) -> tuple[int, Bits]:
    """`below` for a count under 2**32, from 32-bit products: slower alone, but a loop of them vectorises."""
    half, factor = np.uint64(32), np.uint64(np.uint32(count))
    low, high = np.uint64(np.uint32(bits)) * factor, (bits >> half) * factor
    return np.int64((high + (low >> half)) >> half), (high << half) + low


@inline
def uniform(bits: Bits) -> float:
    """A uniform number in [0, 1)."""
    return float(np.int64(bits >> np.uint64(11))) * 2.0**-53


@kernel
def scatter(seed: int, height: int, width: int, *ends: float) -> NDArray[np.uint8]:
    """A lattice whose cells are 1 with chance `ends[0]`, 1 or 2 with chance `ends[1]`, and so on, and else 0."""
    key = stream(seed, 0, OCCUPANCY)
    cells = np.empty(height * width, np.uint8)
    for cell in range(cells.size):
        dice, code = np.int64(draw(key, cell) >> np.uint64(11)), 1
        for end in ends:
            code += dice >= np.int64(np.ceil(end * 2.0**53))  # as with `uniform`, but whole numbers vectorise
        cells[cell] = code if code <= len(ends) else 0
    return cells.reshape(height, width)


@kernel
def scatter_exactly(seed: int, height: int, width: int, count: int) -> NDArray[np.uint8]:
    """A lattice with `count` cells of 1, every such set being equally likely (selection sampling)."""
    key = stream(seed, 0, OCCUPANCY)
    cells = np.empty(height * width, np.uint8)
    for cell in range(cells.size):
        chosen = below(draw(key, cell), cells.size - cell)[0] < count
        cells[cell] = chosen
        count -= chosen
    return cells.reshape(height, width)


@lru_cache(maxsize=2**16)
def seed_of(base: int, replicate: int) -> int:
    """Replicate 0 has the base seed. The others are hashed, so that neighbouring base seeds share no run.

    They have 48 bits, which a spreadsheet keeps exactly.
    """
    return int.from_bytes(hashlib.sha256(f"{base} {replicate}".encode()).digest()[:6]) if replicate else base
