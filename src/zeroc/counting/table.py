"""Matches as a table that spreadsheets open."""

import csv
import io
from collections.abc import Sequence

from zeroc.counting.page import Page, box_of
from zeroc.errors import printable
from zeroc.match.fields import report, reported
from zeroc.match.match import Match
from zeroc.pictures.names import split_name

_SIDES = "top", "left", "bottom", "right"


def as_csv(pages: Sequence[Page]) -> bytes:
    """One row per match, with a column for each field that a count lists, and four for the box."""
    fields = [name for name, (_, how) in reported(Match).items() if how.counted]
    columns = [column for name in fields for column in (_SIDES if name == "box" else [name])]
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)  # Some locales split at semicolons.
    writer.writerow(["source", "page", *columns])
    for page in pages:
        picked = split_name(page.source)[1] or ""
        where = _text(page.source), int(picked) if picked.isdecimal() else 1
        for match in page.matches:
            row = report(match, counted=True) | dict(zip(_SIDES, box_of(match), strict=True))
            writer.writerow([*where, *(_cell(row.get(column)) for column in columns)])
    content = text.getvalue()
    return content.encode("ascii" if content.isascii() else "utf-8-sig")  # Excel needs the mark.


def _cell(value: object) -> object:
    """A list of words is one text."""
    if isinstance(value, list):
        value = " ".join(map(str, value))
    return (
        _text(value) if isinstance(value, str) else int(value) if isinstance(value, bool) else value
    )


def _text(name: str) -> str:
    """A name that a spreadsheet does not take for a formula."""
    name = printable(name)
    return f"'{name}" if name.lstrip().startswith(tuple("=+-@\uff1d\uff0b\uff0d\uff20")) else name
