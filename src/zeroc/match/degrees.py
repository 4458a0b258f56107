"""From a term's log-odds to its energy, and from energies to costs and a score."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Reals = NDArray[np.float64]

VIOLATED = 4.0
"""The energy of a surely violated term. That of a surely satisfied one is -1."""
DEAREST = 3.0
"""The cost of a surely violated term, and of each concept of a missing part."""
ORPHANED = 1.0
"""The cost of a relation with a missing part."""
EVEN = float(np.log(2))
"""The cost of a term at even odds, and of a score of 0.5."""

_SURE = 6.0


def term_energy(odds: Reals) -> Reals:
    """Log-odds as an energy: from -1 through 0, at even odds, to `VIOLATED`.

    Hundredths are kept, so that sure terms tie exactly and rounding noise ranks no match.
    """
    doubt = np.tanh(odds * -0.5)
    energy = np.where(doubt < 0, np.minimum(doubt, -0.01), np.maximum(doubt * VIOLATED, 0.01))
    return np.rint(energy * 100) / 100


def term_cost(energy: ArrayLike) -> Reals:
    """-log p of a term with this energy. A match's score is exp(-the sum of its costs).

    >>> term_cost([-1, 0, VIOLATED]).round(2).tolist()
    [0.0, 0.69, 3.0]
    """
    doubt = np.minimum(energy, np.divide(energy, VIOLATED))
    cost: Reals = np.log(1 / np.maximum((1 - doubt) / 2, np.exp(-DEAREST)))
    return cost


def measure_odds(values: Reals, wanted: float, tolerance: float) -> Reals:
    """The log-odds that a measure is as written. They are even at the tolerance."""
    return np.nan_to_num(_SURE * (1 - ((values - wanted) / tolerance) ** 2), nan=-np.inf)
