"""A run's row, in a study's runs.csv and in the dashboard's table of runs."""

from typing import Any

from gridkin.history.cube import Cube
from gridkin.measures.outcome import Outcome
from gridkin.models.keys import Scenario


def scenario_columns(scenario: Scenario) -> dict[str, Any]:
    height, width = scenario.size
    return {"model": scenario.model, "height": height, "width": width, "generations": scenario.generations}


def result_columns(cube: Cube, outcome: Outcome | None, burn_in: int | None = None) -> dict[str, Any]:
    """With a `burn_in` it adds what takes longer: the mean after that generation, and the last lattice's measures."""
    measures = cube.model.measures
    columns: dict[str, Any] = {measures.headline: float(measures.level(cube.populations_at(cube.last)[None])[0])}
    if burn_in is not None:
        first = min(burn_in + 1, cube.last)
        total = sum(measures.level(rows).sum() for _, rows in cube.populations(first))
        columns[f"{measures.headline}_mean"] = float(total / (cube.last + 1 - first))
    if outcome is not None:
        columns |= {"outcome": outcome.name, "outcome_generation": outcome.generation, "period": outcome.period}
    return columns if burn_in is None else columns | measures.at_end(cube.last_frame())
