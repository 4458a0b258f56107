"""What a marked copy shows on a page, in that page's pixels. A PDF and a picture show the same."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import cycle
from typing import NamedTuple

import numpy as np

from zeroc.counting.page import Page, box_of
from zeroc.errors import printable
from zeroc.match.match import Match

Color = tuple[int, int, int]
COLORS = [(213, 94, 0), (0, 114, 178), (0, 158, 115), (170, 60, 170), (200, 150, 0), (220, 30, 90)]
COLORS += [(60, 170, 230), (110, 70, 30), (110, 150, 20), (90, 80, 220)]
TINT, FADED = 0.18, 0.88
"""The opacity of a mark's inside, and of the white that covers a counted symbol."""
_KEY_LINE = 1 / 90
"""The height of a line of the key, as a share of the page's longer side."""
_LETTER = 0.55
"""The widest that a text is, for each letter, in heights of its line."""


class Look(NamedTuple):
    colors: Mapping[str, Color]
    """By concept, as are the next."""
    totals: Mapping[str, int]
    near_misses: bool = False
    nets: bool = False
    faded: bool = False
    """Whether matches are covered, and not marked."""


class Mark(NamedTuple):
    match: Match
    color: Color
    is_counted: bool

    @property
    def pen(self) -> float:
        top, left, bottom, right = box_of(self.match)
        return float(max(1, (2 * (right - left + bottom - top)) ** 0.5 / 5))

    @property
    def frame(self) -> tuple[float, float, float, float]:
        """The left, top, right and bottom of its outer edge."""
        (top, left, bottom, right), by = box_of(self.match), 2 * self.pen
        return left - by, top - by, right + by, bottom + by

    @property
    def note(self) -> str:
        match = self.match
        doubt = "" if self.is_counted else f"not counted: {match.differs or 'a near miss'}"
        tag = match.tag and match.tag + " (unsure)" * match.unsure
        notes = match.concept, f"score {match.score:.2f}", tag, match.area, doubt
        return ", ".join(filter(None, notes))


class Key(NamedTuple):
    """Each concept's colour and counts."""

    lines: list[tuple[Color, str]]
    corner: complex
    """Its top left."""
    size: complex
    pitch: float


def colors_of(concepts: Iterable[str]) -> dict[str, Color]:
    return dict(zip(concepts, cycle(COLORS), strict=False))


def marks_on(page: Page, look: Look) -> Iterator[Mark]:
    doubtful = (*page.variants, *page.near_misses) if look.near_misses else ()
    yield from (Mark(one, look.colors[one.concept], True) for one in page.matches)
    yield from (Mark(one, look.colors[one.concept], False) for one in doubtful)


def covers_on(page: Page) -> Iterator[np.ndarray]:
    """A polygon round the ink of each match."""
    from zeroc.match.bodies import body_of

    for match in page.matches:
        top, left, bottom, right = box_of(match)
        if match.frame and match.frame.traced:
            yield (body_of(match).own + 0.5 + 0.5j) / match.frame.zoom
        else:
            yield np.array([left, right, right, left]) + 1j * np.array([top, top, bottom, bottom])


def wires_on(page: Page, look: Look) -> Iterator[tuple[np.ndarray, Color]]:
    return zip(page.wires if look.nets else (), cycle(COLORS), strict=False)


def key_on(page: Page, look: Look, ink: np.ndarray) -> Key:
    """It lies where it hides least, towards the top right. `ink` is a small picture of the page."""
    lines = [
        (color, printable(f"{name}: {page.counts[name]} here, {look.totals[name]} in all"))
        for name, color in look.colors.items()
    ]
    longest = max(len(text) for _, text in lines)
    width, height = _LETTER * longest + 2, len(lines) + 0.6
    pitch = min(_KEY_LINE * max(page.shape), page.shape[0] / height / 2, page.shape[1] / width / 2)
    size, zoom = pitch * complex(width, height), len(ink) / page.shape[0]
    down, across = (int(side * zoom) + 1 for side in (size.imag, size.real))
    sums = np.pad(ink.cumsum(0, float).cumsum(1), ((1, 0), (1, 0)))
    hidden = sums[down:, across:] - sums[:-down, across:]
    hidden += sums[:-down, :-across] - sums[down:, :-across]
    rows, columns = np.indices(hidden.shape)
    row, column = np.unravel_index((hidden + (rows - columns) / 1e3).argmin(), hidden.shape)
    return Key(lines, complex(column, row) / zoom, size, pitch)
