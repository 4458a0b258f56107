"""The text of one page, read only where it is asked for."""

from collections.abc import Callable, Hashable, Sequence
from difflib import SequenceMatcher
from functools import cached_property, partial
from itertools import product
from typing import NamedTuple, final

import cv2
import numpy as np

from zeroc.ink.planes import Mask, Pose, mapped, similarity
from zeroc.ink.sheet import Sheet
from zeroc.pictures.lines import LEGIBLE, Line, folded, lines_of
from zeroc.pictures.picture import Picture
from zeroc.words.strips import Strip, letter_height, strips

_CHECKS = 2
"""The lines of a page's own text that must agree with their pixels, or disagree, to decide."""
_AGREES = 0.6
"""The share of their letters that two readings of one line have in common."""
_TILE, _TALLEST = 1500, 2.0
"""A whole page is read in squares of this side, for letters of up to twice its usual height."""
_HEIGHT = 28
"""Letters that may be this tall are read at the page's own size, and smaller ones enlarged."""


class Unread(NamedTuple):
    """A line whose place is known. Reading it may take a hundredth of a second."""

    place: Line
    read: Callable[[], Line]


@final
class Lettering:
    def __init__(self, picture: Picture, sheet: Sheet) -> None:
        self._picture, self._sheet = picture, sheet
        self._read: dict[Hashable, tuple[str, float, complex]] = {}

    def around(
        self,
        middle: complex,
        reach: complex,
        tallest: float,
        tilt: complex = 1,
        known: Callable[[Pose, tuple[int, int]], Mask] | None = None,
    ) -> list[Unread]:
        """The lines in a window that `reach`es so far along and across a `tilt`ed axis.

        `known` gives the ink that is no text, in a patch at a pose.
        """
        found = self.written(middle, reach, tilt)
        zoom = float(np.clip(_HEIGHT / tallest, 1, 3))
        shape = round(2 * reach.imag * zoom) + 1, round(2 * reach.real * zoom) + 1
        pose = similarity(tilt / zoom, middle - tilt * reach)
        darkness = self._sheet.patch(pose, shape)[0]
        taken = known(pose, shape) if known else np.zeros(shape, bool)
        for line, _ in found:
            corners = mapped(
                np.linalg.inv(pose),
                line._replace(length=line.length + 4, height=line.height + 4).corners,
            )
            cv2.fillConvexPoly(
                taken.view(np.uint8),
                np.c_[corners.real, corners.imag].round().astype(np.int32),
                (1,),
            )
        for strip in strips(darkness, tallest * zoom, taken):
            top, left, bottom, right = strip.box
            at = mapped(pose, complex(left + right - 1, top + bottom - 1) / 2)
            length, height = np.array([right - left, bottom - top])[:: 2 * strip.upright - 1] / zoom
            place = Line("", complex(at), length, height, tilt * (1 if strip.upright else -1j))
            if min(top, left, shape[0] - bottom, shape[1] - right) > 0:
                found.append(Unread(place, partial(self._reading, strip, place, tilt)))
        return found

    def everywhere(self) -> list[Line]:
        """Every legible line of the page. On a scan, that takes some seconds."""
        tallest = _TALLEST * letter_height(self._sheet.octave(0))
        found: dict[complex, Line] = {}
        for y, x in product(*(range(0, side, _TILE) for side in self._sheet.shape)):
            middle = complex(x, y) + _TILE / 2 * (1 + 1j)
            reach = complex(_TILE / 2 + 8 * tallest, _TILE / 2 + 8 * tallest)
            for place, read in self.around(middle, reach, tallest):
                if 0 <= place.middle.real - x < _TILE and 0 <= place.middle.imag - y < _TILE:
                    found[place.middle] = read()
        return [one for one in found.values() if one.sure > LEGIBLE and one.text]

    def read_at(self, place: Line) -> Line:
        """What the pixels say in one band, which may be either way up."""
        reach = complex(place.length, 1.2 * place.height + 2) / 2
        zoom = float(np.clip(_HEIGHT / place.height, 0.5, 3))
        pose = similarity(place.direction / zoom, place.middle - place.direction * reach)
        darkness = self._sheet.patch(
            pose, (round(2 * reach.imag * zoom), round(2 * reach.real * zoom) + 1)
        )[0]
        darkness = np.pad(darkness / max(darkness.max(), 0.01), round(0.2 * place.height * zoom))
        text, sure, way = Strip((0, 0, 0, 0), True, (255 - 255 * darkness).astype(np.uint8)).read()
        return place._replace(text=text, direction=place.direction * way, sure=sure, scanned=True)

    def _reading(self, strip: Strip, place: Line, tilt: complex) -> Line:
        # Each symbol hides other ink from a line, so its place alone does not tell what it says.
        key = strip.upright, strip.pixels.shape, strip.pixels.tobytes()
        if key not in self._read:
            self._read[key] = strip.read()
        text, sure, way = self._read[key]
        return place._replace(text=text, direction=way * tilt, sure=sure, scanned=True)

    def written(self, middle: complex, reach: complex, tilt: complex = 1) -> list[Unread]:
        """Of those lines, the ones that the file holds as text."""
        lines, middles, lengths = self._own
        local = (middles - middle) / tilt
        near = (abs(local.real) < reach.real + lengths / 2) & (
            abs(local.imag) < reach.imag + lengths / 2
        )
        return [Unread(lines[at], lines[at]._replace) for at in np.flatnonzero(near)]

    @cached_property
    def _own(self) -> tuple[list[Line], np.ndarray, np.ndarray]:
        """The file's own text, unless it is garbled. Text that nothing shows is never trusted."""
        shown = dict.fromkeys(word for word in self._picture.words if word.shows)
        lines = lines_of(shown, self._sheet.octave(0))
        lines = lines if self._agree(lines) else []
        middles = np.array([line.middle for line in lines], complex)
        return lines, middles, np.array([line.length for line in lines])

    def _agree(self, lines: Sequence[Line]) -> bool:
        """Whether some lines that are spread over the page look as the file spells them."""
        short = sorted(lines, key=lambda line: not 3 <= len(line.text) <= 12)
        short = short[: max(4 * _CHECKS, sum(3 <= len(line.text) <= 12 for line in lines))]
        lead = 0
        for line in short[:: max(1, len(short) // (4 * _CHECKS))]:
            seen = self.read_at(line._replace(length=line.length + 0.2 * line.height))
            alike = SequenceMatcher(None, folded(seen.text, True), folded(line.text, True)).ratio()
            lead += 1 if alike >= _AGREES else -1 if seen.is_sure else 0
            if abs(lead) >= _CHECKS:
                break
        return lead >= 0
