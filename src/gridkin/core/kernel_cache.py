"""Compiled kernels, kept between runs in the user's cache folder.

numba's own cache misses an edit to a callee in another file, fails on a damaged or read-only folder, and numbers its
files without a lock, so that one process may load what another compiled for other types or another processor. Here each
compiled function is one file, named by all that it depends on, written whole, and checked when it is read. This relies
on private parts of numba, so pyproject.toml bounds its version.
"""

import hashlib
import os
import pickle
import secrets
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


@cache
def _source_digest(folder: Path) -> str:
    """A digest of all that a kernel in this folder may call: all that is under the folder, and this one."""
    sources = sorted({*folder.rglob("*.py"), *Path(__file__).parent.glob("*.py")})
    versions = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)
    return _digest(b"".join(source.read_bytes() for source in sources) + repr(versions).encode())


def _root() -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("gridkin")).absolute()


@cache
def _warn_once(root: Path, reason: str | None) -> None:
    remedy = "set NUMBA_CACHE_DIR to a folder that can be written"
    print(f"gridkin: note: {root}: {reason}, so every start must compile again; {remedy}", file=sys.stderr)


class KernelCache(NullCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        code = function.__code__
        self._root, self._sources = _root(), _source_digest(Path(code.co_filename).parent)
        self._name = f"{function.__module__}.{function.__qualname__}:{code.co_firstlineno}"

    def _path(self, signature: Any, codegen: Any) -> Path:
        target, name, features = codegen.magic_tuple()
        processor = f"{name}-{_digest(f'{target} {features}'.encode())}"
        return self._root / processor / self._sources / f"{_digest(f'{self._name} {signature}'.encode())}.kernel"

    def load_overload(self, signature: Any, context: Any) -> Any:
        """None if it must be compiled."""
        context.refresh()
        try:
            checksum, _, content = self._path(signature, context.codegen()).read_bytes().partition(b"\n")
        except OSError:
            return None
        if checksum != _digest(content).encode():
            return None
        return CompileResult._rebuild(context, *pickle.loads(content))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # addresses, which mean nothing in another process
            return
        path, content = self._path(signature, compiled.codegen), serialize.dumps(compiled._reduce())
        draft = path.with_suffix(f".{secrets.token_hex(4)}.tmp")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(_digest(content).encode() + b"\n" + content)
            draft.replace(path)
        except OSError as error:
            _warn_once(self._root, error.strerror)
            with suppress(OSError):
                draft.unlink()
