"""Reading and writing files so that a failure is one clear line and loses nothing."""

import io
import os
import shutil
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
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


def check_writable(path: Path) -> None:
    """Refuse a target that `replacing` could not, or should not, write."""
    with _writing(path):
        folder = Path(os.path.realpath(path)).parent
        if path.is_dir():
            raise OSError("it is a folder")
        if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
            raise OSError("it is read-only")
        if _is_stream(path):
            return
        if not folder.is_dir():
            raise OSError("its folder does not exist")
        if not os.access(folder, os.W_OK):
            raise OSError("its folder is read-only")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` in one step if the block succeeds.

    What a killed writer of the same path left behind is removed.
    """
    check_writable(path)
    with _writing(path):
        if _is_stream(path):
            yield path
            return
        target = Path(os.path.realpath(path))  # `resolve` raises no OSError on a loop.
        prefix = f".zeroc-{zlib.crc32(os.fsencode(target.name)):08x}-"
        for stale in target.parent.glob(f"{prefix}*"):
            with suppress(OSError):
                stale.unlink()
        temporary = target.with_name(f"{prefix}{uuid.uuid4().hex}{target.suffix}")
        try:
            yield temporary
            if target.exists():
                shutil.copymode(target, temporary)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)


def _is_stream(path: Path) -> bool:
    """Whether it is a pipe or a device, which is written to and never replaced."""
    return path.exists() and not path.is_file()


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ZeroCError(f"{path}: cannot write: {error.strerror or error}") from error


def write_bytes(path: Path, content: bytes) -> None:
    """Write a file atomically."""
    with replacing(path) as temporary:
        temporary.write_bytes(content)


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ZeroCError(f"{path}: cannot make the folder: {error.strerror}") from error
