"""How a rule is shown."""

import math
from functools import partial

from gridkin.core.geometry import Cell, Frame
from gridkin.core.keys import fold
from gridkin.core.pictures import Picture
from gridkin.models.games.explanation import Explainer, Seen
from gridkin.models.games.keys import EMPTY
from gridkin.models.games.own.dynamics import OwnPart, OwnStepper
from gridkin.models.games.presentation import GamePresentation
from gridkin.models.games.update_rules import NOBODY
from gridkin.models.presentation import Colouring, Explanation, LabLayout, View

_UNLIMITED = -math.inf, math.inf
_NUMBERS_NAMED = 4  # in a cell's description


class _OwnExplainer(Explainer):
    """It gives the reasons of a built-in update. Of the user's own, it can only say what changed."""

    def __init__(self, part: OwnPart, site: int) -> None:
        super().__init__(part.game, part.codes.kinds, site)
        self._part = part

    def _engine(self, before: Frame) -> OwnStepper:
        return OwnStepper(before, self._game, self._part.code, self._site)

    def _score(self, player: Seen) -> str:
        return f"{player.score:.5g}" if self._part.knows_scores else ""

    def _short(self, player: Seen) -> str:
        return f"{player.score:.4g}" if self._part.knows_scores else ""

    def _players(self, frame: Frame, sites: list[int]) -> dict[int, Seen]:
        scores = self._part.scores(frame, sites).tolist() if self._part.knows_scores else [0.0] * len(sites)
        return {site: Seen(int(frame.state.flat[site]), score) for site, score in zip(sites, scores, strict=True)}

    def _numbers(self, frame: Frame) -> dict[str, float]:
        values = [] if frame.numbers is None else frame.numbers.reshape(frame.state.size, -1)[self._site].tolist()
        return dict(zip(self._part.codes.numbers, values, strict=True))

    def describe(self, frame: Frame) -> str:
        text = super().describe(frame).removesuffix(", scoring ")
        numbers = [f"{name} {value:.4g}" for name, value in self._numbers(frame).items()][:_NUMBERS_NAMED]
        return text if frame.state.flat[self._site] == EMPTY else ", ".join([text, *numbers])

    def explain(self, before: Frame | None, frame: Frame, generation: int) -> Explanation:
        rule, has_scores = self._part.rule, self._part.knows_scores
        if before is not None and "update" not in rule.functions and has_scores:
            return super().explain(before, frame, generation)
        now, numbers = self._noun(int(frame.state.flat[self._site])), self._numbers(frame)
        if before is None:
            sentences = [f"It starts as {now}.", *(f"Its {name} is {value:.6g}." for name, value in numbers.items())]
        else:
            then, earlier = self._noun(int(before.state.flat[self._site])), self._numbers(before)
            sentences = [f"It was {then}, and {'still is' if now == then else f'is now {now}'}."]
            for name, value in numbers.items():
                change = "stayed at" if value == earlier[name] else f"went from {earlier[name]:.6g} to"
                sentences.append(f"Its {name} {change} {value:.6g}.")
        caption = f"{'Scores' if has_scores else 'Its neighbours'} in generation {max(generation - 1, 0)}"
        seen = self._players(before or frame, list(self._steps(NOBODY)))
        return self._explanation(self.describe(frame), sentences, caption, seen, NOBODY)


class OwnPresentation(OwnPart, GamePresentation):
    def colourings(self) -> dict[str, Colouring]:
        offered = {name: one for name, one in super().colourings().items() if name != "score" or self.knows_scores}
        for index, (name, entry) in enumerate(self.rule.settings.entries):
            offered[fold(entry)] = Colouring(entry[0].upper() + entry[1:], partial(self._by_number, name, index))
        return offered

    def _by_number(self, name: str, index: int, view: View) -> Picture:
        assert view.numbers is not None
        first = self.rule.settings.numbers[name]
        ends = self.rule.settings.ranges.get(name) or (min(0, 2 * first.min()), max(1, 2 * first.max()))
        return self._on_scale(view.state, view.numbers[..., index], ends, _UNLIMITED)

    def _by_score(self, view: View) -> Picture:
        if "score" not in self.rule.functions:
            return super()._by_score(view)
        ends = self.rule.settings.ranges.get("score") or (self._usual_scores if self.rule.plays_game else (0, 1))
        return self._on_scale(view.state, self.scores(Frame(view.state, view.numbers)), ends, _UNLIMITED)

    def methods(self) -> dict[str, str]:
        rule, usual = self.rule, super().methods()
        parts, values = " and the ".join(rule.functions), "; ".join(f"{name} = {{{name}}}" for name in rule.parameters)
        own = f"The file {{model}} (SHA-256 {rule.source.digest[:16]}…) defines the {parts}"
        replaced = dict.fromkeys(rule.functions.keys() & {"update"}, "")
        return usual | replaced | {"own": f"{own}{f', with {values}' if values else ''}."}

    def _explainer(self, cell: Cell) -> Explainer:
        return _OwnExplainer(self, cell[0] * self.structure.shape[1] + cell[1])

    def lab_layout(self) -> LabLayout:
        layout, parameters = super().lab_layout(), self.rule.parameters
        hidden = (*layout.hidden_keys, *(("strategies",) if self.rule.settings.strategies else ()))
        return layout._replace(
            featured_keys=(*parameters, *layout.featured_keys),
            hidden_keys=tuple(key for key in hidden if key not in parameters),
        )
