"""The measures that a study asks for besides the usual ones: columns of a summary, and the user's own functions."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridkin.core.errors import Refusal, blaming, quoted
from gridkin.history.cube import Cube
from gridkin.measures.summary_reading import Summary, numeric_columns
from gridkin.models.model import Model
from gridkin.studies.digests import digest
from gridkin.studies.own_files import OwnMeasure, read_measure


@dataclass(frozen=True)
class Asked:
    from_summary: tuple[str, ...] = ()
    own: tuple[OwnMeasure, ...] = ()

    @property
    def names(self) -> list[str]:
        return [*self.from_summary, *(measure.name for measure in self.own)]

    @cached_property
    def digest(self) -> str:
        """Empty if there are none."""
        return digest(self.names, [measure.source.digest for measure in self.own]) if self.names else ""

    def for_model(self, model: Model) -> "Asked":
        """Without those that the model lacks, or that its tables have already."""
        offered = set(numeric_columns(model)) - set(model.measures.level_names) if self.from_summary else set()
        return Asked(tuple(name for name in self.from_summary if name in offered), self.own)

    def series(self, cube: Cube, summary: Summary | None, after: int = -1) -> dict[str, NDArray[Any]]:
        """Each one's values in the recorded generations after one. The summary is needed if it has any of them."""
        first = min(cube.index_before(after) + 1, len(cube.generations) - 1)
        found = {name: summary.column(name)[first:] for name in self.from_summary} if summary else {}
        rows = [
            [measure.of(frame, cube.recipe.model_at(int(cube.generations[index]))) for measure in self.own]
            for index in range(first, len(cube.generations) if self.own else first)
            for frame in [cube.frame(index)]
        ]
        return found | {measure.name: values for measure, values in zip(self.own, np.array(rows).T, strict=True)}

    def columns(self, cube: Cube, summary: Summary | None, burn_in: int) -> dict[str, float]:
        """Each one's last value, and its mean over the generations after `burn_in` in which it has a value."""
        row: dict[str, float] = {}
        for name, values in self.series(cube, summary, burn_in).items():
            known = values[~np.isnan(values)]
            row |= {name: values[-1].item(), f"{name}_mean": float(known.mean()) if len(known) else np.nan}
        return row


def read_measures(typed: Iterable[str], folder: Path) -> Asked:
    names = list(dict.fromkeys(name.strip() for name in typed))
    with blaming("measures"):
        if files := [name for name in names if name.lower().endswith(".py")]:
            raise Refusal(f"name a function of the file too, as in {quoted(f'{files[0]}:my_function')}")
        own = tuple(read_measure(name, folder) for name in names if ":" in name)
        if len({measure.name for measure in own}) < len(own):
            raise Refusal("two functions have one name, and would have one column; rename one")
    return Asked(tuple(sorted({name for name in names if ":" not in name} - {measure.name for measure in own})), own)
