"""The one rule for overlaps: which of the matches that claim one place keeps it."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from zeroc.match.boxes import gaps
from zeroc.match.degrees import EVEN
from zeroc.pictures.region import Region

_MORE = 0.08
"""The share of its ink that a match must explain beyond another, to explain more."""
_BORROWED, _CLEARLY = 0.85, 2.0
"""A match is an accident if others hold this share of its ink, with energies this much lower."""
_COMPARABLE = 0.85
"""The likeness to its example from which a match is compared pixel by pixel."""


class Claim(Protocol):
    """A match of any concept."""

    @property
    def ink(self) -> Region | None: ...
    @property
    def cost(self) -> float: ...
    @property
    def energy(self) -> float: ...
    @property
    def fits(self) -> bool: ...


class Assigned(NamedTuple):
    """A claim before its placement is built."""

    ink: Region
    cost: float
    energy: float
    fits: bool
    leaves: list[int]


C = TypeVar("C", bound=Claim)


def resolve_overlaps(claims: Sequence[C], by_ink: bool = True) -> list[C]:
    """The matches that keep their places on one picture, by greedy non-maximum suppression.

    From the best down, a match is dropped if a kept one shares its place, or if it is put together
    from the ink of several. But `by_ink`, one that fits and explains more ink takes the place: an
    E is not an F. Turn that off among flawed placements of one graph, where more ink is clutter.
    """
    kept: list[C | None] = []
    boxes = np.zeros((len(claims), 4), int)
    for claim in sorted(claims, key=rank):
        box = np.array(claim.ink.box if claim.ink else (0, 0, 0, 0))
        displaced, near = [], (gaps(boxes[: len(kept)], box) < 0).nonzero()[0].tolist()
        for index in near:
            if (holder := kept[index]) and share_place(claim, holder):
                if not (by_ink and _holds(claim) and _takes(claim, holder)):
                    break
                displaced.append(index)
        else:
            if _borrows(claim, [kept[index] for index in near if index not in displaced]):
                continue
            for index in displaced:
                kept[index] = None
            boxes[len(kept)] = box
            kept.append(claim)
    return [claim for claim in kept if claim]


def beats(first: Claim, second: Claim) -> bool:
    """Whether the first would take the second's place."""
    return share_place(first, second) and resolve_overlaps([second, first])[0] is first


def rank(claim: Claim) -> tuple[bool, float, float]:
    """Sorts the best first. Between equal scores, more satisfied terms give a lower energy."""
    return not _holds(claim), round(claim.cost, 2), claim.energy


def share_place(first: Claim, second: Claim) -> bool:
    """Whether most of the ink of one is also the other's."""
    a, b = first.ink, second.ink
    if not a or not b or a.box[0] >= b.box[2] or b.box[0] >= a.box[2]:
        return False
    if a.box[1] >= b.box[3] or b.box[1] >= a.box[3]:
        return False
    smaller, larger = (a, b) if a.area <= b.area else (b, a)
    is_shared = 2 * _beyond(smaller, larger) < smaller.area
    mine, theirs = (getattr(one, "sighting", None) for one in (first, second))
    if not (mine and theirs) or min(mine.likeness, theirs.likeness) < _COMPARABLE:
        return is_shared
    from zeroc.ink.contest import are_apart, coincide  # A grid is answered without OpenCV.

    # The layouts of two relatives may be mostly wires, and lie a little apart.
    return (is_shared or coincide(mine, theirs)) and not are_apart(mine, theirs)


def explains_more(first: Claim, second: Claim, share: float = _MORE) -> bool:
    a, b = first.ink, second.ink
    return bool(a and b and _beyond(a, b) - _beyond(b, a) > share * a.area)


def ink_lead(first: Claim, second: Claim) -> float | None:
    """By how much the place is rather the first's, if both are copies of an example's ink."""
    mine, theirs = (getattr(one, "sighting", None) for one in (first, second))
    if not (mine and theirs) or max(mine.likeness, theirs.likeness) < _COMPARABLE:
        return None
    from zeroc.ink.contest import lead  # A grid is answered without OpenCV.

    return lead(mine, theirs)


def _takes(claim: Claim, holder: Claim) -> bool:
    lead = ink_lead(claim, holder)
    return explains_more(claim, holder) if lead is None else lead > 0


def _holds(claim: Claim) -> bool:
    return claim.fits or claim.cost <= EVEN


def _beyond(region: Region, other: Region) -> int:
    return region.area - region.shared(other.widened())


def _borrows(claim: Claim, others: Sequence[Claim | None]) -> bool:
    """Whether it is put together from the ink of better matches, as between two neighbours."""
    better = [one.ink for one in others if one and one.ink and one.energy < claim.energy - _CLEARLY]
    if not claim.ink or len(better) < 2:
        return False
    return _beyond(claim.ink, Region.union(better)) < (1 - _BORROWED) * claim.ink.area
