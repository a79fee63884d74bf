"""The models that the lab offers. A browser can choose among them by name, and can never name a file."""

from gridkin.core.errors import Refusal, quoted
from gridkin.models import definition_of, definitions
from gridkin.models.model import Definition
from gridkin.models.trust import RuleSource, bundled_rules

_OFFERED: dict[str, RuleSource] = {}  # by name


def offer(rule: RuleSource) -> None:
    """For a rule that the user named when starting the dashboard. It hides an example of the same name."""
    rule.trust()
    _OFFERED[rule.name] = rule


def _rules() -> dict[str, RuleSource]:
    return _OFFERED | {rule.name: rule for rule in bundled_rules() if rule.name not in _OFFERED}


def titles() -> dict[str, str]:
    """By name."""
    return {name: definition.title for name, definition in definitions().items()} | {name: name for name in _rules()}


def model_named(name: str) -> Definition:
    if name not in titles():
        raise Refusal(f"model: the lab does not offer {quoted(name)}")
    return definition_of(_rules().get(name, name))
