"""A study's finished runs, and the series that figures are made of."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from gridkin.figures.chart import Heatmap, Link, Series
from gridkin.lattice.geometry import Counts
from gridkin.storage.cube import Cube
from gridkin.summaries.reading import Summary
from gridkin.sweeps.statistics import Estimate, mean_of, means, share_of

Value = TypeVar("Value")
_MOST_POINTS = 1000  # of a time series


def position(value: Any) -> float | str:
    """A label as a figure places it."""
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    return value if isinstance(value, str) else float(value)


def _levels(cube: Cube, stride: int) -> NDArray[np.float64]:
    model = cube.recipe.model
    return model.level(cube.tallies(0, cube.last + 1, stride)[:, : len(model.kinds)])


@dataclass(frozen=True)
class Ensemble:
    """Some rows of runs.csv. Two more columns, `level` and `level_mean`, repeat any model's headline figure."""

    folder: Path
    table: pd.DataFrame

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

    def link(self, generation: int | None = None) -> Link:
        """The first of these runs."""
        return Link(cube=self.table["cube"].iloc[0], generation=generation)

    def cube(self) -> Cube:
        """The first of these runs."""
        return Cube(self.folder / self.link().cube)

    def from_cubes(self, measure: Callable[[Cube], Value]) -> list[Value]:
        values = []
        for path in self["cube"]:
            with Cube(self.folder / path) as cube:
                values.append(measure(cube))
        return values

    def from_summaries(self, measure: Callable[[Summary], Value]) -> list[Value]:
        values = []
        for path in self["summary"]:
            with Summary(self.folder / path) as summary:
                values.append(measure(summary))
        return values

    def levels(self, stride: int = 1) -> NDArray[np.float64]:
        """(run, generation): the headline figure, whether the generation was recorded or not."""
        return np.array(self.from_cubes(lambda cube: _levels(cube, stride)))

    def mean(self, column: str = "level_mean") -> Estimate:
        """Over all of these runs, extinct ones too."""
        return mean_of(self[column])

    def surviving(self) -> Estimate:
        return share_of(self["outcome"] != "extinction")

    def curve(self, key: str, label: str, estimate: Callable[[Self], Estimate] = mean, **style: Any) -> Series:
        """An estimate against a varied key, with error bars."""
        groups = [(position(value), runs) for value, runs in self.by(key)]
        if any(isinstance(x, str) for x, _ in groups):
            groups, style = (
                [(x if isinstance(x, str) else f"{x:g}", runs) for x, runs in groups],
                {"style": "points"} | style,
            )
        else:
            groups, style = sorted(groups, key=lambda group: group[0]), {"style": "both"} | style
        y, low, high = map(list, zip(*(estimate(runs) for _, runs in groups), strict=True))
        links = [runs.link() for _, runs in groups]
        return Series(label=label, x=[x for x, _ in groups], y=y, low=low, high=high, links=links, **style)

    def band(self, label: str, generations: Counts, values: ArrayLike, **style: Any) -> Series:
        """The mean of `values`, which is (run, generation), against the generations, with an error band."""
        y, spread = means(values)
        low, high = ((y - spread).tolist(), (y + spread).tolist()) if len(self) > 1 else (None, None)
        cube = self.link().cube
        links = [Link(cube=cube, generation=generation) for generation in generations.tolist()]
        return Series(label=label, x=generations.tolist(), y=y.tolist(), low=low, high=high, links=links, **style)

    def over_time(self, label: str, **style: Any) -> Series:
        """The headline figure against the generation. The runs must be equally long."""
        last = int(self["generations"][0])
        stride = max(1, -(-last // _MOST_POINTS))
        return self.band(label, np.arange(0, last + 1, stride), self.levels(stride), **style)

    def heatmap(self, x: str, y: str, column: str = "level_mean", **labels: Any) -> Heatmap:
        """The mean of a column over two varied keys."""
        xs, ys = (self.table[key].drop_duplicates() for key in (x, y))
        xs, ys = (v.sort_values() if pd.api.types.is_numeric_dtype(v) else v for v in (xs, ys))
        cells = self.table.groupby([y, x], sort=False).agg(value=(column, "mean"), cube=("cube", "first"))
        values, cubes = (cells[name].unstack(sort=False).reindex(index=ys, columns=xs).to_numpy() for name in cells)
        return Heatmap(
            x=list(map(position, xs)),
            y=list(map(position, ys)),
            values=values.tolist(),
            links=[[Link(cube=cube) for cube in row] for row in cubes],
            **labels,
        )
