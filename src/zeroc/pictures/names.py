"""Names of the pictures within one file, such as `plan.pdf#2` and `task.json#train/0/input`."""

import io
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from zeroc import limits
from zeroc.errors import LimitError, ZeroCError, suggest
from zeroc.files import read_whole, reading
from zeroc.pictures import raster

PLOTTED_SUFFIXES = (".pdf", ".dxf")
PAGED_SUFFIXES = (*PLOTTED_SUFFIXES, ".tif", ".tiff")


def split_name(name: str) -> tuple[str, str | None]:
    """The file that a name stands for, and what it picks there. A file's own name picks nothing."""
    picking = re.fullmatch(
        r"(.*\.(?:pdf|dxf|tiff?|svg|json|txt|[ct]sv))#(.*)", name, re.IGNORECASE | re.DOTALL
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
    """The index in the file of each page, or of those that are picked, by name."""
    if not file.seek(0, os.SEEK_END):
        raise ZeroCError(f"{path}: the file is empty")
    is_pdf = path.lower().endswith(".pdf")
    indices: Sequence[int] = [0]
    if is_pdf:
        from zeroc.pictures import pdf

        indices = range(pdf.count_pages(file, path))
    elif path.lower().endswith((".tif", ".tiff")):
        indices = raster.frames(file, path)
    if len(indices) > limits.PAGES:
        raise LimitError(f"{path}: more pages than the limit of {limits.PAGES:,}")
    if picked is None:
        if len(indices) == 1 and not is_pdf:
            return {path: indices[0]}
        return {f"{path}#{number}": index for number, index in enumerate(indices, 1)}
    return {
        f"{path}#{number}": indices[number - 1] for number in _range(picked, len(indices), path)
    }


def _range(picked: str, count: int, path: str) -> Iterator[int]:
    """
    >>> list(_range("2-4, 9,11-", 12, "a.pdf"))
    [2, 3, 4, 9, 11, 12]
    """
    for piece in picked.split(","):
        span = re.fullmatch(r" *([0-9]{1,9}) *(?:([-–]) *([0-9]{0,9}) *)?", piece)
        first, last = (
            (int(span[1]), int(span[3] or count if span[2] else span[1])) if span else (0, 0)
        )
        if not 1 <= first <= last <= count:
            has = f"its pages are 1 to {count}" if count > 1 else "it has only page 1"
            raise ZeroCError(f"{path}: it has no page {piece!r}; {has}")
        yield from range(first, last + 1)


@contextmanager
def plotted(path: Path, name: str) -> Iterator[BinaryIO]:
    """The file as a PDF."""
    with reading(path, limits.DOCUMENT_BYTES) as file:
        yield as_pdf(file, name)


def as_pdf(file: BinaryIO, name: str) -> BinaryIO:
    """A PDF itself, or the plot of a DXF."""
    if not name.lower().endswith(".dxf"):
        return file
    from zeroc.pictures import dxf

    file.seek(0)
    return io.BytesIO(dxf.plot(read_whole(file, limits.FILE_BYTES, name), name))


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


def page_number(name: str) -> int:
    """From 1. A file that is one picture is its own page 1."""
    picked = split_name(name)[1] or ""
    return int(picked) if picked.isdecimal() else 1
