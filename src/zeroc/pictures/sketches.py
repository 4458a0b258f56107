"""Signs that a picture's pixels are not the cells of a grid."""

import numpy as np
from numpy.typing import NDArray

from zeroc.pictures.picture import Picture


def is_blurred(rgb: NDArray[np.uint8]) -> bool:
    """Whether most changes of colour are ramps, as after a smooth enlargement."""
    light = rgb.sum(axis=2, dtype=int)
    slopes = [np.sign(np.diff(view, axis=0)) for view in (light, light.T)]
    ramps = sum(int((slope[1:] * slope[:-1] > 0).sum()) for slope in slopes)
    return ramps > 0.42 * sum(np.count_nonzero(slope) for slope in slopes)


def is_sketch(picture: Picture) -> bool:
    """Whether a large picture's strokes are smoothed, slanted or all thick, unlike a grid's."""
    if max(picture.shape) <= 64:
        return False
    ink = picture.cells != 0
    corners = jogs = outline = thin = 0
    for view in (np.rot90(ink, turns) for turns in range(4)):
        edge = view[1:] & ~view[:-1]
        long = edge[:, :-2] & edge[:, 1:-1] & edge[:, 2:]
        ending, starting = long[:, :-3] & ~edge[:, 3:-2], long[:, 3:] & ~edge[:, 2:-3]
        jogs += int((ending[1:] & starting[:-1]).sum() + (ending[:-1] & starting[1:]).sum())
        corners += int((edge[:, 1:] & ~edge[:, :-1]).sum())
        outline += int(edge.sum())
        thin += int((edge[:-1] & ~view[2:]).sum())
    thick = outline > max(200, 10 * thin, ink.sum() / 5, 6 * corners)
    return thick or jogs > max(3, 0.06 * corners) or _blends(picture) > max(8, 0.15 * outline)


def _blends(picture: Picture) -> int:
    """How many pixels beside plenty of background are a mixture of it and their next one."""
    if (picture.cells == 0).mean() < 0.6 or picture.cells.max() < 5:
        return 0
    count = 0
    for turns in range(4):
        cells, rgb = np.rot90(picture.cells, turns), np.rot90(picture.rgb, turns)
        at = (cells[:-2] == 0) & (cells[1:-1] != 0) & (cells[2:] != 0) & (cells[2:] != cells[1:-1])
        near, far = (rgb[1:-1][at] - rgb[:-2][at].astype(float), rgb[2:][at] - 1.0 * rgb[:-2][at])
        share = (near * far).sum(axis=1) / (far * far).sum(axis=1).clip(min=1)
        between = np.abs(near - share[:, None] * far).max(axis=1, initial=0) < 6
        count += int((between & (share > 0) & (share < 1)).sum())
    return count
