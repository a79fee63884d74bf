"""A population as an array of situations: making it, changing one site of it, and counting it.

The array ends in zeros, so that it is whole vectors long and a word can be read at any site.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridkin.core.compiled import inline, kernel, subroutine
from gridkin.core.geometry import Counts
from gridkin.core.links import follow, links_at, place_of
from gridkin.core.vectors import BITS, add_to_word, as_bits, count_bits, load, store
from gridkin.models.games.keys import EMPTY
from gridkin.models.games.situations import CODES, WORDS, Situations

Cells = NDArray[np.unsignedinteger[Any]]


@kernel
def find_situations(situations: Situations, codes: NDArray[np.uint8], cells: Cells) -> None:
    """The columns that share a place are done together, in loops that vectorise."""
    reach, added = situations.reach, np.empty_like(cells)
    for site, code in enumerate(codes):
        cells[site], added[site] = code, situations.increments[code]
    for y in range(reach.height):
        x = 0
        while x < reach.width:
            site, place = np.uint64(y * reach.width + x), place_of(reach, y, x)
            columns, (first, end) = 1 + (reach.right - x if x == reach.left else 0), links_at(reach, place)
            block = situations.firsts[place]
            for at in range(np.uint64(columns)):
                cells[site + at] += block
            for link in range(first, end):
                other, times = np.uint64(follow(reach, np.int64(site), link)), situations.times[link - first]
                for at in range(np.uint64(columns)):
                    cells[site + at] += times * added[other + at]
            x += columns


@inline
def convert_in_interior(situations: Situations, cells: Cells, site: int, old: int, new: int, mask: int) -> None:
    """It adds to each row of the site's reach as one word. The rows above mirror those below.

    `mask` is all ones, or 0 to change nothing.
    """
    change, rows = np.int64(old) * CODES + np.int64(new), len(situations.rows)
    for row in range(rows // 2 + 1):
        word = situations.words[np.uint64(change * WORDS + row)] & mask
        add_to_word(cells, site + row * situations.links.width - rows // 2, word)
        if row:
            add_to_word(cells, site - row * situations.links.width - rows // 2, word)


@inline
def convert(situations: Situations, cells: Cells, site: int, place: int, old: int, new: int) -> None:
    if place == situations.interior:
        return convert_in_interior(situations, cells, site, old, new, -1)
    cells[np.uint64(site)] += np.int64(new) - np.int64(old)
    change, (first, end) = situations.increments[new] - situations.increments[old], links_at(situations.reach, place)
    for index in range(end - first):
        cells[np.uint64(follow(situations.reach, site, first + index))] += change * situations.times[np.uint64(index)]
    return None


@subroutine
def _count(before: Cells, cells: Cells, code_bits: int, then: int, now: int) -> int:
    """How many cells had the one code and have the other."""
    count = 0
    for at in range(0, cells.size, BITS // 8 // cells.itemsize):
        count += count_bits(as_bits((load(before, at) & code_bits == then) & (load(cells, at) & code_bits == now)))
    return count


@inline
def copy_cells(cells: Cells, before: Cells) -> None:
    for at in range(0, cells.size, BITS // 8 // cells.itemsize):
        store(before, at, load(cells, at))


@inline
def write_tally(situations: Situations, before: Cells, cells: Cells, changes: Counts, tally: Counts) -> None:
    """A row like `Codes.tally`'s. `changes` has those to count, as rows of (then, now)."""
    codes = len(situations.increments)
    tally[EMPTY] = situations.links.height * situations.links.width
    for code in range(1, codes):
        tally[code] = _count(cells, cells, situations.code_bits, code, code)
        tally[EMPTY] -= tally[code]
    for index in range(len(changes)):
        tally[codes + index] = _count(before, cells, situations.code_bits, changes[index, 0], changes[index, 1])
