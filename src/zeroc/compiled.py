"""Loops that Numba compiles on their first use, and keeps wherever it may write."""

import os
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba

F = TypeVar("F", bound=Callable[..., Any])


def compiled(inner: bool = False, **options: Any) -> Callable[[F], F]:
    """An `inner` function is called by other loops only, which halves the wait for it.

    That wait also grows by a second or so for each of NumPy's reductions that a loop uses, and for
    an assignment of one array to a slice of another.
    """
    options |= {"error_model": "numpy", "no_cfunc_wrapper": True, "no_cpython_wrapper": inner}

    def decorate(function: F) -> Any:
        try:
            return numba.njit(cache=True, **options)(function)
        except RuntimeError:  # Neither the installation nor the home folder can be written.
            numba.config.CACHE_DIR = _scratch()  # type: ignore[attr-defined]
            return numba.njit(cache=bool(_scratch()), **options)(function)

    return decorate


@cache
def _scratch() -> str:
    """A temporary folder that is this user's alone, since Numba runs what it finds there."""
    try:
        folder = Path(tempfile.gettempdir(), f"zeroc-loops-{os.getuid()}")
        folder.mkdir(0o700, exist_ok=True)
        status = folder.lstat()
    except (AttributeError, OSError):
        return ""
    return str(folder) if (status.st_uid, status.st_mode & 0o077) == (os.getuid(), 0) else ""
