"""From a scenario or a graph, as a user gives it, to what is asked about it."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gridkin.core.keys import value_at
from gridkin.invasion.fixation import Experiment, Fixation, keys_for_trials
from gridkin.invasion.threshold import Search, Threshold
from gridkin.models.model import Model
from gridkin.scenario.resolving import load_scenario

Given = Path | Mapping[str, Any]


def _without_blanks(asked: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in asked.items() if value is not None}


def load_experiment(scenario: Given, changes: Mapping[str, Any], **asked: Any) -> tuple[Experiment, list[Path]]:
    """Also the files that it was read from."""
    fixation = Fixation.parse(_without_blanks(asked))
    recipe, inputs = load_scenario(scenario, changes, keys_for_trials)
    return Experiment(recipe.model, fixation), inputs


def load_search(scenario: Given, changes: Mapping[str, Any], **asked: Any) -> tuple[Search, list[Path]]:
    threshold = Threshold.parse(_without_blanks(asked))
    recipe, inputs = load_scenario(scenario, changes, threshold.keys_for_search)
    return Search(recipe.model, threshold), inputs


def load_graph(graph: Any, changes: Mapping[str, Any]) -> Model:
    """From a scenario, a network's keys or file, or a networkx graph."""
    if isinstance(graph, str | os.PathLike):
        graph = Path(graph) if Path(graph).suffix.lower() in (".yaml", ".yml") else {"file": graph}
    if not (isinstance(graph, Path) or (isinstance(graph, Mapping) and value_at(graph, "model") is not None)):
        graph = {"model": "game", "payoff": [[0, 0], [0, 0]], "network": graph}
    return load_scenario(graph, changes, keys_for_trials)[0].model
