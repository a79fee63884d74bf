"""Common to the studies of Life."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridkin.core.geometry import Counts
from gridkin.core.pictures import DISTINCT_COLOURS
from gridkin.core.statistics import Estimate, Limits
from gridkin.plots.chart import Series
from gridkin.studies.ensemble import Ensemble

# A living population holds about 0.4 of the lattice, and Conway's ash about 0.03.
THRIVING = 0.1
CHOSE_THE_RULE = "The text leaves the rule of movement open, and we took the reading under which this holds."
GREEN = "#009e73"
GENE_COLOURS = ("#d55e00", "#e69f00", GREEN, "#7ac74f", "#56b4e9", "#0072b2", "#6b4c9a", "#cc79a7", DISTINCT_COLOURS[7])


def with_thriving(runs: Ensemble) -> Ensemble:
    return runs.with_columns(thriving=runs["level"] > THRIVING)


def thriving(runs: Ensemble) -> Estimate:
    return with_thriving(runs).share("thriving")


def recorded(runs: Ensemble) -> Counts:
    with runs.cube() as cube:
        return cube.generations


def measured(runs: Ensemble, name: str) -> NDArray[Any]:
    """(run, generation, ...): a variable of the summaries."""
    return np.array(runs.from_summaries(lambda summary: summary.read(name)))


def genome_shares(runs: Ensemble, genomes: list[str]) -> NDArray[np.float64]:
    """(run, generation, genome)"""
    return np.array(
        runs.from_summaries(lambda s: s.genome_shares(np.array([s.model.codes.code_of(g) for g in genomes])))
    )


def gene_bands(runs: Ensemble, name: str, limits: Limits, labelled: bool = True) -> list[Series]:
    """`gene_frequency` or `gene_level` over time, a series for each gene."""
    generations, values = recorded(runs), measured(runs, name)
    return [
        runs.band(f"gene {gene}" if labelled else "", generations, values[..., gene], limits, colour=colour)
        for gene, colour in enumerate(GENE_COLOURS)
    ]
