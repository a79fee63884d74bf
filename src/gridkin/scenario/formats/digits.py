"""Many whole numbers at once, from the bytes that spell them."""

import numpy as np
from numpy.typing import NDArray

from gridkin.core.geometry import Counts

_PLACES = 12


def split_numbers(text: bytes) -> tuple[Counts, Counts, NDArray[np.uint8]]:
    """For each byte that is no digit: the number before it, how many digits that has, and the byte.

    A number of more than 12 digits reads as 10 ** 12.
    """
    letters = np.frombuffer(text, np.uint8)
    digits = letters - np.uint8(ord("0"))
    ends = np.flatnonzero(digits > 9)
    lengths = np.diff(ends, prepend=-1) - 1
    numbers = digits[ends - 1] * (lengths > 0).astype(np.int64)
    longer = np.flatnonzero(lengths > 1)
    for place in range(1, _PLACES):
        if not len(longer):
            break
        numbers[longer] += digits[ends[longer] - 1 - place] * np.int64(10**place)
        longer = longer[lengths[longer] > place + 1]
    numbers[longer] = 10**_PLACES
    return numbers, lengths, letters[ends]
