"""Life's start, and which kernel runs it."""

import re
from collections.abc import Sequence

import numpy as np

from gridkin.core.geometry import Cell, Counts, Frame, Live, State
from gridkin.core.randomness import scatter, scatter_exactly
from gridkin.models.dynamics import Dynamics, Stepper
from gridkin.models.life.conway import ConwayStepper
from gridkin.models.life.genomes import genes_of, give_genomes, has_one_genome
from gridkin.models.life.keys import GENES, LifeScenario
from gridkin.models.life.selection import SelectionStepper


class LifeDynamics(Dynamics[LifeScenario]):
    def start(self) -> State:
        seed, size, initial = self.scenario.seed, self.scenario.size, self.scenario.initial
        if initial.density is not None:
            return self.start_from_pattern(scatter(seed, *size, initial.density, initial.density).view(np.bool_))
        if initial.count is not None:
            return self.start_from_pattern(scatter_exactly(seed, *size, initial.count).view(np.bool_))
        return self.start_from_pattern(np.zeros(size, np.bool_))

    def start_from_pattern(self, live: Live) -> State:
        if not (blocks := self.scenario.initial.rectangles):
            return give_genomes(live, self.scenario)
        live = live.copy()
        for block in blocks:
            live[block.region] = True
        founders = give_genomes(live, self.scenario)
        return self._with_blocks(founders.astype(np.uint32), founders)

    def start_from_codes(self, given: State) -> State:
        """The cells keep their genomes, unless `initial` gives others."""
        if self.scenario.initial.shares or self.scenario.initial.active_genes is not None:
            return self.start_from_pattern(given != 0)
        return self._with_blocks(given.astype(np.uint32), np.broadcast_to(np.uint8(1), given.shape))

    def _with_blocks(self, state: State, founders: State) -> State:
        """A block that names no genome gets its cells from `founders`."""
        for block in self.scenario.initial.rectangles:
            state[block.region] = self.codes.code_of(block.genome) if block.genome else founders[block.region]
        return state

    def stepper(self, frame: Frame, threads: int) -> Stepper:
        if not self.mutates and frame.state.max() <= 1:
            return ConwayStepper(frame.state, self.scenario, threads)
        return SelectionStepper(frame.state, self.scenario)

    def speed(self, largest_code: int) -> float:
        return 3e10 if largest_code <= 1 else 7e7

    @property
    def mutates(self) -> bool:
        return self.scenario.mutation > 0

    def _never_moves(self, code: int) -> bool:
        """Gene 8 cannot move a cell, since a field next to it has at most seven other neighbours."""
        return code == 0 or (code - 1) % self.scenario.gene_levels ** (GENES - 1) == 0

    def is_deterministic(self, state: State) -> bool:
        return not self.mutates and self._never_moves(int(state.max())) and has_one_genome(state)

    def start_codes(self) -> Sequence[int]:
        initial, levels = self.scenario.initial, self.scenario.gene_levels
        codes = [1, *map(self.codes.code_of, initial.named_genomes)]
        if initial.active_genes:
            at_top_level = [(levels - 1) * levels**gene for gene in initial.free_genes]
            codes += [1 + sum(at_top_level[-initial.active_genes :]), *(1 + gene for gene in at_top_level)]
        return codes

    def reachable_codes(self, codes: Sequence[int] | Counts) -> Sequence[int] | Counts:
        if self.mutates:
            return (self.codes.last,)
        if self.scenario.inheritance == "crossover":
            highest = genes_of(codes, self.scenario.gene_levels).max(axis=0, initial=0)
            return (self.codes.code_of("".join(map(str, highest))),)
        return codes

    def spread(self, frame: Cell, open_plane: bool) -> Cell | None:
        """A cell in each generation, or two where cells may move before they breed.

        On the open plane, a rule without B1, B2, S4 and S5 needs two generations to pass each diagonal, as in Conway's
        proof of the speed limit: the pattern stays in a diamond around its frame, whose corners travel at half speed.
        """
        generations = self.scenario.generations
        if self.mutates or set(self.start_codes()) != {1}:
            return 2 * generations, 2 * generations
        if open_plane and re.fullmatch("B[3-8]*/S[0-36-8]*", str(self.scenario.rule)):
            down, across = (min(generations, (generations + 1) // 2 + side // 2) for side in reversed(frame))
            return down, across
        return generations, generations

    def unused_keys(self, start: State | None) -> dict[str, str]:
        initial, unused = self.scenario.initial, {}
        if not initial.active_genes:
            unused["initial.silent_genes"] = "no cell draws an active gene"
        if self.mutates or initial.active_genes:
            return unused
        if start is None:
            unused["gene_levels"] = "no gene is drawn, and none mutates"
            codes = {*map(self.codes.code_of, initial.named_genomes), *([] if initial.shares else [1])}
        else:
            codes = set(np.unique(start).tolist()) - {0}
        if len(codes) <= 1:
            unused["inheritance"] = "all cells have one genome, and none mutates"
            if not initial.is_random and all(map(self._never_moves, codes)):
                unused["seed"] = "chance plays no part in the start or in the rule"
        return unused
