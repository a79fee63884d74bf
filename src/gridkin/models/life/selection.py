"""The general kernel: Life with genomes.

In each generation the living cells move one at a time, in a random order. Then the Life-like rule is applied, and each
newborn inherits from the parent that moved last, or from all its parents by crossover, and may mutate.

`World` has the layout. The living cells are a list, so the moves cost nothing for empty fields. Moving writes each
cell's turn on a grid. A newborn's last mover is then the largest turn in its 3 x 3 block, which vectorises.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridkin.core.compiled import inline, kernel, subroutine
from gridkin.core.geometry import Counts, State
from gridkin.core.randomness import Bits, below, draw, stream, uniform
from gridkin.core.vectors import load, maximum, prefetch, select, store
from gridkin.models.life.keys import GENES, LifeScenario
from gridkin.models.life.movement import ALIVE, MARGIN, WALL, Bytes, attractions, choose, put_near_seam
from gridkin.models.life.rules import ScheduledStepper

Words = NDArray[np.uint64]
Turns = NDArray[np.uint32]
ORDER, MOVE, CROSSOVER, MUTATION, MUTANT = range(2, 7)  # the purposes of the random streams
LANES = 8
AHEAD = 12  # turns: how early a cell's fields are fetched


class World(NamedTuple):
    seed: int
    height: int
    width: int
    periodic: bool
    levels: int
    crossover: bool
    mutation: float
    cells: Words  # the living, in reading order before they are shuffled: y << 48 | x << 32 | index into genomes
    genomes: Words  # packed, four bits a gene; after the moves, indexed by turn
    spare: Words
    fields: Bytes  # see `movement`
    turns: Turns  # with a margin of one; from 1, and 0 for an empty field


@inline
def _unpack(cell: Bits) -> tuple[int, int, int]:
    return np.int64(cell >> np.uint64(48)), np.int64(np.uint16(cell >> np.uint64(32))), np.uint32(cell)


@inline
def _mirror(grid: Bytes | Turns, height: int, width: int, margin: int) -> None:
    for y in range(margin, margin + height):
        for x in range(margin):
            grid[y, x], grid[y, margin + width + x] = grid[y, width + x], grid[y, margin + x]
    for y in range(margin):
        for x in range(grid.shape[1]):
            grid[y, x], grid[margin + height + y, x] = grid[height + y, x], grid[margin + y, x]


@subroutine
def _shuffle(world: World, alive: int, key: Bits) -> None:
    """Put the cells in a random order (Fisher and Yates), and their genomes in the same order, from index 1."""
    cells, genomes, spare = world.cells, world.genomes, world.spare
    for index in range(alive):
        other = np.uint64(below(draw(key, index), index + 1)[0])
        cells[index], cells[other] = cells[other], cells[index]
    for index in range(alive):
        spare[index] = genomes[np.uint32(cells[index])]
    for index in range(alive):
        genomes[np.uint64(index + 1)] = spare[index]


@subroutine
def _move(world: World, alive: int, key: Bits, graded: bool) -> bool:
    """Give each cell its turn. Returns whether any moved."""
    cells, fields, turns, height, width = world.cells, world.fields, world.turns, world.height, world.width
    stride, moved = fields.shape[1], 0
    for turn in range(alive):
        y, x, _ = _unpack(cells[np.uint64(turn + AHEAD)])
        if fields.size > 2**18:
            for row in range(5):
                prefetch(fields, (y + row) * stride + x)
            prefetch(turns, (y + 1) * turns.shape[1] + x)
        y, x, _ = _unpack(cells[turn])
        dy, dx = choose(attractions(fields, y, x, world.genomes[np.uint64(turn + 1)]), graded, draw(key, turn))
        v, u, moved = y + dy, x + dx, moved | dy | dx
        if world.periodic and (min(y, x) <= MARGIN or min(height - y, width - x) <= MARGIN + 1):
            v, u = v + height * ((v < 0) - (v == height)), u + width * ((u < 0) - (u == width))
            put_near_seam(fields, height, width, y, x, 0)
            put_near_seam(fields, height, width, v, u, ALIVE)
        else:
            fields[np.uint64(y + MARGIN), np.uint64(x + MARGIN)] = 0
            fields[np.uint64(v + MARGIN), np.uint64(u + MARGIN)] = ALIVE
        turns[np.uint64(v + 1), np.uint64(u + 1)] = turn + 1
    return moved != 0


@subroutine
def _apply_rule(world: World, rule: int, sources: Turns) -> tuple[int, bool]:
    """Apply the rule, listing the next generation. Returns its population, and whether any field changed."""
    turns, cells, stride = world.turns, world.cells, world.turns.shape[1]
    alive, changed = np.uint64(0), 0
    for y in range(world.height):
        for x in range(0, world.width, LANES):
            own = load(turns, (y + 1) * stride + x + 1)
            last, count = own, select(own == 0, 9, 24)  # less the empty fields: the bit of `rule` that applies
            for row in range(3):
                for column in range(3):
                    turn = load(turns, (y + row) * stride + x + column)
                    last, count = maximum(last, turn), count + (turn == 0)
            lives = ((own & 0 | rule) >> count & 1) == 1
            store(sources, x, select(own == 0, last, own) & lives)
        row_of_fields = world.fields[y + MARGIN, MARGIN:]
        for x in range(world.width):
            field = np.uint8(ALIVE if sources[x] else 0)
            changed |= field ^ row_of_fields[x]
            row_of_fields[x] = field
        for x in range(world.width):
            cells[alive] = np.uint64(y << 48 | x << 32) | sources[x]
            alive += np.uint64(sources[x] != 0)
    return np.int64(alive), changed != 0


@subroutine
def _cross_and_mutate(world: World, generation: int, movers: int, alive: int, parents: Words) -> None:
    """Cross and mutate the newborn's genomes. New genomes go after the movers' own. Draws are indexed by field."""
    cells, genomes, turns, free = world.cells, world.genomes, world.turns, movers + 1
    crossing, mutating = stream(world.seed, generation, CROSSOVER), stream(world.seed, generation, MUTATION)
    mutants, newborn = stream(world.seed, generation, MUTANT), 0
    for index in range(alive):
        y, x, _ = _unpack(cells[index])
        world.spare[np.uint64(newborn)] = index
        newborn += turns[np.uint64(y + 1), np.uint64(x + 1)] == 0
    for index in world.spare[:newborn]:
        y, x, source = _unpack(cells[index])
        genome, site = genomes[source], y * world.width + x
        if world.crossover:
            count, genome, bits = 0, np.uint64(0), draw(crossing, site)
            for row in range(3):
                for column in range(3):
                    turn = turns[np.uint64(y + row), np.uint64(x + column)]
                    parents[np.uint64(count)] = genomes[turn]
                    count += turn != 0
            for gene in range(GENES):
                parent, bits = below(bits, count)
                genome |= parents[np.uint64(parent)] & np.uint64(15 << 4 * gene)
        if uniform(draw(mutating, site)) < world.mutation:
            gene, bits = below(draw(mutants, site), GENES)
            genome = genome & ~np.uint64(15 << 4 * gene) | np.uint64(below(bits, world.levels)[0] << 4 * gene)
        genomes[np.uint64(free)], cells[index] = genome, np.uint64(y << 48 | x << 32 | free)
        free += 1


@inline
def _move_all(world: World, flat_turns: Turns, alive: int, generation: int) -> bool:
    """The moves that make `generation`. Returns whether any cell moved."""
    if world.periodic:
        _mirror(world.fields, world.height, world.width, MARGIN)
    for site in range(flat_turns.size):
        flat_turns[site] = 0
    _shuffle(world, alive, stream(world.seed, generation, ORDER))
    moved = _move(world, alive, stream(world.seed, generation, MOVE), world.levels > 2)
    if world.periodic:
        _mirror(world.turns, world.height, world.width, 1)
    return moved


@kernel
def _trace_moves(world: World, alive: int, generation: int, left: Turns) -> None:
    _move_all(world, world.turns.reshape(-1), alive, generation)
    for turn in range(alive):
        y, x, _ = _unpack(world.cells[turn])
        left[y, x] = turn + 1


@kernel
def _run(world: World, rule: int, alive: int, generation: int, count: int) -> tuple[Counts, bool]:
    """Returns the populations, and whether the last step left every cell where it was."""
    populations, still = np.empty(count, np.int64), False
    sources, parents = np.empty(world.width + LANES, np.uint32), np.empty(10, np.uint64)
    flat_turns = world.turns.reshape(-1)
    for step in range(count):
        made, movers = generation + step + 1, alive
        moved = _move_all(world, flat_turns, alive, made)
        alive, changed = _apply_rule(world, rule, sources)
        if world.crossover or world.mutation > 0:
            _cross_and_mutate(world, made, movers, alive, parents)
        populations[step], still = alive, not (moved or changed)
    return populations, still


@kernel
def _list_cells(world: World, state: State) -> int:
    alive = 0
    for y in range(world.height):
        for x in range(world.width):
            world.fields[y + MARGIN, x + MARGIN] = ALIVE if state[y, x] else 0
            if state[y, x]:
                rest, genome = np.uint32(state[y, x] - 1), 0
                for gene in range(GENES):
                    genome |= np.uint32(rest % np.uint32(world.levels)) << 4 * gene
                    rest = np.uint32(rest // np.uint32(world.levels))
                world.cells[alive], world.genomes[alive] = y << 48 | x << 32 | alive, genome
                alive += 1
    return alive


@kernel
def _write_state(world: World, alive: int, state: State) -> None:
    for index in range(alive):
        y, x, source = _unpack(world.cells[index])
        genome, code = np.int64(world.genomes[source]), 0
        for gene in range(GENES - 1, -1, -1):
            code = code * world.levels + (genome >> 4 * gene & 15)
        state[np.uint64(y), np.uint64(x)] = 1 + code


def _world_of(state: State, scenario: LifeScenario) -> tuple[World, int]:
    """The world, and its number of living cells."""
    height, width = state.shape
    # The lists have room for a full lattice, but only the pages in use take memory.
    cells, genomes, spare = (np.zeros(state.size + AHEAD + 1, np.uint64) for _ in range(3))
    fields = np.full((height + 2 * MARGIN, width + 2 * MARGIN + 3), WALL, np.uint8)  # a word is three bytes too long
    turns = np.zeros((height + 2, width + 2 + LANES), np.uint32)
    rules = scenario.periodic, scenario.gene_levels, scenario.inheritance == "crossover", scenario.mutation
    world = World(scenario.seed, height, width, *rules, cells, genomes, spare, fields, turns)
    return world, _list_cells(world, np.array(state, np.uint32, order="C"))


def turns_of_moves(before: State, scenario: LifeScenario, generation: int) -> tuple[Turns, Turns]:
    """Two lattices with each cell's turn, from 1, in the making of `generation`: where it began, and where it went."""
    world, alive = _world_of(before, scenario)
    _trace_moves(world, alive, generation, left := np.zeros(before.shape, np.uint32))
    return left, world.turns[1 : 1 + world.height, 1 : 1 + world.width]


class SelectionStepper(ScheduledStepper):
    def __init__(self, state: State, scenario: LifeScenario) -> None:
        super().__init__(scenario)
        (self._world, self._alive), self._still = _world_of(state, scenario), False

    def _advance_under(self, rule: int, generation: int, count: int) -> Counts:
        populations, self._still = _run(self._world, rule, self._alive, generation, count)
        self._alive = int(populations[-1])
        return populations

    def state(self) -> State:
        state = np.zeros((self._world.height, self._world.width), np.uint32)
        _write_state(self._world, self._alive, state)
        return state

    def is_frozen(self) -> bool:
        """If no cell moved, then none had a field to go to, so no other order would have moved one."""
        return self._still
