"""What the copies share is the symbol: they outvote the doubtful ink in the example's box."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from zeroc.concepts.ink import FAINT, FOREIGN, LEAD, OWN
from zeroc.ink.comparison import Standard
from zeroc.ink.dust import dabs_in
from zeroc.ink.pattern import Pattern
from zeroc.ink.planes import Mask, Patch, components, dilated, enclosed, hull, reached
from zeroc.ink.sighting import Sighting

_VOTERS = 3, 24
"""The fewest and the most. The example itself may be one."""
_DECLINE, _ALIKE = 0.02, 0.76
"""A voter is off by at most this, and thrice what the third best is; and is at least this alike."""
_FEW = 0.3
"""A lead or a faint stroke that this share of the copies lack is no part of the symbol."""
_CLUTTERED = 0.1
"""If this share of the ink on a symbol is doubtful, as on hatching, so is all the rest."""
_DARK = 0.75
"""Ink of this darkness is drawn with the symbol's own pen."""
_STRAY = 0.25
"""A piece beside the symbol that no other copy has is dropped, up to this share of the ink."""
_COVERS = 0.5
"""Ink that is this much darker than the example's covers it."""
_LETTER, _ARMS = 22, 0.2
"""Only its wire tells a loop from a letter, unless it has more pixels and this share outside."""


def consensus(sightings: Sequence[Sighting]) -> Standard:
    """The standard of some sightings of one pattern."""
    ranked = sorted(sightings, key=lambda one: -one.likeness)[: _VOTERS[1]]
    third = ranked[: _VOTERS[0]][-1].likeness
    least = max(_ALIKE, third - _DECLINE - 2 * (1 - third))
    voters = tuple(one for one in ranked if one.likeness > least)
    pattern = sightings[0].pattern
    return _standard(pattern, voters) if len(voters) >= _VOTERS[0] else pattern.standard


@lru_cache(64)
def _standard(pattern: Pattern, voters: tuple[Sighting, ...]) -> Standard:
    own = pattern.standard
    roles = own.roles.copy()
    seen = [own.normalised(one.patch) for one in voters]
    lacks = np.array([own.lacking(one) for one in seen])
    specks = _specks(pattern, seen, lacks)
    sure = own.ridge & (roles == OWN)
    whole = (lacks & sure).sum(axis=(1, 2)) < 0.04 * sure.sum()
    # A dark hook beside the symbol is in doubt only because it looks like a letter.
    hooks = (roles == FAINT) & (own.darkness > _DARK) & ~hull(sure if sure.any() else own.hull)
    doubtful = own.ridge & own.hull & np.isin(roles, (FOREIGN, FAINT)) & ~hooks
    cluttered = doubtful.sum() > _CLUTTERED * (own.ridge & own.hull).sum()
    lacks = lacks[whole] if whole.sum() >= _VOTERS[0] and not cluttered else lacks
    absent = lacks.mean(axis=0)
    chance = (roles == LEAD) | (roles == FAINT) & (cluttered | ((~lacks).sum(axis=0) < 2))
    gone = (absent > _FEW) & chance | (absent > 0.5) & cluttered
    gone |= _strays(sure, lacks.sum(axis=0) >= len(lacks) - 1) | specks
    gone |= (roles == LEAD) & _needs_no_lead(pattern)
    roles[dilated(gone & own.ridge, own.pen / 2) & ~dilated(own.ridge & ~gone, own.pen / 2 - 1)] = (
        FOREIGN
    )
    roles[gone & own.ridge] = FOREIGN
    if np.array_equal(roles[own.ridge], own.roles[own.ridge]) or not (roles == OWN).any():
        return own
    return Standard(own.darkness, roles, own.inside, own.free, own.worded)


def _specks(pattern: Pattern, seen: Sequence[Patch], lacks: Mask) -> Mask:
    """The dabs on a dusty scan's example that no other copy has, unless other ink lies there."""
    own = pattern.standard
    if not pattern.ink.dust:
        return np.zeros(pattern.shape, bool)
    side = min(pattern.ink.dust / pattern.pixel, pattern.side / 2)
    darkest = dilated(own.darkness, own.slack) + _COVERS
    covered = np.array([dilated(one.clip(max=1) > darkest, side) for one in seen])
    dabs = dabs_in(own.ridge & own.core & (lacks.mean(axis=0) > _FEW), side)
    unique = ((~lacks & ~covered).sum(axis=0) < 2) & (lacks.mean(axis=0) > 0.5)
    return reached(dabs, dabs & unique)


def _needs_no_lead(pattern: Pattern) -> bool:
    """Whether it is a loop with arms, like a switch in a plan, which may stand unwired."""
    own = pattern.standard
    if own.leads != 1 or own.size * pattern.pixel < _LETTER:
        return False
    loop = hull(own.rooms | enclosed(own.darkness < _DARK) & own.hull)  # Blur all but fills some.
    arms = own.core & ~dilated(loop, 2 * own.pen + 2)
    return bool(loop.any() and arms.sum() > _ARMS * own.core.sum())


def _strays(ink: Mask, absent: Mask) -> Mask:
    """The ink that other copies lack, where it lies outside the rest and is little."""
    labels = components(dilated(ink & absent, 1))[1] * (ink & absent)
    within = np.unique(labels[dilated(hull(ink & ~absent), 1)])
    outer = np.bincount(labels[~hull(ink & ~absent)], minlength=labels.max() + 1)
    areas = np.bincount(labels.ravel())
    strays = (labels > 0) & (~np.isin(labels, within) | (outer > 0.8 * areas)[labels])
    return strays & (strays.sum() < _STRAY * ink.sum())
