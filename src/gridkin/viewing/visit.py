"""What one browser tab keeps from page to page."""

from collections.abc import Mapping

from gridkin.models import model_names
from gridkin.viewing.board import Board
from gridkin.viewing.histories import Stored
from gridkin.viewing.replays import Replay
from gridkin.viewing.workspace import Workspace


class Visit:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.uploads: list[str] = []
        self.lab_model = model_names()[0]
        self.replay: Replay | None = None
        self._boards: dict[str, Board] = {}

    @property
    def board(self) -> Board:
        """Each model has its own."""
        if self.lab_model not in self._boards:
            self._boards[self.lab_model] = self.workspace.admit(Board(self.lab_model))
        return self._boards[self.lab_model]

    def open_replay(self, run: str, beside: str | None) -> Replay:
        if self.replay is None or not self.replay.shows(run, beside):
            self.replay = self.workspace.admit(
                Replay(self.workspace.folder, run, beside, self.workspace.catalogue.title)
            )
        return self.replay

    def replay_address(self) -> dict[str, str]:
        """Of the run that this tab last watched, or else the one that the dashboard was launched on."""
        if self.replay is not None:
            return self.replay.address
        return {"run": self.workspace.first_run} if self.workspace.first_run else {}

    def upload_cube(self, filename: str, content: bytes) -> str:
        """Its name, if it is a cube that can be shown."""
        name = self.workspace.folder.receive(filename, content)
        Stored(self.workspace.folder.cube(name)).cube.close()
        self.uploads.append(name)
        return name

    def upload_start(self, filename: str, content: bytes, form: Mapping[str, str] | None = None) -> None:
        folder = self.workspace.folder
        self.board.load_file(folder.locate(folder.receive(filename, content)), form)

    def take_to_lab(self, replay: Replay) -> None:
        self.lab_model = replay.stored.cube.scenario.model
        self.board.go_on_from(replay.stored, min(replay.generation, replay.stored.cube.last), replay.reels[0].title)
