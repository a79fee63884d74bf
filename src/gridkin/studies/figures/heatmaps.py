"""Phase diagrams: a measure, or the strategies that survive, over two varied keys."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gridkin.core.pictures import distinct_colours
from gridkin.plots.chart import Heatmap, Link, Mark, Note, Position
from gridkin.studies.ensemble import Ensemble, positions
from gridkin.studies.figures.naming import label_text


def _cells(values: "pd.Series[Any]", log: bool) -> list[Position]:
    """Along a heatmap's axis. Uneven values become categories, so that none is crushed between its neighbours."""
    places = positions(values)
    if isinstance(places[0], str):
        return places
    steps = np.diff(np.log(values.to_numpy(float)) if log else values.to_numpy(float))
    return places if not len(steps) or steps.max() < 1.5 * steps.min() else list(map(label_text, places))


def _moved_to_categories(look: Mapping[str, Any], axis: str, values: NDArray[np.float64]) -> dict[str, Any]:
    """The notes and the marks of a heatmap whose `values` stand at 0, 1, 2 and so on."""

    def moved(part: Note | Mark, *names: str) -> Any:
        given = {name: value for name in names if (value := getattr(part, name)) is not None}
        return part.model_copy(
            update={name: float(np.interp(value, values, range(len(values)))) for name, value in given.items()}
        )

    marks = [moved(mark, "value", "end") if mark.axis == axis else mark for mark in look.get("marks", ())]
    return {"notes": [moved(note, axis) for note in look.get("notes", ())], "marks": marks}


def _survivors(runs: Ensemble) -> list[str]:
    """The dilemma's and Life's tables have only the first kind's share."""
    if "survivors" in runs.columns:
        return [names or "none" for names in runs.table["survivors"].fillna("")]
    first, *others = runs.model.codes.kinds[1:]
    return [", ".join([first] * (level > 0) + others * (level < 1)) or "none" for level in runs["level"].tolist()]


def heatmap_of(
    runs: Ensemble, x: str, y: str, column: str = "level_mean", summary: Any = "mean", **look: Any
) -> Heatmap:
    """The mean of a column over two varied keys."""
    xs, ys = (runs.table[key].dropna().drop_duplicates() for key in (x, y))
    xs, ys = (v.sort_values() if pd.api.types.is_numeric_dtype(v) else v for v in (xs, ys))
    cells = runs.table.groupby([y, x], sort=False).agg(value=(column, summary), run=(runs.link_column, "first"))
    values, names = (cells[name].unstack(sort=False).reindex(index=ys, columns=xs) for name in cells)
    for name, along in (("x", xs), ("y", ys)):
        log = look.get(f"log_{name}", False) and pd.api.types.is_numeric_dtype(along) and along.min() > 0
        look |= {name: (places := _cells(along, log)), f"log_{name}": log and not isinstance(places[0], str)}
        if isinstance(places[0], str) and pd.api.types.is_numeric_dtype(along):
            look |= _moved_to_categories(look, name, along.to_numpy(float))
    links = [[Link(run=run) if isinstance(run, str) else None for run in row] for row in names.to_numpy()]
    return Heatmap(values=values.astype(float).to_numpy().tolist(), links=links, **look)


def phases_of(runs: Ensemble, x: str, y: str, **look: Any) -> Heatmap:
    """The commonest survivors over two varied keys; on a tie, the first in order."""
    survivors = _survivors(runs)
    names = sorted(set(survivors), key=lambda name: (name.count(","), name))
    numbered = runs.with_columns(phase=list(map(names.index, survivors)))
    heatmap = heatmap_of(numbered, x, y, "phase", lambda phases: phases.mode().min(), label="surviving", **look)
    used = np.unique(numbers := np.array(heatmap.values))
    values = np.where(np.isnan(numbers), np.nan, np.searchsorted(used, numbers)).tolist()
    shown = [names[int(number)] for number in used if not np.isnan(number)]
    return heatmap.model_copy(update={"values": values, "phases": _coloured(runs, shown)})


def _coloured(runs: Ensemble, names: list[str]) -> dict[str, str]:
    """A strategy's name has its colour, and no other name has the colour of a strategy."""
    own = runs.model.presentation.figure_colours()
    free = (colour for colour in distinct_colours(len(names) + len(own)) if colour not in own.values())
    return {name: own.get(name) or next(free) for name in names}
