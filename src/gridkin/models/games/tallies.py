"""Counting as sites change, so that a generation's tally needs no pass over the population."""

from typing import NamedTuple

import numpy as np

from gridkin.core.compiled import inline
from gridkin.core.geometry import Counts, State
from gridkin.models.codes import Codes


class Flows(NamedTuple):
    counts: Counts  # (then, now): how many sites had the one code when the generation began, and have the other now
    counted_changes: Counts  # rows of (then, now)


def flows_of(state: State, codes: Codes) -> Flows:
    populations = codes.tally(None, state)[: len(codes.kinds)]
    return Flows(np.diag(populations).astype(np.int64), np.array(codes.counted_changes, np.int64).reshape(-1, 2))


def empty_tallies(flows: Flows, generations: int) -> Counts:
    return np.zeros((generations, len(flows.counts) + len(flows.counted_changes)), np.int64)


@inline
def note_change(flows: Flows, then: int, old: int, new: int) -> None:
    flows.counts[np.uint64(then), np.uint64(old)] -= 1
    flows.counts[np.uint64(then), np.uint64(new)] += 1


@inline
def end_generation(flows: Flows, tally: Counts) -> None:
    """Fill a row of `empty_tallies`, and begin the next generation's flows."""
    counts, changes = flows.counts, flows.counted_changes
    for index in range(len(changes)):
        tally[len(counts) + index] = counts[changes[index, 0], changes[index, 1]]
    for now in range(len(counts)):
        for then in range(len(counts)):
            tally[now] += counts[then, now]
            counts[then, now] = 0
        counts[now, now] = tally[now]
