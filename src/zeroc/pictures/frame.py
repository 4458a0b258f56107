"""The way from a picture's working size back to the image as given, without its pixels."""

from dataclasses import dataclass
from typing import final

import numpy as np
from numpy.typing import NDArray

from zeroc.pictures.region import Region


@final
@dataclass(frozen=True, eq=False)
class Frame:
    """Get one from `Picture.frame`."""

    shape: tuple[int, int]
    """Height and width of the image as given."""
    edges: tuple[NDArray[np.int64], NDArray[np.int64]] | None
    """The rows and the columns between which its cells lie. None if each pixel is a cell."""
    traced: bool
    """Whether what is found in it is strokes, and not cells."""

    def as_given(self, region: Region) -> Region:
        """Map a region at working size to the pixels of the image as given."""
        if self.edges is None:
            return region
        (top, left, bottom, right), (rows, columns) = region.box, self.edges
        crop = region.crop.repeat(np.diff(rows[top : bottom + 1]), axis=0)
        crop = crop.repeat(np.diff(columns[left : right + 1]), axis=1)
        return Region(int(rows[top]), int(columns[left]), crop)
