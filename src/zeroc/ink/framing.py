"""What the example's box itself says: a person draws it round the whole symbol, and little more."""

import cv2
import numpy as np

from zeroc.ink.planes import Mask, components, dilated, reached

_ROOM = 0.15, 0.3
"""The box has room for something if it leaves more on one side than on the other: by this share of
its longer side, or this of the side that runs that way."""
_LINK = 0.05
"""Dashes and pieces within twice this share of that side are one part. It hangs on the symbol by a
gap of at most thrice that."""


def boxed_in(known: Mask, loose: Mask, inside: Mask) -> Mask:
    """The `loose` ink for which the box was made larger than the `known` ink needs.

    A thin handle on a dashed link looks like lettering, but without it the box would be lopsided.
    """
    loose, found = loose & ~reached(loose, ~inside), np.zeros(known.shape, bool)
    if not (loose.any() and known.any()):
        return found
    side = max(cv2.boundingRect(inside.view(np.uint8))[2:])
    linked = reached(dilated(loose, _LINK * side), dilated(known, 2 * _LINK * side))
    loose &= linked
    labels = components(linked)[1] * loose
    for turn in range(4):
        box, own, parts = (np.rot90(one, turn) for one in (inside, known, labels))
        (top, bottom), (first, last) = (np.flatnonzero(x.any(axis=1))[[0, -1]] for x in (box, own))
        if first - top > bottom - last + min(_ROOM[0] * side, _ROOM[1] * (bottom - top)):
            found |= np.isin(labels, parts[: (top + bottom - last + first) // 2]) & loose
    return found
