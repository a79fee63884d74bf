"""A study's finished runs, and the series that figures are made of."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from gridkin.core.geometry import Counts
from gridkin.history.cube import Cube
from gridkin.measures.summarizing import summarize_in_memory
from gridkin.measures.summary_reading import Summary
from gridkin.plots.chart import Heatmap, Link, Position, Series
from gridkin.studies import statistics
from gridkin.studies.statistics import Estimate, Limits, limits_of_level, mean_of, means, share_of

Value = TypeVar("Value")
_MOST_POINTS = 1000  # of a time series


def label_text(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def positions(labels: Iterable[Any]) -> list[Position]:
    """Labels as a figure places them: numbers on a scale, unless some are words, or are too long for a float."""
    labels = list(labels)
    if any(isinstance(label, str | bool | np.bool_) or abs(label) > 2**53 for label in labels):
        return [label_text(label) for label in labels]
    return [float(label) for label in labels]


def _levels(cube: Cube, stride: int) -> dict[str, NDArray[np.float64]]:
    return cube.model.measures.levels(cube.tallies(0, cube.last + 1, stride)[:, : len(cube.model.codes.kinds)])


@dataclass(frozen=True)
class Ensemble:
    """Some rows of runs.csv, with three more columns.

    `level` and `level_mean` repeat any model's headline measure, and `surviving` is false for an extinct run.
    """

    folder: Path
    table: pd.DataFrame
    open_run: Callable[[str], Cube]  # takes what a `Link` holds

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

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self.table[column].to_numpy()

    def __len__(self) -> int:
        return len(self.table)

    @property
    def has_cubes(self) -> bool:
        """False under `keep: tables`."""
        return bool(self.table["cube"].notna().all())

    @property
    def _name_column(self) -> str:
        return "cube" if self.has_cubes else "run_id"

    def link(self, generation: int | None = None) -> Link:
        """The first of these runs."""
        return Link(run=self.table[self._name_column].iloc[0], generation=generation)

    def cube(self) -> Cube:
        """The first of these runs."""
        return self.open_run(self.link().run)

    def from_cubes(self, measure: Callable[[Cube], Value]) -> list[Value]:
        values = []
        for name in self[self._name_column]:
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

    def levels(self, stride: int = 1, name: str | None = None) -> NDArray[np.float64]:
        """(run, generation): the headline measure or a strategy's fraction, recorded or not."""
        return np.array(self.from_cubes(lambda cube: _levels(cube, stride)[name or cube.model.measures.headline]))

    def strategies(self) -> dict[str, str | None]:
        """Those that have columns of their own for these runs, each with its colour in the first run's pictures."""
        names = [
            name.removesuffix("_fraction_mean")
            for name in self.table.dropna(axis=1, how="all").columns
            if name.endswith("_fraction_mean")
        ]
        if len(names) < 2:
            return {}
        with self.cube() as cube:
            styles = zip(cube.model.codes.kinds, cube.model.presentation.kinds, strict=True)
            colours = {kind: style.colour for kind, style in styles}
        return {name: colours.get(name) for name in names}

    def strategy_curves(self, key: str) -> list[Series]:
        return [
            self.curve(key, name, f"{name}_fraction_mean", colour=colour) for name, colour in self.strategies().items()
        ]

    def strategies_over_time(self) -> list[Series]:
        return [self.over_time(name, f"{name}_fraction", colour=colour) for name, colour in self.strategies().items()]

    def mean(self, column: str = "level_mean") -> Estimate:
        """The mean of `level_mean` or `level`, over all of these runs, extinct ones too."""
        return mean_of(self[column], limits_of_level(self[column]))

    def share(self, column: str) -> Estimate:
        """The share of these runs for which a column is true."""
        return share_of(self[column])

    def curve(self, key: str, label: str, column: str = "level_mean", **style: Any) -> Series:
        """A column's mean against a varied key, with error bars. For a column of truth values, that is a share."""
        values, groups = self.table[column], self.table.groupby(key, sort=False)
        points = groups[column].agg(["mean", "std", "sum", "count"]).assign(run=groups[self._name_column].first())
        named = isinstance(positions(points.index)[0], str)
        points = points if named else points.sort_index()
        mean, deviation, total, count = (points[name].to_numpy(float) for name in ("mean", "std", "sum", "count"))
        if pd.api.types.is_bool_dtype(values):
            low, high = statistics.interval_of_share(total, count)
        else:
            low, high = statistics.interval_of_mean(mean, deviation, count, limits_of_level(values))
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

    def over_time(self, label: str, name: str | None = None, **style: Any) -> Series:
        """One of `levels` against the generation. The runs must be equally long."""
        last = int(self["generations"][0])
        stride = max(1, -(-last // _MOST_POINTS))
        levels = self.levels(stride, name)
        return self.band(label, np.arange(0, last + 1, stride), levels, limits_of_level(levels), **style)

    def heatmap(self, x: str, y: str, column: str = "level_mean", **labels: Any) -> Heatmap:
        """The mean of a column over two varied keys."""
        xs, ys = (self.table[key].drop_duplicates() for key in (x, y))
        xs, ys = (v.sort_values() if pd.api.types.is_numeric_dtype(v) else v for v in (xs, ys))
        cells = self.table.groupby([y, x], sort=False).agg(value=(column, "mean"), run=(self._name_column, "first"))
        values, runs = (cells[name].unstack(sort=False).reindex(index=ys, columns=xs).to_numpy() for name in cells)
        return Heatmap(
            x=positions(xs),
            y=positions(ys),
            values=values.tolist(),
            links=[[Link(run=run) for run in row] for row in runs],
            **labels,
        )
