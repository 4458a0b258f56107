"""What a person says about the places on a page."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from zeroc.concepts.graph import Graph
from zeroc.counting.decide import Ruling
from zeroc.counting.page import box_of
from zeroc.match.boxes import lies_at, lying_pairs
from zeroc.match.match import Match
from zeroc.pictures.region import Box, Region

_SAME_PLACE = 0.4
"""An accepted box ousts another symbol's match that has this intersection over union with it."""


class Verdict(NamedTuple):
    source: str
    """The page."""
    match: Match
    """As it was when the verdict was given. It stands in if no search finds it again."""
    right: bool
    added: bool = False
    """Whether a person drew its box, which may then have much room to spare."""


def by_hand(concept: str, box: Box) -> Match:
    """A match that fills a box."""
    top, left, bottom, right = box
    region = Region(top, left, np.ones((bottom - top, right - left), bool))
    return Match(region, Graph(concept, {}))


def ruling_at(
    rulings: Iterable[Ruling], concept: str, box: Box, loose: bool = False
) -> Ruling | None:
    """The one on a symbol's match that agrees best with a box, if any lies there."""
    own = (one for one in rulings if one.match.concept == concept)
    best = max(own, key=lambda one: _agreement(one.match, box, loose), default=None)
    return best if best and _agreement(best.match, box, loose) else None


def overruled(rulings: Sequence[Ruling], verdict: Verdict, index: int) -> list[Ruling]:
    """A page's rulings after one more verdict. An earlier one yields only to another kind."""
    concept, box, right = verdict.match.concept, box_of(verdict.match), verdict.right
    free = (one for one in rulings if one.verdict is None)
    found = ruling_at(free, concept, box, right and verdict.added)

    def is_ousted(one: Ruling) -> bool:
        if one.match.concept != concept:
            return (
                right and one.standing != "rejected" and _agreement(one.match, box) >= _SAME_PLACE
            )
        is_near = not right and _agreement(one.match, box) > 0
        return one.verdict is None and (one is found or is_near)

    match = found.match if right and found and found.standing == "counted" else verdict.match
    kept = [one for one in rulings if not is_ousted(one)]
    return [*kept, Ruling(match, "counted" if right else "rejected", index)]


def compared(before: Sequence[Ruling], after: Sequence[Ruling]) -> list[Ruling]:
    """A page's rulings, with what teaching has changed. A lost match stays, as a near miss."""
    old = [one for one in before if one.standing == "counted"]
    pairs = lying_pairs(*([box_of(one.match) for one in some] for some in (old, after)))
    pairs = [(a, b) for a, b in pairs if old[a].match.concept == after[b].match.concept]
    held = {a for a, b in pairs if after[b].standing == "counted" or after[b].verdict is not None}
    known, doubles = {b for _, b in pairs}, {b for a, b in pairs if a not in held}
    rulings = [
        one._replace(change="gained")
        if one.standing == "counted" and one.verdict is None and b not in known
        else one
        for b, one in enumerate(after)
        if b not in doubles
    ]
    lost = (one.match for a, one in enumerate(old) if a not in held)
    return rulings + [Ruling(replace(one, number=None), "near miss", None, "lost") for one in lost]


def _agreement(match: Match, box: Box, loose: bool = False) -> float:
    """The intersection over union of two boxes, if the match lies at the given one, or else 0."""
    own = box_of(match)
    if not lies_at(own, box, loose):
        return 0
    common = max(own[0], box[0]), max(own[1], box[1]), min(own[2], box[2]), min(own[3], box[3])
    mine, given, shared = ((b - t) * (r - a) for t, a, b, r in (own, box, common))
    return shared / (mine + given - shared)
