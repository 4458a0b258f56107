"""The outlines of matches in a drawing, at its working size."""

import cv2
import numpy as np

from zeroc.ink.planes import Points, mapped
from zeroc.ink.wires import Body
from zeroc.match.match import Match
from zeroc.pictures.region import Region


def body_of(match: Match) -> Body:
    """The example's own ink tells best where a symbol ends and its wires begin."""
    sighting = match.sighting
    if sighting and match.fit and not any(match.fit.costs.values()):
        rows, columns = np.nonzero(sighting.pattern.standard.hull)
        own, reach = _convex(columns + 1j * rows), sighting.pattern.outline
        return Body(mapped(sighting.pose, own), mapped(sighting.pose, reach))
    assert match.region
    return Body(outline_of(match.ink or match.region), outline_of(match.region))


def outline_of(region: Region) -> Points:
    return _convex(region.cells() @ np.array([1j, 1]))


def _convex(points: Points) -> Points:
    corners = cv2.convexHull(np.c_[points.real, points.imag].astype(np.int32))
    return np.asarray(corners.reshape(-1, 2) @ np.array([1, 1j]))
