"""A run's row, in a study's runs.csv and in the dashboard's table of runs."""

from typing import Any

import numpy as np

from gridkin.core.clusters import find_clusters
from gridkin.history.cube import Cube
from gridkin.measures.outcome import Outcome
from gridkin.models.keys import Scenario


def scenario_columns(scenario: Scenario) -> dict[str, Any]:
    height, width = scenario.size
    return {"model": scenario.model, "height": height, "width": width, "generations": scenario.generations}


def result_columns(cube: Cube, outcome: Outcome) -> dict[str, Any]:
    """The columns that need no lattice."""
    measures = cube.model.measures
    level = float(measures.level(cube.populations_at(cube.last)[None])[0])
    ending = {"outcome": outcome.name, "outcome_generation": outcome.generation, "period": outcome.period}
    return {measures.headline: level, **ending}


def measure_run(cube: Cube, outcome: Outcome, burn_in: int) -> dict[str, Any]:
    """All that a study measures: `result_columns`, the mean after `burn_in`, and measures of the last lattice."""
    model, measures, first = cube.model, cube.model.measures, min(burn_in + 1, cube.last)
    total = sum(measures.level(rows).sum() for _, rows in cube.populations(first))
    results, final = result_columns(cube, outcome), cube.last_frame()
    clusters = find_clusters(model.codes.kinds_of(final), model.scenario.connectivity, model.scenario.periodic)
    row = {
        measures.headline: results.pop(measures.headline),
        f"{measures.headline}_mean": float(total / (cube.last + 1 - first)),
        **results,
        "largest_cluster": int(clusters.sizes[clusters.values == 1].max(initial=0)),
    }
    values = measures.measure(final) if measures.runs_table_columns else {}
    for name, measure in measures.runs_table_columns.items():
        value = np.array(values[name], measure.dtype).item()
        row[name] = (model.codes.name_of(value) if value else None) if measure.holds_codes else value
    return row
