"""Matches as a table that spreadsheets open."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from zeroc.counting.page import Page, box_of
from zeroc.errors import printable
from zeroc.match.fields import report, reported
from zeroc.match.match import Match
from zeroc.pictures.names import page_number

_SIDES = "top", "left", "bottom", "right"


def rows_of(pages: Sequence[Page]) -> Iterator[list[Any]]:
    """A header, and a row per match: each field that a count lists, with four for the box."""
    fields = [name for name, (_, how) in reported(Match).items() if how.counted]
    columns = [column for name in fields for column in (_SIDES if name == "box" else [name])]
    yield ["source", "page", *columns]
    for page in pages:
        for match in page.matches:
            row = report(match, counted=True) | dict(zip(_SIDES, box_of(match), strict=True))
            row["words"] = " ".join(match.words)
            yield [page.source, page_number(page.source), *map(row.get, columns)]


def as_csv(pages: Sequence[Page]) -> bytes:
    return csv_of(rows_of(pages))


def csv_of(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)  # Some locales split at semicolons.
    writer.writerows(map(_cell, row) for row in rows)
    content = text.getvalue()
    return content.encode("ascii" if content.isascii() else "utf-8-sig")  # Excel needs the mark.


def _cell(value: object) -> object:
    """No text is taken for a formula."""
    if not isinstance(value, str):
        return int(value) if isinstance(value, bool) else value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@\uff1d\uff0b\uff0d\uff20")) else text
