"""Counts in the terminal."""

import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from zeroc.concepts.definition import Definition
from zeroc.counting.counts import Counts
from zeroc.counting.overlay import colors_of
from zeroc.counting.schedule import example_box
from zeroc.errors import printable
from zeroc.show.looks import look_lines
from zeroc.show.view import counted

_GROUPS = 12
"""The groups of variants that are listed."""


def show_counts(counts: Counts, incomplete: bool) -> None:
    """A row for each page, and a column for each concept in the colour of its marks."""
    table = _table("page", counts.concepts)
    table.add_column("near misses", justify="right", style="dim", overflow="fold")
    for page in counts.pages:
        numbers = *page.counts.values(), len(page.near_misses)
        table.add_row(Text(printable(page.source)), *map(str, numbers))
    total = "total of these" if incomplete else "total"
    table.add_row(total, *map(str, (*counts.totals.values(), counts.near_misses)), style="bold")
    _print(table)


def show_misses(counts: Counts, plotted: bool) -> None:
    if counts.near_misses:
        misses = counted(counts.near_misses, "near miss is", "near misses are")
        where = "see the contact sheet" if plotted else "add --plot sheet.png"
        print(f"{misses} worth a look: {where}. A lower --min-score counts more.")


def show_totals(counts: Counts, definitions: Mapping[str, Definition]) -> None:
    """Each concept's total, above a small picture of it."""
    looks = {
        f"{total} × {name}": next(iter(definitions[name].looks.values()))
        for name, total in counts.totals.items()
    }
    table = Table("symbol", "count", box=None, pad_edge=False)
    for name, total in counts.totals.items():
        table.add_row(Text(printable(name)), str(total))
    console = Console()
    if console.is_terminal:
        print(*(line[2:] for line in look_lines(looks, console.options.ascii_only)), sep="\n")
    _print(table)


def show_subtotals(counts: Counts, key: str) -> None:
    table = _table(key, counts.concepts)
    unsure = {one.tag for page in counts.pages for one in page.matches if one.unsure}
    for name, numbers in counts.by(key).items():
        doubt = " (unsure)" * bool(name and key == "label" and name in unsure)
        table.add_row(Text(printable(name or "(none)") + doubt), *map(str, numbers.values()))
    print()
    _print(table)


def show_repeated(counts: Counts) -> None:
    repeated = counts.repeated_labels
    print(f"\n{counted(len(repeated), 'label occurs', 'labels occur')} more than once.")
    for label, places in repeated.items():
        listed = (f"{match.concept} {match.number} on {source}" for source, match in places)
        print(printable(f"  {label}: {', '.join(listed)}"))


def show_variants(counts: Counts, files: Sequence[Path]) -> None:
    """Each group, with the command that takes it in. `files` are the concept files."""
    if not (groups := counts.variants):
        return
    places = counted(sum(len(group.places) for group in groups), "variant was", "variants were")
    print(f"{places} left out. To count a group too, run its command. To count it by itself,")
    print("put a new name after `learn` and drop --add.")
    for concept, differs, members in groups[:_GROUPS]:
        source, match = members[0]
        box = ",".join(map(str, example_box(match)))
        command = ["zeroc", "learn", concept, source, "--box", box, "--add"]
        command += [word for file in files for word in ("--concepts", str(file))]
        print(printable(f"  {len(members)} like {concept}, but {differs}: {shlex.join(command)}"))
    if len(groups) > _GROUPS:
        print(f"  --json and --plot also have the other {len(groups) - _GROUPS} groups.")


def _table(first: str, concepts: Sequence[str]) -> Table:
    table = Table(box=None, pad_edge=False)
    table.add_column(first, overflow="fold")
    for name, color in colors_of(concepts).items():
        heading = Text(printable(name), "rgb({},{},{})".format(*color))
        table.add_column(heading, justify="right", overflow="fold")
    return table


def _print(table: Table) -> None:
    console = Console(highlight=False)
    console.width = console.width if console.is_terminal else 10_000
    console.print(table)
