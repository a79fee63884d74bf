"""What is measured in a model's runs. A change that alters or adds a value must raise `MEASURES_VERSION`."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridkin.core.clusters import Sizes, find_clusters
from gridkin.core.geometry import Counts, Frame, State
from gridkin.core.structure import Structure
from gridkin.models.codes import Keys, ModelPart

MEASURES_VERSION = 1  # when it rises, studies measure their stored runs again


class Measure(NamedTuple):
    """A variable of a model's summaries. In each generation it has one number, or a row of them along `axis`.

    An axis with no `labels` is *ragged*: its rows differ in length, and are stored end to end.
    """

    description: str
    dtype: str = "f8"
    axis: str | None = None
    labels: tuple[str, ...] | tuple[int, ...] = ()
    holds_codes: bool = False  # its numbers are state codes, which tables write by name
    plotted: bool = True  # whether the dashboard plots it over time, if it is not ragged
    in_runs_table: bool = False  # whether its numbers in the last generation are columns of a study's runs.csv

    def columns(self, name: str) -> list[str]:
        """In a table, if it is not ragged."""
        return [f"{name}_{label}" for label in self.labels] or [name]

    @property
    def is_ragged(self) -> bool:
        return bool(self.axis) and not self.labels


class Measures(ModelPart[Keys]):
    """To add a measure to a model, describe it in `variables`, and return its value from `measure`.

    Summaries, their CSV tables and the dashboard's plots then have it.
    """

    headline = "density"  # the name of `level`

    def level(self, populations: Counts) -> NDArray[np.float64]:
        """The headline measure, for each row of populations."""
        level: NDArray[np.float64] = populations[..., 1:].sum(axis=-1) / self.scenario.cells
        return level

    def levels(self, populations: Counts) -> dict[str, NDArray[np.float64]]:
        """The headline measure, then any others that follow from populations. Studies average them over time."""
        return {self.headline: self.level(populations)}

    @cached_property
    def level_names(self) -> list[str]:
        return list(self.levels(np.zeros((0, len(self.codes.kinds)), np.int64)))

    def ending(self, populations: Counts) -> dict[str, str]:
        """Words on the last generation, for a summary's attributes and a run's row."""
        return {}

    @property
    def variables(self) -> dict[str, Measure]:
        return {}

    @property
    def possible_variables(self) -> dict[str, Measure]:
        """With those that need a user's rule to be trusted."""
        return self.variables

    def measure(self, frame: Frame) -> dict[str, Any]:
        """The value of each of `variables` for one lattice."""
        return {}

    @property
    def runs_table_columns(self) -> dict[str, Measure]:
        return {name: measure for name, measure in self.variables.items() if measure.in_runs_table}

    @property
    def largest_cluster_columns(self) -> dict[str, int]:
        """Those of a study's runs.csv, each with its kind."""
        return {"largest_cluster": 1}

    @property
    def cluster_kinds(self) -> list[str]:
        """What the cells of a cluster may share."""
        return list(self.codes.kinds[1:])

    def cluster_sizes(self, state: State, structure: Structure | None = None) -> list[Sizes]:
        """For each of `cluster_kinds`, the size of every cluster. By default, the model's own neighbours join."""
        values, sizes = find_clusters(self.codes.kinds_of(state), structure or self.structure)
        return [np.compress(values == kind, sizes) for kind in range(1, len(self.codes.kinds))]

    def fates(self, populations: Counts) -> dict[str, NDArray[np.bool_]]:
        """For each row of populations, whether it shows `extinction` or `fixation`. Both must be for ever."""
        return {"extinction": populations[..., 1:].sum(axis=-1) == 0}

    def shows_fixation(self, state: State) -> bool:
        """Whether a lattice has a fixation that its populations do not show. Only mutation or an edit may undo it."""
        return False
