"""Counts in the terminal."""

from rich.console import Console
from rich.table import Table
from rich.text import Text

from zeroc.counting.counts import Counts
from zeroc.counting.marks import colors_of
from zeroc.errors import printable
from zeroc.show.view import counted


def show_counts(counts: Counts, incomplete: bool, plotted: bool) -> None:
    """A row for each page, and a column for each concept in the colour of its marks."""
    table = Table(box=None, pad_edge=False)
    table.add_column("page", overflow="fold")
    for name, color in colors_of(counts.concepts).items():
        heading = Text(printable(name), "rgb({},{},{})".format(*color))
        table.add_column(heading, justify="right", overflow="fold")
    table.add_column("near misses", justify="right", style="dim", overflow="fold")
    for page in counts.pages:
        numbers = *page.counts.values(), len(page.near_misses)
        table.add_row(Text(printable(page.source)), *map(str, numbers))
    total = "total of these" if incomplete else "total"
    table.add_row(total, *map(str, (*counts.totals.values(), counts.near_misses)), style="bold")
    console = Console(highlight=False)
    console.width = console.width if console.is_terminal else 10_000
    console.print(table)
    if counts.near_misses:
        misses = counted(counts.near_misses, "near miss is", "near misses are")
        where = "see the contact sheet" if plotted else "add --plot sheet.png"
        print(f"{misses} worth a look: {where}. A lower --min-score counts more.")
