"""Readings of pages that were slow to make, kept on disk by their content and the code's version.

The store is a folder that only its user can read. Whatever is wrong with it only costs time.
"""

import hashlib
import os
import time
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import numpy as np
from platformdirs import user_cache_path

from zeroc import limits
from zeroc.errors import ZeroCError
from zeroc.files import write_bytes

Arrays = dict[str, np.ndarray]

_SLOW = 0.4
"""What is made in fewer seconds is not worth keeping."""
_SUFFIX = ".reading"
_READERS = "pictures", "ink", "packs/drawing/reading"


def folder() -> Path | None:
    """`ZEROC_STORE` names another one, or is "off"."""
    stated = os.environ.get("ZEROC_STORE", "")
    return (
        None if stated.lower() == "off" else Path(stated or user_cache_path("zeroc")) / "readings"
    )


def remembered(key: Iterable[str | bytes | np.ndarray], make: Callable[[], Arrays]) -> Arrays:
    """What `make` gives, or gave before for this key."""
    if (home := folder()) is None:
        return make()
    digest = hashlib.sha256(_version())
    for piece in key:
        digest.update(repr(getattr(piece, "shape", piece)).encode())
        digest.update(np.ascontiguousarray(piece).data if isinstance(piece, np.ndarray) else b"")
    path = home / (digest.hexdigest() + _SUFFIX)
    with (
        suppress(OSError, EOFError, ValueError, BadZipFile, zlib.error),
        np.load(path, allow_pickle=False) as file,
    ):
        kept = dict(file)
        with suppress(OSError):
            path.touch()
        return kept
    start = time.monotonic()
    made = make()
    if time.monotonic() - start > _SLOW:
        with suppress(OSError, ZeroCError):
            _keep(path, made)
    return made


def _keep(path: Path, arrays: Arrays) -> None:
    """Those that were used longest ago make room."""
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    path.parent.chmod(0o700)
    # NumPy's own `savez_compressed` takes several times as long.
    with ZipFile(content := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, array, allow_pickle=False)
    write_bytes(path, content.getvalue())
    room = limits.STORE_BYTES
    for file in sorted(path.parent.glob(f"*{_SUFFIX}"), key=lambda one: -one.stat().st_mtime):
        if (room := room - file.stat().st_size) < 0:
            file.unlink()


@cache
def _version() -> bytes:
    sources = (
        file for one in _READERS for file in sorted(Path(__file__).parent.glob(f"{one}/*.py"))
    )
    return hashlib.sha256(b"".join(file.read_bytes() for file in sources)).digest()
