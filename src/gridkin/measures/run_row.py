"""A run's row, in a study's runs.csv and in the dashboard's table of runs."""

from typing import Any

import numpy as np

from gridkin.core.clusters import find_clusters
from gridkin.history.cube import Cube
from gridkin.measures.outcome import Outcome
from gridkin.models.model import Model


def scenario_columns(model: Model) -> dict[str, Any]:
    scenario = model.scenario
    size = {"nodes": scenario.cells} if model.network else dict(zip(("height", "width"), scenario.size, strict=True))
    return {"model": scenario.model, **size, "generations": scenario.generations}


def result_columns(cube: Cube, outcome: Outcome) -> dict[str, Any]:
    """The columns that need no lattice."""
    measures, populations = cube.model.measures, cube.populations_at(cube.last)
    levels = {name: float(level[0]) for name, level in measures.levels(populations[None]).items()}
    ending = {"outcome": outcome.name, "outcome_generation": outcome.generation, "period": outcome.period}
    return levels | ending | measures.ending(populations)


def measure_run(cube: Cube, outcome: Outcome, burn_in: int) -> dict[str, Any]:
    """All that a study measures: `result_columns`, the means after `burn_in`, and measures of the last lattice."""
    model, measures, first = cube.model, cube.model.measures, min(burn_in + 1, cube.last)
    results, final, row = result_columns(cube, outcome), cube.last_frame(), dict[str, Any]()
    blocks = [
        {name: level.sum() for name, level in measures.levels(rows).items()} for _, rows in cube.populations(first)
    ]
    for name in blocks[0]:
        mean = float(sum(block[name] for block in blocks) / (cube.last + 1 - first))
        row |= {name: results.pop(name), f"{name}_mean": mean}
    clusters = find_clusters(model.codes.kinds_of(final.state), model.structure)
    row |= results
    for name, kind in measures.largest_cluster_columns.items():
        row[name] = int(clusters.sizes[clusters.values == kind].max(initial=0))
    values = measures.measure(final) if measures.runs_table_columns else {}
    for name, measure in measures.runs_table_columns.items():
        for column, value in zip(
            measure.columns(name), np.ravel(np.array(values[name], measure.dtype)).tolist(), strict=True
        ):
            row[column] = (model.codes.name_of(value) if value else None) if measure.holds_codes else value
    return row
