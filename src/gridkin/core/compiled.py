"""The decorators that compile kernels and keep them between runs."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from gridkin.core.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, and is cached outside the package."""
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    compiled._cache = KernelCache(function)
    return cast(Function, compiled)


def also_in_python(compiled: Any, function: Function) -> Function:
    """Kernels call `compiled`, and Python calls `function`. So the engine can run uncompiled, for a debugger."""
    compiled.__class__ = type(type(compiled).__name__, (type(compiled),), {"__call__": staticmethod(function)})
    return cast(Function, compiled)


def _part(function: Function, **given: Any) -> Function:
    """A part of a kernel may not allocate, which spares it the counting of references to arrays."""
    options = {"_nrt": False, "error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return also_in_python(numba.njit(**options | given)(function), function)


def inline(function: Function) -> Function:
    """Compile a part of a kernel into each of its callers."""
    return _part(function, forceinline=True)


def subroutine(function: Function) -> Function:
    """Compile a part of a kernel as a function of its own, so that its loop has the registers to itself."""
    return _part(function, forceinline=False)


def checked(function: Function) -> Function:
    """Like `inline`, for a user's code. It may allocate, and has Python's errors for indices and division."""
    return _part(function, forceinline=True, _nrt=True, boundscheck=True, error_model="python")
