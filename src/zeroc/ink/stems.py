"""The stem by which a closed symbol hangs on its wire, as a ground or a supply does.

The wire may go on straight, turn a corner or meet a junction's dot within the example's box. The
stem is a lead whichever it does, and what follows is no part of the symbol.
"""

import cv2
import numpy as np

from zeroc.concepts.ink import FAINT, FOREIGN, LEAD, OWN
from zeroc.ink.planes import Mask, dilated, enclosed, hull, reached, rim

_THIN = 1.6
"""A stem is at most so many pens wide."""
_SHORTEST = 0.1
"""And at least this share of the symbol's loops long."""


def mark_stems(roles: np.ndarray, ink: Mask, margin: int, pen: float) -> None:
    """The box lies `margin` within the patch."""
    own = ink & np.isin(roles, (OWN, FAINT))
    loops = enclosed(~(own | ink & hull(dilated(own, 1))))
    if loops.sum() < pen**2:
        return
    bulk = dilated(loops, pen + 1)
    wires = reached(ink & ~bulk, rim(ink.shape))
    for turn in range(4):
        _mark_upper(np.rot90(roles, turn), np.rot90(wires, turn), np.rot90(bulk, turn), margin, pen)


def _mark_upper(roles: np.ndarray, wires: Mask, bulk: Mask, margin: int, pen: float) -> None:
    left, top, width, height = cv2.boundingRect(bulk.astype(np.uint8))
    axis, half = left + width // 2, round(_THIN * pen + 1)
    if top <= margin or not half <= axis < wires.shape[1] - half:
        return
    strip = wires[:top, axis - half : axis + half + 1]
    widths = strip.sum(axis=1)
    is_thin = (widths > 0) & (widths <= _THIN * pen + 1) & ~strip[:, 0] & ~strip[:, -1]
    start = top - 2  # A stem widens where it meets the loop.
    end = int(np.flatnonzero(np.append(True, ~is_thin[:start]))[-1])
    if top - end <= max(pen, _SHORTEST * max(width, height)):
        return
    stem, aside = np.zeros((2, *wires.shape), bool)
    stem[end:top, axis - half : axis + half + 1] = strip[end:]
    aside[:top] = rim(wires.shape, margin - 1)[:top]
    aside[:, axis - half + 1 : axis + half] = False
    beyond = reached(wires & ~stem & (np.arange(len(wires)) < top - 1)[:, None], dilated(stem, 1))
    own = cv2.boundingRect((beyond & (roles == OWN)).astype(np.uint8))[2:]
    if end <= margin:
        roles[stem] = LEAD
    elif (beyond & aside).any() and max(own) <= width:
        roles[beyond], roles[stem] = FOREIGN, LEAD
