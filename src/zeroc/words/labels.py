"""Which line of text is which symbol's label."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from zeroc.pictures.lines import Line


class Offer(NamedTuple):
    """A line that may be a symbol's label."""

    cost: float
    line: Line


def unlikeness(text: str, example: str) -> float:
    """From 0 to 2: how far a text is from the example's in its signs, and in its form."""
    forms = [re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "A", one)) for one in (text, example)]
    signs = [re.sub(r"\d", "", one) for one in (text, example)]
    in_form, in_signs = (SequenceMatcher(None, a, b).ratio() for a, b in (forms, signs))
    return 2 - 1.4 * in_form - 0.6 * in_signs


def assign(offers: Sequence[Sequence[Offer]]) -> list[Line | None]:
    """A line for each symbol, the surest first, so that none goes to two."""
    holders: dict[complex, int] = {}
    taken: list[Line | None] = [None] * len(offers)
    places: list[complex] = []

    def place(line: Line) -> complex:
        """Two readings of one line lie within a pixel or two."""
        near = (one for one in places if abs(one - line.middle) < line.height / 2)
        if (known := next(near, None)) is None:
            places.append(known := line.middle)
        return known

    listed = [(one.cost, index, one.line) for index, some in enumerate(offers) for one in some]
    for _, index, line in sorted(listed, key=lambda one: one[:2]):
        if taken[index] is None and place(line) not in holders:
            holders[place(line)], taken[index] = index, line
    return taken
