"""Why a cell moved, was born or died, and which fields attract it now. The moves are replayed, draw for draw."""

import numpy as np

from gridkin.core.compiled import kernel
from gridkin.core.geometry import STEPS, Cell, State, neighbours
from gridkin.models.life.genomes import genes_of
from gridkin.models.life.keys import LifeScenario
from gridkin.models.life.movement import ALIVE, MARGIN, WALL, Bytes, attractions
from gridkin.models.life.selection import turns_of_moves
from gridkin.models.presentation import DiagramCell, Explanation


@kernel
def _appeal(fields: Bytes, genome: int) -> tuple[np.uint64, ...]:
    return attractions(fields, 0, 0, np.uint64(genome))


def _listed(numbers: list[int]) -> str:
    return " or ".join(filter(None, (", ".join(map(str, numbers[:-1])), str(numbers[-1]))))


def _living(count: int) -> str:
    return "1 living neighbour" if count == 1 else f"{count} living neighbours"


def _around(scenario: LifeScenario, cell: Cell) -> dict[Cell, Cell]:
    return neighbours(cell, scenario.size, 8, scenario.periodic)


class _Step:
    """The making of one generation. `left` has each cell's turn where it began, and `arrived` where it went."""

    def __init__(self, scenario: LifeScenario, before: State, generation: int) -> None:
        self._scenario, self._before, self._rule = scenario, before, scenario.rule_at(generation - 1)
        self._has_genes = before.max() > 1
        self._left, self._arrived = before, before  # with no genes no cell moves, and their order does not matter
        if self._has_genes:
            self._left, self._arrived = turns_of_moves(before, scenario, generation)

    def _near(self, cell: Cell) -> list[Cell]:
        return list(_around(self._scenario, cell).values())

    def _origin(self, cell: Cell) -> Cell:
        return next(at for at in (cell, *self._near(cell)) if self._left[at] == self._arrived[cell])

    def _genes(self, code: int) -> list[int]:
        return list(genes_of([code], self._scenario.gene_levels)[0].tolist())

    def _reason(self, field: Cell) -> str:
        turn = self._arrived[field]
        count = sum(0 < self._arrived[at] < turn or self._left[at] > turn for at in self._near(field))
        return f"at its turn, {field} had {_living(count)}, which its gene {count} likes"

    def moves(self, cell: Cell) -> list[str]:
        left, arrived, sentences = self._left[cell], self._arrived[cell], []
        if left and left == arrived and self._before[cell] > 1:
            sentences.append("The cell here stayed: no empty field next to it attracted it.")
        if left and left != arrived:
            target = next(at for at in self._near(cell) if self._arrived[at] == left)
            sentences.append(f"The cell that was here moved to {target}: {self._reason(target)}.")
        if arrived and arrived != left:
            sentences.append(f"A cell moved here from {self._origin(cell)}: {self._reason(cell)}.")
        return sentences

    def fate(self, cell: Cell, made: int) -> list[str]:
        parents = [at for at in self._near(cell) if self._arrived[at]]
        survival, count = self._rule.partition("/S")[2], len(parents)
        if not self._arrived[cell]:
            fate = "a cell was born here" if made else "no cell was born here"
        elif made:
            fate = "it survived"
        elif survival and not int(survival[0]) <= count <= int(survival[-1]):
            fate = "it died of loneliness" if count < int(survival[0]) else "it died of crowding"
        else:
            fate = "it died"
        subject = "the cell" if self._arrived[cell] else "the empty field"
        had = f"After the moves {subject} had" if self._has_genes else f"{subject.capitalize()} had"
        sentences = [f"{had} {_living(count)}, so under {self._rule} {fate}."]
        return sentences + self._inheritance(parents, made) if made and not self._arrived[cell] else sentences

    def _inheritance(self, parents: list[Cell], made: int) -> list[str]:
        sentences = []
        if self._scenario.inheritance == "last_mover":
            parents = [max(parents, key=self._arrived.__getitem__)]
            if self._has_genes:
                sentences.append(f"It inherited the genome of the parent whose turn came last, at {parents[0]}.")
        elif self._has_genes:
            sentences.append("It took each gene from one of those parents, at random.")
        offered = zip(*(self._genes(int(self._before[self._origin(parent)])) for parent in parents), strict=True)
        for gene, (level, levels) in enumerate(zip(self._genes(made), offered, strict=True)):
            if level not in levels:
                sentences.append(f"A mutation then set its gene {gene} to {level}.")
        return sentences


def what_happened(scenario: LifeScenario, before: State, made: int, generation: int, cell: Cell) -> list[str]:
    """`made` is the state code that the rule gave the cell."""
    step = _Step(scenario, before, generation)
    return step.moves(cell) + step.fate(cell, made)


def what_attracts(scenario: LifeScenario, state: State, cell: Cell, title: str, past: list[str]) -> Explanation:
    """The explanation, which goes on from the sentences about the `past`."""
    around = _around(scenario, cell)
    if not (code := int(state[cell])):
        diagram = {(0, 0): DiagramCell(0)} | {step: DiagramCell(int(state[at])) for step, at in around.items()}
        return Explanation(title, past, "Its neighbours now", diagram)

    genes, alive = genes_of([code], scenario.gene_levels)[0].tolist(), (state != 0) * np.uint8(ALIVE)
    padded = np.pad(alive, MARGIN, "wrap") if scenario.periodic else np.pad(alive, MARGIN, constant_values=WALL)
    fields = np.pad(padded[cell[0] : cell[0] + 5, cell[1] : cell[1] + 5], ((0, 0), (0, 3)))
    appeal = dict(zip(STEPS[8], _appeal(fields, sum(level << 4 * k for k, level in enumerate(genes))), strict=True))
    best = [step for step, level in appeal.items() if level and level == max(appeal.values())]
    diagram = {(0, 0): DiagramCell(code)}
    for step, at in around.items():
        others = sum(bool(state[other]) for other in _around(scenario, at).values() if other != cell)
        diagram[step] = DiagramCell(int(state[at]), "" if state[at] else str(others), step in best)
    if liked := [gene for gene, level in enumerate(genes) if level]:
        move = "stay" if not best else "move to the marked field" if len(best) == 1 else "move to any marked field"
        present = f"It likes empty fields with {_listed(liked)} other living neighbours, and would now {move}."
    else:
        present = "It has no active gene, so it never moves."
    return Explanation(title, [*past, present], "Living neighbours of each empty field now", diagram)
