"""What a concept with a layout looks like, in a terminal."""

from collections.abc import Iterator, Mapping

import numpy as np
from PIL import Image, ImageDraw

from zeroc.concepts.figure import Figure
from zeroc.errors import printable

_COLUMNS, _ROWS, _ABREAST = 22, 8, 4
_BITS = np.array([[0, 3], [1, 4], [2, 5], [6, 7]])
"""Of the dots in a Braille character."""


def look_lines(looks: Mapping[str, Figure], plain: bool) -> Iterator[str]:
    """Named figures side by side, as comments of a concept file. `plain` keeps to ASCII."""
    tiles = [
        [printable(name)[:_COLUMNS].center(_COLUMNS), *_tile(figure, plain)]
        for name, figure in looks.items()
    ]
    for start in range(0, len(tiles), _ABREAST):
        for row in zip(*tiles[start : start + _ABREAST], strict=True):
            yield f"# {'  '.join(row)}".rstrip()


def _tile(figure: Figure, plain: bool) -> list[str]:
    canvas = Image.new("1", (2 * _COLUMNS, 4 * _ROWS))
    room, size = np.array(canvas.size) - 1, np.array(figure.size[::-1])
    zoom = (room / size).min()
    for stroke in figure.strokes.values():
        points = (np.array(stroke.path)[:, ::-1] - size / 2) * zoom + room / 2
        ImageDraw.Draw(canvas).line(points.round().clip(-99, 99).ravel().tolist(), 1)
    dots = np.array(canvas).reshape(_ROWS, 4, _COLUMNS, 2).astype(int)
    codes = (dots << _BITS[:, None]).sum(axis=(1, 3)).tolist()
    return [
        "".join((c and ("#" if plain else chr(0x2800 + c))) or " " for c in row) for row in codes
    ]
