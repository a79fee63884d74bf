"""How a rule's run starts and steps."""

import ast
from functools import cached_property, partial
from typing import Any

import numpy as np

from gridkin.core import limits
from gridkin.core.errors import Refusal
from gridkin.core.geometry import Frame, State
from gridkin.core.keys import fold
from gridkin.models.codes import Codes
from gridkin.models.dynamics import Trials
from gridkin.models.games.dynamics import GameDynamics, GamePart, codes_of
from gridkin.models.games.engine import Game, GeneralStepper, generations_kernel, scores_kernel, world_of
from gridkin.models.games.own.declarations import Declarations
from gridkin.models.games.own.players import Code, code_of
from gridkin.models.games.player import Player
from gridkin.models.games.scores import Floats
from gridkin.models.games.trials import general_trials, trials_of
from gridkin.models.games.update_rules import NOBODY


def codes_of_rule(scenario: Any) -> Codes:
    return codes_of(scenario, tuple(entry for _, entry in scenario.declared.settings.entries))


class OwnStepper(GeneralStepper):
    def __init__(self, frame: Frame, game: Game, code: Code, watched: int = NOBODY, *, starting: bool = False) -> None:
        """With `starting`, each site has one turn, in which the rule's `start` is called."""
        players, timing = (code.starters, "synchronous") if starting else (code.players, game.scenario.timing)
        self._shape, self._seed = frame.state.shape, game.scenario.seed
        self._run = partial(code.run, generations_kernel(players, timing), players)
        self.world = world_of(frame, game, timing, watched)

    def is_frozen(self) -> bool:
        """Nothing is known of what its code may do."""
        return False


class OwnPart(GamePart):
    """What a rule's dynamics, measures and presentation share."""

    scenario: Any
    plain_matrix_game = None

    @property
    def rule(self) -> Declarations:
        declared: Declarations = self.scenario.declared
        return declared

    @cached_property
    def game(self) -> Game:
        game = super().game
        rule = game.rule._replace(unit=1.0) if "score" in self.rule.functions else game.rule
        return game._replace(rule=rule, parameters=self.scenario.parameters)

    @property
    def code(self) -> Code:
        """It refuses a rule that is not trusted."""
        return code_of(self.rule, len(self.scenario.strategies), int(self.scenario.plays_in_groups))

    @cached_property
    def knows_scores(self) -> bool:
        return self.rule.has_scores and ("score" not in self.rule.functions or self.rule.source.is_trusted)

    def scores(self, frame: Frame, sites: list[int] | None = None) -> Floats:
        """By default, of all sites in reading order."""
        world, chosen = world_of(frame, self.game), np.arange(frame.state.size) if sites is None else np.array(sites)
        scores: Floats = (self.code.scores if "score" in self.rule.functions else scores_kernel(Player))(world, chosen)
        return scores


class OwnDynamics(OwnPart, GameDynamics):
    _has_no_chance = False

    def check(self) -> None:
        super().check()
        if (count := self.scenario.cells * len(self.codes.numbers)) > limits.ALL_NUMBERS:
            raise Refusal(f"size: its sites would carry {count:,} numbers, past the limit of {limits.ALL_NUMBERS:,}")

    def _check_weights(self) -> None:
        """A score of the user's own can be checked only as it is computed."""
        if "score" not in self.rule.functions:
            super()._check_weights()

    def first_frame(self, state: State) -> Frame:
        tables = [table.ravel() for table in self.rule.settings.numbers.values()]
        frame = Frame(state, np.tile(np.concatenate(tables), (*state.shape, 1)) if tables else None)
        if "start" not in self.rule.functions:
            return frame
        stepper = OwnStepper(frame, self.game, self.code, starting=True)
        stepper.advance(-1, 1)
        return Frame(stepper.state(), stepper.numbers())

    def stepper(self, frame: Frame, threads: int) -> OwnStepper:
        return OwnStepper(frame, self.game, self.code)

    def speed(self, largest_code: int) -> float:
        return 4e7 * min(1, 4 / self.structure.usual_degree) if self.rule.settings.compiled else 3e4

    def unused_keys(self, start: State | None) -> dict[str, str]:
        rule = self.rule
        used = {node.id for node in rule.nodes() if isinstance(node, ast.Name)}
        unused = {fold(name): "the rule does not use it" for name in rule.parameters if name not in used}
        built_in = {} if "update" in rule.functions else super().unused_keys(start)
        return {key: reason for key, reason in built_in.items() if key != "empty"} | unused

    def keys_when_rare(self) -> dict[str, Any]:
        """An update of the user's own may change any site, and may count on the number of turns in a generation."""
        return {} if "update" in self.rule.functions else super().keys_when_rare()

    def check_trials(self) -> None:
        super().check_trials()
        if "start" in self.rule.functions:
            raise Refusal("model: a fixation trial makes its own start, so the rule cannot have a function `start`")

    def trials(self, mutant: int) -> Trials:
        code = self.code
        run = partial(code.run, general_trials(code.players, self.scenario.timing), code.players)
        return trials_of(self.game, self._residents(mutant), run)
