"""An output's name says its format."""

from collections.abc import Sequence
from pathlib import Path

from gridkin.core.errors import Refusal

STILLS = (".rle", ".cells", ".csv", ".npy", ".png", ".py")
MOVIES = (".gif", ".mp4", ".html")


def format_of(path: Path, offered: Sequence[str]) -> str:
    """The file's suffix, which must be among the `offered`."""
    if (suffix := path.suffix.lower()) not in offered:
        other = "replay" if suffix in MOVIES else "export" if suffix in STILLS else None
        hint = f"; `{other}` writes {suffix}" if other else ""
        raise Refusal(f"{path}: the name must end in {', '.join(offered[:-1])} or {offered[-1]}{hint}")
    return suffix
