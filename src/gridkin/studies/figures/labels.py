"""Words for a study's keys and measures."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from gridkin.core.keys import fold
from gridkin.models.model import Model
from gridkin.studies.figures.naming import label_text

_USUAL = {
    "surviving": "share of runs surviving",
    "probability": "fixation probability",
    "scaled_probability": "N × fixation probability",
    "fixation_time": "generations to fixation",
    "loss_time": "generations to loss",
    "critical_ratio": "critical ratio of benefit to cost",
    "shannon_diversity": "Shannon diversity",
    "richness": "number of genomes",
}
_PLURALS = {name: f"{name}s" for name in ("cooperator", "defector", "loner", "punisher", "mutant", "resident")}
_BY_KIND = {
    "cluster_count": "number of clusters",
    "mean_cluster_size": "mean cluster size",
    "largest_cluster": "largest cluster",
}


class Labels:
    def __init__(self, typed: Mapping[str, str], model: Model) -> None:
        self._typed, self._model = {fold(name): text for name, text in typed.items()}, model

    def of_key(self, key: str) -> str:
        """For an axis."""
        return self._typed.get(fold(key)) or ", ".join(dict.fromkeys(self._model.presentation.words_for(key)))

    def symbol_of(self, key: str) -> str:
        """What follows the last comma of its words."""
        return self.of_key(key).rpartition(", ")[2]

    def of_value(self, key: str, value: Any) -> str:
        """For a legend or a title. A word stands alone."""
        if isinstance(value, str) and not re.match(r"[\d\[{]", value):
            return self._typed.get(fold(value)) or (
                value if " " in value or key == "sweep" else value.replace("_", " ")
            )
        return f"run {value + 1}" if key == "replicate" else f"{self.symbol_of(key)} = {label_text(value)}"

    def of_values(self, values: Mapping[str, Any]) -> str:
        return ", ".join(self.of_value(key, value) for key, value in values.items())

    def of_measure(self, name: str, *, short: bool = False) -> str:
        """`short` is for a legend beside other measures."""
        if text := self._typed.get(fold(name)) or _USUAL.get(name):
            return text
        kinds = self._model.codes.kinds
        if (strategy := name.removesuffix("_fraction")) != name and strategy in kinds:
            return strategy if short else f"fraction of {_PLURALS.get(strategy, strategy)}"
        for kind in (*kinds, *self._model.measures.cluster_kinds, "all"):
            if (measure := name.removesuffix(f"_{kind}")) != name:
                words = _BY_KIND.get(measure, measure.replace("_", " "))
                return words if kind == "all" else f"{words} ({kind.replace('_', ' ')})"
        return name.replace("_", " ")

    def of_measures(self, names: Sequence[str]) -> str:
        """For their common axis."""
        if len(names) > 1 and all(name.endswith("_fraction") for name in names):
            return "fraction of players"
        return self.of_measure(names[0]) if len(names) == 1 else "value"

    def title(self, typed: str | None, values: Mapping[str, Any], usual: str) -> str:
        known = {fold(key): label_text(value).replace("_", " ") for key, value in values.items()}
        return (
            usual if typed is None else re.sub(r"{([^{}]*)}", lambda found: known.get(fold(found[1]), found[0]), typed)
        )
