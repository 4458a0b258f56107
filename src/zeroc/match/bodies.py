"""The outlines of matches in a drawing, at its working size."""

import numpy as np

from zeroc.ink.planes import convex, mapped
from zeroc.ink.wires import Body
from zeroc.match.match import Match


def body_of(match: Match) -> Body:
    """The example's own ink tells best where a symbol ends and its wires begin."""
    sighting = match.sighting
    if sighting and match.fit and not any(match.fit.costs.values()):
        rows, columns = np.nonzero(sighting.pattern.standard.hull)
        own, reach = convex(columns + 1j * rows), sighting.pattern.outline
        return Body(mapped(sighting.pose, own), mapped(sighting.pose, reach))
    assert match.region
    return Body.around(match.ink or match.region, match.region)
