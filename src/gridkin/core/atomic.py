"""An output appears whole or not at all."""

import os
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gridkin.core.signals import UNFINISHED_FILES

DRAFTS = ".*.tmp"  # matches their names


def _mode_of(path: Path) -> int | None:
    return stat.S_IMODE(path.stat().st_mode) if path.exists() else None


def put_in_place(draft: Path, path: Path) -> None:
    """The new file takes the permissions of the one that it replaces."""
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    if (mode := _mode_of(path)) is not None and mode != _mode_of(draft):
        draft.chmod(mode)
    draft.replace(path.resolve())


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """A hidden file beside `path`, which is removed unless it has been put in place. Failures to write name `path`."""
    target = path.resolve()
    draft = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.tmp")
    UNFINISHED_FILES.add(draft)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        mode = _mode_of(target)  # the draft of a private file is private too
        draft.touch(0o666 if mode is None else mode | stat.S_IRUSR | stat.S_IWUSR, exist_ok=False)
        try:
            yield draft
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise OSError(error.errno, os.strerror(error.errno) if error.errno else str(error), str(path)) from None
    finally:
        UNFINISHED_FILES.discard(draft)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Write to the path that this gives. It replaces `path` at the end. Readers of the old file are not affected."""
    with drafting(path) as draft:
        yield draft
        put_in_place(draft, path)


def has_mark(path: Path, mark: bytes) -> bool:
    """Whether a file has this near its start. That tells gridkin's output from a user's file of the same name."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return mark in file.read(500)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="")
