"""A game's start, and which kernel runs it."""

from functools import cached_property
from typing import Any

import numpy as np

from gridkin.core.errors import Refusal, quoted
from gridkin.core.geometry import Cell, Frame, Live, State
from gridkin.core.randomness import scatter, scatter_exactly
from gridkin.core.structure import Lattice, Network
from gridkin.models.codes import Codes, ModelPart
from gridkin.models.dynamics import Dynamics, Stepper, Trials
from gridkin.models.games.best import BestStepper
from gridkin.models.games.engine import Game, GeneralStepper
from gridkin.models.games.games import MatrixScenario, PublicGoodsScenario
from gridkin.models.games.imitation import ImitationStepper
from gridkin.models.games.keys import PARAMETERS, PlayersScenario
from gridkin.models.games.network_keys import RANDOM_KINDS
from gridkin.models.games.scores import payoffs_of, score_range
from gridkin.models.games.situations import tables_of
from gridkin.models.games.trials import seed_and_site, trials_of
from gridkin.models.games.update_rules import rule_of

DILEMMA_CODES = Codes(("empty", "cooperator", "defector"), ((1, 1), (1, 2), (2, 1), (2, 2)), background=2)


class StrategyCodes(Codes):
    @property
    def settings(self) -> dict[str, list[str]]:
        return {"strategies": list(self.kinds[1:])}


def codes_of(scenario: PlayersScenario, numbers: tuple[str, ...] = ()) -> Codes:
    names = scenario.strategies
    background = 1 + names.index("defector") if "defector" in names else 2
    return StrategyCodes(("empty", *names), background=background, numbers=numbers)


class GamePart(ModelPart[PlayersScenario]):
    @cached_property
    def game(self) -> Game:
        payoffs = payoffs_of(self.scenario, self.structure)
        return Game(self.scenario, self.codes, self.structure, payoffs, rule_of(self.scenario, self.structure, payoffs))

    @cached_property
    def plain_matrix_game(self) -> tuple[MatrixScenario, Lattice] | None:
        """If two strategies add up their payoffs on a plain square lattice, for which some things are faster."""
        scenario, lattice = self.scenario, self.structure
        if isinstance(scenario, MatrixScenario) and isinstance(lattice, Lattice) and lattice.is_plain:
            return (scenario, lattice) if len(scenario.strategies) == 2 and scenario.score == "sum" else None
        return None


class GameDynamics(GamePart, Dynamics[PlayersScenario]):
    def check(self) -> None:
        scenario, structure = self.scenario, self.structure
        for name in scenario.initial.nodes or ():
            if isinstance(structure, Network) and name not in structure.sites_by_name:
                raise Refusal(f"initial.nodes: the network has no node {quoted(name)}")
        self._check_weights()

    def _check_weights(self) -> None:
        scenario, structure = self.scenario, self.structure
        if scenario.update in PARAMETERS["selection"] and scenario.selection:
            lowest, _ = score_range(self.game.payoffs, structure.largest_degree)
            if scenario.selection * (1 - lowest) > 1 + 1e-12:
                problem = f"a score may be as low as {lowest:.6g}, and its weight would be negative"
                raise Refusal(f"selection: {problem}; give at most 1/{1 - lowest:.12g}")

    def start(self) -> State:
        initial, seed, shape = self.scenario.initial, self.scenario.seed, self.structure.shape
        if initial.count is not None:
            is_first = scatter_exactly(seed, *shape, initial.count).view(np.bool_)
            return self._with_placed(np.where(is_first, np.uint8(1), np.uint8(self._background)))
        if (ends := initial.share_ends(self.scenario.strategies)) is None:
            return self._with_placed(np.full(shape, self._background, np.uint8))
        return self._with_placed(scatter(seed, *shape, *ends))

    def start_from_pattern(self, live: Live) -> State:
        return self._with_placed(np.where(live, np.uint8(self._foreground), np.uint8(self._background)))

    def start_from_codes(self, given: State) -> State:
        return self._with_placed(given.astype(np.uint8))

    @property
    def _background(self) -> int:
        name = self.scenario.initial.background
        return self.codes.background if name is None else self.codes.code_of(name)

    @property
    def _foreground(self) -> int:
        return 2 if self._background == 1 else 1

    def _with_placed(self, state: State) -> State:
        for block in self.scenario.initial.rectangles:
            state[block.region] = self._foreground if block.kind is None else self.codes.code_of(block.kind)
        if isinstance(self.structure, Network):
            for name, kind in (self.scenario.initial.nodes or {}).items():
                state[0, self.structure.sites_by_name[name]] = self.codes.code_of(kind)
        return state

    @property
    def _has_no_chance(self) -> bool:
        return self.scenario.update == "best" and self.scenario.timing == "synchronous" and not self.mutates

    def stepper(self, frame: Frame, threads: int) -> Stepper:
        """The fastest of three kernels that all give one history."""
        state = frame.state
        if self._has_no_chance and (plain := self.plain_matrix_game):
            return BestStepper(state, *plain, len(self.codes.counted_changes), threads)
        if tables := tables_of(self.game, has_empty_sites=not state.all()):
            return ImitationStepper(state, self.game, tables)
        return GeneralStepper(frame, self.game)

    def is_deterministic(self, state: State) -> bool:
        return self._has_no_chance

    @property
    def mutates(self) -> bool:
        return self.scenario.mutation > 0

    def speed(self, largest_code: int) -> float:
        scenario = self.scenario
        if self._has_no_chance and self.plain_matrix_game:
            return 5e9
        is_quick = scenario.update in ("fermi", "replicator") or self.plain_matrix_game
        speed = 1e8 if is_quick and scenario.update not in PARAMETERS["selection"] else 2e7
        return speed * min(1, 8 / self.structure.usual_degree)

    def spread(self, frame: Cell, open_plane: bool) -> Cell | None:
        scenario = self.scenario
        if scenario.timing != "synchronous" or self.mutates or not self.plain_matrix_game:
            return None
        return scenario.generations, scenario.generations

    def unused_keys(self, start: State | None) -> dict[str, str]:
        scenario, initial = self.scenario, self.scenario.initial
        unused = {
            key: f"only `update: {' or '.join(updates)}` uses it"
            for key, updates in PARAMETERS.items()
            if scenario.update not in updates
        }
        if isinstance(scenario, PublicGoodsScenario) and not scenario.has_punishers:
            unused |= dict.fromkeys(("fine", "punishment_cost"), "no strategy punishes")
        ends = initial.share_ends(scenario.strategies)
        may_start_empty = "empty" in initial.named_kinds.values() or (ends is not None and ends[-1] < 1)
        if not (may_start_empty if start is None else not start.all()):
            unused["empty"] = "no cell starts empty"
        has_random_network = scenario.network is not None and scenario.network.kind in RANDOM_KINDS
        if self._has_no_chance and not initial.is_random and not has_random_network:
            unused["seed"] = "chance plays no part in the start or in the rule"
        return unused

    def keys_when_rare(self) -> dict[str, Any]:
        is_sequential = self.scenario.timing == "random_sequential" and self.scenario.update != "birth_death"
        return {"timing": "continuous"} if is_sequential else {}

    def check_trials(self) -> None:
        if (count := len(self.scenario.strategies)) != 2:
            raise Refusal(f"strategies: fixation needs two, not {count}")
        if self.mutates:
            raise Refusal("mutation: with it no strategy is ever fixed; leave it out")

    def _residents(self, mutant: int) -> Frame:
        return self.first_frame(np.full(self.structure.shape, 3 - mutant, np.uint8))

    def trials(self, mutant: int) -> Trials:
        return trials_of(self.game, self._residents(mutant))

    def keys_of_trial(self, mutant: int, trial: int) -> dict[str, Any]:
        (seed, site), kinds = seed_and_site(self.scenario.seed, trial, self.scenario.cells), self.codes.kinds
        placed: dict[str, Any] = {"cells": [{"at": divmod(site, self.structure.shape[1]), "kind": kinds[mutant]}]}
        if isinstance(self.structure, Network):
            placed = {"nodes": {str(self.structure.names[site]): kinds[mutant]}}
        return {"seed": seed, "initial": {"background": kinds[3 - mutant], **placed}}
