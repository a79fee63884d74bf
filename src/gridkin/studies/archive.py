"""A study's own copy of its file and its start files, with which its results folder stands alone."""

import json
import re
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from gridkin.core.atomic import replacing
from gridkin.core.errors import Refusal
from gridkin.core.keys import fold
from gridkin.scenario.rule_files import names_a_rule, read_rule
from gridkin.scenario.yamlfile import read_text, read_yaml, to_yaml
from gridkin.studies.digests import digest_of_files
from gridkin.studies.folders import PLAN


class Archive(NamedTuple):
    text: str  # the study as it is run: `--full` and `--seed` are in its keys, and its start files are the copies
    starts: dict[str, Path]  # the original of each copy, by the copy's path in the study's folder

    def copy_starts(self, folder: Path) -> None:
        for name, original in self.starts.items():
            copy = folder / name
            if not (copy.is_file() and digest_of_files(copy) == copy.parent.name):
                with replacing(copy) as draft:
                    shutil.copyfile(original, draft)
                    if digest_of_files(draft) != copy.parent.name:
                        raise Refusal(f"{original}: it changed after the workflow started; start it again")


def _with_copies(value: Any, copies: Mapping[str, str], key: str = "") -> Any:
    """A file may be named in a scenario, a list of values or a case, but always under one of a few keys."""
    if isinstance(value, Mapping):
        return {inner: _with_copies(item, copies, inner) for inner, item in value.items()}
    if isinstance(value, list):
        return [_with_copies(item, copies, key) for item in value]
    if fold(key) == "measures" and ":" in str(value):
        file, _, function = value.rpartition(":")
        return f"{copies.get(file.strip(), file)}:{function}"
    return copies.get(value, value) if fold(key).rpartition(".")[2] in ("file", "model", "module", "style") else value


def _typed(value: Any) -> Any:
    """Text that is a number or a truth value as YAML writes it becomes one, so that it gets no quotes."""
    if isinstance(value, Mapping):
        return {key: _typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_typed(item) for item in value]
    with suppress(ValueError, TypeError):
        if json.dumps(typed := json.loads(value)) == value and re.fullmatch(r"true|false|-?[\d.]+", value):
            return typed
    return value


def trust_rules(folder: Path) -> None:
    """For the jobs of a study that the user has started: the Python files that its plan names may run."""
    plan = (folder / PLAN).read_text(encoding="utf-8")
    for path in folder.glob("starts/*/*"):
        if names_a_rule(path.name) and f"starts/{digest_of_files(path)}/" in plan:
            read_rule(path).trust()


def archive_of(path: Path, keys: dict[str, Any], starts: Mapping[str, Path]) -> Archive:
    """`keys` are those to run, and `starts` has each start file by the path that was typed."""
    copies = {typed: f"starts/{digest_of_files(file)}/{file.name}" for typed, file in starts.items()}
    keys = _with_copies(keys, copies)
    text = read_text(path) if keys == read_yaml(path) else to_yaml(_typed(keys))  # the first keeps the user's comments
    return Archive(text, {copies[typed]: file for typed, file in starts.items()})
