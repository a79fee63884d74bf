"""Life as docs/models.md words it: slow, and sharing no code with the kernels."""

from tests.reference.chance import Draw
from tests.reference.lattice import around, cells

ORDER, MOVE, CROSSOVER, MUTATION, MUTANT = range(2, 7)


def genes(code, levels):
    return [(code - 1) // levels**gene % levels for gene in range(9)]


def step(scenario, grid, generation):
    """The lattice of `generation`, from the one before."""
    grid, levels, width = [list(row) for row in grid], scenario.gene_levels, len(grid[0])
    schedule = scenario.rule if isinstance(scenario.rule, dict) else {0: scenario.rule}
    birth, survival = schedule[max(key for key in schedule if key < generation)].split("/")

    def draw(purpose, index):
        return Draw(scenario.seed, generation, purpose, index)

    def living(cell):
        return [(y, x) for y, x in around(grid, cell, scenario.boundary == "periodic") if grid[y][x]]

    order = [(y, x) for y, x in cells(grid) if grid[y][x]]
    for index in range(len(order)):
        other = draw(ORDER, index).choice(range(index + 1))
        order[index], order[other] = order[other], order[index]

    turns = {}
    for turn, (y, x) in enumerate(order):
        code, grid[y][x] = grid[y][x], 0
        fields = [(v, u) for v, u in around(grid, (y, x), scenario.boundary == "periodic") if not grid[v][u]]
        appeal = {field: genes(code, levels)[len(living(field))] for field in fields}
        if any(appeal.values()):
            y, x = draw(MOVE, turn).choice([field for field in fields if appeal[field] == max(appeal.values())])
        grid[y][x], turns[y, x] = code, turn

    new = [[0] * width for _ in grid]
    for y, x in cells(grid):
        parents = living((y, x))
        if grid[y][x]:
            new[y][x] = grid[y][x] if str(len(parents)) in survival else 0
        elif str(len(parents)) in birth:
            genomes = [genes(grid[v][u], levels) for v, u in parents]
            if scenario.inheritance == "crossover":
                crossing = draw(CROSSOVER, y * width + x)
                genome = [crossing.choice(genomes)[gene] for gene in range(9)]
            else:
                genome = genomes[parents.index(max(parents, key=turns.get))]
            if draw(MUTATION, y * width + x).uniform() < scenario.mutation:
                mutant = draw(MUTANT, y * width + x)
                gene = mutant.choice(range(9))
                genome[gene] = mutant.choice(range(levels))
            new[y][x] = 1 + sum(level * levels**gene for gene, level in enumerate(genome))
    return new
