"""The text of a user's rule, and whether it may run. Reading a text never makes it trusted."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

import platformdirs

from gridkin.core.bundle import ROOT
from gridkin.core.errors import Refusal, quoted

_NAMED: dict[str, "RuleSource"] = {}  # in this process, by digest


@dataclass(frozen=True)
class RuleSource:
    name: str  # of its file
    text: str
    path: Path | None = field(default=None, compare=False)  # where it was read, unless from a cube or a notebook

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.text.encode(errors="replace")).hexdigest()

    @property
    def _mark(self) -> Path:
        return platformdirs.user_data_path("gridkin", appauthor=False) / "trusted-rules" / self.digest

    @property
    def is_trusted(self) -> bool:
        with suppress(OSError):
            return self.digest in _NAMED or self.digest in _bundled_digests() or self._mark.is_file()
        return False

    def trust(self) -> None:
        """Call this only for a rule that the user has asked to run."""
        _NAMED[self.digest] = self

    def check_trust(self) -> None:
        if self.is_trusted:
            return
        problem = f"you have not run its file {quoted(self.name)} before"
        if _NAMED:
            problem += ", and any file that you have named holds another text"
        remedy = "write the rule out with `gridkin export RUN.nc -o rule.py`, read it, and add `--rule rule.py`"
        if self.path:
            remedy = f"read {self.path}, and name that file with --rule"
        raise Refusal(f"{problem}, so it is not recomputed; {remedy} (in Python, with gridkin.trust)")

    def about_to_run(self) -> str:
        """Refuse it unless it is trusted, and remember it for later processes. Returns its name in tracebacks."""
        self.check_trust()
        with suppress(OSError):  # then it must be named again next time
            self._mark.parent.mkdir(parents=True, exist_ok=True)
            self._mark.touch()
        return str(_NAMED.get(self.digest, self).path or f"<rule {self.digest[:8]}>")


@cache
def bundled_rules() -> list[RuleSource]:
    paths = sorted((ROOT / "examples").glob("*.py"))
    return [RuleSource(path.name, path.read_text(encoding="utf-8"), path) for path in paths]


@cache
def _bundled_digests() -> set[str]:
    return {source.digest for source in bundled_rules()}
