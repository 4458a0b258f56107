"""The paths that spell a PDF's unpainted text.

A CAD program draws its letters with strokes. So that they can be searched, it puts the same words
before them, unpainted and in a font that fits only roughly.
"""

import numpy as np

from zeroc.pictures.pdf_objects import CLOSES, MOVE, Objects

_BEYOND = 0.6, 0.45
"""How far the strokes may reach beyond the text on each side, in sizes of its font, and at its end
also as a share of its length."""
_FILLED = 0.7, 0.6
"""The least shares of its length and its height that they cover."""
_GLYPH = 1.2, 0.4
"""No stroke of a letter is both wider and taller than this, in sizes of its font."""
_HABIT = 0.5
"""A program that does so does it with most of its text. Elsewhere a symbol follows by chance."""


def spelled(letters: np.ndarray, objects: Objects) -> tuple[np.ndarray, np.ndarray]:
    """The letters, with the boxes of the strokes that spell them; and the numbers of those paths.

    A line is the text objects that follow each other with no path between them.
    """
    before = dict(objects.texts.tolist())
    firsts = np.array([before.get(one, -1) for one in letters["object"].tolist()])
    some = np.flatnonzero(~letters["painted"] & (firsts >= 0) & (letters["em"] != 0))
    some = some[[not chr(min(code, 0x10FFFF)).isspace() for code in letters["code"][some].tolist()]]
    if not len(some) or not len(objects.points):
        return letters, np.zeros(0, int)
    firsts, leading, line = np.unique(firsts[some], return_index=True, return_inverse=True)
    origin, em = letters["origin"][some[leading]], letters["em"][some[leading]]
    top, left, bottom, right = letters["box"][some].T
    corners = np.array([left + 1j * top, right + 1j * bottom])
    corners = (corners - origin[line]) / em[line]
    low, high = _bounds(corners.ravel(), np.tile(line, 2), len(firsts))

    paths = objects.paths
    owner = (firsts.searchsorted(np.arange(len(paths)), "right") - 1).clip(0)
    path = np.arange(len(paths)).repeat(np.diff(paths["stop"], prepend=0))
    points = (objects.points - origin[owner[path]]) / em[owner[path]]
    least, most = _bounds(points, path, len(paths))
    further = _BEYOND[0] + (high - low) * [_BEYOND[1], 0]
    fits = ((least > low[owner] - _BEYOND[0]) & (most < (high + further)[owner])).all(axis=1)
    subpath = np.cumsum(objects.kinds % CLOSES == MOVE)  # One path may draw a whole word.
    spans = np.diff(_bounds(points, subpath, subpath[-1] + 1), axis=0)[0]
    fits[path[(spans > _GLYPH).all(axis=1)[subpath]]] = False
    first = firsts[owner].clip(max=len(paths) - 1)
    for paint in ("stroke", "fill", "width"):
        fits &= (paths[paint] == paths[paint][first]).reshape(len(paths), -1).all(axis=1)
    misfits = np.append(0, (~fits).cumsum())
    fits &= (np.arange(len(paths)) >= firsts[owner]) & (misfits[1:] == misfits[first])

    start, stop = _bounds(points[fits[path]], owner[path][fits[path]], len(firsts))
    is_spelled = (stop - start > _FILLED * (high - low) - 0.1).all(axis=1)
    if is_spelled.mean() < _HABIT:
        return letters, np.zeros(0, int)
    some, corners, line = (one[..., is_spelled[line]] for one in (some, corners, line))
    pens = paths["width"][firsts[line]] / 2 + 0.5
    shares = (np.sort(corners.real, axis=0) - low[line, 0]) / (high - low)[line, 0].clip(1e-6)
    along = start[line, 0] + shares * (stop - start)[line, 0]
    corners = np.vstack([along + 1j * side[line, 1] for side in (start, stop)])
    corners = corners * em[line] + origin[line]
    letters = letters.copy()
    letters["stroked"][some] = True
    sides = [end(part, axis=0) for end in (np.min, np.max) for part in (corners.imag, corners.real)]
    letters["box"][some] = np.column_stack(sides) + pens[:, None] * [-1, -1, 1, 1]
    return letters, np.flatnonzero(fits & is_spelled[owner])


def _bounds(points: np.ndarray, owners: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The least and the greatest x and y of each owner's points."""
    low, high = np.full((2, count), np.inf), np.full((2, count), -np.inf)
    for side, values in enumerate((points.real, points.imag)):
        np.minimum.at(low[side], owners, values)
        np.maximum.at(high[side], owners, values)
    return low.T, high.T
