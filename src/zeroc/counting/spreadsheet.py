"""A count as an Excel workbook. Texts are written as texts, so `=A1` stays as it is."""

import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from xlsxwriter import Workbook

from zeroc.counting.page import Page
from zeroc.counting.schedule import repeated_labels, subtotals, variant_groups
from zeroc.counting.table import rows_of
from zeroc.errors import LimitError, printable

_ROWS = 1_048_576
"""The most that a worksheet holds."""


def as_xlsx(concepts: Sequence[str], pages: Sequence[Page]) -> bytes:
    """A summary, and a row per match. Subtotals and repeated labels follow, if there are any."""
    sheets = {"Summary": list(_summary(concepts, pages)), "Matches": list(rows_of(pages))}
    for key in ("label", "area"):
        if any(found := subtotals(concepts, pages, key)):
            rows = ([name, kind, n] for name in found for kind, n in found[name].items() if n)
            sheets[f"By {key}"] = [[key, "concept", "count"], *rows]
    if repeated := repeated_labels(pages):
        sheets["Repeated labels"] = [["label", "concept", "source", "number"]] + [
            [label, match.concept, source, match.number]
            for label, places in repeated.items()
            for source, match in places
        ]
    if len(sheets["Matches"]) > _ROWS:
        raise LimitError(f"a spreadsheet holds {_ROWS:,} rows; write a CSV instead")
    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        for name, table in sheets.items():
            _write(book, name, table)
    return content.getvalue()


def _summary(concepts: Sequence[str], pages: Sequence[Page]) -> Iterator[list[Any]]:
    groups = variant_groups(pages)
    doubts = ["variants left out", "near misses"]
    yield ["concept", "total", *doubts, *(page.source for page in pages)]
    for name in concepts:
        counts = [page.counts[name] for page in pages]
        variants = sum(len(group.places) for group in groups if group.concept == name)
        misses = sum(match.concept == name for page in pages for match in page.near_misses)
        yield [name, sum(counts), variants, misses, *counts]


def _write(book: Workbook, name: str, table: Iterable[Sequence[Any]]) -> None:
    sheet, bold = book.add_worksheet(name), book.add_format({"bold": True})
    text = book.add_format({"num_format": "@"})  # Editing the cell does not make it a formula.
    for row, values in enumerate(table):
        for column, value in enumerate(values):
            if isinstance(value, str):
                sheet.write_string(row, column, printable(value), text if row else bold)
            elif value is not None:
                sheet.write(row, column, value)
    sheet.freeze_panes(1, 0)
    sheet.autofit()
