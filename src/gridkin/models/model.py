"""A model's definition, and the model with one scenario's parameters."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from gridkin.core.keys import with_keys
from gridkin.models.codes import Codes
from gridkin.models.dynamics import Dynamics
from gridkin.models.keys import Scenario
from gridkin.models.measures import Measures
from gridkin.models.presentation import Presentation


class Experiment(NamedTuple):
    """A scenario that the lab offers."""

    name: str
    explanation: str
    keys: Mapping[str, Any]  # without `model` and `generations`


@dataclass(frozen=True)
class Definition:
    """What a model's package offers: its typed keys, and how to make each part from a scenario."""

    title: str
    keys: type[Scenario]
    codes: Callable[[Any], Codes]
    dynamics: type[Dynamics[Any]]
    measures: type[Measures[Any]] = Measures
    presentation: type[Presentation[Any]] = Presentation
    experiments: tuple[Experiment, ...] = (Experiment("Default start", "", {}),)  # the lab opens with the first
    rules_version: int | None = 1  # rises when a fix changes any history; None if its rules are not installed

    def parse(self, keys: Mapping[str, Any]) -> "Model":
        return Model(self, self.keys.parse(keys))


class Model:
    """It holds no lattice, and knows nothing of files or plots."""

    def __init__(self, definition: Definition, scenario: Scenario) -> None:
        self.definition, self.scenario, self.title = definition, scenario, definition.title
        self.codes = definition.codes(scenario)
        self.dynamics = definition.dynamics(scenario, self.codes)
        self.measures = definition.measures(scenario, self.codes)
        self.presentation = definition.presentation(scenario, self.codes)

    def with_keys(self, changes: Mapping[str, Any]) -> "Model":
        """The same model with other values for some dotted keys, which are checked."""
        return self.definition.parse(with_keys(self.scenario.dump(), changes))

    def with_checked_keys(self, **values: Any) -> "Model":
        """A faster `with_keys`, for values that are known to be right."""
        return Model(self.definition, self.scenario.model_copy(update=values))
