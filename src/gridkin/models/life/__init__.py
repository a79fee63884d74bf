"""Life with natural selection. With no active gene, it is Conway's Life.

keys, genomes, rules    the scenario, genomes as state codes, and Life-like rules
dynamics                the start, and the choice of kernel
selection, movement     the general kernel
conway                  a faster kernel for cells with no active gene
measures, presentation, explanation, experiments
"""

from gridkin.models.life.dynamics import LifeDynamics
from gridkin.models.life.experiments import EXPERIMENTS
from gridkin.models.life.genomes import GenomeCodes
from gridkin.models.life.keys import LifeScenario
from gridkin.models.life.measures import LifeMeasures
from gridkin.models.life.presentation import LifePresentation
from gridkin.models.model import Definition

LIFE = Definition(
    "life",
    "Life with natural selection",
    LifeScenario,
    lambda scenario: GenomeCodes(levels=scenario.gene_levels),
    LifeDynamics,
    LifeMeasures,
    LifePresentation,
    EXPERIMENTS,
    rules_version=1,
)
