"""The value of a parameter at which a strategy stops surviving on a large population.

It is bracketed by bisection. Values too near the threshold for a verdict are tried again on a larger population, for
longer.
"""

import math
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Annotated, Any, NamedTuple, Self

from pydantic import Field, model_validator

from gridkin.core.errors import Refusal, blaming
from gridkin.core.formulas import read_formula
from gridkin.core.graphs import NODES_IN_A_UNIT_CELL
from gridkin.core.keys import Section, fold, value_at, with_keys
from gridkin.core.numbers import REAL, Exact, spelled
from gridkin.core.randomness import seed_of
from gridkin.core.threads import Progress, quietly
from gridkin.history.recipe import Recipe
from gridkin.invasion.survival import SEEDS, Evidence, examine
from gridkin.models.model import Model

# The side of the lattice, and the generations. Those stay below a half of side ** 1.77, where its size begins to tell.
LEVELS = ((160, 4096), (360, 16_384), (800, 65_536), (1760, 262_144), (3840, 1_048_576))


class Threshold(Section):
    """A search for the value of a key at which a strategy stops surviving."""

    key: str
    """A dotted scenario key; or with `set`, a name of your own."""
    between: tuple[Exact, Exact]
    """Two values. The strategy must survive at one, and die at the other."""
    strategy: str | None = None
    """By default, the first."""
    precision: Annotated[float, Field(gt=0), REAL] | None = None
    """The width of the bracket to aim for. By default, a twentieth of that of `between`."""
    follow: dict[str, Any] | None = Field(default=None, alias="set")
    """Dotted scenario keys, each with a formula in `key`, such as `1 + r`."""
    budget: Annotated[float, Field(ge=1e8), REAL] = 1e11
    """The most updates of sites to spend. If they run out, the bracket is wider than `precision`."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.between[0] == self.between[1]:
            raise ValueError("between: give two different values")
        return self

    @property
    def width(self) -> Fraction:
        return abs(self.between[1] - self.between[0]) / 20 if self.precision is None else Fraction(repr(self.precision))

    def changes(self, value: Fraction) -> dict[str, Fraction]:
        with blaming("set"):
            return {key: read_formula(self.key, text)(value) for key, text in (self.follow or {}).items()} or {
                self.key: value
            }

    def keys_for_search(self, keys: Mapping[str, Any]) -> dict[str, Any]:
        """The search sets the length and the key, so a scenario need not."""
        for key in ("file", "cells", "blocks", "nodes", "count"):
            if value_at(keys, f"initial.{key}") not in (None, [], ()):
                raise Refusal(f"initial.{key}: a threshold chooses its own sizes, so it needs a start by shares")
        size = {}
        if (kind := value_at(keys, "network.kind")) is not None:
            size = {"network.size": 3} if fold(str(kind)) in NODES_IN_A_UNIT_CELL else {"network.nodes": 1000}
        return with_keys(keys, {"generations": 0, "record_every": 1} | size | self.changes(self.between[0]))


class Bracket(NamedTuple):
    key: str
    strategy: str
    survives: Fraction  # the nearest values that have those verdicts
    dies: Fraction
    is_precise: bool  # False if the budget ran out first
    evidence: list[tuple[Fraction, Evidence]]  # in the order in which they were tried

    def measures(self) -> dict[str, Any]:
        low, high = sorted((float(self.survives), float(self.dies)))
        side = "below" if self.survives < self.dies else "above"
        return {"low": low, "high": high, "survives": side, "precise": self.is_precise}

    def as_json(self) -> dict[str, Any]:
        """With the latest evidence on each value, in order of the values."""
        values = [
            {"value": float(value), "verdict": one.verdict, "sites": one.sites}
            | {"generations": one.generations.tolist(), "densities": one.densities.tolist()}
            for value, one in sorted(dict(self.evidence).items())
        ]
        return {"key": self.key, "strategy": self.strategy, "values": values}

    def __str__(self) -> str:
        found = (
            f"{self.strategy} survives at {self.key} = {float(self.survives):.8g}, and dies at {float(self.dies):.8g}"
        )
        return found if self.is_precise else f"{found}; the budget ran out, so the bracket is wider than precision"


def _round(value: Fraction, within: Fraction) -> Fraction:
    """A short decimal nearby, so that the bracket is easy to quote."""
    unit = Fraction(10) ** math.floor(math.log10(within))
    return round(value / unit) * unit


def _next_value(low: Fraction, high: Fraction, undecided: list[Fraction], width: Fraction) -> Fraction | None:
    """None when no more is to be gained at this level, because of the undecided values inside the bracket."""
    if not undecided:
        return _round((low + high) / 2, (high - low) / 10)
    first, last = min(undecided), max(undecided)
    below, above, room = first - low, high - last, width - (last - first)
    # Close in from the side that is further off: by halves, and at last so that the other side has its share.
    if max(below, above) > 2 * max(width, last - first):
        return _round((low + first) / 2, below / 10) if below >= above else _round((high + last) / 2, above / 10)
    if room <= width / 4:
        return None
    return last + min(above, room / 2) - width if below >= above else first - min(below, room / 2) + width


class Search:
    """Making one checks it. `model` is from `Threshold.keys_for_search`."""

    def __init__(self, model: Model, asked: Threshold) -> None:
        self._model, self.asked = model, asked
        try:
            self._kind = 1 if asked.strategy is None else model.codes.code_of(asked.strategy)
        except ValueError as error:
            raise Refusal(f"strategy: {error}") from None
        if not 0 < self._kind < len(model.codes.kinds):
            raise Refusal(f"strategy: choose from {', '.join(model.codes.kinds[1:])}")
        for value in asked.between:
            recipe = self.recipe_at(value)
            if recipe.model.dynamics.mutates:
                raise Refusal("mutation: with it no strategy ever dies out; leave it out")
        unused = recipe.model.dynamics.unused_keys(None)
        if all(fold(key) in unused for key in asked.changes(value)):
            raise Refusal(f"key: {asked.key} has no effect, because {unused[fold(next(iter(asked.changes(value))))]}")
        self.strategy = model.codes.kinds[self._kind]

    def recipe_at(self, value: Fraction, level: int = 0) -> Recipe:
        (side, generations), model = LEVELS[level], self._model
        changes = model.scenario.keys_for_sites(side) | {"generations": generations, "record_every": generations // 16}
        return Recipe(model.definition.parse(with_keys(model.scenario.dump(), changes | self.asked.changes(value))))

    def run(self, threads: int = 1, progress: Progress = quietly) -> Bracket:
        asked, level, spent = self.asked, 0, 0
        evidence: list[tuple[Fraction, Evidence]] = []

        def verdict_on(value: Fraction) -> str | None:
            """None if the budget ran out."""
            nonlocal spent
            recipe, left = self.recipe_at(value, level), asked.budget - spent
            seeds = (seed_of(recipe.scenario.seed, 1 + SEEDS * len(evidence) + run) for run in range(SEEDS))
            recipes = [replace(recipe, model=recipe.model.with_checked_keys(seed=seed)) for seed in seeds]
            found = examine(recipes, self._kind, left, threads, lambda done: progress(spent + done, int(asked.budget)))
            spent += found.updates
            evidence.extend([(value, found)] if found.updates else [])
            is_cut_short = found.updates < SEEDS * found.sites * recipe.scenario.generations
            return None if found.verdict == "undecided" and is_cut_short else found.verdict

        ends: dict[str, Fraction] = {}
        for value in asked.between:
            while (verdict := verdict_on(value)) == "undecided" and level + 1 < len(LEVELS):
                level += 1
            if verdict in (None, "undecided"):
                raise Refusal(
                    f"between: {spelled(value)} is too near the threshold to judge; widen it, or raise budget"
                )
            if verdict in ends:
                raise Refusal(
                    f"between: {self.strategy} {verdict} at both values, so no threshold is known to lie between"
                )
            ends[str(verdict)], level = value, 0

        undecided: list[Fraction] = []
        while (high := max(ends.values())) - (low := min(ends.values())) > asked.width and level < len(LEVELS):
            if (middle := _next_value(low, high, [one for one in undecided if low < one < high], asked.width)) is None:
                level, undecided = level + 1, []
            elif (verdict := verdict_on(middle)) is None:
                break
            elif verdict == "undecided":
                undecided.append(middle)
            else:
                ends[verdict] = middle
        return Bracket(asked.key, self.strategy, ends["survives"], ends["dies"], high - low <= asked.width, evidence)
