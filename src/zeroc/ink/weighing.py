"""Which sightings are copies of the example, which are variants of it, and which are neither.

Clutter differs at each place, and a variant recurs. So all of a document's sightings are weighed
together: its close copies set the standard, and the others are grouped by what is left of each
when the example is taken away. Where there is no close copy, the layout's tolerant fit decides.
In a scan of the example's own set, the verifier's energy is added.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from zeroc.ink.comparison import BORROWED, Difference, Standard
from zeroc.ink.consensus import consensus
from zeroc.ink.remainders import alike, rearranged, recurring
from zeroc.ink.scale import (
    STRETCHED,
    UNWIRED,
    Scale,
    is_chained,
    is_in_place,
    is_leaning,
    stretch_of,
)
from zeroc.ink.sighting import CLOSE, Sighting

_VARIANT = 1.0
"""The energy of a variant."""
_DOUBT = 0.5
"""What is added to the verifier's energy. A page holds more look-alikes than a generated sheet."""
_REFUSED = 2.5
"""The sum from which a place is no copy, however whole the example is there."""
_VOUCHED = -2.0
"""The verifier's energy below which a group is no variant of an example that is not typical."""
_LACK, _EXCESS = 0.1, 0.1
"""What a close copy may lack and have besides, as lengths over the symbol's size."""
_MOVED = 0.02
"""Clutter only adds ink and fading only takes it, so a little of both is a part that moved."""
TYPICAL = 3
"""So many close copies show that the example is typical, so what else recurs is no copy."""
_UNWIRED = 0.52
"""A place that lacks more than one of two leads is no end of a chain."""
_LOST = 0.9
"""An open symbol that is less alike among other ink may be some strokes of a larger one."""
_EXACT = 0.975
"""The likeness from which a plain outline is a copy at any size, and no letter that is like it."""
_TINY = 16
"""One of fewer pixels loses that likeness to the wires that end on it."""
_PALER = 0.5
"""A plain outline of this share of its copies' darkness is a cell of a ruled grid, or the like."""
_RESIZED = 0.17
"""The logarithm of a size that is another."""
_ANY_SIZE = 3
"""A page with copies of so many sizes may hold further ones, at which its ink was not sought."""
_BLUR = 2.0
"""The pixels by which a scan may change a size."""
_HUED = 0.3
"""The distance between two hues that are not the same."""


class Weight(NamedTuple):
    energy: float
    variant: int = 0
    """The number of its group, from 1 for the largest, if it is a variant."""
    differs: str = ""
    """How, in a few words."""


def is_settled(sightings: Sequence[Sighting]) -> bool:
    """Whether close copies or a border set the standard. In a scan, one may be the example."""
    if not sightings or sightings[0].expected:
        return bool(sightings)
    standard = consensus(sightings)
    close = (one for one in sightings if one.likeness > 0.8 and is_close(one, standard))
    first = next(close, None)
    return bool(first and (first.plotted or next(close, None)))


def is_in_doubt(sightings: Sequence[Sighting]) -> bool:
    """Whether the layout's fit could find or decide some place in a picture of pixels."""
    if not sightings or sightings[0].plotted:
        return False
    standard = consensus(sightings)
    close = [is_close(one, standard) for one in sightings]
    scale, by_border = Scale.of(sightings, close, standard), _is_by_border(sightings, close)
    if not standard.is_plain and len(np.unique(np.rint(scale.sizes / _RESIZED))) >= _ANY_SIZE:
        return True
    return any(
        scale.is_in_doubt(one, one.difference(standard))
        or (by_border and not is_copy and is_in_place(one, one.difference(standard)))
        for one, is_copy in zip(sightings, close, strict=True)
    )


def _is_by_border(sightings: Sequence[Sighting], close: Iterable[bool]) -> bool:
    """Whether only its border says that a scan is of the example's set."""
    return bool(sightings[0].expected) and sum(close) < 2


def weigh(sightings: Sequence[Sighting]) -> list[Weight]:
    """All are of one pattern, and come from one page or one document."""
    if not sightings:
        return []
    standard, strict = consensus(sightings), is_settled(sightings)
    found = [one.difference(standard) for one in sightings]
    close = np.array([is_close(one, standard) for one in sightings])
    traits = _traits(sightings, found, close, standard)
    scale = Scale.of(sightings, close, standard)
    judge = scale.strictly if strict else scale.tolerantly
    judge = scale.by_border if _is_by_border(sightings, close) else judge
    energies = np.array([judge(one, its) for one, its in zip(sightings, found, strict=True)])
    verified = energies + [_verdict(one) for one in sightings]
    verified = verified.clip(max=np.maximum(energies, _VARIANT))  # It stays a near miss.
    weights = [
        Weight(max(energy, _VARIANT) if trait else energy, 0, trait)
        for energy, trait in zip(verified.tolist(), traits, strict=True)
    ]
    if strict or (close.any() and not all(one.worded for one in sightings)):
        flawed = [_is_flawed(one) for one in found]
        groups = recurring(sightings, found, np.array(flawed) & ~close)
        if close.sum() >= TYPICAL:
            rest = set(np.flatnonzero(~close & (energies < 0)).tolist()).difference(*groups)
            suspect = [i for i in sorted(rest) if _is_suspect(sightings[i], found[i], scale)]
            groups += alike(sightings, standard, suspect)
        if not sightings[0].plotted:
            rest = set(np.flatnonzero(energies < 0).tolist()).difference(*groups)
            ranked = sorted(rest, key=lambda index: -sightings[index].likeness)
            groups += rearranged(sightings, standard, ranked)
        groups = [one for one in groups if not _are_copies([sightings[i] for i in one], close)]
        for trait in sorted(set(traits) - {""}):
            grouped = {index for group in groups for index in group}
            same = [i for i, one in enumerate(traits) if one == trait and energies[i] < 0]
            groups.append([index for index in same if index not in grouped])
        groups = sorted(filter(None, groups), key=len, reverse=True)
        for number, group in enumerate(groups, 1):
            differs = traits[group[0]] or _flaw(found[group[0]])
            for index in group:
                weights[index] = Weight(_VARIANT, number, differs)
    return weights


def _verdict(sighting: Sighting) -> float:
    """The verifier sees a place in the example's proportions, so it cannot vouch for others."""
    energy = 0 if sighting.verified is None else sighting.verified + _DOUBT
    if energy > _REFUSED:
        return np.inf
    return max(energy, 0) if stretch_of(sighting) else energy


def _are_copies(group: Sequence[Sighting], close: np.ndarray) -> bool:
    """Whether it is the example that differs, by ink which lies on it by chance."""
    energies = [one.verified for one in group if one.verified is not None]
    return bool(energies and close.sum() < TYPICAL and np.median(energies) < _VOUCHED)


def is_close(sighting: Sighting, standard: Standard) -> bool:
    found = sighting.difference(standard)
    if found.likeness <= CLOSE or found.lack >= _LACK or found.marked >= _EXCESS or found.runs_on:
        return False
    if sighting.is_part:
        return False
    if standard.is_plain:
        is_sure = found.likeness > _EXACT or (sighting.fitted or 0) < 0
        pixels = sighting.pixels
        is_sure |= abs(sighting.resized) < max(_RESIZED / 3, 1 / pixels) and (
            found.likeness > (CLOSE + _EXACT) / 2 or (pixels < _TINY and found.is_covered)
        )
        is_wired = found.unwired < UNWIRED / 2 or sighting.pattern.framed
        is_attached = is_leaning(sighting, found)
        if not (is_sure and is_wired) or sighting.is_letter or is_attached:
            return False
    return (
        found.borrowed < BORROWED and sighting.worded and abs(stretch_of(sighting)) < STRETCHED / 2
    )


def _is_flawed(found: Difference) -> bool:
    return found.lack > _LACK or found.marked > _EXCESS or min(found.lack, found.marked) > _MOVED


def _is_suspect(sighting: Sighting, found: Difference, scale: Scale) -> bool:
    """Whether it differs by more than ink that lies on it, or is a few strokes among others."""
    standard = sighting.pattern.standard
    is_lost = found.is_covered and found.likeness < _LOST and not standard.rooms.any()
    is_other = max(found.lack, found.excess) > 2 * _MOVED or scale.is_resized(sighting) or is_lost
    is_loose = found.unwired > (UNWIRED if sighting.is_replica else _UNWIRED)
    is_part = standard.is_plain and (is_loose or is_leaning(sighting, found))
    return (found.likeness < CLOSE and is_other) or is_part


def _traits(
    sightings: Sequence[Sighting],
    found: Sequence[Difference],
    close: np.ndarray,
    standard: Standard,
) -> list[str]:
    """For each, what besides its ink sets it apart from the example's close copies."""
    pattern, traits = sightings[0].pattern, np.full(len(sightings), "", object)
    sizes, is_home = np.array([one.resized for one in sightings]), bool(sightings[0].expected)
    if standard.is_plain and close.sum() > 1:
        shades = np.array([one.shade for one in sightings])
        own = close & (np.abs(sizes) < _RESIZED / 3)
        traits[shades < _PALER * np.percentile(shades[own if own.any() else close], 70)] = "paler"
    usual = 0.0 if is_home else _usual(sizes[close]) if close.sum() > 1 else None
    is_sized = standard.is_plain or (is_chained(sightings[0]) and not sightings[0].plotted)
    if is_sized and usual is not None:
        blur = 0 if sightings[0].plotted else _BLUR / (standard.size * pattern.pixel)
        off = max(_RESIZED, blur)
        traits[sizes > usual + off], traits[sizes < usual - off] = "larger", "smaller"
    stretches = np.array([stretch_of(one) for one in sightings])
    if close.sum() > 1:
        for sign, trait in ((1, "wider"), (-1, "narrower")):
            some = (sign * stretches > STRETCHED) & [one.likeness > CLOSE for one in found]
            traits[some & (some.sum() > 1)] = trait
    hues = np.array([one.hue for one in sightings])
    same = np.abs(hues - hue_of(pattern.ink.color)) < _HUED
    if (same & close).sum() > 1 and abs(hue_of(pattern.ink.color)) > _HUED:  # Black says nothing.
        sectors = np.where(np.abs(hues) < _HUED, 6, np.rint(np.angle(hues) * 3 / np.pi) % 6)
        for sector, name in enumerate(
            ("red", "yellow", "green", "cyan", "blue", "magenta", "black")
        ):
            some = ~same & (sectors == sector)
            traits[some & ((some & close).sum() > 1)] = name
    traits[[one.is_part for one in sightings]] = "part of a larger symbol"
    for index, one in enumerate(sightings):
        if not one.worded:
            traits[index] = f"says {' '.join(one.words)}" if one.words else "without its words"
    return list(traits)


def _usual(sizes: np.ndarray) -> float | None:
    """The size of a plain symbol on this sheet, unless it is drawn at many."""
    near = np.abs(sizes[:, None] - sizes) < _RESIZED / 3
    own = np.abs(sizes) < _RESIZED / 3
    if own.sum() > 3 or (own.sum() > 1 and own.mean() > 0.4):
        return 0.0
    return float(sizes[near.sum(axis=1).argmax()]) if near.mean(axis=1).max() > 0.6 else None


def _flaw(found: Difference) -> str:
    both = min(found.lack, found.excess) > min(_LACK, max(found.lack, found.excess) / 4)
    return "other ink" if both else "less ink" if found.lack > found.excess else "more ink"


def hue_of(color: Sequence[float] | np.ndarray) -> complex:
    """Red is 1, and grey 0. It goes by the light that is taken away, so paleness is nothing."""
    taken = 255 - np.asarray(color, float)
    return complex(-(taken @ np.exp(2j * np.pi * np.arange(3) / 3)) / max(taken.max(), 1))
