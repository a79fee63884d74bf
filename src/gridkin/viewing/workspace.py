"""What the tabs of one dashboard share."""

from pathlib import Path
from typing import TypeVar
from weakref import WeakValueDictionary

from gridkin.errors import Refusal
from gridkin.viewing.catalogue import Catalogue
from gridkin.viewing.folder import Folder
from gridkin.viewing.stage import Stage

Staged = TypeVar("Staged", bound=Stage)


class Workspace:
    def __init__(self, root: Path, first_run: str | None = None) -> None:
        self.folder, self.first_run = Folder(root), first_run
        self.catalogue = Catalogue(self.folder)
        self._stages: WeakValueDictionary[str, Stage] = WeakValueDictionary()

    def close(self) -> None:
        self.catalogue.close()
        self.folder.close()

    def admit(self, stage: Staged) -> Staged:
        """Let whoever knows the stage's token reach it, for as long as its tab keeps it."""
        self._stages[stage.token] = stage
        return stage

    def stage(self, token: str) -> Stage:
        if (stage := self._stages.get(token)) is None:
            raise Refusal("this view has expired; reload the page")
        self.catalogue.give_way()
        return stage
