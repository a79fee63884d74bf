"""The dilemma behind the model interface."""

from collections.abc import Mapping
from functools import partial
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from gridkin.lattice.geometry import Cell, Counts, State
from gridkin.lattice.randomness import scatter, scatter_exactly
from gridkin.models.base import Brush, Colouring, Explanation, Measure, Model, Stepper
from gridkin.models.dilemma import colours, explanation, lab
from gridkin.models.dilemma.best import BestStepper
from gridkin.models.dilemma.game import COOPERATOR, DEFECTOR, count_games, game_of
from gridkin.models.dilemma.imitation import ImitationStepper
from gridkin.models.dilemma.keys import DilemmaScenario


class Dilemma(Model[DilemmaScenario]):
    title = "Rats and Lemmings"
    keys = DilemmaScenario
    rules_version = 1
    kinds = colours.KIND_LIST
    transitions: ClassVar = {
        "cooperator_to_cooperator": (COOPERATOR, COOPERATOR),
        "cooperator_to_defector": (COOPERATOR, DEFECTOR),
        "defector_to_cooperator": (DEFECTOR, COOPERATOR),
        "defector_to_defector": (DEFECTOR, DEFECTOR),
    }
    headline = "cooperator_fraction"
    measures: ClassVar = {
        "mean_payoff": Measure("mean score", axis="player", labels=("cooperator", "defector", "all")),
    }
    presets = lab.PRESETS
    featured_keys = ("update", "timing")
    matrix = lab.PAYOFFS

    def start(self, given: State | NDArray[np.bool_] | None) -> State:
        initial, seed, size = self.scenario.initial, self.scenario.seed, self.scenario.size
        background = self.code_of(initial.background or "defector")
        drawn = DEFECTOR if background == COOPERATOR else COOPERATOR
        if initial.count is not None:
            given = scatter_exactly(seed, *size, initial.count).view(np.bool_)
        if given is not None:
            state = (
                np.where(given, np.uint8(drawn), np.uint8(background)) if given.dtype == bool else given.astype("u1")
            )
        elif initial.background is not None:
            state = np.full(size, background, np.uint8)
        elif initial.cooperators is None:
            state = scatter(seed, *size, 1 - (initial.defectors or 0.0), 1.0)
        else:
            players = 1.0 if initial.defectors is None else initial.cooperators + initial.defectors
            state = scatter(seed, *size, initial.cooperators, players)
        for block in (*initial.blocks, *initial.cells):
            state[block.region] = drawn if block.kind is None else self.code_of(block.kind)
        return state

    @property
    def _all_at_once(self) -> bool:
        return self.scenario.update == "best" and self.scenario.timing == "synchronous"

    def stepper(self, state: State, threads: int) -> Stepper:
        scenario = self.scenario
        if self._all_at_once:
            return BestStepper(state, game_of(scenario), scenario.periodic, scenario.empty == "vacant", threads)
        return ImitationStepper(state, scenario)

    def deterministic(self, state: State) -> bool:
        return self._all_at_once

    @property
    def random_start(self) -> bool:
        initial = self.scenario.initial
        return bool(initial.count) or any(0 < (share or 0) < 1 for share in (initial.cooperators, initial.defectors))

    def _may_have_empty_cells(self, start: State | None) -> bool:
        if start is not None:
            return not start.all()
        initial = self.scenario.initial
        if initial.cooperators is not None and initial.defectors is not None:
            return initial.cooperators + initial.defectors < 1 or self._draws_empty_cells
        return initial.background == "empty" or self._draws_empty_cells

    @property
    def _draws_empty_cells(self) -> bool:
        return any(block.kind == "empty" for block in (*self.scenario.initial.blocks, *self.scenario.initial.cells))

    def unused_keys(self, start: State | None) -> dict[str, str]:
        unused = {
            key: f"only `update: {update}` uses it"
            for key, update in (("noise", "fermi"), ("exponent", "proportional"))
            if self.scenario.update != update
        }
        if not self._may_have_empty_cells(start):
            unused["empty"] = "no cell starts empty"
        if self._all_at_once and not self.random_start:
            unused["seed"] = "chance plays no part in the start or in the rule"
        return unused

    @property
    def speed(self) -> float:
        return BestStepper.speed if self._all_at_once else ImitationStepper.speed

    @property
    def connectivity(self) -> int:
        return self.scenario.neighbours

    def spread(self, frame: Cell, open_plane: bool) -> Cell | None:
        return (self.scenario.generations,) * 2 if self.scenario.timing == "synchronous" else None

    def level(self, populations: Counts) -> NDArray[np.float64]:
        """The cooperators' share of the players, and 0 where there are none."""
        level: NDArray[np.float64] = populations[..., COOPERATOR] / np.maximum(populations[..., 1:].sum(axis=-1), 1)
        return level

    def fates(self, populations: Counts) -> dict[str, NDArray[np.bool_]]:
        """Both are the cooperators'."""
        return {"extinction": populations[..., COOPERATOR] == 0, "fixation": populations[..., DEFECTOR] == 0}

    def measure(self, state: State, census: tuple[Counts, Counts] | None) -> Mapping[str, Any]:
        """Total scores follow from how many games each pair of kinds plays."""
        payoff = self.scenario.payoff
        cooperators, defectors = (int(np.count_nonzero(state == kind)) for kind in (COOPERATOR, DEFECTOR))
        both_cooperate, mixed, both_defect = count_games(state, self.connectivity, self.scenario.periodic)
        alone = self.scenario.self_interaction
        earned = payoff.R * (2 * both_cooperate + alone * cooperators) + payoff.S * mixed
        taken = payoff.P * (2 * both_defect + alone * defectors) + payoff.T * mixed
        totals = ((earned, cooperators), (taken, defectors), (earned + taken, cooperators + defectors))
        return {"mean_payoff": [float(total / count) if count else np.nan for total, count in totals]}

    def colourings(self) -> dict[str, Colouring]:
        common = super().colourings()
        return {
            "kinds": common.pop("kinds")._replace(label="Rats and Lemmings"),
            "nowak_may": Colouring(
                "Nowak and May's four colours", colours.by_last_two_generations, needs_previous=True
            ),
            "score": Colouring("Score", partial(colours.by_score, self.scenario)),
        } | common

    def explain(self, before: State | None, state: State, generation: int, cell: Cell) -> Explanation:
        return explanation.explain(self.scenario, before, state, generation, cell)

    def brushes(self) -> list[Brush]:
        return list(lab.BRUSHES)
