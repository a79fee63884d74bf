"""What a cube and a summary share: their attributes, and how they are opened."""

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridkin import __version__
from gridkin.core.errors import Refusal, quoted
from gridkin.core.geometry import Counts, Frame
from gridkin.history.layout import Layout, MemorySink, MemorySource
from gridkin.history.netcdf import FileSink, FileSource
from gridkin.history.recipe import Recipe
from gridkin.models import NotInstalled, definition_of, parse_model
from gridkin.models.missing import missing_model
from gridkin.models.model import Model
from gridkin.models.trust import RuleSource

if TYPE_CHECKING:
    import xarray as xr

FORMAT = 2  # a file of format 1 is laid out like one of format 2 on a lattice
Sink = FileSink | MemorySink
Source = FileSource | MemorySource
Origin: TypeAlias = "Path | xr.Dataset | Source"


class TooNew(Refusal):
    """A sound file that needs a later release."""


def layout_with_provenance(recipe: Recipe, content: str) -> Layout:
    """A layout with the attributes that a cube and its summary share, and no variable yet."""
    attrs = {
        "Conventions": "CF-1.11",
        "title": f"{recipe.model.title}: {content}",
        "source": f"gridkin {__version__}",
        "history": "made by gridkin from the attributes scenario and edits",
        "gridkin_content": content,
        "gridkin_version": __version__,
        "format_version": FORMAT,
        "model": recipe.scenario.model,
        "rules_version": recipe.model.definition.rules_version,
    }
    if source := recipe.model.definition.source:
        attrs |= {"rule_source": source.text, "rule_digest": source.digest}
    edits = json.dumps([edit.dump() for edit in recipe.edits], separators=(",", ":"))
    return Layout(attrs, {"scenario": json.dumps(recipe.scenario.dump()), "edits": edits})


def add_tallies(layout: Layout, model: Model, along: str) -> None:
    layout.axis("kind", "kind of cell", model.codes.kinds)
    layout.add("population", (along, "kind"), "i8", "number of cells")
    if model.codes.transitions:
        layout.axis("transition", "kinds in the generation before and in this one", model.codes.transitions)
        layout.add("transitions", (along, "transition"), "i8", "number of cells; 0 in generation 0")


def append_tallies(sink: Sink, tallies: Counts, kinds: int) -> None:
    sink.append("population", tallies[:, :kinds])
    if tallies.shape[1] > kinds:
        sink.append("transitions", tallies[:, kinds:])


def _source_of_dataset(dataset: "xr.Dataset") -> Source:
    if "generation" in dataset.coords and "generation" not in dataset.dims and "state" in dataset:  # one was selected
        frame = {name: dataset[name].expand_dims("generation") for name in Frame._fields if name in dataset}
        return MemorySource({**dataset.variables, **frame, "generation": frame["state"]["generation"]}, dataset.attrs)
    return MemorySource(dataset.variables, dataset.attrs)


def as_text(labels: NDArray[Any]) -> NDArray[np.str_]:
    """A file holds labels as rows of letters or, if another program has saved it, as strings."""
    if labels.ndim == 2:
        labels = np.ascontiguousarray(labels).view(f"S{labels.shape[1]}")[:, 0]
    return np.array(
        [text.decode(errors="replace") if isinstance(text, bytes) else str(text) for text in labels.tolist()]
    )


def _release(version: str) -> list[int]:
    return [int(number) for number in re.findall("[0-9]{1,9}", version)[:3]]


class Stored:
    """An open cube or summary, in a format that this release can read. `path` is its file, if it has one."""

    def __init__(self, origin: Origin, content: str) -> None:
        self._source: Source
        if isinstance(origin, Source):
            self._source, self.path = origin, None
        elif isinstance(origin, Path):
            self._source, self.path = FileSource(origin), origin
        else:
            self._source, file = _source_of_dataset(origin), origin.encoding.get("source")
            self.path = Path(file) if isinstance(file, str) else None
        self.name, self.attrs = self._source.name, self._source.attrs
        found, version = str(self.attrs.get("gridkin_content")), self.attrs.get("format_version")
        if isinstance(version, int) and version > FORMAT:
            raise TooNew(f"{self.name}: its format is {version}, newer than {FORMAT}; upgrade gridkin to read it")
        if found != content or str(version) not in map(str, range(1, FORMAT + 1)):
            other = f", but a {found}" if found in ("cube", "summary") and found != content else ""
            raise Refusal(f"{self.name}: not a gridkin {content}{other}")

    def labels(self, axis: str) -> list[str]:
        """The names along an axis of a few kinds."""
        if (shape := self._source.shape(axis)) is None or max(shape) > 256:
            return []
        return list(as_text(self._source.read(axis)).tolist())

    def _read_rule(self, name: str) -> dict[str, RuleSource]:
        """The key `model`, if the file holds a rule that this Python can read. Its code is not run."""
        if "rule_source" not in self.attrs:
            return {}
        source = RuleSource(str(name), str(self.attrs["rule_source"]))
        if not source.name.isprintable() or source.digest != self.attrs.get("rule_digest"):
            raise Refusal("the name or the text of its rule is not what it was")
        try:
            definition_of(source)
        except Refusal:
            raise NotInstalled(f"model: the rule {quoted(name)} cannot be read") from None
        return {"model": source}

    def _read_model(self) -> Model:
        """Raises ValueError or LookupError if the scenario is damaged."""
        keys, made_by = json.loads(self.attrs["scenario"]), str(self.attrs.get("gridkin_version"))
        try:
            return parse_model(keys | self._read_rule(keys["model"]))
        except NotInstalled:
            if keys["model"] != self.attrs.get("model") or len(kinds := self.labels("kind")) < 2:
                raise
            dtype = self._source.read("state", slice(0)).dtype if self._source.shape("state") else np.uint32
            return missing_model(keys, kinds, self.labels("transition"), int(np.iinfo(dtype).max)).parse(keys)
        except Refusal as error:
            if _release(made_by) > _release(__version__):
                raise TooNew(f"{self.name}: gridkin {quoted(made_by)} made it; upgrade to read it ({error})") from None
            raise

    def close(self) -> None:
        self._source.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
