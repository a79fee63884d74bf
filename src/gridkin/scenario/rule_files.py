"""A scenario's `model`, when it is a rule of the user's own."""

import os
from functools import lru_cache
from pathlib import Path

from gridkin.core.errors import Refusal, blaming
from gridkin.models.trust import RuleSource
from gridkin.scenario.start_files import reading
from gridkin.scenario.yamlfile import read_text


def names_a_rule(model: object) -> bool:
    return isinstance(model, os.PathLike) or (isinstance(model, str) and model.strip().lower().endswith(".py"))


@lru_cache(maxsize=16)
def _read(path: Path, version: object) -> RuleSource:
    """The ends of its lines do not count, so that a rule has one digest on every system."""
    text = read_text(path).replace("\r\n", "\n").replace("\r", "\n").replace("\N{NO-BREAK SPACE}", " ")
    return RuleSource(path.name, text.rstrip() + "\n", path)


def read_rule(path: Path) -> RuleSource:
    """It does not become trusted."""
    with blaming(path), reading(path) as version:
        if not path.name.isprintable():
            raise Refusal("its name must be plain text in UTF-8")
        return _read(path.absolute(), version)
