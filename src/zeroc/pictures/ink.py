"""A drawing as dark ink on light paper. Ink is whatever differs from its own surroundings.

Black on white stays as it is. Dark paper is inverted, be it the whole page or a window on it, and
lines in light colours are darkened.
"""

from itertools import product

import cv2
import numpy as np

from zeroc.pictures.luminance import Gray
from zeroc.pictures.shown import Shown

_SAMPLE = 500_000
"""The pixels from which the tone of a page is judged."""
_DARK = 110
"""Paper below this luminance may carry light ink."""
_WINDOW = 200
"""A dark area that holds no square of this side, or of a third of the page's, is a filled shape."""
_LINE = np.ones((13, 13), np.uint8)
"""What this square does not fit into is a line, and the rest are its surroundings."""
_NEAR = np.ones((5, 5), np.uint8)
"""A line's blurred edge finds its middle within this square."""
_TILE, _MARGIN = 256, 16
_FAINTEST = 12
"""In levels of 255, as are the next. A fainter line on clean paper stays as it is."""
_HAIRLINE = 120
"""The least strength of a black line that is one pixel wide, and so may be spread over two."""
_LIFTED = 175
"""The strength that fainter lines are given."""
_VIVID = 80
"""On noisy paper, a line is lifted if a channel shows it this much better than luminance."""

_DOT, _DOTS, _DOTTED = 6, 300, 0.06
"""A page is dithered if it has so many dots of up to this side, with this share of its ink."""
_SCREEN = 1.5
"""The blur that joins the dots of a line, in pixels."""
_RULING = 3, 160
"""So many faint lines of this length through one tile are the paper's ruling, and stay faint."""

_STRENGTHS = np.arange(256)
_GAINS = np.maximum(
    1,
    np.interp(
        _STRENGTHS,
        [_FAINTEST, 1.5 * _FAINTEST, 0.85 * _HAIRLINE, _HAIRLINE],
        [0, _LIFTED, _LIFTED, _HAIRLINE],
    )
    / np.maximum(_STRENGTHS, 1),
)
_SIXTEENTHS = np.rint(16 * _GAINS).astype(np.uint8)


def ink_of(shown: Shown, clean: bool | None = None) -> Gray:
    """The page's luminance itself, if nothing needs to change.

    `clean` says whether it is free of noise, where that is known.
    """
    inverted = _dark_paper(shown.luma)
    gray = shown.luma if inverted is None else shown.luma ^ inverted
    clean = _is_clean(gray) if clean is None else clean
    if shown.rgb is None and not clean:
        return gray
    height, width = gray.shape
    for y, x in product(range(0, height, _TILE), range(0, width, _TILE)):
        top, left = max(0, y - _MARGIN), max(0, x - _MARGIN)
        box = top, left, y + _TILE + _MARGIN, x + _TILE + _MARGIN
        window = np.s_[top : box[2], left : box[3]]
        flips = None if inverted is None else inverted[window]
        luma = shown.luma[window] if flips is None else shown.luma[window] ^ flips
        if luma.min() == 255:
            continue
        channels = [] if shown.rgb is None else list(cv2.split(shown.colors(box)))
        if flips is not None:
            channels = [channel ^ flips for channel in channels]
        lifted = _lifted(luma, channels, clean)
        if lifted is not None:
            gray = gray.copy() if gray is shown.luma else gray
            gray[y : y + _TILE, x : x + _TILE] = lifted[y - top :, x - left :][:_TILE, :_TILE]
    return gray


def descreened(shown: Shown) -> Gray | None:
    """A scan of one bit whose greys became dots: without shading, and with whole lines."""
    sample = shown.luma[:: max(1, shown.luma.size // _SAMPLE)]
    black, grey = np.count_nonzero(sample < 40), np.count_nonzero(sample < 215)
    if shown.rgb is not None or not 0.7 * grey < black < sample.size / 2:
        return None
    ink = (shown.luma < 128).view(np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(ink)
    is_dot = stats[:, 2:4].max(axis=1) <= _DOT
    if is_dot.sum() < _DOTS or stats[is_dot, 4].sum() < _DOTTED * stats[1:, 4].sum():
        return None
    dots = is_dot[labels].view(np.uint8)
    shading = cv2.dilate(dots, np.ones((2 * _DOT + 1,) * 2, np.uint8))
    shading = cv2.morphologyEx(shading, cv2.MORPH_OPEN, np.ones((5 * _DOT + 1,) * 2, np.uint8))
    return np.asarray(cv2.GaussianBlur(shown.luma | (dots & shading) * 255, (0, 0), _SCREEN))


def _lifted(luma: np.ndarray, channels: list[np.ndarray], clean: bool) -> np.ndarray | None:
    """A tile whose lines are as dark as they are in their clearest channel, and none too faint."""
    channels = [one for one in channels if cv2.norm(one, luma, cv2.NORM_INF) > _FAINTEST]
    if not channels and not (clean and _has_faint_ink(luma)):
        return None
    plain = strength = cv2.morphologyEx(luma, cv2.MORPH_BLACKHAT, _LINE)
    for channel in channels:
        strength = cv2.max(strength, cv2.morphologyEx(channel, cv2.MORPH_BLACKHAT, _LINE))
    if clean:
        # The blurred edge of a dark shape is no faint line.
        darkest = cv2.subtract(cv2.add(luma, plain), cv2.erode(luma, _NEAR))
        gains = cv2.LUT(cv2.max(cv2.dilate(strength, _NEAR), darkest), _SIXTEENTHS)
        added = cv2.subtract(cv2.multiply(strength, gains, scale=1 / 16), plain)
        added[_ruling(strength, added)] = 0
    else:
        added = cv2.subtract(strength, plain)
        added[cv2.dilate(added, _NEAR) < _VIVID] = 0
    return cv2.subtract(luma, added) if added.any() else None


def _ruling(strength: np.ndarray, added: np.ndarray) -> np.ndarray:
    ruling, (least, length) = np.zeros(strength.shape, bool), _RULING
    lifted = (added > 0) & (strength < _HAIRLINE / 2)
    for axis, kernel in ((1, (1, length + 1)), (0, (length + 1, 1))):
        if np.count_nonzero(lifted.sum(axis=axis) > length / 2) < least:
            continue
        runs = cv2.morphologyEx(strength, cv2.MORPH_OPEN, np.ones(kernel, np.uint8))
        faint = (runs > 0) & (runs < _HAIRLINE / 2) & (added > 0)
        if np.count_nonzero(np.diff(faint.any(axis=axis), prepend=False)) >= 2 * least:
            ruling |= faint & (strength < 2 * runs.astype(int) + _FAINTEST)
    return ruling


def _has_faint_ink(luma: np.ndarray) -> bool:
    darkest = cv2.erode(luma, _NEAR)
    return bool(((darkest == luma) & (luma > 255 - _HAIRLINE) & (luma < 255 - _FAINTEST)).any())


def _is_clean(gray: Gray) -> bool:
    """Whether the paper is flat right up to the ink, as in no scan, photograph or JPEG."""
    rows = np.ascontiguousarray(gray[:: max(1, gray.size // _SAMPLE)])
    span = cv2.morphologyEx(rows, cv2.MORPH_GRADIENT, np.ones((1, 7), np.uint8))
    dips = cv2.morphologyEx(rows, cv2.MORPH_BLACKHAT, np.ones((1, 7), np.uint8))
    ripples = np.count_nonzero((dips > 0) & (span < _FAINTEST))
    return bool(ripples <= 0.02 * np.count_nonzero(span >= _FAINTEST))


def _dark_paper(luma: Gray) -> Gray | None:
    """255 where the paper is darker than its ink and 0 elsewhere, or None if it is so nowhere."""
    step = max(1, int((luma.size / _SAMPLE) ** 0.5))
    sample = np.ascontiguousarray(luma[::step, ::step])
    dark = np.count_nonzero(sample > 170) < sample.size / 2 and _skew(_departures(sample)) >= 0
    inverted = np.broadcast_to(np.uint8(255 * dark), luma.shape)
    windows = _windows(~sample if dark else sample, min(_WINDOW, min(luma.shape) // 3) // step)
    if windows is None:
        return inverted if dark else None
    # The sample tells where a window's edge is to within a step, and the pixels tell the rest.
    margin = np.ones((7, 7), np.uint8)
    inner, outer = (
        cv2.resize(grow(windows, margin), luma.shape[::-1], interpolation=cv2.INTER_NEAREST)
        for grow in (cv2.erode, cv2.dilate)
    )
    outer[cv2.morphologyEx(luma ^ inverted, cv2.MORPH_OPEN, _NEAR) >= 128] = 0
    return np.asarray((inner | outer) ^ inverted, np.uint8)


def _windows(sample: np.ndarray, side: int) -> np.ndarray | None:
    """As 255, the wide dark areas of a light page that have lighter ink or lie round it."""
    dark = (sample < _DARK).view(np.uint8)
    if side < 8 or cv2.blur(dark * np.uint8(255), (side, side)).max() < 200:
        return None
    cores = cv2.blur(dark * np.uint8(255), (side, side)) >= 200
    areas = cv2.medianBlur(dark, 9)
    departures, windows = _departures(sample), np.zeros_like(dark)
    for outline in cv2.findContours(areas, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, width, height = cv2.boundingRect(outline)
        at = np.s_[top : top + height, left : left + width]
        if not cores[at].any():
            continue
        area = np.zeros((height, width), np.uint8)
        cv2.drawContours(area, [outline], -1, (255,), cv2.FILLED, offset=(-left, -top))
        # A wide light area within it, such as a sheet on a desk, is paper of its own.
        square = np.ones((side, side), np.uint8)
        area[cv2.morphologyEx(1 - areas[at], cv2.MORPH_OPEN, square) > 0] = 0
        within = departures[at][cv2.erode(area, _LINE, borderValue=(0,)) > 0]
        inked = np.count_nonzero(within > _VIVID / 2)
        rim = sum(np.count_nonzero(edge) for edge in (area[0], area[-1], area[:, 0], area[:, -1]))
        surrounds = area.shape == dark.shape and rim > sum(dark.shape)
        if surrounds or (inked > max(side, within.size / 2000) and _skew(within) > 0):
            windows[at] |= area
    return windows if windows.any() else None


def _departures(sample: np.ndarray) -> np.ndarray:
    side = min(51, max(3, max(sample.shape) // 2 | 1))
    return np.asarray(sample.astype(np.float32) - cv2.medianBlur(sample, side))


def _skew(departures: np.ndarray) -> float:
    """Most pixels lie near the paper's tone and ink far from it, so the sign is the ink's."""
    return float((departures * departures * departures).mean())
