"""The decorators that compile kernels and keep them between runs."""

import hashlib
import os
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs

Function = TypeVar("Function", bound=Callable[..., Any])
_DECORATING = threading.Lock()


@cache
def _cache_folder(folder: Path) -> str:
    """Where the kernels of one folder are kept.

    numba notices an edit only in a kernel's own file, so the name is a digest of all that a kernel may call: its own
    folder and this one.
    """
    sources = sorted({*folder.glob("*.py"), *Path(__file__).parent.glob("*.py")})
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
    return str(Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("gridkin"), digest[:16]))


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, and is cached outside the package."""
    folder = _cache_folder(Path(function.__code__.co_filename).parent)
    # numba reads this setting as it decorates, and has no argument for it. Threads may import two models at once.
    with _DECORATING:
        before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, folder
        try:
            return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
        finally:
            numba.config.CACHE_DIR = before


def _part(function: Function, forceinline: bool) -> Function:
    """A part may not allocate, which spares it the counting of references to arrays."""
    options = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(_nrt=False, forceinline=forceinline, **options)(function))


def inline(function: Function) -> Function:
    """Compile a part of a kernel into each of its callers."""
    return _part(function, forceinline=True)


def apart(function: Function) -> Function:
    """Compile a part of a kernel as a function of its own, so that its loop has the registers to itself."""
    return _part(function, forceinline=False)
