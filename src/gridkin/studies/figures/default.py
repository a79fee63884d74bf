"""The panels of a study that lists none: a time course, curves with error bars, or phase diagrams."""

import itertools
from collections.abc import Iterator
from typing import Any

from gridkin.studies.ensemble import Ensemble
from gridkin.studies.figures.keys import FigureKeys
from gridkin.studies.figures.panels import MOST_CURVES

_MOST_ROWS, _MOST_NUMBERS = 8, 2
Row = list[dict[str, Any]]


def _rows(runs: Ensemble, where: dict[str, Any]) -> Iterator[Row]:
    keys = sorted(runs.varying, key=lambda key: -runs.table[key].nunique())
    numbers = [f"mean_{name}_all" for name in runs.model.codes.numbers] if "outcome" in runs.columns else []
    extras = list(dict.fromkeys([*runs.asked.names, *(numbers if len(numbers) <= _MOST_NUMBERS else ())]))
    title = {"title": where["sweep"]} if where else {}
    if not keys and runs.headline == "threshold":
        yield [{"kind": "evidence", "where": where, **title}]
    elif not keys and "outcome" in runs.columns:
        yield [{"kind": "time_course", "where": where, **title}, {"kind": "snapshots", "where": where}]
        yield from ([{"kind": "time_course", "where": where, "measure": name}] for name in extras)
    else:
        is_map = len(keys) > 1 and runs.table[keys[1]].nunique() > MOST_CURVES
        for values, _ in runs.split(keys[2:]):
            panel = {
                "kind": "phase_diagram" if is_map else "curves",
                "where": where | values,
                "each": list(where | values),
            }
            if len(keys) > 1 and not is_map and len(runs.strategies()) > 2:
                yield from ([panel | {"measure": f"{name}_fraction"}] for name in runs.strategies())
            else:
                yield [panel]
            yield from ([panel | {"measure": name}] for name in extras)


def with_default_panels(figure: FigureKeys, runs: Ensemble) -> tuple[FigureKeys, str]:
    """The figure's keys, and a sentence on what it leaves out."""
    sweeps = runs.split(["sweep"] if "sweep" in runs.varied else [])
    rows = list(itertools.islice((row for where, sweep in sweeps for row in _rows(sweep, where)), _MOST_ROWS + 1))
    note = f"Only the first {_MOST_ROWS} rows are drawn; means.csv has all the combinations."
    panels = FigureKeys.parse({"panels": rows[:_MOST_ROWS]}).panels
    return figure.model_copy(update={"panels": panels}), note if len(rows) > _MOST_ROWS else ""
