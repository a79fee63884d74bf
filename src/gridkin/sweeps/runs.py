"""The runs that a study asks for, each checked before any starts."""

import hashlib
import itertools
import json
import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from gridkin import limits
from gridkin.errors import Refusal, shown
from gridkin.inputs.keys import fold, value_at, with_keys
from gridkin.inputs.numbers import as_typed
from gridkin.recipe import Recipe
from gridkin.scenarios import resolve
from gridkin.sweeps.axes import Label, Setting, read_axis
from gridkin.sweeps.study import Study, Sweep

# The columns of runs.csv that a name of the user's own must not take.
COLUMNS = (
    *("sweep", "replicate", "seed", "model", "height", "width", "generations", "burn_in", "outcome"),
    *("outcome_generation", "period", "largest_cluster", "leading_genome", "leading_share", "cube", "summary"),
)


class Point(NamedTuple):
    """One combination of a study's values. Its replicates differ only in their seeds."""

    labels: dict[str, Label]
    keys: dict[str, Any]  # as `resolve` takes them, with the base seed
    recipe: Recipe
    resolved: dict[str, Any]  # the recipe's scenario, dumped
    replicates: int
    burn_in: int


def seed_of(base: int, replicate: int) -> int:
    """Replicate 0 has the base seed. The others are hashed, so that neighbouring base seeds share no run.

    They have 48 bits, which a spreadsheet keeps exactly.
    """
    return int.from_bytes(hashlib.sha256(f"{base} {replicate}".encode()).digest()[:6]) if replicate else base


def _label(key: str, recipe: Recipe, resolved: Mapping[str, Any]) -> Label:
    """A varied key's checked value, in a form that survives a spreadsheet."""
    value = value_at(resolved, key)
    if fold(key) == "size":
        return int(value[0]) if value[0] == value[1] else "{}x{}".format(*value)
    if isinstance(value, str) and fold(key) != "initial.file":
        if value.isdigit() and recipe.model.has_genomes:
            return recipe.model.name_of(recipe.model.code_of(value))
        if value.lstrip("-").replace("/", "").isdigit():
            return float(Fraction(value))
    return value if isinstance(value, bool | int | float | str) else json.dumps(value)


def _with_default_frames(keys: dict[str, Any]) -> dict[str, Any]:
    """About ten frames, however many runs there are: otherwise a second replicate would outdate the first."""
    if value_at(keys, "record_every") is not None:
        return keys
    try:
        tenth = math.ceil(as_typed(value_at(keys, "generations")) / 10)
    except ValueError:  # which the scenario's own check will report
        return keys
    return keys | {"record_every": min(max(1, tenth), limits.GENERATIONS)}


def _axes(sweep: Sweep) -> dict[str, list[Setting]]:
    axes, owners = {}, dict[str, str]()
    for name, given in sweep.vary.items():
        try:
            axes[name] = read_axis(name, given)
            if axes[name][0].label is not None and name in COLUMNS:
                raise Refusal("runs.csv has a column of this name already; choose another")
            for key in {fold(key) for setting in axes[name] for key in setting.changes}:
                for other, owner in owners.items():
                    if owner != name and (f"{key}.".startswith(f"{other}.") or other.startswith(f"{key}.")):
                        raise Refusal(f"sets {key}, which vary.{owner} sets too")
                owners[key] = name
        except Refusal as error:
            raise Refusal(f"vary.{name}: {error}") from None
    return axes


def _points(sweep: Sweep, axes: dict[str, list[Setting]], base: Mapping[str, Any], folder: Path) -> Iterator[Point]:
    seen: set[tuple[Label, ...]] = set()
    for settings in itertools.product(*axes.values()):
        changes = {key: value for setting in settings for key, value in setting.changes.items()}
        keys = _with_default_frames(with_keys(base, changes))
        try:
            recipe = resolve(keys, folder)
            recipe.check_output()
        except Refusal as error:
            where = ", ".join(f"{key} = {shown(str(value))}" for key, value in changes.items())
            raise Refusal(f"{error} (in the scenario{' with ' * bool(where)}{where})") from None
        if sweep.burn_in and sweep.burn_in >= recipe.scenario.generations:
            raise Refusal(f"burn_in: {sweep.burn_in} leaves none of the {recipe.scenario.generations} generations")
        resolved = recipe.scenario.dump()
        labels = {
            "base_seed" if name == "seed" else name: _label(name, recipe, resolved) if label is None else label
            for name, (_, label) in zip(axes, settings, strict=True)
        }
        if taken := labels.keys() & {recipe.model.headline, f"{recipe.model.headline}_mean"}:
            raise Refusal(f"vary.{taken.pop()}: runs.csv has a column of this name already; choose another")
        if tuple(labels.values()) in seen:
            raise Refusal(f"vary: a value is repeated, so that {shown(labels)} comes twice")
        seen.add(tuple(labels.values()))
        yield Point(labels, keys, recipe, resolved, sweep.replicates, sweep.burn_in)


def points_of(study: Study, folder: Path, seed: int | None = None) -> Iterator[Point]:
    """`folder` holds the study's file. `seed` replaces its base seed."""
    parts = {name: (sweep, _axes(sweep)) for name, sweep in study.parts().items()}
    count = sum(sweep.replicates * math.prod(map(len, axes.values())) for sweep, axes in parts.values())
    if count > limits.RUNS:
        raise Refusal(f"vary and replicates ask for {count:,} runs, past the limit of {limits.RUNS:,}")
    for name, (sweep, axes) in parts.items():
        base = sweep.scenario if seed is None else with_keys(sweep.scenario, {"seed": seed})
        for point in _points(sweep, axes, base, folder):
            yield point._replace(labels={"sweep": name, **point.labels}) if name else point
