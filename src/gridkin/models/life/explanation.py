"""A cell's genome, and the adjacent fields that attract it."""

import numpy as np

from gridkin.core.compiled import kernel
from gridkin.core.geometry import STEPS, Cell, State, neighbours
from gridkin.models.life.genomes import genes_of
from gridkin.models.life.keys import LifeScenario
from gridkin.models.life.movement import ALIVE, MARGIN, WALL, Bytes, attractions
from gridkin.models.presentation import DiagramCell, Explanation


@kernel
def _appeal(fields: Bytes, genome: int) -> tuple[np.uint64, ...]:
    return attractions(fields, 0, 0, np.uint64(genome))


def _listed(numbers: list[int]) -> str:
    return " or ".join(filter(None, (", ".join(map(str, numbers[:-1])), str(numbers[-1]))))


def explain(scenario: LifeScenario, state: State, cell: Cell) -> Explanation:
    def around(at: Cell) -> dict[Cell, Cell]:
        return neighbours(at, scenario.size, 8, scenario.periodic)

    def living_neighbours(at: Cell) -> int:
        return sum(bool(state[other]) for other in around(at).values() if other != cell)

    code = int(state[cell])
    if not code:
        diagram = {(0, 0): DiagramCell(0)} | {step: DiagramCell(int(state[at])) for step, at in around(cell).items()}
        return Explanation("Empty", [f"Living neighbours: {living_neighbours(cell)}."], "Its neighbours", diagram)

    genes, alive = genes_of([code], scenario.gene_levels)[0].tolist(), (state != 0) * np.uint8(ALIVE)
    padded = np.pad(alive, MARGIN, "wrap") if scenario.periodic else np.pad(alive, MARGIN, constant_values=WALL)
    fields = np.pad(padded[cell[0] : cell[0] + 5, cell[1] : cell[1] + 5], ((0, 0), (0, 3)))
    appeal = dict(zip(STEPS[8], _appeal(fields, sum(level << 4 * k for k, level in enumerate(genes))), strict=True))
    best = [step for step, level in appeal.items() if level and level == max(appeal.values())]
    diagram = {(0, 0): DiagramCell(code)} | {
        step: DiagramCell(int(state[at]), "" if state[at] else str(living_neighbours(at)), step in best)
        for step, at in around(cell).items()
    }
    if liked := [gene for gene, level in enumerate(genes) if level]:
        sentences = [f"It is attracted to empty fields with {_listed(liked)} living neighbours, not counting itself."]
        if len(best) > 1:
            sentences.append(f"If its turn came now, it would move to one of the {len(best)} marked fields, at random.")
        else:
            sentences.append(f"If its turn came now, it would {'move to the marked field' if best else 'stay'}.")
    else:
        sentences = ["It has no active gene, so it never moves."]
    return Explanation(
        f"Genome {''.join(map(str, genes))}", sentences, "Living neighbours of each empty field", diagram
    )
