"""A project as one file for a colleague: a zip of its project.json and its documents."""

import shutil
import zlib
from pathlib import Path
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from zeroc import limits
from zeroc.errors import LimitError, ZeroCError
from zeroc.projects.shelf import Shelf, documents_in, parsed
from zeroc.projects.stored import Stored, checked

SUFFIX = ".zeroc"
_PROJECT = "project.json"


def pack(shelf: Shelf, project: Stored, target: Path | BinaryIO) -> None:
    text = project.as_json()
    with ZipFile(target, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(_PROJECT, text)
        for digest in sorted(documents_in(text)):
            if shelf.document(digest).exists():
                archive.write(shelf.document(digest), f"documents/{digest}")


def unpack(file: BinaryIO, source: object, shelf: Shelf) -> Stored:
    """Its documents go on a shelf. No name in the archive is ever used as a path."""
    try:
        with ZipFile(file) as archive:
            if (
                archive.getinfo(_PROJECT).file_size > limits.PROJECT_TEXT_BYTES
                or sum(one.file_size for one in archive.infolist()) > limits.PROJECT_BYTES
            ):
                raise LimitError(f"{source}: past the limit of {limits.PROJECT_BYTES >> 30} GB")
            project = checked(parsed(source, archive.read(_PROJECT)), source)
            wanted = {f"documents/{digest}" for digest in documents_in(project.as_json())}
            for name in wanted.intersection(archive.namelist()):
                with archive.open(name) as document, shelf.receiving() as arrival:
                    shutil.copyfileobj(document, arrival.file)
    except (BadZipFile, EOFError, KeyError, RuntimeError, zlib.error) as error:
        raise ZeroCError(
            f"{source}: not a whole project; download it from the workbench again"
        ) from error
    return project.model_copy(update={"example": False})
