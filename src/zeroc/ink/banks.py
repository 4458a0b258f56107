"""The neighbours of an example that stands in a bank, as one resistor does among others."""

import numpy as np

from zeroc.ink.planes import Mask, depth, dilated, hull, reached

_SLIT = 0.6
"""The gap between two frames is less deep than this share of a room."""
_OBLONG = 1.5
"""A frame is so many times as long as it is wide. Beside a ring, letters would pass for one."""
_WHOLE = 0.85
"""The share of a frame's side along which its neighbour's runs."""
_NEAR = 2.5
"""So many pens from it, at most."""


def flanking(ink: Mask, holes: Mask, inside: Mask, pen: float) -> Mask:
    """All that lies beside a frame, on each side where a like one stands that the box cuts off."""
    depths, flanks = depth(holes), np.zeros_like(ink)
    if depths.max() <= pen / 2:
        return flanks
    frame = dilated(hull(reached(holes, depths > _SLIT * depths.max())), pen)
    for turn in range(4):
        seen, box, own, flank = (np.rot90(one, turn) for one in (ink, inside, frame, flanks))
        rows, columns = (np.flatnonzero(own.any(axis=axis)) for axis in (1, 0))
        top, edge, reach = rows[0], box.any(axis=1).argmax(), round(pen) + 1
        near = seen[max(0, top - round(_NEAR * pen)) : max(0, top - 1), columns]
        has_side = len(columns) > _OBLONG * len(rows) and near.any(axis=0).mean() > _WHOLE
        # Its two ends leave the box, level with those of the frame.
        ends = (
            seen[max(0, edge - reach) : top - reach, max(0, at - reach) : at + reach]
            for at in (columns[0] + reach // 2, columns[-1] - reach // 2)
        )
        flank[:top] |= has_side and all(len(one) and one.any(axis=1).all() for one in ends)
    return flanks
