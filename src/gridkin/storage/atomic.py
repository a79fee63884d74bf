"""An output appears whole or not at all, and never in place of an input."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from gridkin.errors import Refusal


def check_target(path: Path, inputs: Iterable[Path | None] = ()) -> None:
    """Refuse an output path before any work is done."""
    if not path.exists():
        return
    if not path.is_file():
        raise Refusal(f"{path}: the output must be a file, and this is {'a folder' if path.is_dir() else 'not one'}")
    if any(source is not None and source.exists() and path.samefile(source) for source in inputs):
        raise Refusal(f"{path}: the output would replace its own input; choose another name")


def put_in_place(draft: Path, path: Path) -> None:
    with draft.open("rb") as file:
        os.fsync(file.fileno())
    draft.replace(path.resolve())


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """A hidden file beside `path`, which is removed unless it has been put in place. Failures to write name `path`."""
    target = path.resolve()
    draft = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.touch(exist_ok=False)
        try:
            yield draft
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise OSError(error.errno, os.strerror(error.errno) if error.errno else str(error), str(path)) from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Write to the path that this gives. It replaces `path` at the end; whoever is reading the old file keeps it."""
    with drafting(path) as draft:
        yield draft
        put_in_place(draft, path)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="")
