"""Why a cell became what it became. Updates under chance are replayed, with the very draws that the run made."""

from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from gridkin.core.geometry import Cell, State, neighbours
from gridkin.models.games.imitation import ImitationStepper, run_updates, updates_of_cell
from gridkin.models.games.kernel_tables import rule_of
from gridkin.models.games.keys import DilemmaScenario
from gridkin.models.games.scores import AS_NEIGHBOUR, COOPERATOR, DEFECTOR, EMPTY, PER_KIND, scores_of
from gridkin.models.presentation import DiagramCell, Explanation

NAMES = ("empty", "Lemming", "Rat")
_AS_NOUN = ("empty", "a Lemming", "a Rat")
_SELF = (0, 0)


def _number(score: Fraction) -> str:
    """Short if that loses nothing, since a comparison may turn on the last digit."""
    short = f"{float(score):.10g}"
    return short if Fraction(short) == score else str(score)


class _Neighbourhood:
    """A cell and its neighbours at one moment, each keyed by its step from the cell."""

    def __init__(self, scenario: DilemmaScenario, situations: NDArray[np.uint8], cell: Cell) -> None:
        scores = scores_of(scenario)
        self.scenario = scenario
        self.cells = {_SELF: cell} | neighbours(cell, scenario.size, scenario.connectivity, scenario.periodic)
        self.situations = {step: int(situations[at]) for step, at in self.cells.items()}
        self.kinds = {step: situation // PER_KIND for step, situation in self.situations.items()}
        self.scores = {step: scores.score(self.situations[step]) for step, kind in self.kinds.items() if kind != EMPTY}

    def diagram(self, marked: list[Cell]) -> dict[Cell, DiagramCell]:
        return {
            step: DiagramCell(kind, _number(self.scores[step]) if kind != EMPTY else "", step in marked)
            for step, kind in self.kinds.items()
        }

    def player(self, step: Cell) -> str:
        who = "itself" if step == _SELF else f"the {NAMES[self.kinds[step]]} at {self.cells[step]}"
        return f"{who}, with a score of {_number(self.scores[step])}"

    def best(self) -> tuple[str, list[Cell]]:
        if not self.scores:
            return "No player was in sight.", []
        by_kind = {
            kind: max(scores)
            for kind in (COOPERATOR, DEFECTOR)
            if (scores := [score for step, score in self.scores.items() if self.kinds[step] == kind])
        }
        marked = [step for step, score in self.scores.items() if score == max(by_kind.values())]
        if len(by_kind) == 1:
            return f"Only {NAMES[next(iter(by_kind))]}s were in sight.", marked
        lemming, rat = by_kind[COOPERATOR], by_kind[DEFECTOR]
        tie = ": a tie" if lemming == rat else ""
        return f"The best Lemming in sight scored {_number(lemming)}, and the best Rat {_number(rat)}{tie}.", marked

    def pairwise(self, other: int, chance: float) -> tuple[str, list[Cell]]:
        step = next(step for step, at in self.cells.items() if at == divmod(other, self.scenario.size[1]))
        if self.kinds[step] == EMPTY:
            return f"It drew the empty cell at {self.cells[step]}.", [step]
        drew = f"It drew {self.player(step)}"
        if self.kinds[_SELF] in (EMPTY, self.kinds[step]):
            return f"{drew}, {'and copied it outright' if self.kinds[_SELF] == EMPTY else 'of its own kind'}.", [step]
        probability = rule_of(self.scenario).table[self.situations[_SELF], self.situations[step]]
        dice = f", and the dice showed {chance:.4g}" if 0 < probability < 1 else ""
        odds = f"The probability of copying was {probability:.4g}{dice}"
        return f"{drew} against its own {_number(self.scores[_SELF])}. {odds}.", [step]

    def proportional(self, chance: float) -> tuple[str, list[Cell]]:
        # The kernel lays the weights end to end, cooperators first.
        steps = sorted(self.scores, key=self.kinds.__getitem__)
        if not steps:
            return "No player was in sight.", []
        top = self.situations[max(steps, key=self.scores.__getitem__)]
        weights = rule_of(self.scenario).table[top, [self.situations[step] for step in steps]]
        if not weights.any():
            return "Every player in sight had a weight of 0.", []
        ends = np.cumsum(weights)
        drawn = int(np.searchsorted(ends, chance * ends[-1], side="right"))
        odds = f"The probability of that was {weights[drawn] / ends[-1]:.4g}"
        return f"It drew {self.player(steps[drawn])}. {odds}.", [steps[drawn]]

    def decision(self, other: int, chance: float) -> tuple[str, list[Cell]]:
        if self.kinds[_SELF] == EMPTY and self.scenario.empty == "vacant":
            return "Empty cells are vacant.", []
        if self.scenario.update == "best":
            return self.best()
        return self.proportional(chance) if self.scenario.update == "proportional" else self.pairwise(other, chance)


def describe(scenario: DilemmaScenario, state: State, cell: Cell) -> str:
    if (kind := int(state[cell])) == EMPTY:
        return "Empty"
    around = neighbours(cell, scenario.size, scenario.connectivity, scenario.periodic).values()
    situation = PER_KIND * kind + sum(int(AS_NEIGHBOUR[state[at]]) for at in around)
    return f"{NAMES[kind]}, scoring {_number(scores_of(scenario).score(situation))}"


def explain(scenario: DilemmaScenario, before: State | None, state: State, generation: int, cell: Cell) -> Explanation:
    now = _Neighbourhood(scenario, scores_of(scenario).situations(state, scenario.periodic), cell)
    kind, title = now.kinds[_SELF], describe(scenario, state, cell)
    if before is None:
        return Explanation(title, [f"It starts as {_AS_NOUN[kind]}."], "Scores now", now.diagram([]))

    replay, sentences, done = ImitationStepper(before, scenario), [], 0
    seen, marked, made = _Neighbourhood(scenario, replay.situations, cell), list[Cell](), int(before[cell])
    for update, other, chance in updates_of_cell(replay.rule, generation, *cell):
        when = ""
        if replay.rule.sequential:
            run_updates(replay.rule, replay.cells, generation - 1, 1, done, update)
            seen, when = _Neighbourhood(scenario, replay.situations, cell), f"Update {update + 1:,} of {state.size:,}: "
        reason, marked = seen.decision(other, chance)
        run_updates(replay.rule, replay.cells, generation - 1, 1, update, done := update + 1)
        made = int(replay.situations[cell]) // PER_KIND
        sentences.append(
            f"{when}{reason} So it {'stayed' if made == seen.kinds[_SELF] else 'became'} {_AS_NOUN[made]}."
        )
    caption = (
        "Scores at its last update"
        if replay.rule.sequential and sentences
        else f"Scores in generation {generation - 1}"
    )
    if not sentences:
        sentences.append(f"No update fell on it in this generation, so it stayed {_AS_NOUN[made]}.")
    if made != kind:
        sentences.append(f"It was then made {_AS_NOUN[kind]} by hand.")
    return Explanation(title, sentences, caption, seen.diagram(marked))
