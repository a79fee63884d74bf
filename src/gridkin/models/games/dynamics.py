"""The dilemma's start, and which kernel runs it."""

import numpy as np

from gridkin.core.geometry import Cell, Live, State
from gridkin.core.randomness import scatter, scatter_exactly
from gridkin.models.dynamics import Dynamics, Stepper
from gridkin.models.games.best import BestStepper
from gridkin.models.games.imitation import ImitationStepper
from gridkin.models.games.keys import DilemmaScenario
from gridkin.models.games.scores import COOPERATOR, DEFECTOR
from gridkin.models.games.update_rules import PARAMETERS


class DilemmaDynamics(Dynamics[DilemmaScenario]):
    def start(self) -> State:
        initial, seed, size = self.scenario.initial, self.scenario.seed, self.scenario.size
        if initial.count is not None:
            return self.start_from_pattern(scatter_exactly(seed, *size, initial.count).view(np.bool_))
        if initial.background is not None:
            return self._with_blocks(np.full(size, self._background, np.uint8))
        if initial.cooperators is None:
            return self._with_blocks(scatter(seed, *size, 1 - (initial.defectors or 0.0), 1.0))
        players = 1.0 if initial.defectors is None else initial.cooperators + initial.defectors
        return self._with_blocks(scatter(seed, *size, initial.cooperators, players))

    def start_from_pattern(self, live: Live) -> State:
        return self._with_blocks(np.where(live, np.uint8(self._foreground), np.uint8(self._background)))

    def start_from_codes(self, given: State) -> State:
        return self._with_blocks(given.astype(np.uint8))

    @property
    def _background(self) -> int:
        return self.codes.code_of(self.scenario.initial.background or "defector")

    @property
    def _foreground(self) -> int:
        return DEFECTOR if self._background == COOPERATOR else COOPERATOR

    def _with_blocks(self, state: State) -> State:
        for block in self.scenario.initial.rectangles:
            state[block.region] = self._foreground if block.kind is None else self.codes.code_of(block.kind)
        return state

    @property
    def _is_synchronous_best(self) -> bool:
        return self.scenario.update == "best" and self.scenario.timing == "synchronous"

    def stepper(self, state: State, threads: int) -> Stepper:
        if self._is_synchronous_best:
            return BestStepper(state, self.scenario, threads)
        return ImitationStepper(state, self.scenario)

    def is_deterministic(self, state: State) -> bool:
        return self._is_synchronous_best

    def speed(self, largest_code: int) -> float:
        return 5e9 if self._is_synchronous_best else 1e8

    def spread(self, frame: Cell, open_plane: bool) -> Cell | None:
        return (self.scenario.generations,) * 2 if self.scenario.timing == "synchronous" else None

    def unused_keys(self, start: State | None) -> dict[str, str]:
        initial = self.scenario.initial
        unused = {
            key: f"only `update: {update}` uses it"
            for key, update in PARAMETERS.items()
            if self.scenario.update != update
        }
        has_empty_cells = initial.may_have_empty_cells if start is None else not start.all()
        if not has_empty_cells:
            unused["empty"] = "no cell starts empty"
        if self._is_synchronous_best and not initial.is_random:
            unused["seed"] = "chance plays no part in the start or in the rule"
        return unused
