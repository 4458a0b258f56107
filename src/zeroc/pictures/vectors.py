"""What a vector page draws, in the picture's working pixels."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, final

import numpy as np
from numpy.typing import NDArray

Frame = tuple[complex, complex, complex]
"""An affine map, as the images of the steps 1 and 1j and of the origin."""


class Word(NamedTuple):
    text: str
    box: tuple[float, float, float, float]
    """Top, left, bottom and right."""
    direction: complex
    """The way that it reads, as x + iy of length 1: 1 is rightwards and -1j upwards."""
    visible: bool
    """False for text that is not painted, and lies over strokes or a scan that spell it."""
    stroked: bool = False
    """Whether the paths that spell such a text are known. Its box is then theirs."""

    @property
    def shows(self) -> bool:
        return self.visible or self.stroked


@final
@dataclass(frozen=True, eq=False)
class Vectors:
    """The subpaths that a viewer shows, in drawing order, with the page's words and pictures.

    Curves are flattened, and a closed subpath ends on its first point. A stroke that is partly
    hidden is cut into the subpaths that show. A dashed one is kept across its gaps.
    """

    points: NDArray[np.complex128]
    """x + iy, with the middle of the top left pixel at 0."""
    starts: NDArray[np.int64]
    """Where each subpath starts among the points, and where the last one stops."""
    path: NDArray[np.int64]
    """Of each subpath, as are the next: the number of its path object in drawing order."""
    width: NDArray[np.float64]
    """The pen's. It is 0 for a hairline, which is shown one pixel wide, and for a mere fill."""
    color: NDArray[np.uint8]
    """(subpaths, 3) RGB of the stroke, or of the fill where there is no stroke."""
    fill_color: NDArray[np.uint8]
    stroked: NDArray[np.bool_]
    filled: NDArray[np.bool_]
    """A fill in the paper's own white does not count."""
    dashed: NDArray[np.bool_]
    spelling: NDArray[np.bool_]
    """Whether it is a stroke of one of the words."""
    words: tuple[Word, ...]
    pictures: NDArray[np.int64]
    """(pictures, 4): top, left, bottom and right of what the page holds as pixels."""

    def __len__(self) -> int:
        return len(self.path)

    def subpath(self, index: int | np.integer) -> NDArray[np.complex128]:
        return self.points[self.starts[index] : self.starts[index + 1]]

    @cached_property
    def boxes(self) -> NDArray[np.float64]:
        """(subpaths, 4): the least y and x, and the greatest y and x, of each one's points."""
        sides = self.points.imag, self.points.real
        ends = np.minimum, np.maximum
        return np.column_stack([end.reduceat(v, self.starts[:-1]) for end in ends for v in sides])
