"""How a rule sees the world. docs/own-rules.md describes the names that have no underscore.

A user's rule is a subclass that overrides the score, the update, or both: see `own/players.py`.
"""

import math
from typing import Any, Self

import numpy as np

from gridkin.core.compiled import subroutine
from gridkin.core.links import itself_or_neighbour, place_of_site
from gridkin.core.randomness import Bits, below, draw, uniform
from gridkin.core.records import Record
from gridkin.models.games.keys import EMPTY
from gridkin.models.games.scores import gain_of, score_of
from gridkin.models.games.update_rules import NOBODY, is_pairwise, mutant_of, update_by_rule
from gridkin.models.games.world import World, has_unlike_neighbour, links_of_site, may_be_updated, set_code


class Neighbours(Record):
    _centre: Any
    _start: int  # a link; the one before `_first` stands for the centre itself
    _first: int
    _end: int

    def __len__(self) -> int:
        return self._end - self._start

    def __getitem__(self, index: int) -> Any:
        if not -len(self) <= index < len(self):
            raise IndexError("the site has no neighbour of that number")
        centre, link = self._centre, index + (self._end if index < 0 else self._start)
        return centre._at(itself_or_neighbour(centre._world.population.links, centre.site, self._first, link))


class Site(Record):
    """What a score may look at. It can change nothing, and draw nothing."""

    _world: World
    site: int

    def _at(self, site: int) -> Self:
        return self.__class__(self._world, int(site))

    def __eq__(self, other: Any) -> bool:
        return bool(self.site == other.site)

    def __lt__(self, other: Any) -> bool:
        """So that pairs of a score and a site can be sorted."""
        return bool(self.site < other.site)

    def __hash__(self) -> int:
        return self.site

    def __repr__(self) -> str:
        return f"<site {self.site}, with strategy {self.strategy}>"

    def _code(self) -> int:
        return int(np.int64(self._world.population.cells[np.uint64(self.site)]))

    strategy = property(_code)

    @property
    def payoff(self) -> float:
        world = self._world
        return score_of(world.population, world.payoffs, self.site) / world.payoffs.unit

    @property
    def degree(self) -> int:
        first, end = links_of_site(self._world, self.site)
        return int(end - first)

    def _neighbourhood(self, with_itself: bool) -> Neighbours:
        first, end = links_of_site(self._world, self.site)
        return Neighbours(self, int(first - with_itself), int(first), int(end))

    @property
    def neighbours(self) -> Neighbours:
        return self._neighbourhood(False)

    def _checked(self, strategy: int) -> int:
        if not 0 <= strategy < self._world.population.around.shape[1] or strategy != int(strategy):
            raise ValueError("there is no strategy of that number")
        return int(strategy)

    def count(self, strategy: int) -> int:
        return int(np.int64(self._world.population.around[np.uint64(self.site), np.uint64(self._checked(strategy))]))


class Player(Site):
    """What an update may use. Its own score and update are the built-in ones."""

    def _check_change(self) -> None:
        if self._world.turn["is_synchronous"] and self.site != self._world.turn["site"]:
            raise ValueError("when all sites are updated at once, each may change only itself")

    def _set_code(self, strategy: int) -> None:
        self._check_change()
        set_code(self._world, self.site, self._checked(strategy))

    strategy = property(Site._code, _set_code)

    @property
    def score(self) -> float:
        return self.payoff

    @property
    def generation(self) -> int:
        return int(self._world.turn["generation"])

    def total(self, strategy: int) -> int:
        counts, total = self._world.flows.counts, 0
        for then in range(len(counts)):
            total += counts[then, self._checked(strategy)]
        return int(total)

    def swap(self, other: "Player") -> None:
        numbers = self._world.numbers
        self.strategy, other.strategy = other.strategy, self.strategy
        for index in range(numbers.shape[1]):
            mine, theirs = numbers[self.site, index], numbers[other.site, index]
            numbers[self.site, index], numbers[other.site, index] = theirs, mine

    # A turn's first neighbour and first dice are planned ahead. Any more come from a stream of the turn's own.

    def _more_bits(self) -> Bits:
        turn = self._world.turn
        return draw(draw(turn["more_draws"], turn["update"]), turn["neighbour_draws"] + turn["dice_draws"])

    def random(self) -> float:
        turn = self._world.turn
        turn["dice_draws"] += 1
        return uniform(turn["dice"] if turn["dice_draws"] == 1 else self._more_bits())

    def random_below(self, count: int) -> int:
        if count < 1 or count != int(count):
            raise ValueError("random_below needs a whole number of 1 or more")
        return int(self.random() * count)

    def random_normal(self) -> float:
        return math.sqrt(-2 * math.log(1 - self.random())) * math.cos(2 * math.pi * self.random())

    def random_neighbour(self) -> Self:
        turn = self._world.turn
        turn["neighbour_draws"] += 1
        if turn["neighbour_draws"] == 1 and self.site == turn["site"]:
            return self._at(turn["drawn"])
        neighbours = self.neighbours
        return neighbours[below(self._more_bits(), len(neighbours))[0]] if len(neighbours) else self

    # For the built-in rules, whose ties are exact.

    @property
    def _units(self) -> float:
        """Its score in the units of `Payoffs`."""
        return score_of(self._world.population, self._world.payoffs, self.site)

    def _lead_over(self, other: "Player", rough: float) -> float:
        """How many more units it scores, given the difference of their `_units`."""
        return gain_of(self._world.population, self._world.payoffs, other.site, self.site, rough)

    def _consider(self, other: "Player", chance: float) -> None:
        """For the explanation."""
        self._world.turn["considered"], self._world.turn["chance"] = other.site, chance

    # For the timings.

    def _fits_world(self) -> bool:
        """A subclass may compare some of the world with constants. The compiler then knows them, and unrolls loops."""
        return True

    def _begin_turn(self, update: int, drawn: int, dice: Bits) -> None:
        self._begin_turn_at(place_of_site(self._world.population.links, self.site), update, drawn, dice)

    def _begin_turn_at(self, place: int, update: int, drawn: int, dice: Bits) -> None:
        turn = self._world.turn
        turn["update"], turn["site"], turn["place"], turn["drawn"], turn["dice"] = update, self.site, place, drawn, dice
        turn["neighbour_draws"] = turn["dice_draws"] = 0

    def _may_change(self) -> bool:
        return has_unlike_neighbour(self._world, self.site) or (self._world.rule.mutation > 0 and self.strategy > 0)

    def _stops_when_uniform(self) -> bool:
        """Whether nothing can change once all sites have one strategy."""
        return bool(self._world.rule.mutation == 0)

    def _take_turn(self) -> None:
        world = self._world
        if self.site == world.log.site:
            self._open_log()
        # A rule that looks at every neighbour is costly, and among equals it changes nothing.
        matters = is_pairwise(world.rule) or self.site == world.log.site or has_unlike_neighbour(world, self.site)
        if matters and world.turn["drawn"] != self.site and may_be_updated(world, self.site):
            update_by_rule(self, world.rule, world.population.around.shape[1] - 1, world.room.weights)
        self._end_turn()

    def _end_turn(self) -> None:
        """It may mutate."""
        world, copied = self._world, self.strategy
        if world.rule.mutation > 0 and copied != EMPTY:
            bits = draw(world.turn["mutations"], world.turn["update"])
            self.strategy = mutant_of(world.rule, bits, world.population.around.shape[1] - 1) or copied
        if self.site == world.log.site:
            self._close_log(copied)

    @subroutine
    def _open_log(self) -> None:
        log = self._world.log
        row, self._world.turn["considered"] = log.count[0] % len(log.entries), NOBODY
        for column, other in enumerate(self._neighbourhood(True)):
            log.codes[row, column], log.scores[row, column] = other.strategy, other._units

    @subroutine
    def _close_log(self, copied: int) -> None:
        log, turn = self._world.log, self._world.turn
        row = log.count[0] % len(log.entries)
        log.count[0] += 1
        considered, dice = float(turn["considered"]), uniform(turn["dice"])
        entry = float(turn["update"]), considered, turn["chance"], dice, float(copied), float(self.strategy)
        for column, value in enumerate(entry):
            log.entries[row, column] = value
