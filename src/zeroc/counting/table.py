"""Matches as a table that spreadsheets open."""

import csv
import io
from collections.abc import Sequence

from zeroc.counting.places import Page
from zeroc.errors import printable
from zeroc.pictures.names import split_name

_COLUMNS = ("source", "page", "concept", "score", "top", "left", "bottom", "right")
_POSE = ("turn", "size", "mirrored")


def as_csv(pages: Sequence[Page]) -> bytes:
    """One row per match."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)  # Some locales split at semicolons.
    writer.writerow([*_COLUMNS, *_POSE])
    for page in pages:
        picked = split_name(page.source)[1] or ""
        where = _text(page.source), int(picked) if picked.isdecimal() else 1
        for place in page.matches:
            numbers = _rounded(place.turn, 1), _rounded(place.size, 3)
            pose = *numbers, None if place.mirrored is None else int(place.mirrored)
            writer.writerow(
                [*where, _text(place.concept), round(place.score, 4), *place.box, *pose]
            )
    content = text.getvalue()
    return content.encode("ascii" if content.isascii() else "utf-8-sig")  # Excel needs the mark.


def _text(name: str) -> str:
    """A name that a spreadsheet does not take for a formula."""
    name = printable(name)
    return f"'{name}" if name.lstrip().startswith(tuple("=+-@\uff1d\uff0b\uff0d\uff20")) else name


def _rounded(value: float | None, digits: int) -> float | None:
    return None if value is None else round(value, digits)
