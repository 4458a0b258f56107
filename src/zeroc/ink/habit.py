"""How far a place is to be doubted that a file draws with other paths than its replicas."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from zeroc.concepts.ink import PATHS
from zeroc.ink.comparison import Difference, Standard
from zeroc.ink.sighting import Sighting

_REDRAWN = 0.6, 0.9
"""The flaw of other paths alone, where 1 decides: in any symbol, and in a plain one."""
_TOUCHED, _UNWIRED, _RESIZED = 2.0, 1.0, 3.3
"""It grows by so much with ink that touches the place, with leads that it lacks, and with the
logarithm of its size. Such a place is part of something larger, or another symbol of its family."""
_HATCHED = 1.5
"""More touching ink than this, as a length over its size, is hatching."""
_CRISP = 0.03
"""Replicas that are further from a likeness of 1 lie in clutter, which may cut others' paths."""
_KIN, _ALTERED = 0.5, 1.2
"""A place that shares more of the paths, and yet looks otherwise, was altered on purpose, as the
arrow of a transistor is. A symbol that was drawn anew shares few."""
_OTHERWISE = 0.012, 0.035
"""It looks otherwise if it is this much less alike than the replicas, or has so much extra ink."""


class Habit(NamedTuple):
    """What three quarters of the replicas keep to."""

    touched: float
    unwired: float
    unlike: float

    @classmethod
    def of(cls, sightings: Sequence[Sighting], standard: Standard) -> "Habit | None":
        """None unless the file is the example's own, or has two replicas."""
        replicas = [one.difference(standard) for one in sightings if one.is_replica]
        first = sightings[0]
        is_home = first.plotted and first.expected
        # Nothing else holds an intricate symbol, and a few of its many paths may be cut or hidden.
        if not 0 < len(first.pattern.ink.paths) < PATHS or not (is_home or len(replicas) > 1):
            return None
        each = [(one.touched, one.unwired, 1 - one.uncovered) for one in replicas] or [(0, 0, 0)]
        habit = cls(*np.percentile(each, 75, axis=0).tolist())
        return habit if habit.unlike < _CRISP else None

    def flaw(self, sighting: Sighting, found: Difference) -> float:
        is_unlike = 1 - found.uncovered > self.unlike + _OTHERWISE[0]
        if sighting.shared > _KIN and (is_unlike or found.excess > _OTHERWISE[1]):
            return _ALTERED
        return (
            _REDRAWN[sighting.pattern.standard.is_plain]
            + _TOUCHED * max(0, found.touched - self.touched) * (found.touched < _HATCHED)
            + _UNWIRED * max(0, found.unwired - self.unwired)
            + _RESIZED * abs(sighting.resized)
        )
