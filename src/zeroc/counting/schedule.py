"""Subtotals, the labels that occur twice, and the groups of variants."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from zeroc.counting.page import Page
from zeroc.errors import ZeroCError
from zeroc.match.match import Match
from zeroc.pictures.names import split_name
from zeroc.pictures.region import Box

Place = tuple[str, Match]
"""A match, after the name of its page."""

_KEYS: dict[str, Callable[[Page, Match], str | None]] = {
    "label": lambda _, match: match.tag,
    "area": lambda _, match: match.area,
    "page": lambda page, _: page.source,
}


class Variant(NamedTuple):
    """Places in one document that differ from a symbol's example in the same way."""

    concept: str
    differs: str
    places: list[Place]


def example_box(match: Match) -> Box:
    """The example's box at a match's place, which has room for what it has besides."""
    assert match.sighting and match.frame
    rows, columns = np.nonzero(match.sighting.pattern.inside)
    x, y, _ = match.sighting.pose @ np.array([columns, rows, np.ones(len(rows))]) / match.frame.zoom
    sides = np.clip([y.min(), x.min(), y.max() + 1, x.max() + 1], 0, match.frame.shape * 2)
    top, left, bottom, right = map(round, sides)
    return top, left, bottom, right


def subtotals(
    concepts: Sequence[str], pages: Sequence[Page], key: str
) -> dict[str | None, dict[str, int]]:
    if key not in _KEYS:
        raise ZeroCError(f"subtotals are by {', '.join(_KEYS)}, and not by {key!r}")
    found: dict[str | None, dict[str, int]] = {}
    for page in pages:
        for match in page.matches:
            name = _KEYS[key](page, match)
            found.setdefault(name, dict.fromkeys(concepts, 0))[match.concept] += 1
    return {name: found[name] for name in sorted(found, key=_natural)}


def repeated_labels(pages: Sequence[Page]) -> dict[str, list[Place]]:
    found: dict[str, list[Place]] = {}
    for page in pages:
        for match in page.matches:
            if match.tag:
                found.setdefault(match.tag, []).append((page.source, match))
    return {tag: found[tag] for tag in sorted(found, key=_natural) if len(found[tag]) > 1}


def variant_groups(pages: Sequence[Page]) -> list[Variant]:
    """The largest first. Within a group, the place that is most like the example comes first."""
    groups: dict[object, Variant] = {}
    for page in pages:
        for match in page.variants:
            key = split_name(page.source)[0], match.concept, match.graph.figure, match.variant
            group = groups.setdefault(key, Variant(match.concept, match.differs, []))
            group.places.append((page.source, match))
    for group in groups.values():
        group.places.sort(key=lambda one: -one[1].sighting.likeness if one[1].sighting else 0)
    return sorted(groups.values(), key=lambda group: -len(group.places))


def _natural(name: str | None) -> list[tuple[str, int, str]]:
    """Sorts K2 before K10."""
    pieces = re.findall(r"(\D*)0*(\d*)", name or "")
    return [(letters.casefold(), len(digits), digits) for letters, digits in pieces]
