"""A model that this gridkin lacks, or a rule that this Python cannot read, as far as a stored file describes it.

Its recorded frames open, but nothing runs.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn

from gridkin.core.errors import Refusal
from gridkin.core.geometry import Frame
from gridkin.models.codes import Codes
from gridkin.models.dynamics import Dynamics
from gridkin.models.keys import Scenario
from gridkin.models.model import Definition


class _StoredScenario(Scenario):
    """The common keys are checked. The model's own are only kept."""

    stored: dict[str, Any]

    @classmethod
    def parse(cls, given: Any) -> "_StoredScenario":
        common = {key: value for key, value in given.items() if key in Scenario.model_fields}
        return super().parse(common | {"initial": {"file": given.get("initial", {}).get("file")}, "stored": given})

    def dump(self) -> dict[str, Any]:
        return self.stored


@dataclass(frozen=True)
class _StoredCodes(Codes):
    stored_transitions: tuple[str, ...] = ()
    largest: int = 0

    @property
    def last(self) -> int:
        return self.largest

    @cached_property
    def transitions(self) -> list[str]:
        return list(self.stored_transitions)


class _NoDynamics(Dynamics[Scenario]):
    def start(self) -> NoReturn:
        raise Refusal(f"model: {self.scenario.model!r} is not known here, so it cannot be run")

    def stepper(self, frame: Frame, threads: int) -> NoReturn:
        self.start()


def missing_model(keys: Mapping[str, Any], kinds: list[str], transitions: list[str], largest_code: int) -> Definition:
    codes = _StoredCodes(tuple(kinds), stored_transitions=tuple(transitions), largest=largest_code)
    return Definition(keys["model"], keys["model"], _StoredScenario, lambda _: codes, _NoDynamics, rules_version=None)
