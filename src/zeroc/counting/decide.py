"""The cheap step of a count: which of one document's candidates are counted."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from zeroc.concepts.figure import Figure
from zeroc.counting.finds import NEAR, Finds
from zeroc.match.boxes import near_pairs
from zeroc.match.lettered import labelled
from zeroc.match.match import Match
from zeroc.match.matchers.fitting import energy_at
from zeroc.match.overlaps import ink_lead, resolve_overlaps, share_place

if TYPE_CHECKING:
    from zeroc.ink.sighting import Sighting
    from zeroc.ink.weighing import Weight

Standing = Literal["counted", "near miss", "nearest", "rejected", "variant"]


class Ruling(NamedTuple):
    """What becomes of one match."""

    match: Match
    standing: Standing
    verdict: int | None = None
    """The index in `Takeoff.verdicts` of the verdict that it follows, if a person gave one."""
    change: Literal["gained", "lost"] | None = None
    """Whether it counts, or no longer does, only through what other places' verdicts taught."""


def decide(document: Sequence[Finds]) -> list[list[Ruling]]:
    """The rulings on each page of one document, from every page's candidates of all symbols.

    Each place goes to the symbol that explains it best. A candidate that loses gets no ruling.
    """
    return _decided(tuple(document))


@lru_cache(64)
def _decided(document: tuple[Finds, ...]) -> list[list[Ruling]]:
    """A document is decided anew whenever it gains a page, but not for a verdict."""
    weights: dict[object, Weight] = {}
    for sightings in sightings_in(document).values():
        from zeroc.ink.weighing import weigh  # A grid is counted without OpenCV.

        # Blurred scans have a standard of their own, beside the document's crisp pages.
        numbered = 0
        for is_soft in (False, True):
            some = [one for one in sightings if bool(one.pattern.blur) == is_soft]
            for one, weight in zip(some, own := weigh(some), strict=True):
                weights[one] = weight._replace(variant=weight.variant and weight.variant + numbered)
            numbered = max((weight.variant for weight in own), default=0)
    return [_contest(page, weights) for page in document]


def sightings_in(document: Sequence[Finds]) -> "dict[Figure, list[Sighting]]":
    found: dict[Figure, list[Sighting]] = {}
    for page in document:
        for figure, sightings in page.sightings.items():
            found.setdefault(figure, []).extend(sightings)
    return found


def _contest(page: Finds, weights: "Mapping[object, Weight]") -> list[Ruling]:
    sighted = [
        _reweighed(one, weights[one.sighting], page)
        for one in page.doubtful
        if one.sighting in weights
    ]
    sighted = _spelled_out(sighted)
    fitted, rest = (
        [one for one in some if one.sighting not in weights]
        for some in (page.matches, page.doubtful)
    )
    matches = resolve_overlaps(fitted + [one for one in sighted if one.fits])
    variants = resolve_overlaps(
        _apart([one for one in sighted if one.variant and not one.fits], matches)
    )
    doubtful = [
        one for one in sighted if not one.fits and one.score >= NEAR * page.thresholds[one.concept]
    ]
    misses = resolve_overlaps(_apart(rest + doubtful, matches + variants))
    shown = {one.concept for one in (*matches, *misses)}
    return [
        *(Ruling(one, "counted") for one in labelled(matches)),
        *(Ruling(one, "variant") for one in variants),
        *(Ruling(one, "near miss") for one in misses),
        *(Ruling(one, "nearest") for one in page.nearest if one.concept not in shown),
    ]


def _reweighed(match: Match, weight: "Weight", page: Finds) -> Match:
    """The match with the term for its ink as the whole document sets it."""
    assert match.fit
    before = match.fit.energy
    energy = energy_at(match.cost - match.denied) - before + weight.energy
    cost = float(np.logaddexp(0, energy)) + match.denied
    ink = match.charges["ink"] + weight.energy - before
    return replace(
        match,
        energy=round(energy_at(cost), 2),
        cost=cost,
        fits=bool(np.exp(-cost) >= page.thresholds[match.concept]),
        charges={**match.charges, "ink": round(ink, 2)},
        differs=weight.differs,
        variant=weight.variant if not match.denied else 0,
        label=None,
    )


def _spelled_out(matches: list[Match]) -> list[Match]:
    """Kinds that differ by their words alone do not take a place that has still other words."""
    worded = [one for one in matches if one.fits and one.sighting and one.sighting.is_misspelled]
    pairs = _sharing(worded, worded)
    unknown = {
        id(a)
        for a, b in pairs
        if a.concept != b.concept
        and a.sighting
        and b.sighting
        and a.sighting.pattern.ink.captions != b.sighting.pattern.ink.captions
        and not ink_lead(a, b)
    }
    return [
        replace(one, fits=False, cost=one.cost + 1, differs="other words")
        if id(one) in unknown
        else one
        for one in matches
    ]


def _apart(some: Sequence[Match], taken: Sequence[Match]) -> list[Match]:
    lost = {id(one) for one, _ in _sharing(some, taken)}
    return [one for one in some if id(one) not in lost]


def _sharing(some: Sequence[Match], others: Sequence[Match]) -> list[tuple[Match, Match]]:
    boxes = (
        np.array([(m.ink or m).box for m in its], int).reshape(-1, 4) for its in (some, others)
    )
    pairs = zip(*near_pairs(next(boxes), next(boxes), -1), strict=True)
    return [(some[a], others[b]) for a, b in pairs if share_place(some[a], others[b])]
