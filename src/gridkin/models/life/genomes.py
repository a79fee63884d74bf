"""Genomes as state codes: `1 + sum(gene[k] * levels ** k)`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gridkin.lattice.compiled import kernel
from gridkin.lattice.geometry import Counts, State
from gridkin.lattice.randomness import below, draw, stream, uniform
from gridkin.models.life.keys import GENES, LifeScenario

FOUNDERS = 1  # the purpose of the random stream


def encode(genome: str, levels: int) -> int:
    return 1 + int(genome[::-1], levels)


def genes_of(codes: Sequence[int] | Counts | State, levels: int) -> NDArray[np.uint8]:
    """The genes of living cells, (cells, 9)."""
    rest = np.asarray(codes, np.uint32) - np.uint32(1)
    genes = np.empty((GENES, len(rest)), np.uint8)
    for gene in range(GENES):
        higher = rest // np.uint32(levels)
        genes[gene], rest = rest - higher * np.uint32(levels), higher
    return genes.T


@kernel
def _found(alive: NDArray[np.bool_], state: State, seed: int, free: Counts, active: int, levels: int) -> None:
    """Give each living cell `active` of the `free` genes, by a partial shuffle, each at a level of 1 or more."""
    key, genes = stream(seed, 0, FOUNDERS), free.copy()
    for cell in range(alive.size):
        if alive[cell]:
            bits, code = draw(key, cell), 1
            for slot in range(free.size):
                genes[slot] = free[slot]
            for slot in range(active):
                other, bits = below(bits, free.size - slot)
                level, bits = below(bits, levels - 1)
                code += (1 + level) * genes[slot + other]
                genes[slot + other] = genes[slot]
            state[cell] = code


@kernel
def _deal(alive: NDArray[np.bool_], state: State, seed: int, codes: Counts, ends: NDArray[np.float64]) -> None:
    """Give each living cell one of `codes`, whose shares end at `ends`."""
    key = stream(seed, 0, FOUNDERS)
    for cell in range(alive.size):
        if alive[cell]:
            state[cell] = codes[np.searchsorted(ends, uniform(draw(key, cell)) * ends[-1], side="right")]


def endow(alive: NDArray[np.bool_], scenario: LifeScenario) -> State:
    """A lattice whose living cells have genomes as `initial` asks. A cell's genome depends on no other cell."""
    initial, levels = scenario.initial, scenario.gene_levels
    if not initial.shares and not initial.active_genes:
        return alive.astype(np.uint8)
    state = np.zeros(alive.shape, np.uint32)
    if initial.active_genes:
        worth = levels ** np.array(initial.free_genes)
        _found(alive.ravel(), state.ravel(), scenario.seed, worth, initial.active_genes, levels)
    else:
        codes = np.array([encode(genome, levels) for genome in initial.shares])
        _deal(alive.ravel(), state.ravel(), scenario.seed, codes, np.cumsum(list(initial.shares.values())))
    return state
