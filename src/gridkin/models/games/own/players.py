"""A trusted rule as subclasses of the engine's `Site` and `Player`, with its numbers, its score and its update."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any

import numpy as np
from numba import types

from gridkin.core.compiled import checked
from gridkin.core.errors import Refusal
from gridkin.core.geometry import Counts
from gridkin.core.records import result_type, view_of
from gridkin.models.games.engine import scores_kernel
from gridkin.models.games.keys import EMPTY
from gridkin.models.games.own.declarations import Declarations
from gridkin.models.games.own.errors import compiling_refusal, refusal_at, running_refusal
from gridkin.models.games.own.functions import Functions
from gridkin.models.games.own.stand_ins import a_number
from gridkin.models.games.player import Player, Site
from gridkin.models.games.scores import Floats
from gridkin.models.games.update_rules import DEATH_BIRTH, PROPORTIONAL
from gridkin.models.games.world import World, may_be_updated


def _number(index: int, shape: tuple[int, ...], can_change: bool) -> property:
    def get(me: Site) -> float:
        return float(me._world.numbers[np.uint64(me.site), index])

    def put(me: Player, value: float) -> None:
        me._check_change()
        a_number(value)
        me._world.numbers[np.uint64(me.site), index] = value

    def table(me: Site) -> Any:
        return view_of(me._world.numbers, me.site * me._world.numbers.shape[1] + index, shape, can_change)

    for function in (get, put, table):  # as for `generations_kernel`
        function.__qualname__ += f"_{index}"
    return property(checked(table)) if shape else property(get, put if can_change else None)


def _numbers(rule: Declarations, can_change: bool) -> dict[str, Any]:
    owners = [name for name, _ in rule.settings.entries]
    return {name: _number(owners.index(name), table.shape, can_change) for name, table in rule.settings.numbers.items()}


def _with_score(score: Callable[[Site], float], sites: type[Site]) -> dict[str, Any]:
    def own_score(me: Player) -> float:
        return 0.0 if me.strategy == EMPTY else float(score(sites(me._world, me.site)))

    def units(me: Player) -> float:
        rule, score = me._world.rule, me.score
        if not math.isfinite(score):
            raise ValueError("a score is infinite, or not a number")
        weight = 1 - rule.selection + rule.selection * score if rule.update == DEATH_BIRTH else score
        if weight < 0 and rule.update in (DEATH_BIRTH, PROPORTIONAL):
            raise ValueError("a score is so low that the scenario's update would give it a negative weight")
        return score

    def lead_over(me: Player, other: Player, rough: float) -> float:
        return rough

    return {"score": property(own_score), "_units": property(units), "_lead_over": lead_over}


def _with_update(update: Callable[[Player], None]) -> dict[str, Any]:
    def take_turn(me: Player) -> None:
        if may_be_updated(me._world, me.site):
            update(me)

    def may_change(me: Player) -> bool:
        return True

    def stops_when_uniform(me: Player) -> bool:
        return False

    return {"_take_turn": take_turn, "_may_change": may_change, "_stops_when_uniform": stops_when_uniform}


def _with_constants(strategies: int, numbers: int, in_groups: int) -> dict[str, Any]:
    def fits_world(me: Player) -> bool:
        payoffs, codes = me._world.payoffs, me._world.population.around.shape[1]
        fits_game = payoffs.in_groups == in_groups and codes == payoffs.table.shape[2] == 1 + strategies
        return bool(fits_game and me._world.numbers.shape[1] == numbers)

    return {"_fits_world": fits_world}


class Code:
    """What a rule adds to the engine. `starters` are players whose update is the rule's `start`."""

    def __init__(self, rule: Declarations, strategies: int, in_groups: int) -> None:
        self._rule, self._file = rule, rule.source.about_to_run()
        self._name = f"{rule.source.digest[:20]}_{strategies}"
        with self._naming_lines():
            functions = Functions(rule, self._file)
        self._calls = calls = {name: functions.with_parameters(name) for name in rule.functions}
        self._sites = sites = self._subclass("Site", Site, _numbers(rule, can_change=False))
        members = _numbers(rule, can_change=True) | (_with_score(calls["score"], sites) if "score" in calls else {})
        members |= _with_constants(strategies, len(rule.settings.entries), in_groups)
        self.players = self._subclass(
            "Player", Player, members | (_with_update(calls["update"]) if "update" in calls else {})
        )
        self.starters: Any = (
            self._subclass("Starter", Player, members | _with_update(calls["start"])) if "start" in calls else None
        )

    def _subclass(self, name: str, base: type, members: dict[str, Any]) -> Any:
        """Its name is a part of the names of its kernels."""
        return type(f"{name}_{self._name}", (base,), members)

    @contextmanager
    def _naming_lines(self) -> Iterator[None]:
        try:
            with np.errstate(all="ignore"):  # as in compiled code; and the streams' arithmetic is meant to overflow
                yield
        except (Refusal, MemoryError):
            raise
        except Exception as error:
            raise running_refusal(error, self._rule.source, self._file, self._rule.settings) from error

    def _check_compiles(self, world: World) -> None:
        """One function at a time, so that numba's message is about the user's code and not about the engine's."""
        rule = self._rule
        for name, kind in (("score", self._sites), ("update", self.players), ("start", self.starters)):
            if name not in rule.functions:
                continue
            line = rule.functions[name].lineno
            try:
                result = result_type(self._calls[name], kind(world, 0))
            except Exception as error:
                raise compiling_refusal(error, rule.source, self._file, rule.settings, line) from None
            if name == "score" and not isinstance(result, types.Number | types.Boolean):
                raise refusal_at(rule.source, line, "a score must return a number, on every path")

    def _call(self, kernel: Any, last_step: Callable[[], object], world: World, *arguments: Any) -> Any:
        """Compiled code does not know its line. So after an error, `last_step` does again in Python what failed."""
        with self._naming_lines():
            if not self._rule.settings.compiled:
                return kernel.py_func(world, *arguments)
            try:
                return kernel(world, *arguments)
            except Exception:
                with suppress(OverflowError):  # which only Python has
                    last_step() if kernel.overloads else self._check_compiles(world)
                raise

    def run(self, kernel: Any, players: Any, world: World, *arguments: Any) -> None:
        """Call a kernel that gives these players their turns, with any error in the user's terms."""

        def last_turn() -> None:
            me, turn = players(world, int(world.turn["site"])), world.turn
            me._begin_turn(turn["update"], turn["drawn"], turn["dice"])
            me._take_turn()

        self._call(kernel, last_turn, world, *arguments)
        if np.isnan(world.numbers).any():  # a table's entries are set with no check
            _, name = self._rule.settings.entries[np.isnan(world.numbers).any(axis=0).argmax()]
            raise refusal_at(
                self._rule.source, None, f"by generation {world.turn['generation']}, {name} is not a number (NaN)"
            )

    def scores(self, world: World, sites: Counts) -> Floats:
        """Like `scores_kernel`."""
        kernel = scores_kernel(self.players)
        scores: Floats = self._call(kernel, lambda: self.players(world, int(world.turn["site"])).score, world, sites)
        return scores


code_of = lru_cache(maxsize=256)(Code)
