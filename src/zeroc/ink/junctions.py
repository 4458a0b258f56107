"""Where an example's lead meets its wire: at a dot or a corner, which lie in its box by chance."""

from functools import partial

import numpy as np

from zeroc.ink.planes import (
    Mask,
    Patch,
    Run,
    components,
    depth,
    dilated,
    reached,
    rim,
    spans_of,
    straight_runs,
)

_RADIUS = 0.9, 3.5
"""The least and the greatest radius of a dot, in pens."""
_MOST = 0.6
"""The symbol has more ink than this share of the dot's. Else the dot may be the symbol."""
_ERASED = 0.25
"""Less of its ink lies level with a dot. A blot where a letter meets its frame has more."""
_THIN = 0.55
"""A stroke that meets a dot is less than this share of it wide. A mere corner is not so thick."""


def short_leads(
    darkness: Patch, ink: Mask, known: Mask, margin: int, within: int, pen: float
) -> list[Run]:
    """The strokes that come straight in from a junction at about the edge of the box.

    The box lies `margin` within the patch, and they are sought from so much `within` that. The
    wires that come from further out are `known`.
    """
    inside, inner = (_window(ink.shape, one) for one in (margin, margin + within + 1))
    wires = reached(ink & ~inner, ~_window(ink.shape, max(1, margin - within)))
    band = reached(wires & inside & ~known, rim(ink.shape, margin))
    labels, spans = spans_of(band)
    stems = band & (spans <= within + _RADIUS[1] * pen)[labels]
    if not stems.any():
        return []
    runs = straight_runs(darkness, ink & (stems | inner), margin + within, max(within, 2 * pen))
    return list(filter(_is_wire, runs))


def stubs(darkness: Patch, ink: Mask, known: Mask, margin: int, pen: float) -> list[Run]:
    """The wires that a tight box cuts off close to the symbol.

    Each crosses all the `margin` and ends in a T. The side of a neighbour ends in a corner.
    """
    near, found = dilated(ink, 1) & _window(ink.shape, margin), []
    for run in filter(_is_wire, straight_runs(darkness, ink, 1, margin + 1)):
        way = (run.stop - run.start) / abs(run.stop - run.start)
        at = np.rint(run.stop + way * (pen + 2) * np.array([0, 1j, -1j]) - way)
        rows, columns = np.clip([at.imag, at.real], 0, np.c_[ink.shape].T - 1).astype(int)
        found += [run] * bool(near[rows, columns].all() and not known[rows[0], columns[0]])
    return found


def _is_wire(run: Run) -> bool:
    """Whether it is level or upright, and ends."""
    return not run.crosses and bool(np.cos(4 * np.angle(run.stop - run.start)) > 0.9)


def _window(shape: tuple[int, ...], inset: int) -> Mask:
    window = np.zeros(shape, bool)
    window[inset:-inset, inset:-inset] = True
    return window


def undotted(darkness: Patch, own: Mask, wires: Mask, margin: int, pen: float) -> Patch:
    """With a straight lead in place of each such junction. `wires` is all other ink."""
    darkness, depths = darkness.copy(), depth(own | wires)
    count, labels = components(depths > _RADIUS[0] * pen)
    for core in (labels == label for label in range(1, count)):
        radius = float(depths[core].max())
        dot = dilated(core & (depths > radius - 0.3), radius + 0.5)
        is_round = np.ptp(np.nonzero(core), axis=1).max() < 2 * radius < 2 * _RADIUS[1] * pen
        if is_round and (own & ~dot).sum() > _MOST * (own & dot).sum() > 0:
            for turn in range(4):
                turned = partial(np.rot90, k=turn)
                masks = turned(dot), turned(own & ~dot), turned(wires)
                _straighten(turned(darkness), *masks, margin, 2 * radius - 1)
    return darkness


def _straighten(
    darkness: Patch, dot: Mask, own: Mask, wires: Mask, margin: int, side: float
) -> None:
    """If the dot lies at the top of the box, on an upright stem, and a wire leaves it sideways."""
    rows, columns = np.nonzero(dot)
    (top, below), (left, right) = ((one.min(), one.max() + 1) for one in (rows, columns))
    if not 0 < top < margin + side or left < 1 or below + side >= len(dot) or right >= dot.shape[1]:
        return
    if not (own | wires)[below : below + round(side / 4), round(columns.mean())].all():
        return
    body = reached(own, np.indices(own.shape)[0] > below + side)
    stem = (own | wires)[below, left:right].sum()
    wire = max(wires[top:below, column].sum() for column in (left - 1, right))
    is_beyond = own[: top + 1].sum() + body[:below].sum() < max(side**2, 0.15 * own.sum())
    is_beyond &= own[:below].sum() < max(2 * side**2, _ERASED * own.sum())
    if is_beyond and body.any() and 0 < min(stem, wire) <= max(stem, wire) < _THIN * side:
        darkness[:below] = darkness[below] * dilated(body | dilated(dot, 1), 1)[below]
