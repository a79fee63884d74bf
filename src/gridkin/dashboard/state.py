"""What the server keeps. A tab keeps only its address, and the token of the player that it has opened."""

import secrets
import threading
import time
from collections import OrderedDict
from pathlib import Path

from gridkin.core import limits
from gridkin.dashboard.catalogue import Catalogue
from gridkin.dashboard.folder import Folder
from gridkin.dashboard.lab import Lab
from gridkin.dashboard.player import Player

_IDLE_SECONDS = 600  # then a player gives up its checkpoints


class Expired(Exception):
    """No player has this token."""


class Dashboard:
    def __init__(self, root: Path) -> None:
        self.folder = Folder(root)
        self.catalogue = Catalogue(self.folder)
        self._players: OrderedDict[str, tuple[Player, float]] = OrderedDict()  # with its last use; the latest last
        self._lock = threading.Lock()

    def close(self) -> None:
        self.catalogue.close()
        self.folder.close()

    def register(self, player: Player) -> str:
        """Returns the token by which a tab reaches it. Replays, which can be opened again, are dropped before labs."""
        with self._lock:
            for other, used in self._players.values():
                if time.monotonic() - used > _IDLE_SECONDS:
                    other.free_memory()
            self._players[token := secrets.token_urlsafe(12)] = player, time.monotonic()
            labs = [key for key, (other, _) in self._players.items() if isinstance(other, Lab)]
            replays = [key for key in self._players if key not in labs]
            for key in (*labs[: -limits.LABS_KEPT], *replays[: -limits.REPLAYS_KEPT]):
                del self._players[key]
            return token

    def player(self, token: str) -> Player:
        with self._lock:
            if token not in self._players:
                raise Expired
            player, _ = self._players.pop(token)
            self._players[token] = player, time.monotonic()
        self.catalogue.give_way()
        return player

    def forget(self, token: str) -> None:
        with self._lock:
            self._players.pop(token, None)
