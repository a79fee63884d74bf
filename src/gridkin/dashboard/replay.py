"""The player of stored runs."""

import re
from collections.abc import Callable

from gridkin.core.errors import Refusal
from gridkin.dashboard.folder import FileVersion, Folder, title_of
from gridkin.dashboard.player import Player, Query, Side
from gridkin.dashboard.plotly_panels import Json
from gridkin.dashboard.shown_run import ShownRun
from gridkin.history.control import control_of
from gridkin.scenario.yamlfile import to_yaml

CONTROL = "control"  # in place of the second run's name


class Replay(Player):
    def __init__(
        self, folder: Folder, run: str, beside: str | None = None, titled: Callable[[str], str] = title_of
    ) -> None:
        self._folder, self._names = folder, (run, beside)
        self._versions, self._look = self._present_versions(), dict[str, str]()
        self.cube = cube = folder.cube(run)
        sides = [Side(titled(run), ShownRun.of(cube), cube.last)]
        if beside == CONTROL:
            if (control := control_of(cube.recipe)) is None:
                raise Refusal(f"{title_of(run)}: its model offers no control run")
            sides.append(Side(control[0], ShownRun.of(control[1]), cube.last, is_control=True))
        elif beside:
            second = folder.cube(beside)
            sides.append(Side(titled(beside), ShownRun.of(second), second.last))
        super().__init__(sides)

    def _present_versions(self) -> list[FileVersion]:
        return [self._folder.version_of(name) for name in self._names if name]

    def shows(self, run: str, beside: str | None) -> bool:
        """False too once a file has been replaced. Until then, this goes on reading the one that it opened."""
        return (run, beside) == self._names and self._versions == self._present_versions()

    def frame(self, query: Query) -> Json:
        frame = super().frame(query)
        self._look = {"colouring": frame["colouring"], "genome": frame["genome"]}
        return frame

    @property
    def address(self) -> dict[str, str]:
        parts = {"run": self._names[0], "beside": self._names[1], "generation": str(self.generation), **self._look}
        return {key: value for key, value in parts.items() if value}

    def generation_at(self, text: str) -> int:
        """The generation that an address gives: a number, or `last`. Anything else is the start."""
        number = int(text) if re.fullmatch("[0-9]{1,18}", text) else 0
        return self.cube.last if text == "last" else min(number, self.last)

    @property
    def scenario_text(self) -> str:
        return to_yaml(self.cube.scenario.dump(), width=60)

    @property
    def about(self) -> str:
        cube, (height, width) = self.cube, self.cube.scenario.size
        recorded = "all" if len(cube.generations) > cube.last else f"{len(cube.generations):,}"
        facts = [cube.model.title, f"{height} × {width}", f"seed {cube.scenario.seed}"]
        facts.append(f"generations 0 to {cube.last:,}, {recorded} recorded")
        return " · ".join([*facts, "edited by hand"] if cube.recipe.edits else facts)
