"""What a learned symbol keeps of its example beside its layout: the ink, and the words on it."""

from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from typing import NamedTuple, final

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from zeroc import limits

FOREIGN, FAINT, LEAD, WORD, DETAIL, OWN = range(6)
"""The role of a pixel's ink. It passes through the box or belongs to a neighbour; is much paler
than the rest; leaves the box, as a wire does; spells a word; is the symbol's, but no part of its
layout, as a dot may be; or is one of those parts."""

SHADES = 16
"""Levels of darkness that are kept."""

MARKS = 256
"""The places round a border at which a mark may stand."""

FIELDS = 3
"""More words in a symbol, such as the names of a chip's pins, are not left to OCR to read."""

PATHS = 24
"""The most paths that are kept."""

Color = tuple[int, int, int]


class Caption(NamedTuple):
    """A line of text in or beside the example."""

    text: str
    at: tuple[float, float]
    """The row and column of its middle, in the frame of the layout."""
    size: tuple[float, float]
    """Its height, and its length along the way that it reads."""
    turn: float = 0
    """In degrees anticlockwise."""


class Border(NamedTuple):
    """The rectangle that is drawn round a sheet."""

    size: tuple[int, int]
    """Its short and its long side."""
    turn: float
    """Of its long side, in degrees anticlockwise."""
    marks: str
    """A hexadecimal digit for each place: how much of a tick, letter or rule stands within it."""


@final
@dataclass(frozen=True)
class Ink:
    png: bytes
    """A grey picture of the box. A pixel's value is its darkness, plus `SHADES` times its role."""
    box: tuple[float, float, float, float]
    """Where the picture lies in the frame of the layout: top, left, bottom and right."""
    color: Color = (0, 0, 0)
    captions: tuple[Caption, ...] = ()
    """The words in the box. Between kinds with the same ink, they decide."""
    border: Border | None = None
    """That of the example's sheet, if it has one."""
    file: str = ""
    """The fingerprint of the example's file, if that is drawn in vectors."""
    unlettered: bool = False
    """Whether its file showed that its shape is no lettering, so that no letter can be a copy."""
    paths: tuple[tuple[float, ...], ...] = ()
    """Those that draw it in vectors, the longest first: each one's length, and the rows and columns
    of its centroid and of its tip in the frame of the layout."""
    attached: bool = False
    """Whether the example is a part of a larger symbol, as its copies then may be."""
    dust: float = 0
    """The pixels across the specks on the example's scan, if it has any. One may lie on it."""

    @staticmethod
    def packed(darkness: NDArray[np.float32], roles: NDArray[np.uint8]) -> bytes:
        shades = np.rint(darkness.clip(0, 1) * (SHADES - 1)).astype(np.uint8)
        pixels = (shades + SHADES * roles) * (shades > 0)
        Image.fromarray(pixels.astype(np.uint8)).save(file := BytesIO(), "PNG", optimize=True)
        return file.getvalue()

    def check(self) -> None:
        """Raise a `ValueError` or an `OSError` unless it can be searched for."""
        image = Image.open(BytesIO(self.png), formats=["PNG"])
        height = self.box[2] - self.box[0]
        if (
            image.mode != "L"
            or max(image.size) > limits.INK_SIDE
            or not 1 <= height <= limits.PAGE_SIDE
        ):
            raise ValueError("it is not as it was written")
        if not (self.darkness[self.roles != WORD] > 0.3).any():
            raise ValueError("it is blank")

    @cached_property
    def pixels(self) -> NDArray[np.uint8]:
        return np.asarray(Image.open(BytesIO(self.png), formats=["PNG"]))

    @property
    def darkness(self) -> NDArray[np.float32]:
        """From 0 on paper to 1 on the symbol's strong ink."""
        return np.divide(self.pixels % SHADES, SHADES - 1, dtype=np.float32)

    @property
    def roles(self) -> NDArray[np.uint8]:
        return np.minimum(self.pixels // SHADES, OWN)
