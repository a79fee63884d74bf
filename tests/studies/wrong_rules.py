"""Mistakes that someone could make in writing the models. Each claim must fail under at least one."""

from fractions import Fraction
from functools import partial

import numba
import numpy as np

from gridkin.invasion.threshold import Search
from gridkin.models.dynamics import Stepper
from gridkin.models.games.dynamics import GameDynamics as Games
from gridkin.models.games.own.dynamics import OwnDynamics as Own
from gridkin.models.games.scores import population_of, scores_of_all
from gridkin.models.life.dynamics import LifeDynamics as Life


def other(value, *pair):
    return pair[value == pair[0]]


def transposed(payoff):
    return payoff.model_copy(update={"S": payoff.T, "T": payoff.S})


def rounded(payoff):
    return payoff.model_copy(update={"T": round(payoff.T * 10) / type(payoff.T)(10)})


def tempted(matrix, factor):
    return matrix[0], (matrix[1][0] * factor, matrix[1][1])


def counting_itself(scenario):
    rules = {first: rule.split("/S") for first, rule in scenario.schedule.items()}
    return {"rule": {g: f"{b}/S{''.join(str(int(n) - 1) for n in s)}" for g, (b, s) in rules.items()}}


# Those that other keys describe: the model, and the keys that it runs with in place of a scenario's.
BY_KEYS = {
    "self-play the other way": (Games, lambda s: {"self_interaction": not s.self_interaction}),
    "the other neighbourhood": (Games, lambda s: {"neighbourhood": other(s.neighbourhood, "moore", "von_neumann")}),
    "the other timing": (Games, lambda s: {"timing": other(s.timing, "synchronous", "random_sequential")}),
    "the payoff matrix transposed": (Games, lambda s: {"payoff": transposed(s.payoff)}),
    "T rounded to one decimal": (Games, lambda s: {"payoff": rounded(s.payoff)}),
    "the sucker's payoff left out": (Games, lambda s: {"payoff": s.payoff.model_copy(update={"S": Fraction(0)})}),
    "always the best": (Games, lambda s: {"update": "best"}),
    "a random neighbour, whatever its score": (Games, lambda s: {"update": "proportional", "exponent": 0}),
    "r larger by a tenth": (Games, lambda s: {"r": s.r * 11 / 10}),
    "r halved": (Games, lambda s: {"r": s.r / 2}),
    "r doubled": (Games, lambda s: {"r": s.r * 2}),
    "the fine and the cost swapped": (Games, lambda s: {"fine": s.punishment_cost, "punishment_cost": s.fine}),
    "punishing costs ten times as much": (Games, lambda s: {"punishment_cost": 10 * s.punishment_cost}),
    "the rows of the matrix as its columns": (Games, lambda s: {"payoff": tuple(zip(*s.payoff, strict=True))}),
    "loners get thrice as much": (
        Games,
        lambda s: {"payoff": (*s.payoff[:2], *(tuple(3 * p for p in row) for row in s.payoff[2:]))},
    ),
    "the other score": (Games, lambda s: {"score": other(s.score, "sum", "mean")}),
    "death before birth": (Games, lambda s: {"update": "death_birth", "selection": 0.2}),
    "birth before death": (Games, lambda s: {"update": "birth_death"}),
    "thrice the selection": (Games, lambda s: {"selection": 3 * s.selection}),
    "the temptation a quarter larger": (Games, lambda s: {"payoff": tempted(s.payoff, Fraction(5, 4))}),
    "the temptation a fifth smaller": (Games, lambda s: {"payoff": tempted(s.payoff, Fraction(4, 5))}),
    "ten times the mobility": (Own, lambda s: {"own_exchange": 10 * s.own_exchange}),
    "a tenth of the mobility": (Own, lambda s: {"own_exchange": s.own_exchange / 10}),
    "a cell counts itself as a neighbour": (Life, lambda s: counting_itself(s)),
    "birth and survival swapped": (Life, lambda s: {"rule": "B23/S3"}),
    "no death by crowding": (Life, lambda s: {"rule": "B3/S2345678"}),
    "the schedule of rules ignored": (Life, lambda s: {"rule": "B3/S23"}),
    "the last rule of a schedule ignored": (Life, lambda s: {"rule": dict([*s.schedule.items()][:2])}),
    "no mutation": (Life, lambda s: {"mutation": 0.0}),
    "every newborn mutates": (Life, lambda s: {"mutation": 1.0}),
}
OWN_SCORE_LEFT_OUT = "a cell's own score does not compete"
COUNTS_ITSELF, CONTENT_STAYS, NEVER_MOVES = MOVEMENTS = (
    "a mover counts itself",
    "a content cell stays",
    "no cell moves",
)


class PlainStepper(Stepper):
    def __init__(self, model, state, step):
        self.model, self.cells, self.step = model, state.copy(), step

    def advance(self, generation, count):
        tallies = []
        for made in range(generation + 1, generation + count + 1):
            before, self.cells = self.cells, self.step(self.model.scenario, self.cells, made)
            tallies.append(self.model.codes.tally(before, self.cells))
        return np.array(tallies)

    def state(self):
        return self.cells.copy()


def best_neighbour(game, scenario, cells, generation):
    """Synchronous, on eight neighbours."""
    (height, width), scores = cells.shape, scores_of_all(population_of(cells, game.structure, 2), game.payoffs)
    ranks = (1 + np.unique(scores, return_inverse=True)[1].reshape(cells.shape)) * np.array([0, 1, -1])[cells]
    ranks = np.pad(ranks, 1, "wrap" if scenario.periodic else "constant")
    around = [ranks[y : y + height, x : x + width] for y in range(3) for x in range(3) if (y, x) != (1, 1)]
    lead = np.maximum(np.max(around, axis=0), 0).astype(int) + np.minimum(np.min(around, axis=0), 0)
    return np.where(lead > 0, 1, np.where(lead < 0, 2, cells)).astype(np.uint8)


@numba.njit
def _put(cells, counts, y, x, code):
    change = (code > 0) - (cells[y, x] > 0)
    cells[y, x] = code
    for v in range(y - 1, y + 2):
        for u in range(x - 1, x + 2):
            counts[v % len(cells), u % len(cells)] += change
    counts[y, x] -= change


@numba.njit
def _life(before, seed, counts_itself, content_stays, never_moves):
    """B3/S23 on a square torus, with two gene levels and no mutation."""
    np.random.seed(seed)  # noqa: NPY002 - numba's own generator
    side = len(before)
    cells, counts, turns = np.zeros((3, side, side), np.int64)
    living = np.argwhere(before > 0)
    for y, x in living:
        _put(cells, counts, y, x, np.int64(before[y, x]))
    for turn, index in enumerate(np.random.permutation(len(living))):  # noqa: NPY002
        y, x = living[index]
        code = cells[y, x]
        if not (never_moves or (content_stays and (code - 1) >> counts[y, x] & 1)):
            _put(cells, counts, y, x, 0)
            liked, target = 0, (y, x)
            for step in range(9):
                v, u = (y + step // 3 - 1) % side, (x + step % 3 - 1) % side
                if step != 4 and not cells[v, u] and (code - 1) >> (counts[v, u] + counts_itself) & 1:
                    liked += 1
                    target = (v, u) if np.random.randint(liked) == 0 else target  # noqa: NPY002
            y, x = target
            _put(cells, counts, y, x, code)
        turns[y, x] = turn + 1
    after = np.zeros_like(before)
    for y in range(side):
        for x in range(side):
            if cells[y, x]:
                after[y, x] = cells[y, x] if 2 <= counts[y, x] <= 3 else 0
            elif counts[y, x] == 3:
                latest = 0
                for step in range(9):
                    v, u = (y + step // 3 - 1) % side, (x + step % 3 - 1) % side
                    if turns[v, u] > latest:
                        latest, after[y, x] = turns[v, u], cells[v, u]
    return after


def _over_a_wider_range(run):
    """A wrong rule can move a threshold out of the range that a study searches."""

    def widened(search, *given):
        low, high = search.asked.between
        search.asked = search.asked.model_copy(update={"between": (low / 2, high * 5 / 2)})
        return run(search, *given)

    return widened


def apply(monkeypatch, name):
    """Make gridkin run the wrong rule, in this process."""
    monkeypatch.setattr(Search, "run", _over_a_wider_range(Search.run))
    if name in BY_KEYS:
        model, changes = BY_KEYS[name]

        def rebuilt(dynamics):
            scenario = dynamics.scenario.model_copy(update=changes(dynamics.scenario))
            return type(dynamics)(scenario, dynamics.codes, scenario.structure())

        def altered(method):
            return lambda self, *given: method(rebuilt(self), *given)

        for method in ("stepper", "is_deterministic", "trials"):
            monkeypatch.setattr(model, method, altered(getattr(model, method)))
    elif name == OWN_SCORE_LEFT_OUT:
        monkeypatch.setattr(
            Games, "stepper", lambda self, frame, _: PlainStepper(self, frame.state, partial(best_neighbour, self.game))
        )
    else:
        flags = [name == movement for movement in MOVEMENTS]
        assert any(flags)

        def step(scenario, cells, generation):
            return _life(cells, hash((scenario.seed, generation)) % 2**32, *flags)

        monkeypatch.setattr(Life, "stepper", lambda self, frame, _: PlainStepper(self, frame.state, step))
