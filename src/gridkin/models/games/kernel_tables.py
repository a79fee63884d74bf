"""A scenario as the tables that the general kernel, in `imitation.py`, reads."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridkin.core.geometry import Counts, neighbours
from gridkin.models.games.keys import DilemmaScenario
from gridkin.models.games.scores import AS_NEIGHBOUR, EMPTY, KINDS, PER_KIND, SITUATIONS, scores_of
from gridkin.models.games.update_rules import PAIRWISE_RULES, proportional

PAIRWISE, BEST, PROPORTIONAL = range(3)  # the families of update rules
INTERIOR = 4  # the place of a cell that is on no edge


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
    has_unlike_neighbour: NDArray[np.bool_]  # that it may copy
    ranks: NDArray[np.int8]
    score_order: Counts  # ordered as the scores are, with the situation itself in the low byte
    neighbour_increments: Counts  # what its kind adds to 3 bytes of its own row; from bit 32, to the rows beside it
    # By two situations:
    table: NDArray[np.float64]  # [mine, theirs]: the chance to copy; or [best in sight, player]: the weight
    odds: Counts  # the same chance in units of 2**-53, flat


@lru_cache(maxsize=8)
def _by_two_situations(scenario: DilemmaScenario) -> tuple[NDArray[np.float64], Counts]:
    if scenario.update == "best":
        return np.zeros((0, 0)), np.zeros(0, np.int64)
    scores, table = scores_of(scenario), np.zeros((SITUATIONS, SITUATIONS))
    formula = proportional if scenario.update == "proportional" else PAIRWISE_RULES[scenario.update]
    table[np.ix_(scores.possible, scores.possible)] = formula(scores.exact[:, None], scores.exact, scores, scenario)
    if scenario.update == "proportional":
        return table, np.zeros(0, np.int64)
    table[np.ix_(KINDS == EMPTY, KINDS != EMPTY)] = scenario.empty == "colonised"
    table[KINDS[:, None] == KINDS] = 0  # copying one's own kind changes nothing
    return table, np.ceil(table * 2**53).astype(np.int64).ravel()


def _links(scenario: DilemmaScenario) -> tuple[int, Counts]:
    """`Rule.degrees` and `Rule.offsets`, from one cell in each place."""
    (height, width), degrees, offsets = scenario.size, 0, np.zeros((9, 8), np.int64)
    for place, (y, x) in enumerate((y, x) for y in (0, 1, height - 1) for x in (0, 1, width - 1)):
        around = neighbours((y, x), scenario.size, scenario.connectivity, scenario.periodic).values()
        degrees |= len(around) << 4 * place
        offsets[place, : len(around)] = [(v - y) * width + u - x for v, u in around]
    return degrees, offsets.ravel()


def rule_of(scenario: DilemmaScenario) -> Rule:
    ranks, situations = scores_of(scenario).ranks, np.arange(SITUATIONS)
    cooperators, defectors = np.divmod(situations % PER_KIND, 9)
    colonists = cooperators + defectors if scenario.empty == "colonised" else 0
    as_neighbour = AS_NEIGHBOUR[KINDS].astype(np.int64)
    to_own_row = as_neighbour * 0x010001 | PER_KIND * KINDS << 8
    to_next_row = as_neighbour * (0x010101 if scenario.connectivity == 8 else 0x000100)
    return Rule(
        scenario.seed,
        *scenario.size,
        scenario.timing == "random_sequential",
        {"best": BEST, "proportional": PROPORTIONAL}.get(scenario.update, PAIRWISE),
        *_links(scenario),
        np.choose(KINDS, [colonists, defectors, cooperators]) > 0,
        ranks,
        np.abs(ranks).astype(np.int64) << 8 | situations,
        to_next_row << 32 | to_own_row,
        *_by_two_situations(scenario.model_copy(update={"seed": 0})),  # so that replicates share the tables
    )
