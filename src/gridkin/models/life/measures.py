"""What is measured in Life."""

from typing import Any

import numpy as np

from gridkin.core.clusters import Sizes, find_clusters
from gridkin.core.geometry import Frame, State, census
from gridkin.core.structure import Structure
from gridkin.models.life.genomes import genes_of, has_one_genome
from gridkin.models.life.keys import GENES, LifeScenario
from gridkin.models.measures import Measure, Measures


class LifeMeasures(Measures[LifeScenario]):
    @property
    def variables(self) -> dict[str, Measure]:
        genes, leader = tuple(range(GENES)), "state code of the commonest genome; the lowest on a tie, 0 if none"
        share = "share of living cells with the commonest genome"
        is_graded = self.scenario.gene_levels > 2  # with two levels, a gene's mean level is its frequency again
        return {
            "leading_genome": Measure(leader, "i8", holds_codes=True, plotted=False, in_runs_table=True),
            "leading_share": Measure(share, plotted=False, in_runs_table=True),
            "genome_code": Measure("state code of a genome", "i4", "genome_row", holds_codes=True),
            "genome_count": Measure("number of cells with that genome", "i4", "genome_row"),
            "gene_frequency": Measure("share of living cells with the gene active", axis="gene", labels=genes),
            "gene_level": Measure("mean level of the gene among living cells", "f8", "gene", genes, plotted=is_graded),
            "richness": Measure("number of genomes", "i8"),
            "shannon_diversity": Measure("Shannon diversity of genomes, in nats"),
        }

    def measure(self, frame: Frame) -> dict[str, Any]:
        codes, counts = census(frame.state)
        genes, alive = genes_of(codes, self.scenario.gene_levels).T, counts.sum() or np.nan
        shares = counts / alive
        return {
            "leading_genome": codes[counts.argmax()] if len(codes) else 0,
            "leading_share": shares.max() if len(codes) else np.nan,
            "genome_code": codes,
            "genome_count": counts,
            "gene_frequency": [np.dot(levels != 0, counts) / alive for levels in genes],
            "gene_level": [np.dot(levels, counts) / alive for levels in genes],
            "richness": len(codes),
            "shannon_diversity": abs((shares * np.log(shares)).sum()),
        }

    @property
    def cluster_kinds(self) -> list[str]:
        return ["alive", "same_genome"]

    def cluster_sizes(self, state: State, structure: Structure | None = None) -> list[Sizes]:
        (alive,) = super().cluster_sizes(state, structure)
        return [alive, alive if has_one_genome(state) else find_clusters(state, structure or self.structure).sizes]

    def shows_fixation(self, state: State) -> bool:
        return has_one_genome(state)
