"""Parts of a page that have a subtotal of their own, or that are not counted."""

from collections.abc import Sequence
from typing import NamedTuple

from zeroc.counting.page import box_of
from zeroc.errors import ZeroCError
from zeroc.match.match import Match
from zeroc.pictures.names import page_number, split_name
from zeroc.pictures.region import Box


class Area(NamedTuple):
    """A box on a page. A match lies in it if its middle does.

    >>> from zeroc import load
    >>> legend, east = Area((0, 0, 3, 1), keep=False), Area((0, 4, 3, 5), "east")
    >>> load().count(["line"], [[1, 0, 1, 0, 1]] * 3, areas=[legend, east]).by("area")
    {None: {'line': 1}, 'east': {'line': 1}}
    """

    box: Box
    """Top, left, bottom and right."""
    name: str = ""
    """What its matches report as their `area`."""
    page: int | str | None = None
    """The number of a page, or the name of a page or a file. By default it is on every page."""
    keep: bool | None = None
    """False leaves it out, and True leaves out all that is in no such area."""

    def is_on(self, source: str) -> bool:
        if isinstance(self.page, int):
            return self.page == page_number(source)
        return self.page in (None, source, split_name(source)[0])

    def holds(self, match: Match) -> bool:
        top, left, bottom, right = box_of(match)
        y, x = (top + bottom) / 2, (left + right) / 2
        return self.box[0] <= y < self.box[2] and self.box[1] <= x < self.box[3]


def check_areas(areas: Sequence[Area], sources: Sequence[str]) -> None:
    """Refuse an area that could change nothing, as that is a slip."""
    for area in areas:
        if not isinstance(area, Area) or len(area.box) != 4:
            raise ZeroCError("give each area as zeroc.Area((top, left, bottom, right))")
        top, left, bottom, right = area.box
        named = f"the area {area.name or ','.join(map(str, area.box))}"
        if top >= bottom or left >= right:
            raise ZeroCError(f"{named} ends before it starts; a box is top,left,bottom,right")
        if not any(map(area.is_on, sources)):
            raise ZeroCError(f"{named} is on page {area.page}, which is not among those to count")


def is_counted(areas: Sequence[Area], match: Match) -> bool:
    """Whether the areas of its page let a match count."""
    around = [area.keep for area in areas if area.holds(match)]
    return False not in around and (True in around or not any(area.keep for area in areas))


def area_of(areas: Sequence[Area], match: Match) -> str | None:
    """The name of the smallest one that holds a match."""
    named = (area for area in areas if area.name and area.holds(match))
    sized = (((b - t) * (r - a), name) for (t, a, b, r), name, *_ in named)
    return min(sized, default=(0, None))[1]
