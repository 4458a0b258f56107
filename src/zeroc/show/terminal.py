"""A result in the terminal: the picture with its parts coloured, beside a table of terms."""

from collections.abc import Callable, Iterator
from itertools import islice
from string import ascii_lowercase

import numpy as np
from rich.columns import Columns
from rich.console import Console
from rich.table import Table
from rich.text import Text

from zeroc.errors import printable
from zeroc.match.answers import Parse
from zeroc.match.match import Match, Part
from zeroc.show.patch import PART_COLORS
from zeroc.show.view import Result, View, is_graded, turn_of

_ROWS = 60
"""Rows of a table; `--json` has them all."""
_SIDE = 48
"""Cells shown along each side."""
_DRAWING_SIDE = 22


def show(result: Result, console: Console) -> None:
    view = View.of(result)
    heading = Text.assemble((printable(view.picture.source), "bold"), ": ", printable(view.verdict))
    console.print(heading, soft_wrap=True)
    if view.pieces:
        colored = console.color_system is not None and not console.no_color
        blocks: list[Text | Table] = [
            _picture(view, console.width, colored),
            _terms(view.pieces[0]),
        ]
        console.print(Columns(blocks, padding=(1, 3)))
    if len(view.pieces) > 1:
        console.print(_matches([piece for piece in view.pieces if isinstance(piece, Match)]))
    if view.pieces:
        console.print()


def _picture(view: View, width: int, colored: bool) -> Text:
    """A large grid or a drawing is cut to what was found. What is still too large is thinned."""
    side = max(8, min(_SIDE, width // 2))
    if view.picture.kind == "drawing":
        side = min(side, _DRAWING_SIDE)
        patch = view.close(4 * side)
    elif view.picture.kind == "grid" and max(view.picture.shape) > side:
        patch = view.close(side, least=side)
    else:
        patch = view.whole(side)
    rgb, numbers, ink = patch.painted(), patch.numbers, patch.ink
    step = -(-max(numbers.shape) // side)
    text = Text(no_wrap=True)
    for top in range(0, numbers.shape[0], step):
        for left in range(0, numbers.shape[1], step):
            block = np.s_[top : top + step, left : left + step]
            number = int(numbers[block].max())
            color = rgb[block].reshape(-1, 3)[numbers[block].argmax()]
            if colored:
                text.append(
                    f"{_letter(number)} " if number >= 0 else "  ", f"black on {_rgb(color)}"
                )
            else:
                text.append(
                    f"{_letter(number) if number >= 0 else '#' if ink[block].any() else '.'} "
                )
        text.append("\n")
    return text[:-1]


def _terms(piece: Match | Parse) -> Table:
    table = Table("", "term", "energy", box=None, pad_edge=False, header_style="dim")
    table.columns[2].justify = "right"
    rows = list(islice(_rows(piece, ""), _ROWS + 1))
    for mark, term, energy in rows[:_ROWS]:
        style = "bold red" if energy > 0 else ""
        table.add_row(
            mark, Text(printable(term) + " ✗" * (energy > 0), style), Text(f"{energy:.2f}", style)
        )
    if len(rows) > _ROWS:
        table.add_row("", "… (--json lists all)", "")
    if isinstance(piece, Match):
        total = "total" if piece.whole or not piece.fits else "total (a piece of an object)"
        table.add_row("", total, f"{piece.energy:.2f}", style="bold")
    return table


def _rows(piece: Match | Parse | Part, prefix: str) -> Iterator[tuple[Text, str, float]]:
    """Inner terms, and the many relations of a layout, are listed only where they failed."""
    for number, (name, part) in enumerate(piece.parts.items()):
        color = _rgb(PART_COLORS[number % len(PART_COLORS)])
        mark = Text() if prefix else Text(f"{_letter(number)} ", f"black on {color}")
        for concept, energy in part.energies.items():
            yield mark, f"{prefix}{name}: {concept}" + " (missing)" * (part.region is None), energy
            mark = Text()
        if part.region:
            yield from (row for row in _rows(part, f"{prefix}{name}.") if row[2] > 0)
    laid_out = isinstance(piece, Match) and piece.size is not None
    for relation in (one for one in piece.relations if one.energy or not laid_out):
        yield Text(), f"{prefix[:-1]}: {relation}" if prefix else str(relation), relation.energy
    if isinstance(piece, Match):
        yield from ((Text(), name, energy) for name, energy in piece.terms.items())


def _matches(matches: list[Match]) -> Table:
    columns: dict[str, Callable[[Match], str]] = {}
    if any(map(is_graded, matches)):
        columns["score"] = lambda match: f"{match.score:.2f}"
    columns["energy"] = lambda match: f"{match.energy:.2f}"
    columns["top, left, bottom, right"] = lambda match: ", ".join(map(str, match.box or ()))
    if any(match.size for match in matches):
        columns["turn"] = turn_of
        columns["size"] = lambda match: f"{match.size:.2f}" if match.size else ""
    else:
        columns["whole"] = lambda match: "yes" if match.whole else "no"
    table = Table("match", *columns, box=None, pad_edge=False, header_style="dim")
    for number, match in enumerate(matches[:_ROWS], 1):
        table.add_row(str(number), *(cell(match) for cell in columns.values()))
    if len(matches) > _ROWS:
        table.add_row("…", *("(--json lists all)" * ("," in name) for name in columns))
    return table


def _letter(number: int) -> str:
    return ascii_lowercase[number % 26]


def _rgb(color: np.ndarray) -> str:
    return "rgb({},{},{})".format(*color.tolist())
