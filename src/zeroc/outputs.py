"""Refusing, before any work is done, an output that cannot be written or is also an input."""

import os
from collections.abc import Iterable
from pathlib import Path

from zeroc.errors import ZeroCError
from zeroc.files import check_writable
from zeroc.pictures.names import split_name


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[str | Path]) -> None:
    """`inputs` are files or pages. A file is the same under any name or link."""
    taken: dict[object, Path] = {}
    for path in filter(None, outputs):
        check_writable(path)
        if identity(path) in taken:
            raise ZeroCError(f"{path}: two outputs would go there; write one to another file")
        taken[identity(path)] = path
    for name in inputs if taken else ():
        if same := taken.get(identity(split_name(str(name))[0])):
            raise ZeroCError(f"{same}: it is one of the inputs; write to another file")


def identity(path: str | Path) -> object:
    """Equal for two names of one file, whether or not it exists yet."""
    try:
        status = Path(path).stat()
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino
