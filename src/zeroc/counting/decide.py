"""The cheap step of a count: which of one document's candidates are counted."""

from collections.abc import Sequence
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from zeroc.counting.finds import Finds
from zeroc.match.boxes import near_pairs
from zeroc.match.match import Match
from zeroc.match.overlaps import resolve_overlaps, share_place

Standing = Literal["counted", "near miss", "nearest", "rejected"]


class Ruling(NamedTuple):
    """What becomes of one match."""

    match: Match
    standing: Standing
    verdict: int | None = None
    """The index in `Takeoff.verdicts` of the verdict that it follows, if a person gave one."""


_contested: WeakKeyDictionary[Finds, list[Ruling]] = WeakKeyDictionary()
"""A document is decided anew whenever it gains a page or a verdict."""


def decide(document: Sequence[Finds]) -> list[list[Ruling]]:
    """The rulings on each page of one document, from every page's candidates of all symbols.

    Each place goes to the symbol that explains it best. A candidate that loses gets no ruling.
    """
    _contested.update({page: _contest(page) for page in document if page not in _contested})
    return [_contested[page] for page in document]


def _contest(page: Finds) -> list[Ruling]:
    matches = resolve_overlaps(page.matches)
    boxes = (
        np.array([(one.ink or one).box for one in some], int).reshape(-1, 4)
        for some in (page.doubtful, matches)
    )
    pairs = zip(*near_pairs(next(boxes), next(boxes), -1), strict=True)
    taken = {int(one) for one, other in pairs if share_place(page.doubtful[one], matches[other])}
    misses = resolve_overlaps([one for at, one in enumerate(page.doubtful) if at not in taken])
    shown = {one.concept for one in (*matches, *misses)}
    return [
        *(Ruling(one, "counted") for one in matches),
        *(Ruling(one, "near miss") for one in misses),
        *(Ruling(one, "nearest") for one in page.nearest if one.concept not in shown),
    ]
