"""Life behind the model interface."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from gridkin.lattice.geometry import Cell, Counts, State
from gridkin.lattice.pictures import Picture
from gridkin.lattice.randomness import scatter, scatter_exactly
from gridkin.models.base import Brush, Colouring, Explanation, Measure, Model, Stepper, Twin, View
from gridkin.models.life import colours, explanation, lab
from gridkin.models.life.conway import ConwayStepper
from gridkin.models.life.genomes import encode, endow, genes_of
from gridkin.models.life.keys import GENES, LifeScenario, read_genome
from gridkin.models.life.selection import SelectionStepper


class Life(Model[LifeScenario]):
    title = "Life with natural selection"
    keys = LifeScenario
    rules_version = 1
    kinds = colours.KIND_LIST
    has_genomes = True
    fixed_keys = ("gene_levels",)
    measures: ClassVar = {
        "gene_frequency": Measure(
            "share of living cells with the gene active", axis="gene", labels=tuple(range(GENES))
        ),
        "gene_level": Measure("mean level of the gene among living cells", axis="gene", labels=tuple(range(GENES))),
        "richness": Measure("number of genomes", "i8"),
        "shannon_diversity": Measure("Shannon diversity of genomes, in nats"),
    }
    presets = lab.PRESETS
    featured_keys = ("size", "initial.count", "initial.active_genes")

    def start(self, given: State | NDArray[np.bool_] | None) -> State:
        scenario, initial = self.scenario, self.scenario.initial
        if initial.density is not None:
            alive = scatter(scenario.seed, *scenario.size, initial.density, initial.density).view(np.bool_)
        elif initial.count is not None:
            alive = scatter_exactly(scenario.seed, *scenario.size, initial.count).view(np.bool_)
        else:
            alive = np.zeros(scenario.size, np.bool_) if given is None else given != 0
        blocks = (*initial.blocks, *initial.cells)
        for block in blocks:
            alive[block.region] = True
        endowed = endow(alive, scenario)
        # State codes from a file keep their genomes, unless `initial` gives others.
        if given is not None and given.dtype != bool and not initial.shares and initial.active_genes is None:
            state: State = given.astype(np.uint32)
        else:
            state = endowed.astype(np.uint32) if blocks else endowed
        for block in blocks:
            state[block.region] = self.code_of(block.genome) if block.genome else endowed[block.region]
        return state

    def stepper(self, state: State, threads: int) -> Stepper:
        if not self.mutates and state.max() <= 1:
            return ConwayStepper(state, self.scenario, threads)
        return SelectionStepper(state, self.scenario)

    def deterministic(self, state: State) -> bool:
        """So it is when all cells share a genome that never moves them: gene 8 cannot."""
        code = int(state.max())
        still = code == 0 or (code - 1) % self.scenario.gene_levels ** (GENES - 1) == 0
        return not self.mutates and still and bool(((state == 0) | (state == code)).all())

    @property
    def random_start(self) -> bool:
        initial = self.scenario.initial
        return bool(0 < (initial.density or 0) < 1 or initial.count or initial.active_genes or len(initial.shares) > 1)

    def unused_keys(self, start: State | None) -> dict[str, str]:
        initial, unused = self.scenario.initial, {}
        if not initial.active_genes:
            unused["initial.silent_genes"] = "no cell draws an active gene"
        if self.mutates or initial.active_genes:
            return unused
        if start is None:
            unused["gene_levels"] = "no gene is drawn, and none mutates"
            codes = {*map(self.code_of, initial.named_genomes), *([] if initial.shares else [1])}
        else:
            codes = set(np.unique(start).tolist()) - {0}
        if len(codes) <= 1:
            unused["inheritance"] = "all cells have one genome, and none mutates"
            if not self.random_start and self.deterministic(np.array([[0, *codes]], np.uint32)):
                unused["seed"] = "chance plays no part in the start or in the rule"
        return unused

    @property
    def speed(self) -> float:
        return SelectionStepper.speed if self.mutates or max(self.start_codes()) > 1 else ConwayStepper.speed

    @property
    def steady_from(self) -> int:
        return max(self.scenario.schedule)

    @property
    def mutates(self) -> bool:
        return self.scenario.mutation > 0

    def spread(self, frame: Cell, open_plane: bool) -> Cell | None:
        """A cell in each generation, or two where cells may move before they breed.

        On the open plane, a rule without B1, B2, S4 and S5 needs two generations to pass each diagonal, as in Conway's
        proof of the speed limit: the pattern stays in a diamond around its frame, whose corners travel at half speed.
        """
        generations = self.scenario.generations
        if not self.deterministic(np.array([[0, *self.start_codes()]], np.uint32)):
            return 2 * generations, 2 * generations
        if open_plane and re.fullmatch("B[3-8]*/S[0-36-8]*", str(self.scenario.rule)):
            down, across = (min(generations, (generations + 1) // 2 + side // 2) for side in reversed(frame))
            return down, across
        return generations, generations

    @property
    def last_code(self) -> int:
        return int(self.scenario.gene_levels**GENES)

    @property
    def about_codes(self) -> str:
        return f"0 empty, else 1 + sum(gene[k] * {self.scenario.gene_levels} ** k) for k from 0 to 8"

    def start_codes(self) -> Sequence[int]:
        initial, levels = self.scenario.initial, self.scenario.gene_levels
        codes = [1, *map(self.code_of, initial.named_genomes)]
        if initial.active_genes:
            worth = [(levels - 1) * levels**gene for gene in initial.free_genes]
            codes += [1 + sum(worth[-initial.active_genes :]), *(1 + one for one in worth)]
        return codes

    def reachable(self, codes: Sequence[int] | Counts) -> Sequence[int] | Counts:
        if self.mutates:
            return (self.last_code,)
        if self.scenario.inheritance == "crossover":
            highest = genes_of(codes, self.scenario.gene_levels).max(axis=0, initial=0)
            return (self.code_of("".join(map(str, highest))),)
        return codes

    def name_of(self, code: int) -> str:
        return str(self.names_of(np.array([code]))[0])

    def names_of(self, codes: Counts) -> NDArray[np.str_]:
        letters = np.full((len(codes), 1 + GENES), ord("g"), np.uint32)
        letters[:, 1:] = genes_of(codes, self.scenario.gene_levels) + ord("0")
        return np.where(codes == 0, "empty", letters.view(f"U{1 + GENES}")[:, 0])

    def code_of(self, name: str) -> int:
        if name == "empty":
            return 0
        genome, levels = read_genome(name), self.scenario.gene_levels
        if int(max(genome)) >= levels:
            raise ValueError(f"the genome {genome} needs gene_levels of {int(max(genome)) + 1} or more")
        return encode(genome, levels)

    def measure(self, state: State, census: tuple[Counts, Counts] | None) -> Mapping[str, Any]:
        assert census is not None
        codes, counts = census
        genes, alive = genes_of(codes, self.scenario.gene_levels).T, counts.sum() or np.nan
        shares = counts / alive
        return {
            "gene_frequency": [np.dot(levels != 0, counts) / alive for levels in genes],
            "gene_level": [np.dot(levels, counts) / alive for levels in genes],
            "richness": len(codes),
            "shannon_diversity": abs((shares * np.log(shares)).sum()),
        }

    def colourings(self) -> dict[str, Colouring]:
        common, levels = super().colourings(), self.scenario.gene_levels
        return {
            "genome": Colouring("Genome", partial(colours.by_genome, levels, colours.PRIMARIES)),
            "one_genome": Colouring("One genome picked out", self._paint_one_genome, needs_pick=True),
            "colour_blind": common["colour_blind"]._replace(
                paint=partial(colours.by_genome, levels, colours.SAFE_PRIMARIES)
            ),
            "cluster_size": common["cluster_size"],
            "kinds": common["kinds"]._replace(label="Alive or empty"),
        }

    def _paint_one_genome(self, view: View) -> Picture:
        return colours.one_genome(self.name_of(view.picked) if view.picked else "none picked", view)

    def explain(self, before: State | None, state: State, generation: int, cell: Cell) -> Explanation:
        return explanation.explain(self.scenario, state, cell)

    def brushes(self) -> list[Brush]:
        return [Brush("Genome", self.code_of(lab.WINNER), chosen=True), Brush("No genes", 1), Brush("Empty", 0)]

    def twin(self) -> Twin:
        return lab.without_genes(self.scenario)
