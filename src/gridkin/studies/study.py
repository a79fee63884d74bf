"""A study's file."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BeforeValidator, Field, field_validator

from gridkin.core import limits
from gridkin.core.bundle import ROOT
from gridkin.core.errors import Refusal, blaming, quoted, suggestion
from gridkin.core.keys import WORD, Section, fold, value_at, with_keys
from gridkin.core.numbers import WHOLE, Natural
from gridkin.scenario.yamlfile import read_yaml
from gridkin.studies.figures.keys import FigureKeys
from gridkin.studies.findings import Grade
from gridkin.studies.folders import STUDY, is_study_folder


class Source(Section):
    """The publication that a study regenerates."""

    citation: str
    """Authors, year, and where to find it."""
    grade: Grade
    """How well its results are known: `read`, `abstract`, `second-hand`, or `ours` if we have none of them."""


class Sweep(Section):
    """Runs over every combination of some values."""

    scenario: dict[str, Any] = {}
    """What the runs share. Its `seed` is the base seed. Without `record_every`, a run keeps about ten frames."""
    vary: dict[str, Any] = {}
    """Dotted scenario keys, each with a list or a range; or names of your own, for keys that move together."""
    replicates: Annotated[int, Field(ge=1, le=limits.RUNS), WHOLE] = 1
    """How many runs each combination gets, each with its own seed."""
    burn_in: Natural | None = None
    """Averages over time take the generations after this one. By default, half of `generations`."""
    measures: Annotated[
        tuple[str, ...], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
    ] = ()
    """More columns for the tables: names from a summary's series.csv, or your own functions as `FILE.py:FUNCTION`."""
    fixation: dict[str, Any] | None = None
    """In place of a run at each point: fixation trials."""
    critical_ratio: bool = False
    """In place of a run, or beside `fixation`: the exact critical ratio of each point's population."""
    threshold: dict[str, Any] | None = None
    """In place of a run at each point: a search for the value of a key at which a strategy stops surviving."""


class Study(Sweep):
    """A question: a base scenario, what to vary, and replicates."""

    scenario: dict[str, Any]
    """What the runs share. Its `seed` is the base seed. Without `record_every`, a run keeps about ten frames."""
    sweeps: dict[str, Sweep] = {}
    """Named parts, for a study that is not one grid. Each is laid over the keys above."""
    keep: Annotated[Literal["runs", "tables"], WORD] = "runs"
    """`runs` stores each run's cube and summary. `tables` stores only its measures, and recomputes it when needed."""
    title: str = ""
    """Heads the figure, and names the study in the report and the dashboard."""
    figure: FigureKeys = FigureKeys()
    """What to draw, and how."""
    caption: str = ""
    """What the figure shows, for the report and the dashboard."""
    theme: str = ""
    """The heading under which the dashboard's gallery lists it."""
    source: Source | None = None
    """The publication that it regenerates."""
    module: str | None = None
    """A `.py` file of your own, or a module of `gridkin.studies.published`, with its claims or a figure in code."""
    scale: str = ""
    """Printed on the figure, to declare that the run is smaller than the source's."""
    full: dict[str, Any] = {}
    """Keys of the study that `--full` lays over the others, to run at the source's size."""

    @field_validator("sweeps")
    @classmethod
    def _check_names(cls, sweeps: dict[str, Sweep]) -> dict[str, Sweep]:
        for name in sweeps:
            if not re.fullmatch(r"\w[\w .,=+-]*", name):
                raise ValueError(f"{quoted(name)} cannot name a group in runs.nc; use letters, digits and spaces")
        return sweeps

    def parts(self) -> dict[str, Sweep]:
        shared = {key: getattr(self, key) for key in Sweep.model_fields}
        return {
            name: Sweep.parse(overlay(shared, {key: getattr(sweep, key) for key in sweep.model_fields_set}))
            for name, sweep in (self.sweeps or {"": Sweep()}).items()
        }


def overlay(base: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    """Mappings are merged, key by key; anything else in `over` replaces what is in `base`."""
    merged = dict(base)
    for given, value in over.items():
        key = next((key for key in merged if fold(str(key)) == fold(str(given))), given)
        both = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
        merged[key] = overlay(merged[key], value) if both else value
    return merged


def _at_full_size(keys: Mapping[str, Any]) -> dict[str, Any]:
    kept = {key: value for key, value in keys.items() if fold(key) not in ("full", "scale")}
    return overlay(kept, value_at(keys, "full"))


def _with_seed(keys: Mapping[str, Any], seed: int) -> dict[str, Any]:
    seeded = {"scenario": {"seed": str(seed)}}
    sweeps = value_at(keys, "sweeps") or {}
    own = {name: overlay(sweep, seeded) for name, sweep in sweeps.items() if value_at(sweep, "scenario.seed")}
    return with_keys(overlay(keys, seeded), {"sweeps": sweeps | own} if own else {})


class Request(NamedTuple):
    """A study's file, and how it is to be run."""

    path: Path
    full: bool = False
    seed: int | None = None  # replaces the base seed

    def read(self) -> tuple[dict[str, Any], Study]:
        """The keys to run, and the study that they make."""
        keys = read_yaml(self.path)
        with blaming(self.path):
            if value_at(keys, "scenario") is None and value_at(keys, "model") is not None:
                raise Refusal("this is a scenario: run it with `gridkin run`, or indent it under `scenario:`")
            study = Study.parse(keys)
            if study.full:  # a mistake there is reported at any size
                full_study = Study.parse(full_keys := _at_full_size(keys))
                keys, study = (full_keys, full_study) if self.full else (keys, study)
            if self.seed is not None:
                study = Study.parse(keys := _with_seed(keys, self.seed))
            return keys, study


def load_study(path: Path) -> Study:
    return Request(path).read()[1]


def catalogue() -> dict[str, Path]:
    """The studies that come with gridkin."""
    return {path.stem: path for path in sorted((ROOT / "config").glob("*.yaml"), key=lambda path: path.stem)}


def check_utf8(path: Path) -> None:
    """Snakemake needs it."""
    if re.search("[\ud800-\udfff]", str(path)):
        raise Refusal(f"{path}: this path is not UTF-8, which a workflow needs; rename the file or its folder")


def find_studies(wanted: Iterable[str]) -> dict[str, Path]:
    """Files by study name, from bundled names, files and results folders. Nothing wanted means all that are bundled."""
    known, found = catalogue(), dict[str, Path]()
    for word in wanted or known:
        path = known.get(word, Path(word))
        if path.is_dir():
            path /= STUDY
        if not path.is_file():
            if path.suffix or len(path.parts) > 1:
                raise Refusal(f"{path}: no such file")
            raise Refusal(f"{quoted(word)} is not a study; {suggestion(word, known)}")
        name = path.resolve().parent.name if path.name == STUDY and is_study_folder(path.parent) else path.stem
        if name.startswith((".", "-")) or set(name) & set("{}\\\n"):
            raise Refusal(f"{path}: a study's name cannot start with a dot or a dash, or hold braces or a backslash")
        check_utf8(path.absolute())
        if found.setdefault(name, path.absolute()) != path.absolute():
            raise Refusal(f"{path}: another study is also named {quoted(name)}, and their results would collide")
    return found
