"""The player of stored runs. It goes on reading the file that it opened, even if that is replaced."""

from collections.abc import Callable

from gridkin.core.errors import Refusal
from gridkin.dashboard.folder import Folder, title_of
from gridkin.dashboard.player import Player
from gridkin.dashboard.plotly_panels import Json
from gridkin.dashboard.scene import Scene, Side
from gridkin.dashboard.shown_run import ShownRun
from gridkin.history.control import CONTROL, control_of
from gridkin.models.model import Model
from gridkin.scenario.describing import parameters_of, scenario_in_force


def _differences(left: Model, right: Model) -> list[tuple[str, str, str]]:
    """Each key that the two differ in, with its two values. Of two models: their populations and shared keys."""
    ours, theirs = parameters_of(left), parameters_of(right)
    keys = [
        key
        for key in ours | theirs
        if ours["model"] == theirs["model"] or (key in ours and key in theirs) or key.startswith(("size", "network."))
    ]
    values = (
        (key, *(str(side.get(key, "not set")) for side in (ours, theirs))) for key in keys if key != "record_every"
    )
    return [(key, mine, other) for key, mine, other in values if mine != other]


class Replay(Player):
    def __init__(
        self, folder: Folder, run: str, beside: str | None = None, titled: Callable[[str], str] = title_of
    ) -> None:
        self.cube = cube = folder.cube(run)
        sides = [Side(titled(run), ShownRun.of(cube), cube.last)]
        if beside == CONTROL:
            if (control := control_of(cube.recipe)) is None:
                raise Refusal(f"{title_of(run)}: its model offers no control run")
            sides.append(Side(control[0], ShownRun.of(control[1]), cube.last, is_control=True))
        elif beside:
            second = folder.cube(beside)
            sides.append(Side(titled(beside), ShownRun.of(second), second.last))
        super().__init__(sides, max(side.end for side in sides))

    def heading(self) -> Json:
        cube = self.cube
        recorded = "all" if len(cube.generations) > cube.last else f"{len(cube.generations):,}"
        facts = [cube.model.title, cube.model.structure.extent.replace(" x ", " × "), f"seed {cube.scenario.seed}"]
        facts.append(f"generations 0 to {cube.last:,}, {recorded} recorded")
        control = cube.recipe.model_at(cube.last).presentation.control()
        return {
            "title": self.sides[0].title,
            "about": " · ".join([*facts, "changed on the way"] if cube.recipe.edits else facts),
            "control": control.title if control else None,
            "last": cube.last,
        }

    def _frame(self, scene: Scene) -> Json:
        own = [index for index, side in enumerate(scene.sides) if not side.is_control]
        return super()._frame(scene) | {
            "scenarios": [scenario_in_force(scene.sides[side].run.recipe, scene.generation_of(side)) for side in own],
            "differences": _differences(scene.model(0), scene.model(1)) if len(own) > 1 else None,
        }
