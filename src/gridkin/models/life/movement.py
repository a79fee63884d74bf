"""The moves of Life with genomes.

A living cell looks at the empty fields next to it. Gene k says how much it likes a field with k living neighbours,
itself not counted. It moves to a field that it likes best, or stays if it likes none.

    fields    a byte each, with a margin of two all round, which mirrors the far side of a torus

Counting the neighbours of eight fields one by one would take 64 loads. Here five words hold all that a cell can see,
and one multiplication counts the neighbours of a row of three fields.
"""

import numpy as np
from numpy.typing import NDArray

from gridkin.core.compiled import inline
from gridkin.core.geometry import STEPS
from gridkin.core.randomness import Bits, below
from gridkin.core.vectors import load_word

Bytes = NDArray[np.uint8]
MARGIN = 2
WALL, ALIVE = 0x10, 0x11  # the high half of a byte bars the field, and the low half counts as a neighbour

# By a set of directions, as bits: how many they are, and the step to the nth of them. The empty set stays.
CHOICES = np.array([chosen.bit_count() for chosen in range(256)], np.uint8)
MOVES = np.zeros((256, 8, 2), np.int8)
for _chosen in range(1, 256):
    MOVES[_chosen, : _chosen.bit_count()] = [step for bit, step in enumerate(STEPS[8]) if _chosen >> bit & 1]


@inline
def _shifts(above: Bits, level: Bits, below: Bits) -> Bits:
    """For three fields in bytes 2 to 4: where the gene for each is in a packed genome, or 32 and up if it is barred."""
    counts = (above + level + below) * np.uint64(0x010101) & np.uint64(0x0707070000)
    return counts << np.uint64(2) | (level & np.uint64(0x10101000)) << np.uint64(9)


@inline
def _gene(genes: Bits, shifts: Bits, byte: int) -> Bits:
    return genes >> (shifts >> np.uint64(8 * byte) & np.uint64(63)) & np.uint64(15)


@inline
def attractions(fields: Bytes, y: int, x: int, genome: Bits) -> tuple[Bits, ...]:
    """The gene that each of the eight fields around the living cell (y, x) appeals to, in reading order; 0 if barred.

    A packed genome has four bits for each gene. Gene 8 is left out: with the cell lifted, it can never fire.
    """
    stride = fields.shape[1]
    at, genes = y * stride + x, genome & np.uint64(0xFFFFFFFF)
    a, b = load_word(fields, at), load_word(fields, at + stride)
    c = load_word(fields, at + 2 * stride) - np.uint64(ALIVE << 16)
    d, e = load_word(fields, at + 3 * stride), load_word(fields, at + 4 * stride)
    upper, middle, lower = _shifts(a, b, c), _shifts(b, c, d), _shifts(c, d, e)
    return (
        *(_gene(genes, upper, 2), _gene(genes, upper, 3), _gene(genes, upper, 4)),
        *(_gene(genes, middle, 2), _gene(genes, middle, 4)),
        *(_gene(genes, lower, 2), _gene(genes, lower, 3), _gene(genes, lower, 4)),
    )


@inline
def choose(appeal: tuple[Bits, ...], graded: bool, bits: Bits) -> tuple[int, int]:
    """The step to one of the most attractive fields, or (0, 0)."""
    chosen = np.uint64(0)
    if graded:
        most = np.uint64(1)
        for direction in range(8):
            most = max(most, appeal[direction])
        for direction in range(8):
            chosen |= np.uint64(appeal[direction] == most) << np.uint64(direction)
    else:
        for direction in range(8):
            chosen |= appeal[direction] << np.uint64(direction)
    nth = np.uint64(below(bits, CHOICES[chosen])[0])
    return MOVES[chosen, nth, 0], MOVES[chosen, nth, 1]


@inline
def put_near_seam(fields: Bytes, height: int, width: int, y: int, x: int, value: int) -> None:
    """Set a field of a torus, and its mirror images in the margin."""
    for row in (y - height, y, y + height):
        if -MARGIN <= row < height + MARGIN:
            for column in (x - width, x, x + width):
                if -MARGIN <= column < width + MARGIN:
                    fields[np.uint64(row + MARGIN), np.uint64(column + MARGIN)] = value
