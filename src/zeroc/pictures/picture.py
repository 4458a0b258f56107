"""A picture at the size at which a model works on it."""

import logging
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, final

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from zeroc.errors import LimitError, NotPixelArtError, ZeroCError, printable
from zeroc.pictures.components import label_components
from zeroc.pictures.frame import Frame
from zeroc.pictures.region import Box, Region
from zeroc.pictures.vectors import Vectors, Word

if TYPE_CHECKING:
    from zeroc.pictures.drawing import Drawing

Kind = Literal["grid", "rgb", "drawing"]

ARC_PALETTE = {
    "black": (0, 0, 0),
    "blue": (0, 116, 217),
    "red": (255, 65, 54),
    "green": (46, 204, 64),
    "yellow": (255, 220, 0),
    "gray": (170, 170, 170),
    "magenta": (240, 18, 190),
    "orange": (255, 133, 27),
    "azure": (127, 219, 255),
    "maroon": (135, 12, 37),
}
"""The colours that ARC's testing interface gives to the numbers 0 to 9."""

_NUMBER_COLORS = np.array(list(ARC_PALETTE.values()), np.uint8)


class TooLargeError(LimitError, NotPixelArtError):
    """A picture too large to be a grid or a photograph. It may still be a drawing."""


@final
@dataclass(frozen=True, eq=False)
class Picture:
    """An image at working size, and the way back to the image as given.

    Working cell (i, j) stands for the given image's rows `row_edges[i]:row_edges[i + 1]`
    and columns `column_edges[j]:column_edges[j + 1]`. A margin round a grid belongs to no cell.
    """

    source: str
    rgb: NDArray[np.uint8]
    """(height, width, 3): what a person sees. In a drawing it is a view of `gray`."""
    cells: NDArray[np.int32]
    """(height, width) in a grid: 0 is the background and equal numbers are equal colours.
    Empty in other pictures."""
    row_edges: NDArray[np.int64]
    column_edges: NDArray[np.int64]
    _page: "Drawing | None" = None
    _size: tuple[int, int] | None = None

    @classmethod
    def from_grid(
        cls, grid: NDArray[np.integer], source: str = "image", background: int = 0
    ) -> "Picture":
        """Wrap (height, width) colour numbers that are not negative."""
        numbers = grid.astype(np.int32)
        rgb = _NUMBER_COLORS[np.minimum(numbers, 9)]
        beyond = numbers > 9
        if beyond.any():  # An odd multiplier gives each further number a colour of its own.
            spread = numbers[beyond].astype(np.int64) * 0x9E3779
            rgb[beyond] = (spread[:, None] >> np.array([16, 8, 0])) & 255
        cells = np.where(numbers == background, 0, np.where(numbers == 0, background, numbers))
        return cls(source, rgb, cells, np.arange(grid.shape[0] + 1), np.arange(grid.shape[1] + 1))

    @classmethod
    def from_rgb(
        cls, rgb: NDArray[np.uint8], source: str = "image", given: tuple[int, int] | None = None
    ) -> "Picture":
        """Wrap (height, width, 3) pixels, reduced from an image of the size `given`."""
        rows, columns = (
            np.linspace(0, full, working + 1).round().astype(np.int64)
            for full, working in zip(given or rgb.shape[:2], rgb.shape[:2], strict=True)
        )
        return cls(source, rgb, np.zeros((0, 0), np.int32), rows, columns)

    @classmethod
    def from_gray(cls, gray: NDArray[np.uint8], source: str = "image") -> "Picture":
        """Wrap a drawing that is (height, width) dark ink on light paper already."""
        from zeroc.pictures.drawing import Drawing, Shown

        return cls.from_drawing(Drawing(Shown(gray), gray), source)

    @classmethod
    def from_drawing(
        cls, drawing: "Drawing", source: str = "image", given: tuple[int, int] | None = None
    ) -> "Picture":
        rgb = np.broadcast_to(drawing.gray[..., None], (*drawing.gray.shape, 3))
        return replace(cls.from_rgb(rgb, source, given), _page=drawing)

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        if self._page:  # A copy of `rgb` would be three times as large.
            return Picture.from_drawing, (self._page, self.source, self.given_shape)
        return super().__reduce_ex__(protocol)

    @property
    def kind(self) -> Kind:
        return "drawing" if self._page else "grid" if self.cells.size else "rgb"

    @property
    def gray(self) -> NDArray[np.uint8]:
        """(height, width) luminance.

        A drawing's is read-only and costs no copy. It has dark ink on light paper, whatever their
        colours were.
        """
        if self._page:
            return self.rgb[..., 0]
        return np.asarray(Image.fromarray(self.rgb).convert("L"))

    def colors(self, box: Box) -> NDArray[np.uint8]:
        """(height, width, 3) RGB as a viewer shows it, of the part of a working box on the page."""
        if self._page:
            return self._page.shown.colors(box)
        top, left, bottom, right = (max(0, side) for side in box)
        return self.rgb[top:bottom, left:right]

    @property
    def has_colors(self) -> bool:
        return not self._page or self._page.shown.rgb is not None

    @property
    def is_plotted(self) -> bool:
        """Whether it is a drawing in vectors, which has no noise."""
        return bool(self._page and self._page.is_plotted)

    @property
    def file(self) -> str:
        """A fingerprint that the plotted pages of one PDF share. Other pictures have none."""
        return self._page.file if self._page else ""

    @property
    def dpi(self) -> float:
        """The pixels to an inch that a picture's file states, or 0."""
        return self._page.shown.dpi if self._page else 0

    @property
    def words(self) -> tuple[Word, ...]:
        """The text that a vector page shows."""
        return self._page.words if self._page else ()

    @property
    def unlettered(self) -> NDArray[np.uint8] | None:
        """The `gray` of a vector page, drawn without its words. None if it has no words."""
        page = self._page
        return None if not page or page.unlettered is page.gray else page.unlettered

    @property
    def vectors(self) -> Vectors | None:
        """The paths and words that a vector page shows. A picture of pixels has none."""
        return self._page.vectors if self._page else None

    @property
    def shape(self) -> tuple[int, int]:
        """Height and width at working size."""
        return self.rgb.shape[0], self.rgb.shape[1]

    @property
    def given_shape(self) -> tuple[int, int]:
        """Height and width of the image as given."""
        return self._size or (int(self.row_edges[-1]), int(self.column_edges[-1]))

    @property
    def frame(self) -> Frame:
        edges = None if self.shape == self.given_shape else (self.row_edges, self.column_edges)
        return Frame(self.given_shape, edges, self.kind == "drawing")

    def as_given(self, region: Region) -> Region:
        """Map a region at working size to the pixels of the image as given."""
        return self.frame.as_given(region)

    def spread(self, values: np.ndarray, margin: int = 0) -> np.ndarray:
        """Values at working size on the pixels of the image as given, and `margin` beyond them."""
        rows, columns = self.row_edges, self.column_edges
        spread = np.full((*self.given_shape, *values.shape[2:]), margin, values.dtype)
        within = values.repeat(np.diff(rows), axis=0).repeat(np.diff(columns), axis=1)
        spread[rows[0] : rows[-1], columns[0] : columns[-1]] = within
        return spread

    def region_of(self, mask: ArrayLike, what: str = "the mask") -> Region:
        """Map a mask of the image as given to working size. `what` names it in errors."""
        given = np.asarray(mask)
        if given.shape != self.given_shape:
            raise ZeroCError(
                f"{self.source}: {what} has the shape {given.shape},"
                f" and the picture {self.given_shape}"
            )
        small = at_centres(given, self.row_edges, self.column_edges) != 0
        if self.kind == "grid":  # An outline drawn by hand takes some background with it.
            small &= self.cells != 0
        if not small.any():
            raise ZeroCError(f"{self.source}: {what} is empty or covers only background")
        return Region.from_mask(small)

    def working_box(self, box: Box) -> Box:
        """The cells whose centres lie in a box of the image as given."""
        rows, columns = ((e[:-1] + e[1:]) / 2 for e in (self.row_edges, self.column_edges))
        (top, bottom), (left, right) = rows.searchsorted(box[::2]), columns.searchsorted(box[1::2])
        height, width = self.given_shape
        named = f"the box {','.join(map(str, box))} (top, left, bottom, right)"
        if box[0] > box[2] or box[1] > box[3]:
            raise ZeroCError(f"{self.source}: {named} ends before it starts")
        if top >= bottom or left >= right or min(box) < 0:
            raise ZeroCError(f"{self.source}: {named} holds no part of its {height}×{width} pixels")
        if box[2] > height or box[3] > width:
            tell(self.source, f"cut {named} to its {height}×{width} pixels")
        return int(top), int(left), int(bottom), int(right)

    def given_box(self, box: Box) -> Box:
        """The pixels of the image as given that a box of cells stands for."""
        return self.frame.given_box(box)

    def as_worked(self) -> "Picture":
        """The same picture, as if it had been given at working size."""
        rows, columns = (np.arange(side + 1) for side in self.shape)
        return replace(self, row_edges=rows, column_edges=columns, _size=None)

    def only(self, box: Box) -> "Picture":
        """A grid with background outside a working box. Other pictures stay as they are.

        Objects that just reach into the box go too, unless there are no others.
        """
        if self.kind != "grid":
            return self
        cells, labels = np.zeros_like(self.cells), label_components(self.cells)
        window = slice(box[0], box[2]), slice(box[1], box[3])
        areas = np.bincount(labels.ravel())
        mostly = 2 * np.bincount(labels[window].ravel(), minlength=len(areas)) > areas
        cells[window] = self.cells[window] * (mostly[labels[window]] if mostly[1:].any() else 1)
        return replace(self, cells=cells)


def at_centres(pixels: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The pixel in the middle of each cell, given the cells' row and column edges."""
    return pixels[np.ix_((rows[:-1] + rows[1:]) // 2, (columns[:-1] + columns[1:]) // 2)]


def tell(source: str, assumed: str) -> None:
    """Log what a reader assumed. Unless logging is set up, that is a line on standard error."""
    if assumed:
        logging.getLogger("zeroc").warning(printable(f"{source}: {assumed}"))
