"""Ink that lies on an example by chance, as its copies on the same page show.

A label may touch the symbol, and the number of a pin may stand in its box. A hook or an arrow that
tells the example from commoner relatives is no such ink: it stays within the box, and the relatives
agree among themselves at its place.
"""

from collections.abc import Sequence

import numpy as np

from zeroc.concepts.ink import DETAIL, FAINT, FOREIGN, LEAD, OWN, WORD
from zeroc.ink.capture import Capture
from zeroc.ink.comparison import BORROWED
from zeroc.ink.planes import (
    INKED,
    Mask,
    Patch,
    components,
    dilated,
    hull,
    reached,
    similarity,
    spans_of,
)
from zeroc.ink.sheet import Sheet
from zeroc.ink.sighting import Sighting, factor_of

_VOTERS = 2, 25
"""The fewest and the most, apart from the example."""
_DECLINE, _RESIZED = 0.15, 0.1
"""A voter is at most this much less alike than the best, and this much off in size."""
_TILTED = 0.1
"""And so many radians off a quarter turn."""
_LACKS = 0.5
"""Ink is absent where a place has less than this share of its darkness."""
_TWIN = 0.85
"""A place that has this share of a piece of ink has that piece."""
_OTHER = 0.15
"""A place has other ink at a piece if that comes to this share of it."""
_GAP = 0.06
"""Letters within twice this share of the box are of one word."""
_SPECK = 6
"""Dust on a scanner's glass spans no more pixels."""
_INTRUDES = 0.25
"""Ink that joins the symbol from outside is in doubt for this share of the box."""
_MOST = 0.5
"""No more of the symbol's ink is there by chance."""


def may_be_spoiled(capture: Capture, roles: np.ndarray, text: Mask) -> bool:
    """Whether some of the symbol's ink looks like lettering, or other ink touches it."""
    own = _own(capture, roles)
    foreign = capture.ink & capture.inside & (roles == FOREIGN) & dilated(own, 1)
    return bool((own & text).any() or foreign.any())


def without_incidental(
    capture: Capture, roles: np.ndarray, text: Mask, sheet: Sheet, sightings: Sequence[Sighting]
) -> Patch | None:
    """The capture's darkness without such ink, if any lies on the symbol."""
    views = np.array([_view(one, capture, sheet) for one in _voters(sightings, capture)])
    if len(views) < _VOTERS[0]:
        return None
    darkness, slack, own = capture.darkness, max(1, 0.7 * capture.zoom), _own(capture, roles)
    shared, least = np.sort(views, axis=0)[(len(views) - 1) // 2], _LACKS * darkness.clip(max=1)
    has = np.array([dilated(view, slack) > least for view in views])
    others = (np.abs(views - shared) > INKED) & ~dilated(capture.ink & ~text, slack)
    absent = capture.ink & (shared < least) & (has.mean(axis=0) <= 0.5)
    # A wire that most copies lack goes, but not what it leads to, such as a wiper's arrow.
    leads = capture.ink & (roles == LEAD)
    gone = absent & leads & (_mostly(absent, leads, capture.inside) | hull(own))
    absent &= ~leads | text
    on = absent & dilated(own, 2 * slack) & capture.inside
    gap = max(2 * slack, _GAP * capture.side)
    for reach in (slack, gap):
        labels = components(dilated(absent, reach))[1] * absent
        for piece in (labels == label for label in np.unique(labels[on])):
            is_unique = (has[:, piece & on].mean(axis=1) < _TWIN).all()
            is_lettering = text[piece & on].mean() > 0.5
            leaves = (piece & ~capture.inside).any()
            other = others[:, dilated(hull(piece), gap)].sum(axis=1).mean()
            if is_lettering and is_unique:
                gone |= piece & (leaves or other > _OTHER * piece.sum())
            elif is_lettering or is_unique or capture.inside[piece].mean() < 0.5:
                gone |= piece & (leaves and reach == slack)
    if not gone.any() or (gone & own).sum() > _MOST * own.sum():
        return None
    kept = dilated(absent & own & ~dilated(gone, slack) | (roles == WORD), slack)
    renewed = dilated(hull(own) & (gone & ~leads).any() | gone, 2 * slack) & ~kept
    return np.where(renewed, np.minimum(shared, dilated(darkness, slack)), darkness)


def intruding(capture: Capture, roles: np.ndarray) -> Mask:
    """What was taken for the symbol's, and hangs on other ink that comes into the box."""
    own, side = _own(capture, roles), capture.side
    other = capture.ink & ~capture.inside & (roles != LEAD)
    ink = capture.ink & ~dilated(capture.ink & (roles == LEAD), 1) | own
    tied, near = reached(ink, other) & own, other
    rows, columns = np.indices(own.shape)
    central = np.exp(-4 * np.hypot(rows - len(own) / 2, columns - own.shape[1] / 2) / side)
    labels = components(own)[1]
    main = labels == np.bincount(labels[own], central[own], 1).argmax()
    for _ in range(round(_INTRUDES * side)):
        near = dilated(near, 1.5) & ink
    return np.asarray(tied & (near | ~main))


def without_specks(capture: Capture, roles: np.ndarray) -> Patch | None:
    """The capture's darkness without the dabs that lie clear of the symbol, if it has any."""
    own = _own(capture, roles)
    labels, spans = spans_of(capture.ink)
    dabs = own & (spans <= _SPECK * capture.zoom)[labels]
    specks = dabs & ~reached(dabs, hull(own & ~dabs))
    if not 0 < specks.sum() < _MOST * own.sum():
        return None
    return np.where(dilated(specks, capture.zoom + 1), np.float32(0), capture.darkness)


def _mostly(absent: Mask, leads: Mask, inside: Mask) -> Mask:
    """The leads that are absent for most of their way in the box, and do not merely turn sooner."""
    count, labels = components(dilated(leads, 1))
    lacked, whole = (np.bincount(labels[leads & inside & x], None, count) for x in (absent, leads))
    return np.asarray((2 * lacked > whole)[labels])


def _own(capture: Capture, roles: np.ndarray) -> Mask:
    return np.asarray(np.isin(roles, (OWN, DETAIL, FAINT)) & capture.ink)


def _voters(sightings: Sequence[Sighting], capture: Capture) -> list[Sighting]:
    some = [
        one
        for one in sightings
        if not capture.holds(one.centre)
        and abs(one.resized) < _RESIZED
        and abs(np.angle(factor_of(one.pose) ** 4)) < 4 * _TILTED
        and one.difference(one.pattern.standard).borrowed < BORROWED
    ]
    return [one for one in some[: _VOTERS[1]] if one.likeness > some[0].likeness - _DECLINE]


def _view(sighting: Sighting, capture: Capture, sheet: Sheet) -> Patch:
    """A place and its surroundings, as the capture would show them."""
    pattern = sighting.pattern
    shift = (pattern.shape[0] - len(capture.ink)) / 2 * (1 + 1j)
    # The incidental ink has stretched and tilted the alignment, and a copy is neither.
    turn = 1j ** round(np.angle(factor_of(sighting.pose)) / (np.pi / 2))
    rigid = similarity(pattern.pixel * turn, sighting.centre, np.linalg.det(sighting.pose) < 0)
    pose = rigid @ similarity(1, shift - pattern.standard.centre)
    patch = sheet.patch(pose, capture.ink.shape)[0]
    return patch / np.float32(pattern.standard.contrast(sighting.patch))
