"""A study's finished runs, and the series that figures are made of."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from gridkin.core.errors import Refusal
from gridkin.core.geometry import Counts
from gridkin.core.statistics import Estimate, Limits, interval_of_share, mean_of, means, share_of
from gridkin.history.cube import Cube
from gridkin.measures.summarizing import summarize_in_memory
from gridkin.measures.summary_reading import Summary, numeric_columns
from gridkin.models.model import Model
from gridkin.plots.chart import Link, Position, Series, Snapshot
from gridkin.studies.columns import limits_of, mean_with_interval, measure_columns
from gridkin.studies.figures.naming import label_text
from gridkin.studies.measuring import Asked
from gridkin.studies.runs import Point

Value = TypeVar("Value")
_MOST_POINTS, _FEW_POINTS = 1000, 30  # of a time series


def positions(labels: Iterable[Any]) -> list[Position]:
    """Labels as a figure places them: numbers on a scale, unless some are words, or are too long for a float."""
    labels = list(labels)
    if any(isinstance(label, str | bool | np.bool_) or abs(label) > 2**53 for label in labels):
        return [label_text(label) for label in labels]
    return [float(label) for label in labels]


@dataclass(frozen=True)
class Ensemble:
    """Some rows of runs.csv, with three more columns.

    `level` and `level_mean` repeat any model's headline measure, and `surviving` is false for an extinct run.
    """

    folder: Path
    table: pd.DataFrame
    varied: list[str]
    open_run: Callable[[str], Cube]  # takes what a `Link` holds
    point_of: Callable[[str], Point]  # takes a run's id

    @cached_property
    def columns(self) -> list[str]:
        """Those in which some of these runs have a value."""
        return list(self.table.columns[self.table.notna().any()])

    @property
    def varying(self) -> list[str]:
        """The varied keys in which these runs differ."""
        return [key for key in self.varied if self.table[key].nunique() > 1]

    @property
    def labels(self) -> dict[str, Any]:
        """The varied keys of the first run, with their values."""
        return {key: value for key in (*self.varied, "replicate") if pd.notna(value := self.table[key].tolist()[0])}

    @property
    def model(self) -> Model:
        """That of the first run, as are the next three."""
        return self.point_of(self["run_id"][0]).recipe.model

    @property
    def asked(self) -> Asked:
        return self.point_of(self["run_id"][0]).asked

    @property
    def headline(self) -> str:
        question = self.point_of(self["run_id"][0]).question
        return question.columns[0] if question else self.model.measures.headline

    @property
    def last(self) -> int:
        if "generations" in self.columns:
            return int(self["generations"][0])
        with self.cube() as example:
            return example.last

    def measure_names(self, *, over_time: bool) -> list[str]:
        if over_time:
            return [*numeric_columns(self.model), *self.asked.names]
        table = self.table[self.columns]
        return [
            *measure_columns(table, self.varied),
            *table.columns.intersection(["surviving", "outcome_generation", "period"]),
        ]

    def select(self, chosen: ArrayLike) -> Self:
        """The runs for which `chosen` is true."""
        return replace(self, table=self.table[np.asarray(chosen, bool)])

    def with_columns(self, **columns: Any) -> Self:
        return replace(self, table=self.table.assign(**columns))

    def where(self, labels: Mapping[str, Any]) -> Self:
        chosen = self.table
        for key, value in labels.items():
            chosen = chosen[chosen[key] == value]
        if chosen.empty:
            raise LookupError(f"the study has no run with {dict(labels)}")
        return replace(self, table=chosen)

    def by(self, key: str) -> Iterator[tuple[Any, Self]]:
        """The runs with each value of a column, in the study's order."""
        for value, rows in self.table.groupby(key, sort=False):
            yield value, replace(self, table=rows)

    def split(self, keys: Sequence[str]) -> Iterator[tuple[dict[str, Any], Self]]:
        """The runs with each combination of some columns. A column that is blank for some runs is left out for them."""
        if not keys:
            yield {}, self
            return
        for values, rows in self.table.groupby(list(keys), sort=False, dropna=False):
            given = {
                key: getattr(value, "item", lambda value=value: value)()
                for key, value in zip(keys, values, strict=True)
                if pd.notna(value)
            }
            yield given, replace(self, table=rows)

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self.table[column].to_numpy()

    def __len__(self) -> int:
        return len(self.table)

    @property
    def has_cubes(self) -> bool:
        """False under `keep: tables`."""
        return bool(self.table["cube"].notna().all())

    @property
    def link_column(self) -> str:
        """The column that names a run in a `Link`."""
        return "cube" if self.has_cubes else "run_id"

    def link(self, generation: int | None = None) -> Link:
        """The first of these runs."""
        return Link(run=self.table[self.link_column].iloc[0], generation=generation)

    def cube(self) -> Cube:
        """The first of these runs."""
        return self.open_run(self.link().run)

    def from_cubes(self, measure: Callable[[Cube], Value]) -> list[Value]:
        values = []
        for name in self[self.link_column]:
            with self.open_run(name) as cube:
                values.append(measure(cube))
        return values

    def from_summaries(self, measure: Callable[[Summary], Value]) -> list[Value]:
        if not self.has_cubes:
            return self.from_cubes(lambda cube: measure(Summary(summarize_in_memory(cube).source())))
        values = []
        for path in self["summary"]:
            with Summary(self.folder / path) as summary:
                values.append(measure(summary))
        return values

    def levels(self, generations: slice | Counts = slice(None), name: str | None = None) -> NDArray[np.float64]:
        """(run, generation): the headline measure or a strategy's fraction, recorded or not."""

        def levels(cube: Cube) -> NDArray[np.float64]:
            if isinstance(generations, slice):
                tallies = cube.tallies(*generations.indices(cube.last + 1))
            else:
                tallies = np.vstack(
                    [
                        rows[generations[(first <= generations) & (generations < first + len(rows))] - first]
                        for first, rows in cube.populations()
                    ]
                )
            measures = cube.model.measures
            return measures.levels(tallies[:, : len(cube.model.codes.kinds)])[name or measures.headline]

        return np.array(self.from_cubes(levels))

    def recorded(self, name: str) -> tuple[Counts, NDArray[np.float64]]:
        """The recorded generations; and by (run, generation), a column of the summaries or a function of the user's."""
        if own := [measure for measure in self.asked.own if measure.name == name]:
            found = self.from_cubes(lambda cube: (cube.generations, Asked(own=tuple(own)).series(cube, None)[name]))
        else:
            found = self.from_summaries(lambda summary: (summary.generations, summary.column(name)))
        return found[0][0], np.array([values for _, values in found], float)

    def strategies(self) -> dict[str, str]:
        """Those that have columns of their own for these runs, each with its colour in the first run's pictures."""
        colours = self.model.presentation.figure_colours()
        found = {kind: colour for kind, colour in colours.items() if f"{kind}_fraction_mean" in self.columns}
        return found if len(found) > 1 else {}

    def snapshot(self, title: str, generation: int | None = None, colouring: str | None = None) -> Snapshot:
        """Of the first run. By default, its last generation in the colours that figures use."""
        colouring = colouring or self.model.presentation.figure_colouring
        return Snapshot(title=title, link=self.link(generation), colouring=colouring)

    def mean(self, column: str = "level_mean") -> Estimate:
        """The mean of `level_mean` or `level`, over all of these runs, extinct ones too."""
        return mean_of(self[column], limits_of(column, self[column]))

    def share(self, column: str) -> Estimate:
        """The share of these runs for which a column is true."""
        return share_of(self[column])

    def curve(self, key: str, label: str, column: str = "level_mean", **style: Any) -> Series:
        """A column's mean against a varied key, with error bars. For a column of truth values, that is a share."""
        values, groups = self.table[column], self.table.groupby(key, sort=False)
        if pd.api.types.infer_dtype(values) == "boolean":
            hits, count = (getattr(groups[column], name)().astype(float) for name in ("sum", "count"))
            found = hits / count, *interval_of_share(hits, count)
        else:
            found = mean_with_interval(groups, column, limits_of(column, values.dropna()))
        points = pd.DataFrame(dict(zip(("mean", "low", "high"), found, strict=True))).assign(
            run=groups[self.link_column].first()
        )
        named = isinstance(positions(points.index)[0], str)
        points = points if named else points.sort_index()
        mean, low, high = (points[name].to_numpy(float) for name in ("mean", "low", "high"))
        return Series(
            label=label,
            x=positions(points.index),
            y=mean.tolist(),
            low=low.tolist(),
            high=high.tolist(),
            links=[Link(run=run) for run in points["run"]],
            **{"style": "points" if named else "both"} | style,
        )

    def band(self, label: str, generations: Counts, values: ArrayLike, limits: Limits, **style: Any) -> Series:
        """The mean of `values`, which is (run, generation), against the generations, with an error band."""
        y, low, high = (part.tolist() for part in means(values, limits))
        if len(self) > 1:
            style |= {"low": low, "high": high}
        run = self.link().run
        links = [Link(run=run, generation=generation) for generation in generations.tolist()]
        return Series(label=label, x=generations.tolist(), y=y, links=links, **style)

    def over_time(self, label: str, name: str | None = None, *, log: bool = False, **style: Any) -> Series:
        """A measure against the generation: by default, the headline. The runs must be equally long."""
        if "generations" not in self.columns:
            raise Refusal("trials and searches keep no runs, so they have no time course")
        if name and name not in self.model.measures.level_names:
            generations, values = self.recorded(name)
            style |= {"style": "line" if len(generations) > _FEW_POINTS else "both"}
        elif log:
            generations = np.unique(np.geomspace(1, max(self.last, 1), 200).round().astype(np.int64))
            values = self.levels(generations, name)
        else:
            stride = max(1, -(-self.last // _MOST_POINTS))
            generations, values = np.arange(0, self.last + 1, stride), self.levels(slice(None, None, stride), name)
        return self.band(label, generations, values, limits_of(name or "level", values), **style)
