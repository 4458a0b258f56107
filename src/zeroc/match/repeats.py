"""A layout without ink borrows that of its surest fit, since a sheet draws a symbol in one way.

So a copy that is too faint or too crowded for the layout in a scan is still found.
"""

from collections.abc import Sequence

import numpy as np

from zeroc.concepts.figure import Figure, Stroke
from zeroc.concepts.ink import OWN, Ink
from zeroc.ink.capture import Capture
from zeroc.ink.pattern import Pattern
from zeroc.ink.planes import box_holds, similarity
from zeroc.ink.sighting import Sighting, Survey
from zeroc.ink.weighing import TYPICAL, weigh
from zeroc.match.copies import INK, noted, posed, verify
from zeroc.match.scene import Scene
from zeroc.packs.pack import Fit

_SURE = -2.0
"""The energy of a fit that may lend its ink."""
_AGREED = 0.6
"""The layout must find this share of the copies by itself. Otherwise they are something else."""
_REPEATED = -0.5
"""The energy of a copy that the layout misses. It ranks below most that the layout finds."""
_RESIZED = 0.1
"""A copy of another size is another symbol."""
_WEIGHT = 0.5
"""That of a lent part. A pattern would draw one of full weight in where the ink lacks it."""
_PAPER = 2
"""The pixels round a fit that are kept with its ink."""


def with_repeats(figure: Figure, fits: Sequence[Fit], scene: Scene) -> list[Fit]:
    """The fits, and one more at each copy of the best that they miss."""
    found = [one for one in fits if one.energy < 0]
    sure = [one for one in found if one.energy < _SURE]
    if len(sure) < TYPICAL or scene.picture.is_plotted:  # Vectors do not fade.
        return list(fits)
    best = min(sure, key=lambda one: one.energy)
    pattern, corner = _lent(best, figure, scene)
    sightings = Survey(scene.sheet, pattern, 1).search().sightings
    verify(noted(sightings, scene), scene)
    weighed = zip(sightings, weigh(sightings), strict=True)
    same = [one for one, weight in weighed if weight.energy < 0 and abs(one.resized) < _RESIZED]
    new = [one for one in same if not any(box_holds(fit.box, one.centre) for fit in found)]
    if len(same) - len(new) < max(TYPICAL, _AGREED * len(same)):
        return list(fits)
    return [*fits, *(_moved(best, one, corner, scene) for one in new)]


def _lent(fit: Fit, figure: Figure, scene: Scene) -> tuple[Pattern, complex]:
    """The ink along a fit's parts, and where its frame lies on the page."""
    top, left, bottom, right = np.add(fit.box, [-_PAPER, -_PAPER, _PAPER, _PAPER]).tolist()
    capture = Capture(scene.sheet, (top, left, bottom, right))
    darkness = capture.darkness[capture.window]
    strokes = {
        name: Stroke(tuple(map(tuple, (path - [top, left]).tolist())), fit.widths[name], _WEIGHT)
        for name, path in fit.paths.items()
        if path is not None
    }
    size = capture.box[2] - top, capture.box[3] - left
    ink = Ink(Ink.packed(darkness, np.full(darkness.shape, OWN, np.uint8)), (0, 0, *size))
    return Pattern(Figure(strokes, size, figure.oriented, ink=ink)), complex(left, top)


def _moved(fit: Fit, sighting: Sighting, corner: complex, scene: Scene) -> Fit:
    """A fit, carried to a copy of its ink."""
    copy = posed(sighting, scene.picture.shape)
    costs = {**fit.costs, **copy.costs}
    return Fit(
        {**fit.paths, **copy.paths},
        fit.widths,
        costs,
        {INK: _REPEATED - sum(costs.values())},
        copy.box,
        (copy.turn + fit.turn * (-1 if copy.mirrored else 1)) % 360,
        copy.size * fit.size,
        copy.mirrored != fit.mirrored,
        copy.pose @ similarity(1, -corner) @ fit.pose,
    )
