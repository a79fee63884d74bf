"""Fixation, critical ratios and thresholds. `changes` and `threads` are as for `simulate`, and change no result."""

import json
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import xarray as xr

from gridkin import operations
from gridkin.api.arguments import PathLike, ScenarioLike, dataset_of, output_of, scenario_of
from gridkin.core.progress import progress_bar
from gridkin.core.threads import cores
from gridkin.invasion.critical_ratio import critical_ratio_of
from gridkin.invasion.loading import load_experiment, load_graph, load_search
from gridkin.models.dynamics import FIXED


def fixation(
    scenario: ScenarioLike,
    mutant: str | None = None,
    trials: int = 10_000,
    *,
    cap: int | None = None,
    changes: Mapping[str, Any] | None = None,
    threads: int | None = None,
) -> xr.Dataset:
    """The chance that one mutant, by default of the first strategy, takes over a population of the other.

    It has `probability` with its 95% interval, `fixation_time` and `loss_time` in generations, and how many trials were
    `unfinished` at generation `cap`. Along `trial` it has each one's `fixed` and `time`.
    """
    experiment, _ = load_experiment(scenario_of(scenario), changes or {}, mutant=mutant, trials=trials, cap=cap)
    with progress_bar("trials") as progress:
        outcomes = experiment.run(cores(threads), progress)
    if unfinished := (found := outcomes.measures())["unfinished"]:
        warnings.warn(f"{unfinished:,} trials reached the cap of {experiment.cap:,} generations", stacklevel=2)
    each = {"fixed": ("trial", outcomes.ends == FIXED), "time": ("trial", outcomes.times)}
    about = {"mutant": experiment.model.codes.kinds[experiment.mutant], "cap": experiment.cap}
    return xr.Dataset(found | each, attrs=about | {"scenario": json.dumps(experiment.model.scenario.dump())})


def fixation_trial(
    scenario: ScenarioLike,
    trial: int,
    mutant: str | None = None,
    *,
    cap: int | None = None,
    changes: Mapping[str, Any] | None = None,
    output: PathLike | None = None,
    force: bool = False,
) -> xr.Dataset:
    """The cube of one of the trials of `fixation`, counted from 0. It replays and verifies like any other."""
    experiment, inputs = load_experiment(scenario_of(scenario), changes or {}, mutant=mutant, cap=cap)
    path = output_of(output, force).checked(inputs, "cube")
    with progress_bar("generations") as progress:
        return dataset_of(operations.record(experiment.recipe_of_trial(trial), path, 1, progress))


def critical_ratio(graph: Any, score: str | None = None) -> float:
    """The exact b/c above which death-birth updating favours cooperators, under weak selection.

    `graph` is a networkx graph, a network's file or keys, or a scenario. `score` is `sum` or `mean`; by default the
    scenario's, or `sum`. It is negative where only spite is favoured, and infinite where nothing is.
    """
    return critical_ratio_of(load_graph(graph, {}), score)


def threshold(
    scenario: ScenarioLike,
    key: str,
    between: tuple[float, float],
    strategy: str | None = None,
    precision: float | None = None,
    *,
    set: Mapping[str, str] | None = None,
    budget: float | None = None,
    changes: Mapping[str, Any] | None = None,
    threads: int | None = None,
) -> xr.Dataset:
    """Bracket the value of `key` at which a strategy, by default the first, stops surviving on a large population.

    With `set`, such as `{"payoff.T": "1 + r"}`, `key` is a name of your own. It has `low` and `high`, and as evidence
    each value's `verdict`, `sites` and `density` through time, which `plot` draws. If `budget` updates run out before
    the bracket is as narrow as `precision`, it warns, and `precise` is false.
    """
    asked = {"key": key, "between": between, "strategy": strategy, "precision": precision, "budget": budget, "set": set}
    search, _ = load_search(scenario_of(scenario), changes or {}, **asked)
    with progress_bar("updates at most") as progress:
        bracket = search.run(cores(threads), progress)
    if not bracket.is_precise:
        warnings.warn(str(bracket), stacklevel=2)
    values = bracket.as_json()["values"]
    generations = max((one["generations"] for one in values), key=len)
    densities = [one["densities"] + [np.nan] * (len(generations) - len(one["densities"])) for one in values]
    evidence = {name: ("value", [one[name] for one in values]) for name in ("verdict", "sites")}
    return xr.Dataset(
        bracket.measures() | evidence | {"density": (("value", "generation"), densities)},
        {"value": [one["value"] for one in values], "generation": generations},
        {"gridkin_content": "threshold", "key": key, "strategy": bracket.strategy},
    )
