"""Why a site became what it became. The engine runs its generation again, and this puts its log into words."""

from collections.abc import Sequence
from typing import NamedTuple

from gridkin.core.geometry import STEPS, Frame
from gridkin.core.structure import Lattice
from gridkin.models.games.engine import Game, GeneralStepper
from gridkin.models.games.keys import EMPTY
from gridkin.models.games.scores import as_text, score_with_no_counts, uncounted
from gridkin.models.games.update_rules import NOBODY, PAIRWISE
from gridkin.models.presentation import DiagramCell, Explanation, Step

_AROUND = STEPS[8]  # where a diagram puts neighbours that have no place of their own


class Seen(NamedTuple):
    """A site in sight."""

    code: int
    score: float  # in units


class Explainer:
    def __init__(self, game: Game, names: Sequence[str], site: int) -> None:
        """`names` has a noun for each state code."""
        self._game, self._names, self._site = game, names, site
        self._in_sight = [site, *game.structure.neighbours(site)]
        self._has_own_places = isinstance(game.structure, Lattice) and game.structure.radius == 1  # in the diagram

    def _engine(self, before: Frame) -> GeneralStepper:
        return GeneralStepper(before, self._game, watched=self._site)

    def _noun(self, code: int) -> str:
        name = self._names[code]
        return name if code == EMPTY else f"{'an' if name[0].casefold() in 'aeiou' else 'a'} {name}"

    def _score(self, player: Seen) -> str:
        return as_text(player.score, self._game.payoffs, 1 + self._game.structure.largest_degree)

    def _short(self, player: Seen) -> str:
        """To fit a cell of the diagram."""
        return text if len(text := self._score(player)) <= 6 else f"{player.score / self._game.rule.unit:.4g}"

    def _players(self, frame: Frame, sites: list[int]) -> dict[int, Seen]:
        population = uncounted(frame.state, self._game.structure, len(self._names) - 1)
        return {
            site: Seen(int(frame.state.flat[site]), score_with_no_counts(population, self._game.payoffs, site))
            for site in sites
        }

    def _who(self, site: int, player: Seen) -> str:
        who = (
            "itself"
            if site == self._site
            else f"the {self._names[player.code]} at {self._game.structure.name_of(site)}"
        )
        return f"{who}, with a score of {self._score(player)}"

    def _best(self, seen: dict[int, Seen], best: int, chance: float) -> str:
        others = [player for player in seen.values() if player.code not in (EMPTY, seen[best].code)]
        if not others:
            return f"Every player in sight was {self._noun(seen[best].code)}."
        rival, tie = max(others, key=lambda player: player.score), "" if chance else ": a tie"
        leader = f"The best {self._names[seen[best].code]} in sight scored {self._score(seen[best])}"
        return f"{leader}, and the best {self._names[rival.code]} {self._score(rival)}{tie}."

    def _pairwise(self, seen: dict[int, Seen], other: int, chance: float, dice: float) -> str:
        own, drew = seen[self._site], f"It drew {self._who(other, seen[other])}"
        if seen[other].code == EMPTY:
            return f"It drew the empty site at {self._game.structure.name_of(other)}."
        if own.code in (EMPTY, seen[other].code):
            return f"{drew}, {'and copied it outright' if own.code == EMPTY else 'of its own kind'}."
        thrown = f", and the dice showed {dice:.4g}" if 0 < chance < 1 else ""
        return f"{drew} against its own {self._score(own)}. The probability of copying was {chance:.4g}{thrown}."

    def _reason(self, seen: dict[int, Seen], considered: int, chance: float, dice: float) -> str:
        scenario = self._game.scenario
        if considered == NOBODY:
            if seen[self._site].code == EMPTY and scenario.empty == "vacant":
                return "Empty sites are vacant."
            if any(player.code != EMPTY for site, player in seen.items() if site != self._site):
                return "Every player in sight had a weight of 0."
            return "No other player was in sight."
        if scenario.update == "best":
            return self._best(seen, considered, chance)
        if self._game.rule.update in PAIRWISE:
            return self._pairwise(seen, considered, chance, dice)
        drew = "Its place went to the child of" if scenario.update == "birth_death" else "It drew"
        odds = f"The probability of drawing that player was {chance:.4g}"
        return f"{drew} {self._who(considered, seen[considered])}. {odds}."

    def _when(self, update: float) -> str:
        scenario = self._game.scenario
        if scenario.timing == "continuous":
            return "Its clock rang. "
        return "" if scenario.timing == "synchronous" else f"Update {int(update) + 1:,} of {scenario.cells:,}: "

    def _steps(self, marked: int) -> dict[int, Step]:
        """Where the diagram has each site."""
        structure, neighbours = self._game.structure, self._in_sight[1:]
        if not self._has_own_places:
            shown = sorted(neighbours, key=lambda site: site != marked)[: len(_AROUND)]
            return {self._site: (0, 0)} | dict(zip(sorted(shown), _AROUND, strict=False))
        (height, width), steps = structure.shape, dict[int, Step]()
        y, x = divmod(self._site, width)
        for site in self._in_sight:
            dy, dx = (site // width - y + 1) % height - 1, (site % width - x + 1) % width - 1
            steps[site] = dy, dx + ((y + dy) % 2 - y % 2) / 2 if structure.is_hexagonal else dx
        return steps

    def _explanation(
        self, title: str, sentences: list[str], caption: str, seen: dict[int, Seen], marked: int
    ) -> Explanation:
        steps = self._steps(marked)
        diagram = {
            step: DiagramCell(seen[site].code, self._short(seen[site]) if seen[site].code else "", site == marked)
            for site, step in steps.items()
        }
        if not self._has_own_places:
            caption += f": {len(steps) - 1} of its {len(self._in_sight) - 1:,} neighbours"
        return Explanation(title, sentences, caption, diagram)

    def describe(self, frame: Frame) -> str:
        player = self._players(frame, [self._site])[self._site]
        name = self._names[player.code]
        return "Empty" if player.code == EMPTY else f"{name[0].upper()}{name[1:]}, scoring {self._score(player)}"

    def explain(self, before: Frame | None, frame: Frame, generation: int) -> Explanation:
        code, title = int(frame.state.flat[self._site]), self.describe(frame)
        if before is None:
            seen = self._players(frame, list(self._steps(NOBODY)))
            return self._explanation(title, [f"It starts as {self._noun(code)}."], "Scores now", seen, NOBODY)
        engine = self._engine(before)
        engine.advance(generation - 1, 1)
        _, (count,), entries, codes, scores = engine.world.log
        made, caption, marked = int(before.state.flat[self._site]), f"Scores in generation {generation - 1}", NOBODY
        seen, first = self._players(before, list(self._steps(NOBODY))), max(0, count - len(entries))
        sentences = [f"It was updated {count:,} times. These are the last {len(entries)}."] if first else []
        for row in (update % len(entries) for update in range(first, count)):
            when, considered, chance, dice, copied, new = entries[row].tolist()
            seen = dict(zip(self._in_sight, map(Seen, codes[row].tolist(), scores[row].tolist()), strict=True))
            made, marked, verb = int(new), int(considered), "stayed" if copied == codes[row, 0] else "became"
            sentence = (
                f"{self._when(when)}{self._reason(seen, marked, chance, dice)} So it {verb} {self._noun(int(copied))}."
            )
            sentences.append(sentence if new == copied else f"{sentence} Then it mutated into {self._noun(made)}.")
            caption = "Scores at its last update" if self._when(when) else caption
        if not count:
            sentences.append(f"No update that could change it fell on it, so it stayed {self._noun(made)}.")
        if made != code:
            sentences.append(f"It was then made {self._noun(code)} by hand.")
        return self._explanation(title, sentences, caption, seen, marked)
