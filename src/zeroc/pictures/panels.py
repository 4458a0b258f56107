"""Where a grid lies within a larger picture: inside margins, axes or a window."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from zeroc.pictures.colors import channels, pack
from zeroc.pictures.picture import ARC_PALETTE
from zeroc.pictures.region import Box
from zeroc.pictures.tiling import Care, Packed, Tiling, changes_in, commonest, tiling_of

_ARC = pack(np.array([(*color, 255) for color in ARC_PALETTE.values()], np.uint8))
_BLACK = _ARC[0]
_SMALLEST = 16


def grids_within(pixels: Packed, care: Care) -> list[Tiling]:
    """The grids that together are most of what a picture shows, the largest first."""
    found: dict[Box, Tiling] = {}
    for box in sorted(set(_panels(pixels)), key=lambda box: (-_area(box), box)):
        top, left, bottom, right = box
        rivals = [other for other in found if _overlap(box, other)]
        if any(_area(box) < 0.15 * _area(other) for other in found):
            continue
        window = pixels[top:bottom, left:right]
        tiling = tiling_of(window, care)
        exact = tiling_of(window, "exact") if care == "tolerant" else None
        if exact and (not tiling or exact.beats(tiling)):  # Small cells, or cells in a corner.
            tiling = exact
        if not tiling or len(np.unique(tiling.cells[1:-1, 1:-1])) < 2:  # It is a drawn box.
            continue
        if all(
            tiling.beats(found[one]) or _unframed(tiling, box, found[one], one) for one in rivals
        ):
            found = {other: one for other, one in found.items() if other not in rivals}
            found[box] = replace(tiling, rows=tiling.rows + top, columns=tiling.columns + left)
    if not found:
        return []
    share = max(  # A shadow or a gradient has many changes, but few in its leading bits.
        sum(_detail(view[a:c, b:d]) for a, b, c, d in found) / (_detail(view) + 1)
        for view in (pixels, pixels & np.uint32(0x80C0C0C0))
    )
    area = sum(map(_area, found)) / pixels.size
    return list(found.values()) if share > 0.3 or (share > 0.1 and area > 0.15) else []


def _unframed(inner: Tiling, box: Box, outer: Tiling, around: Box) -> bool:
    """Whether the two differ only by a thin frame that the outer one took for cells."""
    near = np.abs(np.subtract(box, around)).max() <= min(3, min(outer.pitch) / 3)
    return bool(near and np.allclose(inner.pitch, outer.pitch, rtol=0.02))


def _detail(pixels: Packed) -> int:
    return sum(int(np.count_nonzero(differs)) for differs in changes_in(pixels))


def _area(box: Box) -> int:
    return (box[2] - box[0]) * (box[3] - box[1])


def _overlap(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def _panels(pixels: Packed) -> Iterator[Box]:
    """The large rectangles that stand out from one of the commonest colours."""
    from scipy import ndimage

    colors, counts = np.unique(pixels[::3, ::3], return_counts=True)
    common = [i for i in np.argsort(-counts)[:5] if counts[i] >= 0.01 * counts.sum()]
    masks = [pixels != colors[i] for i in common]
    if (opaque := pixels >> 24 == 255).any() and not opaque.all():  # A window casts a shadow.
        masks.append(opaque)
    drawn = pixels != commonest(np.concatenate([pixels[-1], pixels[:, 0], pixels[:, -1]]))
    bridged = ndimage.minimum_filter(ndimage.maximum_filter(drawn, 5), 5)  # Lines may be gaps.
    for mask in [drawn, bridged, *(one for one in masks if (one != drawn).any())]:
        labels, count = ndimage.label(mask)
        if count > 20_000:
            continue
        windows = ndimage.find_objects(labels)
        for label, window in enumerate(windows, 1):
            if labels[window].size >= max(0.01 * labels.size, _SMALLEST**2):
                yield from _rectangle(labels[window] == label, window[0].start, window[1].start)
        if mask is drawn and count:
            yield from _without_text(pixels, labels, windows)


def _rectangle(piece: NDArray[np.bool_], top: int, left: int) -> Iterator[Box]:
    """The box between a piece's outermost long sides, which leaves out an axis's ticks."""
    rows, columns = (np.flatnonzero(piece.mean(axis=axis) > 0.55) for axis in (1, 0))
    if len(rows) and len(columns) and min(np.ptp(rows), np.ptp(columns)) >= _SMALLEST:
        box = top + rows[0], left + columns[0], top + rows[-1] + 1, left + columns[-1] + 1
        if _area(box) >= 0.6 * piece.size:
            yield int(box[0]), int(box[1]), int(box[2]), int(box[3])


def _without_text(pixels: Packed, labels: np.ndarray, windows: list) -> Iterator[Box]:
    """The box round all that is not smoothed lettering, for a grid of the page's own colour."""
    middle = pixels[1:-1, 1:-1]
    lone = (middle != pixels[:-2, 1:-1]) & (middle != pixels[2:, 1:-1])
    lone |= (middle != pixels[1:-1, :-2]) & (middle != pixels[1:-1, 2:])
    areas = np.bincount(labels.ravel())
    crisp = (np.bincount(labels[1:-1, 1:-1][lone], minlength=len(areas)) < 0.1 * areas)[1:]
    if crisp.any() and len(np.unique(pixels[np.append(False, ~crisp)[labels]])) > 16:
        boxes = np.array([(r.start, c.start, r.stop, c.stop) for r, c in windows])[crisp]
        top, left = (boxes[:, :2].min(axis=0) - 4).clip(min=0).tolist()
        bottom, right = np.minimum(boxes[:, 2:].max(axis=0) + 4, pixels.shape).tolist()
        yield top, left, bottom, right


def without_margins(tiling: Tiling) -> Tiling:
    """Leave out outer rows and columns that are of one colour, and no part of the grid."""
    cells = tiling.cells
    for side in (cells[0], cells[-1], cells[:, 0], cells[:, -1]):
        other = cells != side[0]
        if (side != side[0]).any() or not other.any():
            continue
        rows, columns = np.flatnonzero(other.any(axis=1)), np.flatnonzero(other.any(axis=0))
        inner = tiling.part(rows[0], columns[0], rows[-1] + 1, columns[-1] + 1)
        sure = _is_margin(side[0], tiling, inner)
        if sure is False:
            note = "took the plain cells round it for a margin"
            inner = replace(inner, assumed=note)
        if sure is not None:
            return without_margins(inner)
    return tiling


def _is_margin(color: np.uint32, whole: Tiling, inner: Tiling) -> bool | None:
    """True for a margin, False for what is more likely one than not, and None for cells."""
    cells, behind = inner.cells, commonest(inner.cells)
    rim = np.concatenate([cells[0], cells[-1], cells[:, 0], cells[:, -1]])
    kinds, side = len(np.unique(cells)), min(cells.shape)
    if behind == color or kinds < 2 or side < 2 or (rim == color).mean() > 0.4:
        return None
    outer, within = (np.append(t.rows[[0, -1]], t.columns[[0, -1]]) for t in (whole, inner))
    widths = np.abs(outer - within)
    pitches = np.repeat(whole.pitch, 2)
    misfit = np.abs(widths - np.round(widths / pitches).clip(min=widths > 0) * pitches)
    uneven = (misfit > whole.line + 0.9 * (pitches % 1 > 0)).any()
    if color in _ARC and behind in _ARC:
        # It is the background of one large object, or a border that the picture's edge cuts.
        wide = uneven and (widths > pitches + 1).any()
        return False if wide and behind == _BLACK and color not in cells and kinds > 4 else None
    paper = _neutral(color) and color not in _ARC
    if color in cells:
        return True if uneven and (paper or color == _BLACK) and side >= 6 else None
    if uneven and (_neutral(behind) or (paper and (side >= 6 or behind in _ARC))):
        return True
    likely = uneven or (paper and (_neutral(behind) or kinds > 3))
    return False if likely and side >= 6 else None


def _neutral(color: np.uint32) -> bool:
    return bool(np.ptp(channels(np.array([color]))[0, :3]) <= 24)
