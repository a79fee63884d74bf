"""The only files that the dashboard reads: those under its folder, and those uploaded to it."""

import os
import secrets
import shutil
from collections import deque
from functools import lru_cache
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from gridkin.core import limits
from gridkin.core.errors import Refusal, blaming, quoted
from gridkin.history.cube import Cube
from gridkin.history.netcdf import FileSource
from gridkin.studies.folders import RUNS_TABLE, STUDY
from gridkin.studies.recomputing import cube_in_memory, is_run_id, recipe_of_run

_UPLOADED = "uploaded:"
FileVersion = tuple[int, ...]


@lru_cache(maxsize=2)
def _recomputed(study: Path, run_id: str) -> Cube:
    recipe = recipe_of_run(study, run_id)
    with blaming(run_id):
        recipe.model.structure.check_size(limits.REPLAY_CELLS)
    return cube_in_memory(recipe)


def checked_upload_name(filename: str, content: bytes) -> str:
    """A name that can lead to no other folder."""
    plain = PurePosixPath(filename.replace("\\", "/").replace("\0", "")).name.lstrip(".~")[-60:] or "upload"
    if len(content) > limits.UPLOAD_MEGABYTES * 2**20:
        raise Refusal(f"{plain}: it is past the limit of {limits.UPLOAD_MEGABYTES} MB for uploads")
    return plain


class Folder:
    """A file's *name* is its path from the root, with forward slashes. Messages show no other path."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._scratch = TemporaryDirectory(prefix="gridkin-")
        self.private = Path(self._scratch.name).resolve()  # a folder that only this user can read
        self._uploads = self.private / "uploads"
        self._kept: deque[Path] = deque()

    def locate(self, name: str) -> Path:
        root = self._uploads if name.startswith(_UPLOADED) else self.root
        try:
            path = (root / name.removeprefix(_UPLOADED)).resolve()
            if path.is_relative_to(root) and path.is_file():
                return path
        except (OSError, ValueError, RuntimeError):  # too long, a null byte, or a loop of links
            pass
        raise Refusal(f"{quoted(name)}: there is no such file in the dashboard's folder")

    def version_of(self, name: str) -> FileVersion:
        """Numbers that change when the file does. They are empty if there is no file."""
        try:
            status = self.locate(name).stat()
        except (Refusal, OSError):
            return ()
        return status.st_ino, status.st_size, status.st_mtime_ns

    def cube(self, name: str) -> Cube:
        """A run whose cube was not kept is named `STUDY/RUN_ID`, and is computed again."""
        path = PurePosixPath(name)
        if not is_run_id(path.name):
            return Cube(FileSource(self.locate(name), title_of(name)))
        study, _ = (self.locate(str(path.with_name(file))) for file in (STUDY, RUNS_TABLE))
        try:
            return _recomputed(study.parent, path.name)
        except Refusal as error:
            raise Refusal(str(error).replace(f"{self.root}{os.sep}", "")) from None

    def receive(self, filename: str, content: bytes) -> str:
        """Keep an upload, in place of the oldest if there are too many. Its name cannot be guessed."""
        plain, place = checked_upload_name(filename, content), self._uploads / secrets.token_hex(8)
        place.mkdir(parents=True)
        (place / plain).write_bytes(content)
        self._kept.append(place)
        if len(self._kept) > limits.UPLOADS_KEPT:
            shutil.rmtree(self._kept.popleft(), ignore_errors=True)
        return f"{_UPLOADED}{place.name}/{plain}"

    def close(self) -> None:
        self._scratch.cleanup()


def title_of(name: str) -> str:
    """A file's name as the user knows it."""
    return PurePosixPath(name).name if name.startswith(_UPLOADED) else name
