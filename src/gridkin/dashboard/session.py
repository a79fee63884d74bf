"""What the server keeps: for all its tabs, and for each tab from page to page."""

from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar
from weakref import WeakValueDictionary

from gridkin.core.errors import Refusal
from gridkin.dashboard.catalogue import Catalogue
from gridkin.dashboard.folder import Folder
from gridkin.dashboard.lab import Board
from gridkin.dashboard.player import Player
from gridkin.dashboard.replay import Replay
from gridkin.dashboard.shown_run import ShownRun
from gridkin.models import definitions

AnyPlayer = TypeVar("AnyPlayer", bound=Player)


class Dashboard:
    """What the tabs of one dashboard share."""

    def __init__(self, root: Path, first_run: str | None = None) -> None:
        self.folder, self.first_run = Folder(root), first_run
        self.catalogue = Catalogue(self.folder)
        self._players: WeakValueDictionary[str, Player] = WeakValueDictionary()

    def close(self) -> None:
        self.catalogue.close()
        self.folder.close()

    def register(self, player: AnyPlayer) -> AnyPlayer:
        """Let whoever knows the player's token reach it, for as long as its tab keeps it."""
        self._players[player.token] = player
        return player

    def player(self, token: str) -> Player:
        if (player := self._players.get(token)) is None:
            raise Refusal("this view has expired; reload the page")
        self.catalogue.give_way()
        return player


class Session:
    """What one tab keeps."""

    def __init__(self, dashboard: Dashboard) -> None:
        self.dashboard = dashboard
        self.uploads: list[str] = []
        self.lab_model = next(iter(definitions()))
        self.replay: Replay | None = None
        self._boards: dict[str, Board] = {}

    @property
    def board(self) -> Board:
        """Each model has its own."""
        if self.lab_model not in self._boards:
            self._boards[self.lab_model] = self.dashboard.register(Board(self.lab_model))
        return self._boards[self.lab_model]

    def open_replay(self, run: str, beside: str | None) -> Replay:
        if self.replay is None or not self.replay.shows(run, beside):
            self.replay = self.dashboard.register(
                Replay(self.dashboard.folder, run, beside, self.dashboard.catalogue.title)
            )
        return self.replay

    def replay_address(self) -> dict[str, str]:
        """The address of the run that this tab last watched, or else of the one that the dashboard was launched on."""
        if self.replay is not None:
            return self.replay.address
        return {"run": self.dashboard.first_run} if self.dashboard.first_run else {}

    def upload_cube(self, filename: str, content: bytes) -> str:
        """Returns its name. A file that cannot be shown is refused."""
        name = self.dashboard.folder.receive(filename, content)
        with self.dashboard.folder.cube(name) as cube:
            ShownRun.of(cube)
        self.uploads.append(name)
        return name

    def upload_start(self, filename: str, content: bytes, form: Mapping[str, str] | None = None) -> None:
        folder = self.dashboard.folder
        self.board.load_file(folder.locate(folder.receive(filename, content)), form)

    def take_to_lab(self, replay: Replay) -> None:
        self.lab_model = replay.cube.scenario.model
        self.board.go_on_from(replay.cube, min(replay.generation, replay.cube.last), replay.sides[0].title)
