"""A study that is given in Python, written out as files. So its results folder stands alone, like any other."""

import os
import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from gridkin.core.errors import Refusal, quoted
from gridkin.core.keys import fold
from gridkin.models.trust import RuleSource
from gridkin.scenario.formats.named_graphs import from_networkx, is_networkx_graph, write_graphml
from gridkin.scenario.rule_objects import text_of_function
from gridkin.scenario.yamlfile import to_yaml


def _is_file(key: str, text: str) -> bool:
    return key == "file" or (
        key in ("model", "module", "style", "measures") and bool(re.search(r"\.(py|mplstyle)(:|$)", text))
    )


def write_study(keys: Mapping[str, Any], folder: Path, name: str) -> Path:
    """Paths in it are relative to the working directory."""
    if not re.fullmatch(r"\w[\w .,=+-]*", name):
        raise Refusal(f"name: {quoted(name)} cannot name a folder; use letters, digits, spaces and dashes")

    def new_file(file: str) -> Path:
        (place := folder / str(len(list(folder.iterdir())))).mkdir()
        return place / file

    def with_text(file: str, text: str) -> str:
        (path := new_file(file)).write_text(text, encoding="utf-8")
        return str(path)

    def plain(value: Any, key: str) -> Any:
        if isinstance(value, RuleSource):
            return with_text(value.name, value.text)
        if is_networkx_graph(value):
            write_graphml(from_networkx(value), path := new_file("network.graphml"))
            return {"file": str(path)}
        if isinstance(value, Mapping):
            return {plain(inner, ""): plain(item, fold(str(inner)).rpartition(".")[2]) for inner, item in value.items()}
        if isinstance(value, str | os.PathLike):
            return str(Path(value).expanduser().absolute()) if _is_file(key, str(value)) else str(value)
        if callable(value):
            text = text_of_function(value)
            return f"{with_text(f'{value.__name__}.py', text)}:{value.__name__}"
        if isinstance(value, Iterable):
            return [plain(item, key) for item in value]
        if value is None or isinstance(value := value.item() if isinstance(value, np.generic) else value, int | float):
            return value
        if isinstance(value, Fraction):
            return str(value)
        raise Refusal(f"{key}: a study cannot hold a {type(value).__name__}")

    (path := folder / f"{name}.yaml").write_text(to_yaml(plain(keys, "")), encoding="utf-8")
    return path
