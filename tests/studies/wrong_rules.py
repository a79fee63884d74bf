"""Mistakes that someone could make in writing the two models. Each claim must fail under at least one."""

import numba
import numpy as np

from gridkin.models.dynamics import Stepper
from gridkin.models.games.dynamics import DilemmaDynamics as Dilemma
from gridkin.models.games.scores import scores_of
from gridkin.models.life.dynamics import LifeDynamics as Life


def other(value, *pair):
    return pair[value == pair[0]]


def transposed(payoff):
    return payoff.model_copy(update={"S": payoff.T, "T": payoff.S})


def rounded(payoff):
    return payoff.model_copy(update={"T": round(payoff.T * 10) / type(payoff.T)(10)})


def counting_itself(scenario):
    rules = {first: rule.split("/S") for first, rule in scenario.schedule.items()}
    return {"rule": {g: f"{b}/S{''.join(str(int(n) - 1) for n in s)}" for g, (b, s) in rules.items()}}


# Those that other keys describe: the model, and the keys that it runs with in place of a scenario's.
BY_KEYS = {
    "self-play the other way": (Dilemma, lambda s: {"self_interaction": not s.self_interaction}),
    "the other neighbourhood": (Dilemma, lambda s: {"neighbourhood": other(s.neighbourhood, "moore", "von_neumann")}),
    "the other timing": (Dilemma, lambda s: {"timing": other(s.timing, "synchronous", "random_sequential")}),
    "the payoff matrix transposed": (Dilemma, lambda s: {"payoff": transposed(s.payoff)}),
    "T rounded to one decimal": (Dilemma, lambda s: {"payoff": rounded(s.payoff)}),
    "always the best": (Dilemma, lambda s: {"update": "best"}),
    "a random neighbour, whatever its score": (Dilemma, lambda s: {"update": "proportional", "exponent": 0}),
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


def best_neighbour(scenario, cells, generation):
    """Synchronous, on eight neighbours."""
    scores, (height, width) = scores_of(scenario), cells.shape
    ranks = np.pad(
        scores.ranks[scores.situations(cells, scenario.periodic)], 1, "wrap" if scenario.periodic else "constant"
    )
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


def apply(monkeypatch, name):
    """Make gridkin run the wrong rule, in this process."""
    if name in BY_KEYS:
        model, changes = BY_KEYS[name]

        def altered(method):
            return lambda self, *given: method(
                model(self.scenario.model_copy(update=changes(self.scenario)), self.codes), *given
            )

        monkeypatch.setattr(model, "stepper", altered(model.stepper))
        monkeypatch.setattr(model, "is_deterministic", altered(model.is_deterministic))
    elif name == OWN_SCORE_LEFT_OUT:
        monkeypatch.setattr(Dilemma, "stepper", lambda self, state, _: PlainStepper(self, state, best_neighbour))
    else:
        flags = [name == movement for movement in MOVEMENTS]
        assert any(flags)

        def step(scenario, cells, generation):
            return _life(cells, hash((scenario.seed, generation)) % 2**32, *flags)

        monkeypatch.setattr(Life, "stepper", lambda self, state, _: PlainStepper(self, state, step))
