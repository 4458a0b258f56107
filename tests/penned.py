"""Drawings made with Pillow, which the drawing model was not trained with."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

FLAG = [[-20j, 20j], [-20j, 24 - 10j, 0], [-10 + 20j, 10 + 20j]]
TRIANGLE = [[-14j, 14 + 11j, -14 + 11j, -14j]]
SQUARE = [[-22 - 22j, 22 - 22j, 22 + 22j, -22 + 22j, -22 - 22j]]
LETTER_F = [[-30j, 30j], [-30j, 36 - 30j], [0, 28]]
PLUS = [[-25, 25], [-25j, 25j]]
_FINE = 4


def ring(radius, start=0, sweep=360):
    return [list(radius * np.exp(1j * np.radians(np.linspace(start, start + sweep, 60))))]


class Sheet:
    """A point is column + row·i."""

    def __init__(self, height, width):
        self._image = Image.new("L", (width * _FINE, height * _FINE), 255)
        self._pen = ImageDraw.Draw(self._image)

    def draw(self, strokes, at, size=1, turn=0, mirrored=False, width=2.5, filled=False):
        """It gives the box round the strokes. `turn` is anticlockwise."""
        paths = [np.array(stroke, complex) for stroke in strokes]
        paths = [-path.conj() if mirrored else path for path in paths]
        paths = [path * size * np.exp(-1j * np.radians(turn)) + at for path in paths]
        for path in paths:
            points = [((p.real + 0.5) * _FINE, (p.imag + 0.5) * _FINE) for p in path]
            if filled:
                self._pen.polygon(points, fill=0)
            self._pen.line(points, fill=0, width=round(width * _FINE), joint="curve")
        x, y = np.concatenate(paths).real, np.concatenate(paths).imag
        return int(y.min() - 5), int(x.min() - 5), int(y.max() + 6), int(x.max() + 6)

    def write(self, text, at, size=18):
        font = ImageFont.load_default(size * _FINE)
        self._pen.text((at.real * _FINE, at.imag * _FINE), text, 0, font, anchor="mm")

    @property
    def image(self):
        return self._image.reduce(_FINE)


def middle(box):
    return complex(box[1] + box[3], box[0] + box[2]) / 2


def found_at(matches, places, within=14):
    """Whether there is exactly one match at each place, and no other."""
    gaps = np.abs(np.array([middle(match.box) for match in matches])[:, None] - np.array(places))
    return len(matches) == len(places) and (gaps.min(axis=0) < within).all()
