"""The pictures in a folder."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from zeroc.pictures.read import SUFFIXES


def files_in(paths: Iterable[str]) -> Iterator[str]:
    """The paths, with each folder replaced by the pictures below it, sorted by name."""
    for path in paths:
        found = False
        for folder, folders, names in os.walk(path):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            for name in sorted(names):
                if name.lower().endswith(SUFFIXES) and not name.startswith("."):
                    found = True
                    yield str(Path(folder, name))
        if not found:
            yield path
