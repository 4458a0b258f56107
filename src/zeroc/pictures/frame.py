"""The way from a picture's working size back to the image as given, without its pixels."""

from dataclasses import dataclass
from typing import final

import numpy as np
from numpy.typing import NDArray

from zeroc.pictures.region import Box, Region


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

    @property
    def zoom(self) -> float:
        """The cells at working size along one pixel of the image as given."""
        return 1.0 if self.edges is None else (len(self.edges[1]) - 1) / self.shape[1]

    def given_box(self, box: Box) -> Box:
        """The pixels that a box of cells stands for: at least one."""
        if self.edges is None:
            return box
        (top, bottom), (left, right) = (self.edges[i][[*box[i::2]]].tolist() for i in (0, 1))
        top, left = min(top, self.shape[0] - 1), min(left, self.shape[1] - 1)
        return top, left, max(bottom, top + 1), max(right, left + 1)

    def as_given(self, region: Region) -> Region:
        """Map a region at working size to the pixels of the image as given."""
        if self.edges is None:
            return region
        (top, left, bottom, right), (rows, columns) = region.box, self.edges
        if self.zoom > 1:
            cells = np.column_stack([rows[region.cells()[:, 0]], columns[region.cells()[:, 1]]])
            return Region.from_cells(np.minimum(cells, np.subtract(self.shape, 1)))
        crop = region.crop.repeat(np.diff(rows[top : bottom + 1]), axis=0)
        crop = crop.repeat(np.diff(columns[left : right + 1]), axis=1)
        return Region(int(rows[top]), int(columns[left]), crop)
