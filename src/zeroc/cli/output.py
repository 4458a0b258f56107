"""Progress and complaints, on standard error."""

import sys

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

from zeroc.errors import printable


def complain(message: str) -> None:
    print(f"zeroc: {printable(message)}", file=sys.stderr, flush=True)


def progress_bar(wanted: bool = True) -> Progress:
    """A bar that shows only on a terminal, and leaves standard output alone if that is a pipe."""
    console = Console(stderr=True)
    return Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not (wanted and console.is_terminal),
    )
