"""Genomes as state codes: `1 + sum(gene[k] * levels ** k)`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridkin.core.compiled import kernel
from gridkin.core.geometry import Counts, Live, State
from gridkin.core.randomness import below, draw, stream, uniform
from gridkin.models.codes import Codes
from gridkin.models.life.keys import GENES, LifeScenario, read_genome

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


def has_one_genome(state: State) -> bool:
    """Whether no two living cells differ."""
    return bool(((state == 0) | (state == state.max())).all())


@dataclass(frozen=True)
class GenomeCodes(Codes):
    kinds: tuple[str, ...] = ("empty", "alive")
    levels: int = 2

    @property
    def last(self) -> int:
        return int(self.levels**GENES)

    @property
    def description(self) -> str:
        return f"0 empty, else 1 + sum(gene[k] * {self.levels} ** k) for k from 0 to 8"

    @property
    def settings(self) -> dict[str, Any]:
        return {"gene_levels": self.levels}

    def names_of(self, codes: Counts) -> NDArray[np.str_]:
        letters = np.full((len(codes), 1 + GENES), ord("g"), np.uint32)
        letters[:, 1:] = genes_of(codes, self.levels) + ord("0")
        return np.where(codes == 0, "empty", letters.view(f"U{1 + GENES}")[:, 0])

    def code_of(self, name: str) -> int:
        if name == "empty":
            return 0
        if int(max(genome := read_genome(name))) >= self.levels:
            raise ValueError(f"the genome {genome} needs gene_levels of {int(max(genome)) + 1} or more")
        return encode(genome, self.levels)

    def lost_in_pattern(self, state: State) -> list[str]:
        return ["genomes"] if state.max() > 1 else []


@kernel
def _draw_genes(alive: Live, state: State, seed: int, free: Counts, active: int, levels: int) -> None:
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
def _draw_genomes(alive: Live, state: State, seed: int, codes: Counts, ends: NDArray[np.float64]) -> None:
    """Give each living cell one of `codes`, whose shares end at `ends`."""
    key = stream(seed, 0, FOUNDERS)
    for cell in range(alive.size):
        if alive[cell]:
            state[cell] = codes[np.searchsorted(ends, uniform(draw(key, cell)) * ends[-1], side="right")]


def give_genomes(alive: Live, scenario: LifeScenario) -> State:
    """A lattice whose living cells have genomes as `initial` asks. A cell's genome depends on no other cell."""
    initial, levels = scenario.initial, scenario.gene_levels
    if not initial.shares and not initial.active_genes:
        return alive.astype(np.uint8)
    state = np.zeros(alive.shape, np.uint32)
    if initial.active_genes:
        place_values = levels ** np.array(initial.free_genes)
        _draw_genes(alive.ravel(), state.ravel(), scenario.seed, place_values, initial.active_genes, levels)
    else:
        codes = np.array([encode(genome, levels) for genome in initial.shares])
        _draw_genomes(alive.ravel(), state.ravel(), scenario.seed, codes, np.cumsum(list(initial.shares.values())))
    return state
