"""The spacing of cells that best explains where a picture's colour changes.

Under a pitch p, a change that is known to within ±h pixels would lie on the lattice by chance
with the probability 2h/p. A lattice's evidence is the sum of log(p/2h) over all changes, less
the logarithm of how many such lattices there are to try.
"""

from dataclasses import dataclass
from typing import final

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

_FINEST = 1.2
_ROUGH = 4.0


@final
@dataclass(frozen=True)
class Seams:
    """Where cells may part along one axis. Pixels `starts[i]:stops[i]` are a line, or none."""

    starts: Ints
    stops: Ints
    first: int
    last: int
    """The pixels `first:last` are those within any frame."""
    size: int

    @classmethod
    def of(cls, changes: Ints, size: int, line: int, frame: int) -> "Seams":
        """Changes at most `line` apart are one seam, and those near an end are a frame."""
        at = np.concatenate([[0], changes, [size]])
        joined = (np.diff(at) <= line) | (at[1:] <= frame) | (at[:-1] >= size - frame)
        starts, stops = at[np.append(True, ~joined)], at[np.append(~joined, True)]
        return cls(starts[1:-1], stops[1:-1], int(stops[0]), int(starts[-1]), size)

    def only(self, kept: NDArray[np.bool_]) -> "Seams":
        return Seams(self.starts[kept], self.stops[kept], self.first, self.last, self.size)

    @property
    def width(self) -> int:
        return int((self.stops - self.starts).max(initial=0))

    @property
    def stripes(self) -> tuple[Ints, Ints]:
        """Where the plain stripes between the seams start and stop."""
        return np.append(self.first, self.stops), np.append(self.starts, self.last)

    def scatter_as(self, pitch: float) -> bool:
        """Whether there are stripes of one cell, and they average `pitch`.

        A small pitch may fit as an alias of a larger one, or the lines of ruled paper.
        """
        steps = np.diff(self.starts + self.stops) / 2
        ones = steps[steps < 1.5 * pitch]
        if pitch >= _ROUGH or not pitch % 1:
            return True
        return len(ones) > 0 and abs(ones.mean() - pitch) < 0.1 + len(ones) ** -0.5

    def edges(self, pitch: float) -> Ints:
        """Where each cell starts, and the last ends. The outermost cells may be cut short."""
        middles = np.concatenate([[self.first], (self.starts + self.stops) / 2, [self.last]])
        counts = np.round(np.diff(middles) / pitch)
        frame = min(max(1.5, pitch / 12), pitch / 2)  # It may have the colour of the cells.
        cut = np.diff(middles)[[0, -1]] - frame - self.width
        counts[[0, -1]] = np.maximum(counts[[0, -1]], np.ceil(cut / pitch))
        known = np.append(0, counts.clip(min=1).cumsum())
        at = np.concatenate([[0], self.stops, [self.size]])
        return np.interp(np.arange(known[-1] + 1), known, at).round().astype(np.int64)


def best_pitches(rows: Seams, columns: Seams, slack: float) -> tuple[float, float, float]:
    """The height and width of a cell, and the evidence for them.

    `slack` is how many pixels a seam may lie off its place, beyond rounding.
    """
    axes, width = (rows, columns), max(rows.width, columns.width)
    span = max(rows.size, columns.size)
    coarsest = max(np.diff(_middles(axis)).min(initial=axis.size) for axis in axes) + width + 2
    finest = max(_FINEST, 2.0 * width + bool(width))
    if finest >= coarsest:
        return 1, 1, -np.inf
    whole = np.arange(np.ceil(finest), coarsest)
    # Small pitches fit only if they are exact: they are whole parts of a side, or a round zoom.
    small = np.concatenate([*(a.size / np.arange(1, a.size) for a in axes), np.arange(24, 80) / 20])
    small = small[(small >= finest) & (small < min(_ROUGH, coarsest))]
    large = np.exp(np.arange(np.log(max(finest, _ROUGH)), np.log(coarsest), 0.1 / span))
    pitches = np.concatenate([whole, small, large])
    exact = np.arange(len(pitches)) < len(whole)
    price = np.where(exact | (pitches % 0.5 == 0), 2, 1 + np.log(span))
    down, across = (_evidence(axis, pitches, exact, width, slack) for axis in axes)
    square = down + across - price
    best, i, j = square.argmax(), (down - price).argmax(), (across - price).argmax()
    oblong = down[i] - price[i] + across[j] - price[j] - 1.5
    shown = min(len(rows.starts), len(columns.starts)) >= 2
    short, long = sorted(pitches[[i, j]])
    if (
        shown
        and oblong > square[best]
        and long <= 8 * short
        and (short >= 3 or exact[[i, j]].all())
    ):
        return pitches[i], pitches[j], oblong
    return pitches[best], pitches[best], square[best]


def _middles(seams: Seams) -> Floats:
    return (seams.starts + seams.stops) / 2


def _evidence(
    seams: Seams, pitches: Floats, exact: NDArray[np.bool_], width: int, slack: float
) -> Floats:
    """For each pitch, the evidence of one axis. Its ends count if both lie on the lattice."""
    middles = _middles(seams)
    reach = (width - (seams.stops - seams.starts)) / 2 + slack
    rounding = np.where(
        exact, 0.01, np.where(pitches < _ROUGH, 0.499, (0.56 + pitches / 100).clip(max=0.75))
    )
    rounding[pitches == 2.5] = 0.501  # Every other edge is a tie, which may go either way.
    apart = np.flatnonzero(pitches < 1.9 * np.diff(middles).min(initial=np.inf))
    fitting = _fitting(middles, reach, pitches, rounding, apart)
    ends = np.array([seams.first / 2, (seams.last + seams.size) / 2])
    loose = np.array([seams.first, seams.size - seams.last]) / 2 + width / 2 + slack
    closed = _fitting(np.append(middles, ends), np.append(reach, loose), pitches, rounding, fitting)

    def gain(which: Ints, reaches: Floats) -> Floats:
        window = 2 * np.maximum(rounding[which], 0.5) + 2 * reaches.mean()
        return np.log(pitches[which] / window)

    evidence = np.full(len(pitches), -np.inf)
    evidence[fitting] = gain(fitting, reach) * (len(reach) - 1) if len(reach) else 0
    bonus = gain(closed, loose).clip(min=0)
    # People choose round sizes, so a whole pitch that divides them says little.
    bonus = np.where(exact[closed] & (width + slack == 0), bonus.clip(max=0.7), bonus)
    evidence[closed] += bonus * min(2, 1 + len(reach))
    return evidence


def _fitting(at: Floats, reach: Floats, pitches: Floats, rounding: Floats, tried: Ints) -> Ints:
    """Those of the `tried` pitches for which one lattice comes within reach of all places."""
    if not len(at):
        return tried
    high = rounding[tried] + reach[0]
    low = -high
    for place, allowed in zip((at - at[0]).tolist(), reach.tolist(), strict=True):
        pitch, near = pitches[tried], rounding[tried] + allowed
        centre = place - np.round((place - (low + high) / 2) / pitch) * pitch
        low, high = np.maximum(low, centre - near), np.minimum(high, centre + near)
        kept = low <= high
        tried, low, high = tried[kept], low[kept], high[kept]
        if not len(tried):
            break
    return tried
