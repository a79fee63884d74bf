"""Which files an output may replace. This is checked before any work is done."""

import os
import stat
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from gridkin.core.errors import Refusal
from gridkin.history.netcdf import content_of

USE_FORCE = "choose another name, or use --force (force=True in Python)"


def is_write_protected(path: Path) -> bool:
    """The owner's permission is read too, because `os.access` lets root write anything."""
    return path.exists() and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK))


def check_output(
    path: Path, inputs: Iterable[Path | None] = (), *, content: str | None = None, force: bool = False
) -> None:
    """`content` is `cube` or `summary`, if the output is one. Not even `force` lets an output replace its input."""
    if not path.exists():
        return
    if not path.is_file():
        raise Refusal(f"{path}: the output must be a file, and this is {'a folder' if path.is_dir() else 'not one'}")
    if any(source is not None and source.exists() and path.samefile(source) for source in inputs):
        raise Refusal(f"{path}: the output would replace its own input; choose another name")
    if force:
        return
    if is_write_protected(path):
        raise Refusal(f"{path}: this file is write-protected; {USE_FORCE}")
    if (found := content_of(path)) not in (None, content):
        raise Refusal(f"{path}: the output would replace a {found}; {USE_FORCE}")


class Output(NamedTuple):
    """Where a user wants a cube or a summary. With no path, it stays in memory."""

    path: Path | None
    force: bool = False

    def checked(self, inputs: Iterable[Path | None], content: str) -> Path | None:
        if self.path is not None:
            check_output(self.path, inputs, content=content, force=self.force)
        return self.path
