"""What gridkin raises when it will not do what was asked."""

import difflib
import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from gridkin.core.signals import exit_at_once, handling


class Refusal(ValueError):
    """Bad input. The message is one line that names the offending key or file."""

    def __init__(self, message: str) -> None:
        super().__init__(" ".join(message.splitlines()))


@contextmanager
def blaming(cause: object) -> Iterator[None]:
    """Begin the message of any refusal with the file or the key that caused it."""
    try:
        yield
    except Refusal as error:
        raise Refusal(f"{cause}: {error}") from None


def quoted(value: object) -> str:
    """A user's value as a message quotes it: escaped, and cut short."""
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def suggestion(word: object, choices: Iterable[str]) -> str:
    """The end of a message about a wrong word: the nearest right one, or else all of them."""
    folded = {choice.casefold(): choice for choice in choices}
    nearest = difflib.get_close_matches(str(word)[:100].casefold(), folded, n=1, cutoff=0.6)
    return f"did you mean {folded[nearest[0]]!r}?" if nearest else f"choose from {', '.join(folded.values())}"


@contextmanager
def as_command() -> Iterator[None]:
    """End the process with one line and status 2 on any failure that is not a bug."""
    for stream in (sys.stdout, sys.stderr):  # a file's name need not be UTF-8, nor a terminal's encoding
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        with handling(exit_at_once):
            yield
        return
    except Refusal as error:
        problem = str(error)
    except OSError as error:
        problem = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except MemoryError:
        problem = "out of memory; try a smaller size"
    print(f"gridkin: {problem}", file=sys.stderr)
    sys.exit(2)
