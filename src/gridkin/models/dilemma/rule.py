"""A scenario as the tables that the cell-by-cell kernels read."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridkin.lattice.geometry import Counts, neighbours
from gridkin.models.dilemma.game import AS_NEIGHBOUR, EMPTY, KINDS, PER_KIND, SITUATIONS, Game, game_of
from gridkin.models.dilemma.keys import DilemmaScenario

PAIRWISE, BEST, PROPORTIONAL = range(3)
INTERIOR = 4  # a place


class Rule(NamedTuple):
    """A cell's *place* says which edges it lies on: 3 * vertical + horizontal. A *link* is 8 * place + neighbour."""

    seed: int
    height: int
    width: int
    sequential: bool
    family: int
    degrees: int  # four bits for each place: the number of neighbours
    offsets: Counts  # by link: what to add to a site to reach the neighbour, and 0 if there is none
    # By situation:
    torn: NDArray[np.bool_]  # whether a player of another kind is in sight, and may be copied
    ranks: NDArray[np.int8]
    standing: Counts  # ordered as the scores are, with the situation itself in the low byte
    stamps: Counts  # what the kind adds to three bytes of its own row; from bit 32, to the rows above and below
    # By two situations:
    table: NDArray[np.float64]  # [mine, theirs]: the chance to copy; or [best in sight, player]: the weight
    odds: Counts  # the same chance in units of 2**-53, flat


@lru_cache(maxsize=8)
def _tables(game: Game, update: str, noise: float, exponent: float, vacant: bool) -> tuple[NDArray[np.float64], Counts]:
    if update in ("best", "proportional"):
        return game.proportional(exponent) if update == "proportional" else np.zeros((0, 0)), np.zeros(0, np.int64)
    table = game.fermi(noise) if update == "fermi" else game.replicator()
    table[np.ix_(KINDS == EMPTY, KINDS != EMPTY)] = not vacant
    table[KINDS[:, None] == KINDS] = 0
    return table, np.ceil(table * 2**53).astype(np.int64).ravel()


def rule_of(scenario: DilemmaScenario) -> Rule:
    game, (height, width), vacant = game_of(scenario), scenario.size, scenario.empty == "vacant"
    degrees, offsets = 0, np.zeros((9, 8), np.int64)
    for place, (y, x) in enumerate((y, x) for y in (0, 1, height - 1) for x in (0, 1, width - 1)):
        around = neighbours((y, x), scenario.size, game.neighbours, scenario.periodic).values()
        degrees |= len(around) << 4 * place
        offsets[place, : len(around)] = [(v - y) * width + u - x for v, u in around]
    situations, worth = np.arange(SITUATIONS), AS_NEIGHBOUR[KINDS].astype(np.int64)
    cooperators, defectors = np.divmod(situations % PER_KIND, 9)
    outer_row = worth * (0x010101 if game.neighbours == 8 else 0x000100)
    return Rule(
        scenario.seed,
        height,
        width,
        scenario.timing == "random_sequential",
        {"best": BEST, "proportional": PROPORTIONAL}.get(scenario.update, PAIRWISE),
        degrees,
        offsets.ravel(),
        np.choose(KINDS, [(cooperators + defectors) * (not vacant), defectors, cooperators]) > 0,
        game.ranks,
        np.abs(game.ranks).astype(np.int64) << 8 | situations,
        outer_row << 32 | worth * 0x010001 | PER_KIND * KINDS << 8,
        *_tables(game, scenario.update, scenario.noise, scenario.exponent, vacant),
    )
