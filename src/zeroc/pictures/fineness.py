"""How finely a vector page is rendered: at its nominal size, unless its details need another."""

from collections import Counter
from collections.abc import Callable

import cv2
import numpy as np

from zeroc import limits
from zeroc.errors import LimitError, ZeroCError
from zeroc.pictures.luminance import Gray
from zeroc.pictures.shown import Shown

Render = Callable[[int, int], Shown]
"""Gives a page at a height and a width."""

_COARSE, _FINE = 13, 34
"""A page whose details are smaller than the first, in pixels, is rendered to make them the second.
A letter of 2.5 mm has 30 at 300 dpi. On a page of A5 or more, they must be half as large."""
_TRIAL = 3000
"""The pixels along the part of a page that is measured. A smaller page is enlarged to be."""
_MESH = 300
"""A piece of ink with so many holes is cross-hatching, whose cells are no details."""
_ENLARGED = 70_000_000
"""No page is enlarged beyond so many pixels, which are those of an A1 sheet at 300 dpi."""


def rendered_finely(render: Render, height: int, width: int, source: str) -> Shown:
    zoom = min(1, largest_zoom(height, width, source))
    shown = rendered(render, height, width, zoom)
    detail = _detail(shown.luma)
    if zoom < 1 and detail < _COARSE:
        raise LimitError(
            f"{source}: it is too large to be read finely enough, as a page is limited to"
            f" {limits.PAGE_PIXELS:,} pixels; plot it on several sheets"
        )
    if (trial := _TRIAL / max(height, width)) > 2.5 and not _FINE < detail < np.inf:
        detail = _detail(rendered(render, height, width, trial).luma) / trial
    zoom = min(
        _FINE / detail, (_ENLARGED / height / width) ** 0.5, largest_zoom(height, width, source)
    )
    return (
        rendered(render, height, width, zoom)
        if detail < _COARSE / (1 + (trial < 1.25)) and zoom > 1.5
        else shown
    )


def rendered(render: Render, height: int, width: int, zoom: float) -> Shown:
    return render(max(1, round(height * zoom)), max(1, round(width * zoom)))


def largest_zoom(height: int, width: int, source: str) -> float:
    """At which a page stays within the limits."""
    if height < 1 or width < 1:
        raise ZeroCError(f"{source}: the picture has no pixels")
    if max(height, width) > limits.NOMINAL_SIDE:
        raise LimitError(
            f"{source}: {height:,}×{width:,} pixels; the limit for a page is"
            f" {limits.NOMINAL_SIDE:,} along a side"
        )
    return 0.999 * min(
        (limits.PAGE_PIXELS / height / width) ** 0.5, limits.PAGE_SIDE / max(height, width)
    )


def enlargement(luma: Gray) -> float:
    """By which the details of a rendering would be as large as those of a usual sheet."""
    detail = _detail(luma)
    return _FINE / detail if detail < np.inf else 1.0


def _detail(luma: Gray) -> float:
    """The size that three in four outlines, such as letters and loops, do not exceed."""
    top, left = (max(0, (side - _TRIAL) // 2) for side in luma.shape)
    middle = np.ascontiguousarray(luma[top : top + _TRIAL, left : left + _TRIAL])
    ink = (cv2.absdiff(middle, int(np.median(middle[::9, ::9]))) > 60).view(np.uint8)
    sizes = []
    outlines, tree = cv2.findContours(ink, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    owners = tree[0, :, 3].tolist() if outlines else []
    holes = Counter(owners)
    for outline, owner in zip(outlines, owners, strict=True):
        sides = cv2.boundingRect(outline)[2:]
        is_thin = cv2.contourArea(outline) < 0.5 * sides[0] * sides[1]
        if min(sides) > 2 and (holes[owner] < _MESH if owner >= 0 else is_thin):
            sizes.append(max(sides))
    return float(np.percentile(sizes, 75)) if len(sizes) > 7 else np.inf
