"""The runs that a study asks for, in order: by sweep, then by combination of values, then by replicate."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from gridkin.core import limits
from gridkin.core.errors import Refusal, blaming, quoted
from gridkin.core.keys import fold, value_at, with_keys
from gridkin.core.numbers import as_typed
from gridkin.core.randomness import seed_of
from gridkin.history.recipe import Recipe
from gridkin.measures.summary_reading import numeric_columns
from gridkin.models.model import Model
from gridkin.scenario.describing import Label, label_of
from gridkin.scenario.resolving import resolve
from gridkin.scenario.yamlfile import TightList, decimal_comma
from gridkin.studies.axes import Axis, read_axis
from gridkin.studies.digests import digest
from gridkin.studies.identity import digest_without_seed, id_of, id_with_seed
from gridkin.studies.measuring import Asked, read_measures
from gridkin.studies.questions import Question, question_of
from gridkin.studies.study import Study, Sweep

# The columns that the tables may have for any model, which a name of the user's own must not take.
COLUMNS = (
    *("sweep", "replicate", "seed", "model", "height", "width", "generations", "burn_in", "outcome"),
    *("outcome_generation", "period", "largest_cluster", "run_id", "cube", "summary", "replicates", "surviving"),
    *("level", "level_mean", "nodes", "survivors"),
)
_DEFAULT_FRAMES = 10


@dataclass(frozen=True, eq=False)
class Point:
    """One combination of a study's values. Its replicates differ only in their seeds."""

    labels: dict[str, Label]
    keys: dict[str, Any]  # as `resolve` takes them, with the base seed
    varied: frozenset[str]  # the dotted keys that its sweep gives several values, folded
    folder: Path  # what a start file's path is relative to
    recipe: Recipe
    burn_in: int
    asked: Asked
    question: Question | None  # then its recipe has only generation 0

    @property
    def start_depends_on_seed(self) -> bool:
        """True for a file's pattern whose cells draw their genomes, for example."""
        return self.recipe.start is not None and self.recipe.scenario.initial.is_random

    def recipe_with(self, seed: int) -> Recipe:
        if seed == self.recipe.scenario.seed:
            return self.recipe
        if self.start_depends_on_seed:
            return resolve(with_keys(self.keys, {"seed": seed}), self.folder)
        return replace(self.recipe, model=self.recipe.model.with_checked_keys(seed=seed))


class Run(NamedTuple):
    point: Point
    replicate: int
    seed: int
    id: str

    def recipe(self) -> Recipe:
        return self.point.recipe_with(self.seed)

    def recipe_to_show(self, row: Mapping[Any, Any]) -> Recipe:
        """`row` is its row of runs.csv. The answer to a question is shown by an example."""
        return self.point.question.example(self.recipe().model, row) if self.point.question else self.recipe()

    def keeps_files(self, study: Study) -> bool:
        return study.keep == "runs" and self.point.question is None


def frame_spacing(generations: int | Fraction) -> int:
    """About ten frames, however many runs there are: otherwise a second replicate would outdate the first."""
    return min(max(1, math.ceil(generations / _DEFAULT_FRAMES)), limits.GENERATIONS)


def _with_default_frames(keys: dict[str, Any]) -> dict[str, Any]:
    if value_at(keys, "record_every") is not None:
        return keys
    try:
        return keys | {"record_every": frame_spacing(as_typed(value_at(keys, "generations")))}
    except ValueError:  # which the scenario's own check will report
        return keys


def columns_of(model: Model, question: Question | None) -> list[str]:
    """The measures that its row has unasked, besides any of `COLUMNS`."""
    if question:
        return question.columns
    levels, own = model.measures.level_names, model.measures.runs_table_columns
    of_model = (column for name, measure in own.items() for column in measure.columns(name))
    return [*levels, *(f"{name}_mean" for name in levels), *of_model, *model.measures.largest_cluster_columns]


def _axes(sweep: Sweep) -> dict[str, Axis]:
    axes, owners = {}, dict[str, str]()
    for name, given in sweep.vary.items():
        with blaming(f"vary.{name}"):
            axes[name] = read_axis(name, given)
            if axes[name].setting(0).label is not None and name in COLUMNS:
                raise Refusal("the tables have a column of this name already; choose another")
            for key in map(fold, axes[name].keys):
                for other, owner in owners.items():
                    if owner != name and (f"{key}.".startswith(f"{other}.") or other.startswith(f"{key}.")):
                        raise Refusal(f"sets {key}, which vary.{owner} sets too")
                owners[key] = name
    return axes


class _Grid:
    """A sweep's combinations. Each is made when it is asked for, by its number."""

    def __init__(self, name: str, sweep: Sweep, folder: Path) -> None:
        self._question, self._asked = question_of(sweep), read_measures(sweep.measures, folder)
        self._name, self._sweep, self._folder, self._axes = name, sweep, folder, _axes(sweep)
        self._varied = frozenset(fold(key) for axis in self._axes.values() if axis.size > 1 for key in axis.keys)
        self.run_count = sweep.replicates * math.prod(axis.size for axis in self._axes.values())

    def check_commas(self) -> None:
        """`[1,5]` is two values where a key takes only whole numbers. Elsewhere it may be meant as 1.5."""
        for name, given in self._sweep.vary.items():
            if isinstance(values := value_at(given, "values") or given, TightList):
                meant = with_keys(given, {"values": [values.decimal]}) if values is not given else [values.decimal]
                sweep = self._sweep.model_copy(update={"vary": self._sweep.vary | {name: meant}})
                try:
                    _Grid(self._name, sweep, self._folder)._point(0)
                except Refusal:
                    continue
                raise Refusal(f"vary.{name}: {decimal_comma(values.decimal.replace('.', ','))}")

    def _point(self, number: int) -> tuple[Point, dict[str, Any]]:
        """The point, and its scenario with every default filled in."""
        settings = {}
        for name, axis in reversed(self._axes.items()):
            number, index = divmod(number, axis.size)
            settings[name] = axis.setting(index)
        changes = {key: value for name in self._axes for key, value in settings[name].changes.items()}
        keys, question = with_keys(self._sweep.scenario, changes), self._question
        try:
            keys = question.keys_for(keys) if question else _with_default_frames(keys)
            recipe = resolve(keys, self._folder)
            recipe.check_size()
        except Refusal as error:
            where = ", ".join(f"{key} = {quoted(str(value))}" for key, value in changes.items())
            raise Refusal(f"{error} (in the scenario{f' with {where}' if where else ''})") from None

        generations, burn_in = recipe.scenario.generations, None if question else self._sweep.burn_in
        if burn_in and burn_in >= generations:
            raise Refusal(f"burn_in: {burn_in} leaves none of the {generations} generations")
        resolved = recipe.scenario.dump()
        labels: dict[str, Label] = {"sweep": self._name} if self._name else {}
        for name in self._axes:
            label = settings[name].label
            if label is None:
                label = label_of(name, value_at(resolved, name), recipe.model)
            labels["base_seed" if name == "seed" else name] = label
        asked = Asked() if question else self._asked.for_model(recipe.model)
        columns = {*COLUMNS, *columns_of(recipe.model, question)} - {"sweep", "model", "generations"}
        if (
            taken := {one.name for one in asked.own} & {*columns, *labels, *numeric_columns(recipe.model)}
            if asked.own
            else None
        ):
            raise Refusal(f"measures: the tables have a column named {taken.pop()} already; rename the function")
        if taken := labels.keys() & {*columns, *asked.names, *(f"{name}_mean" for name in asked.names)}:
            raise Refusal(f"vary.{taken.pop()}: the tables have a column of this name already; choose another")
        burn_in = generations // 2 if burn_in is None else burn_in
        return Point(labels, keys, self._varied, self._folder, recipe, burn_in, asked, question), resolved

    def runs(self, first: int, stop: int) -> Iterator[Run]:
        replicates = self._sweep.replicates
        for number in range(first // replicates, math.ceil(stop / replicates)):
            point, resolved = self._point(number)
            scenario, shared = point.recipe.scenario, digest_without_seed(point.recipe, resolved)
            shared = digest(shared, point.question.identity) if point.question else shared
            for replicate in range(max(0, first - number * replicates), min(replicates, stop - number * replicates)):
                seed = seed_of(scenario.seed, replicate)
                if point.start_depends_on_seed:
                    yield Run(point, replicate, seed, id_of(point.recipe_with(seed)))
                else:
                    yield Run(point, replicate, seed, id_with_seed(shared, seed, scenario.generations))


def _grids(study: Study, folder: Path) -> list[_Grid]:
    # Where cubes are kept, a figure may ask for any measure, since that simulates nothing.
    of_figure = study.figure.measures if study.keep == "runs" else []
    parts = {
        name: sweep.model_copy(update={"measures": (*sweep.measures, *of_figure)})
        for name, sweep in study.parts().items()
    }
    grids = [_Grid(name, sweep, folder) for name, sweep in parts.items()]
    if (count := sum(grid.run_count for grid in grids)) > limits.RUNS:
        raise Refusal(f"vary and replicates ask for {count:,} runs, past the limit of {limits.RUNS:,}")
    return grids


def runs_of(study: Study, folder: Path, first: int = 0, stop: int = limits.RUNS) -> Iterator[Run]:
    """The runs numbered from `first` to before `stop`. Start files are relative to `folder`."""
    for grid in _grids(study, folder):
        if first < grid.run_count and stop > 0:
            yield from grid.runs(max(first, 0), min(stop, grid.run_count))
        first, stop = first - grid.run_count, stop - grid.run_count


def _check_not_searched(point: Point) -> None:
    if point.question and (threshold := point.question.threshold):
        for key in point.varied & {
            *map(fold, threshold.changes(threshold.between[0])),
            "size",
            "network.nodes",
            "network.size",
        }:
            raise Refusal(f"vary: {key} has no effect, because the threshold sets it")
    for key in point.varied:
        if key in ("generations", "record_every") or (
            key.startswith("initial") and not (point.question and point.question.threshold)
        ):
            raise Refusal(f"vary: {key} has no effect, because each trial has its own start and length")


def checked_runs(study: Study, folder: Path) -> Iterator[Run]:
    """All its runs. It also refuses what only the whole study shows: a repeated value, or a key varied in vain."""
    seen, effective, why_unused = set[tuple[Any, ...]](), set[str](), dict[str, str]()
    for grid in _grids(study, folder):
        grid.check_commas()
    for run in runs_of(study, folder):
        point = run.point
        if run.replicate == 0:
            if (labels := tuple(point.labels.items())) in seen:
                raise Refusal(f"vary: a value is repeated, so that {quoted(point.labels)} comes twice")
            seen.add(labels)
            if point.question:
                point.question.check(point.recipe.model)
                _check_not_searched(point)
            if in_doubt := point.varied - effective:
                start = point.recipe.start
                unused = point.recipe.model.dynamics.unused_keys(start.lattice if start else None)
                effective |= in_doubt - unused.keys()
                why_unused |= {key: reason for key, reason in unused.items() if key in in_doubt}
        yield run
    for key, reason in why_unused.items():
        if key not in effective:
            raise Refusal(f"vary: {key} has no effect on any run of this study, because {reason}")
