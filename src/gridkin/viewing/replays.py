"""Stored runs, put on a stage."""

import re
from collections.abc import Callable

from gridkin.errors import Refusal
from gridkin.inputs.yamlfile import to_yaml
from gridkin.viewing.charts import Json
from gridkin.viewing.folder import Folder, Stamp, title_of
from gridkin.viewing.histories import Live, Stored
from gridkin.viewing.stage import Query, Reel, Stage
from gridkin.viewing.twins import twin_of

TWIN = "twin"  # in place of the second run's name


class Replay(Stage):
    def __init__(
        self, folder: Folder, run: str, beside: str | None = None, titled: Callable[[str], str] = title_of
    ) -> None:
        self._folder, self._names = folder, (run, beside)
        self._stamps, self._look = self._present_stamps(), dict[str, str]()
        self.stored = first = Stored(folder.cube(run))
        reels = [Reel(titled(run), first, first.cube.last)]
        if beside == TWIN:
            if (twin := twin_of(first.recipe)) is None:
                raise Refusal(f"{title_of(run)}: its model offers no twin")
            reels.append(Reel(twin[0], Live(twin[1]), first.cube.last, is_twin=True))
        elif beside:
            second = Stored(folder.cube(beside))
            reels.append(Reel(titled(beside), second, second.cube.last))
        super().__init__(reels)

    def _present_stamps(self) -> list[Stamp]:
        return [self._folder.stamp(name) for name in self._names if name]

    def shows(self, run: str, beside: str | None) -> bool:
        """False too once a file has been replaced. Until then, this goes on reading the one that it opened."""
        return (run, beside) == self._names and self._stamps == self._present_stamps()

    def frame(self, query: Query) -> Json:
        frame = super().frame(query)
        self._look = {"colouring": frame["colouring"], "genome": frame["genome"]}
        return frame

    @property
    def address(self) -> dict[str, str]:
        parts = {"run": self._names[0], "beside": self._names[1], "generation": str(self.generation), **self._look}
        return {key: value for key, value in parts.items() if value}

    def generation_at(self, text: str) -> int:
        """As an address gives it: a number, or `last`. Anything else is the start."""
        number = int(text) if re.fullmatch("[0-9]{1,18}", text) else 0
        return self.stored.cube.last if text == "last" else min(number, self.last)

    @property
    def scenario_text(self) -> str:
        return to_yaml(self.stored.cube.scenario.dump(), width=60)

    @property
    def about(self) -> str:
        cube, (height, width) = self.stored.cube, self.stored.cube.scenario.size
        recorded = "all" if len(cube.generations) > cube.last else f"{len(cube.generations):,}"
        facts = [cube.recipe.model.title, f"{height} × {width}", f"seed {cube.scenario.seed}"]
        facts.append(f"generations 0 to {cube.last:,}, {recorded} recorded")
        return " · ".join(facts + ["edited by hand"] * bool(cube.recipe.edits))
