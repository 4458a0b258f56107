"""Progress and complaints on standard error, and a standard output that may fail."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TextIO, final

from zeroc.errors import printable

if TYPE_CHECKING:
    from rich.progress import Progress


def complain(message: str) -> None:
    print(f"zeroc: {printable(message)}", file=sys.stderr, flush=True)


def report_assumptions() -> None:
    """Let what the library logs, such as how it took an ambiguous file, read like a complaint."""
    logging.getLogger("zeroc").handlers = [_Complaints()]


@final
class _Complaints(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        complain(record.getMessage())


@final
class GuardedOutput:
    """Standard output that ends the command with one line if it is full or closed."""

    def __init__(self, stream: TextIO | None) -> None:
        if stream is None:
            complain("standard output: cannot write: it is closed")
            sys.exit(1)
        self._stream = stream

    def write(self, text: str) -> int:
        with self._guard():
            return self._stream.write(text)

    def flush(self) -> None:
        with self._guard():
            self._stream.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    @contextmanager
    def _guard(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            # Python flushes once more as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
            complain(f"standard output: cannot write: {error.strerror}")
            sys.exit(1)


def progress_bar(wanted: bool = True) -> "Progress":
    """A bar that shows only on a terminal, and leaves standard output alone if that is a pipe."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

    console = Console(stderr=True)
    console.quiet = not (wanted and console.is_terminal)  # Rich 13 ends even a hidden bar's line.
    return Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=console.quiet,
    )
