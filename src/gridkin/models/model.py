"""A model's definition, and the model with one scenario's parameters."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from gridkin.core.keys import with_keys
from gridkin.core.structure import Network
from gridkin.models.codes import Codes
from gridkin.models.dynamics import Dynamics
from gridkin.models.keys import Scenario
from gridkin.models.measures import Measures
from gridkin.models.presentation import Presentation
from gridkin.models.trust import RuleSource


class Experiment(NamedTuple):
    """A scenario that the lab offers."""

    name: str
    explanation: str
    keys: Mapping[str, Any]  # without `model` and `generations`


@dataclass(frozen=True)
class Definition:
    """What a model's package offers: its typed keys, and how to make each part from a scenario."""

    name: str  # under a scenario's key `model`
    title: str
    keys: type[Scenario]
    codes: Callable[[Any], Codes]
    dynamics: type[Dynamics[Any]]
    measures: type[Measures[Any]] = Measures
    presentation: type[Presentation[Any]] = Presentation
    experiments: tuple[Experiment, ...] = (Experiment("Default start", "", {}),)  # the lab opens with the first
    rules_version: int | None = 1  # rises when a fix changes any history; None if its rules are not installed
    source: RuleSource | None = None  # of a user's own rule

    def parse(self, keys: Mapping[str, Any], network: Network | None = None) -> "Model":
        return Model(self, self.keys.parse(with_keys(keys, {"model": self.name})), network)


class Model:
    """It holds no state, and knows nothing of files or plots."""

    def __init__(self, definition: Definition, scenario: Scenario, network: Network | None = None) -> None:
        """`network` is one that the scenario's keys and seed do not make, such as a file's or a cube's."""
        self.definition, self.scenario, self.title = definition, scenario, definition.title
        self.codes, self.structure = definition.codes(scenario), network or scenario.structure()
        self.network = self.structure if isinstance(self.structure, Network) else None
        self.dynamics = definition.dynamics(scenario, self.codes, self.structure)
        self.measures = definition.measures(scenario, self.codes, self.structure)
        self.presentation = definition.presentation(scenario, self.codes, self.structure)

    @property
    def given_network(self) -> Network | None:
        """Its network, if no generator makes that."""
        return self.network if self.network and self.network.kind is None else None

    def with_keys(self, changes: Mapping[str, Any]) -> "Model":
        """The same model on the same network, with other values for some dotted keys, which are checked."""
        return self.definition.parse(with_keys(self.scenario.dump(), changes), self.network)

    def with_checked_keys(self, **values: Any) -> "Model":
        """A faster `with_keys`, for values that are known to be right. A new seed draws a new random network."""
        return Model(self.definition, self.scenario.model_copy(update=values), self.given_network)
