"""An accelerator for games whose scores follow from a few counts. It makes the general engine's history.

Each site keeps its *situation*, so that an update is a look into a table, with no score to add up. `situations.py` has
the tables, `situation_cells.py` the array, and `batches.py` and `clocks.py` the timings.
"""

import numpy as np

from gridkin.core.compiled import inline, kernel
from gridkin.core.geometry import Counts, Frame, State
from gridkin.core.links import follow, links_at, links_of, place_of_site
from gridkin.core.randomness import Bits, below
from gridkin.models.dynamics import Stepper
from gridkin.models.games.batches import gains_enough, run_batches
from gridkin.models.games.clocks import ActiveSites, active_sites_of, continuous_generation
from gridkin.models.games.engine import Game, GeneralStepper
from gridkin.models.games.plans import PART
from gridkin.models.games.situation_cells import Cells, convert, copy_cells, find_situations, write_tally
from gridkin.models.games.situations import Tables
from gridkin.models.games.update_rules import Rule

World = tuple[Tables, Rule, Cells]


@kernel
def _run_in_batches(
    world: World, sequential: bool, changes: Counts, seed: int, generation: int, tallies: Counts
) -> None:
    tables, rule, cells = world
    before, plans = np.empty_like(cells), np.zeros(5 * PART, np.int64)
    for step, tally in enumerate(tallies, 1):
        copy_cells(cells, before)
        run_batches(tables, rule, cells if sequential else before, cells, seed, generation + step, plans, sequential)
        write_tally(tables.situations, before, cells, changes, tally)


@inline
def _may_change(world: World, site: int) -> bool:
    tables, _, cells = world
    situations, own = tables.situations, cells[np.uint64(site)]
    if len(situations.reach.offsets) == len(situations.links.offsets):  # its reach is its neighbours
        return bool(tables.has_unlike_in_reach[own])
    (first, end), differences = links_of(situations.links, site), 0
    for link in range(first, end):  # public goods, with no empty site
        differences |= own ^ cells[np.uint64(follow(situations.links, site, link))]
    return differences & situations.code_bits != 0


@inline
def _changes(world: World, site: int, bits: Bits, event: int) -> bool:
    tables, rule, cells = world
    situations, code_bits = tables.situations, np.uint64(tables.situations.code_bits)
    place = place_of_site(situations.links, site)
    first, end = links_at(situations.links, place)
    neighbour, bits = below(bits, end - first)
    other = follow(situations.links, site, first + neighbour)
    own, theirs = cells[np.uint64(site)], cells[np.uint64(other)]
    if len(tables.odds):
        copies = np.int64(bits >> np.uint64(11)) < tables.odds[own, theirs]
    else:
        copies = gains_enough(tables, rule, site, other, own, theirs, bits)
    if copies:
        convert(situations, cells, site, place, own & code_bits, theirs & code_bits)
    return bool(copies)


_continuous_generation = continuous_generation(_may_change, _changes)


@kernel
def _run_by_clocks(
    world: World, sites: ActiveSites, changes: Counts, seed: int, generation: int, tallies: Counts
) -> None:
    tables, _, cells = world
    before = np.empty_like(cells)
    for step, tally in enumerate(tallies, 1):
        if len(changes):
            copy_cells(cells, before)
        _continuous_generation(world, tables.situations.links, sites, seed, generation + step)
        write_tally(tables.situations, before, cells, changes, tally)


class ImitationStepper(Stepper):
    def __init__(self, state: State, game: Game, tables: Tables) -> None:
        self._game, self._tables, self._active_sites = game, tables, active_sites_of(game.scenario)
        self._changes = np.array(game.codes.counted_changes, np.int64).reshape(-1, 2)
        self._cells = np.zeros((state.size // 32 + 2) * 32, np.min_scalar_type(len(tables.situations.scores) - 1))
        find_situations(tables.situations, state.astype(np.uint8).ravel(), self._cells)

    def advance(self, generation: int, count: int) -> Counts:
        scenario, world = self._game.scenario, (self._tables, self._game.rule, self._cells)
        tallies = np.empty((count, len(self._game.codes.kinds) + len(self._changes)), np.int64)
        if scenario.timing == "continuous":
            _run_by_clocks(world, self._active_sites, self._changes, scenario.seed, generation, tallies)
        else:
            _run_in_batches(world, scenario.timing != "synchronous", self._changes, scenario.seed, generation, tallies)
        return tallies

    def state(self) -> State:
        codes = self._cells[: self._game.scenario.cells] & self._tables.situations.code_bits
        return codes.astype(np.uint8, copy=False).reshape(self._game.structure.shape)

    def is_frozen(self) -> bool:
        state = self.state()  # the usual case needs no other kernel
        is_uniform = state.min() == state.max() and not self._game.rule.mutation
        return is_uniform or GeneralStepper(Frame(state), self._game).is_frozen()
