"""Reading and writing files so that a failure is one clear line and loses nothing."""

import io
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from zeroc import limits
from zeroc.errors import LimitError, ZeroCError


@contextmanager
def reading(path: Path, limit: int) -> Iterator[BinaryIO]:
    """Yield an open file that can be read in any order, refusing one of more than `limit` bytes."""
    try:
        with path.open("rb") as file:
            if not path.is_file():  # Such as a pipe.
                yield io.BytesIO(read_whole(file, min(limit, limits.FILE_BYTES), path))
            elif os.fstat(file.fileno()).st_size > limit:
                raise _too_large(path, limit)
            else:
                yield file
    except OSError as error:
        raise ZeroCError(f"{path}: {error.strerror}") from error


def read_bytes(path: Path, limit: int) -> bytes:
    """Return a file's content, refusing one of more than `limit` bytes."""
    with reading(path, limit) as file:
        return file.read()


def read_whole(file: BinaryIO, limit: int, source: object) -> bytes:
    content = file.read(limit + 1)
    if len(content) > limit:
        raise _too_large(source, limit)
    return content


def _too_large(source: object, limit: int) -> LimitError:
    return LimitError(f"{source}: larger than the limit of {limit / 2**20:g} MB")


def decode(content: bytes, source: object) -> str:
    """Return UTF-8 `content` as text, without a byte order mark."""
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise ZeroCError(f"{source}: not UTF-8 text; save it as UTF-8") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` in one step if the block succeeds."""
    target = path.resolve()
    temporary = target.with_name(f".{uuid.uuid4().hex}{target.suffix}")
    try:
        yield temporary
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as error:
        raise ZeroCError(f"{path}: cannot write: {error.strerror or error}") from error
    finally:
        if temporary.exists():
            temporary.unlink()


def write_bytes(path: Path, content: bytes) -> None:
    """Write a file atomically."""
    with replacing(path) as temporary:
        temporary.write_bytes(content)


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ZeroCError(f"{path}: cannot make the folder: {error.strerror}") from error
