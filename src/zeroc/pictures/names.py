"""Names of the pictures within one file, such as `plan.pdf#2` and `task.json#train/0/input`."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

from zeroc import limits
from zeroc.errors import LimitError, ZeroCError, suggest
from zeroc.files import reading
from zeroc.pictures import raster

PAGED_SUFFIXES = (".pdf", ".tif", ".tiff")


def split_name(name: str) -> tuple[str, str | None]:
    """The file that a name stands for, and what it picks there. A file's own name picks nothing."""
    picking = re.fullmatch(
        r"(.*\.(?:pdf|tiff?|svg|json|txt|[ct]sv))#(.*)", name, re.IGNORECASE | re.DOTALL
    )
    if not picking or os.path.lexists(name):
        return name, None
    return picking[1], picking[2]


def page_names(name: str | os.PathLike[str]) -> list[str]:
    """A name for each page of a PDF or TIFF. Any other name stands for itself. Nothing is rendered.

    Each name can be read by itself, in any process.
    """
    path, picked = split_name(os.fspath(name))
    if not path.lower().endswith(PAGED_SUFFIXES):
        return [os.fspath(name)]
    with reading(Path(path), limits.DOCUMENT_BYTES) as file:
        return list(pages(file, path, picked))


def pages(file: BinaryIO, path: str, picked: str | None) -> dict[str, int]:
    """The index in the file of each page, or of the one that is picked, by name."""
    if not file.seek(0, os.SEEK_END):
        raise ZeroCError(f"{path}: the file is empty")
    is_pdf = path.lower().endswith(".pdf")
    indices: Sequence[int] = [0]
    if is_pdf:
        from zeroc.pictures import pdf

        indices = range(pdf.count_pages(file, path))
    elif path.lower().endswith(PAGED_SUFFIXES):
        indices = raster.frames(file, path)
    if len(indices) > limits.PAGES:
        raise LimitError(f"{path}: more pages than the limit of {limits.PAGES:,}")
    if picked is None:
        if len(indices) == 1 and not is_pdf:
            return {path: indices[0]}
        return {f"{path}#{number}": index for number, index in enumerate(indices, 1)}
    if not re.fullmatch(r"[0-9]{1,9}", picked) or not 1 <= int(picked) <= len(indices):
        has = f"its pages are 1 to {len(indices)}" if len(indices) > 1 else "it has only page 1"
        raise ZeroCError(f"{path}: it has no page {picked!r}; {has}")
    return {f"{path}#{int(picked)}": indices[int(picked) - 1]}


def grids(names: Sequence[str], path: str, picked: str | None) -> list[str]:
    """The names, such as "train/0/input", that are `picked` or lie below it."""
    if picked is None:
        return list(names)
    below = picked.replace("\\", "/").rstrip("/") + "/"  # A Path turns the slashes on Windows.
    chosen = [name for name in names if f"{name}/".startswith(below)]
    if not chosen:
        depth = picked.count("/") + 1
        known = {"/".join(name.split("/")[:depth]) for name in names}
        raise ZeroCError(f"{path}: it has no grid {picked!r}{suggest(picked, sorted(known))}")
    return chosen
