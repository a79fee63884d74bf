"""What a study may ask at each point in place of a run: a fixation probability, a critical ratio or a threshold."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from gridkin.core.errors import Refusal, blaming
from gridkin.core.numbers import exact
from gridkin.history.recipe import Recipe
from gridkin.invasion.critical_ratio import check_critical_ratio, critical_ratio_of
from gridkin.invasion.fixation import Experiment, Fixation, keys_for_trials
from gridkin.invasion.threshold import Search, Threshold
from gridkin.models.model import Model
from gridkin.studies.study import Sweep

_VERSION = 1  # rises when a method changes its answers
EVIDENCE = "evidence"  # a column that figures read, and that no table has
_OF_FIXATION = ("probability", "scaled_probability", "fixation_time", "loss_time", "trials", "fixations", "unfinished")


@dataclass(frozen=True)
class Question:
    fixation: Fixation | None
    threshold: Threshold | None
    critical_ratio: bool

    @property
    def identity(self) -> list[Any]:
        """All that decides its answer, besides the scenario."""
        return [_VERSION, self.critical_ratio, *(part and part.dump() for part in (self.fixation, self.threshold))]

    @property
    def columns(self) -> list[str]:
        """The numbers in its answer. The first is the headline."""
        of_threshold = ["threshold"] if self.threshold else []
        of_graph = ["critical_ratio"] if self.critical_ratio else []
        return [*(_OF_FIXATION if self.fixation else ()), *of_threshold, *of_graph]

    def keys_for(self, keys: Mapping[str, Any]) -> dict[str, Any]:
        return self.threshold.keys_for_search(keys) if self.threshold else keys_for_trials(keys)

    def check(self, model: Model) -> None:
        with blaming("fixation" if self.fixation else "threshold" if self.threshold else "critical_ratio"):
            if self.fixation:
                Experiment(model, self.fixation)
            if self.threshold:
                Search(model, self.threshold)
            if self.critical_ratio:
                check_critical_ratio(model)

    def seconds(self, model: Model) -> float:
        """Very roughly, on one core."""
        sites, pace = model.scenario.cells, 1 / model.dynamics.speed(1)
        if self.threshold:
            halvings = np.log2(float(abs(self.threshold.between[1] - self.threshold.between[0]) / self.threshold.width))
            return float(min(self.threshold.budget, 4e8 * (2 + max(halvings, 0) ** 2)) * pace / 4)
        return (self.fixation.trials * sites * 2 * pace if self.fixation else 0) + self.critical_ratio * 3e-6 * sites**2

    def answer(self, model: Model, threads: int) -> dict[str, Any]:
        """Columns of runs.csv."""
        row: dict[str, Any] = {}
        if self.fixation:
            outcomes = Experiment(model, self.fixation).run(threads)
            found = outcomes.measures()
            chances = {name: found.pop(name) for name in list(found) if name.startswith("probability")}
            row |= chances | {f"scaled_{name}": model.scenario.cells * value for name, value in chances.items()} | found
            row["example_trial"] = outcomes.example
        if self.threshold:
            bracket = Search(model, self.threshold).run(threads)
            row |= {"threshold": float((bracket.survives + bracket.dies) / 2)}
            row |= {f"threshold_{name}": value for name, value in bracket.measures().items()}
            row[EVIDENCE] = bracket.as_json()
        if self.critical_ratio:
            row["critical_ratio"] = critical_ratio_of(model)
        return row

    def example(self, model: Model, row: Mapping[Any, Any]) -> Recipe:
        """A run to show for an answer: the first trial that fixed, or a run at the nearest value that survives."""
        if self.fixation:
            return Experiment(model, self.fixation).recipe_of_trial(int(row["example_trial"]))
        if self.threshold:
            end = row["threshold_low" if row["threshold_survives"] == "below" else "threshold_high"]
            return Search(model, self.threshold).recipe_at(exact(end))
        return Recipe(model)


def question_of(sweep: Sweep) -> Question | None:
    with blaming("fixation"):
        fixation = None if sweep.fixation is None else Fixation.parse(sweep.fixation)
    with blaming("threshold"):
        threshold = None if sweep.threshold is None else Threshold.parse(sweep.threshold)
    if threshold and (fixation or sweep.critical_ratio):
        raise Refusal("threshold: it chooses its own sizes, so give fixation or critical_ratio another of the sweeps")
    return (
        Question(fixation, threshold, sweep.critical_ratio) if fixation or threshold or sweep.critical_ratio else None
    )
