"""The symbol in a box, without the labels, wires and neighbours that the box also holds."""

from dataclasses import replace

import numpy as np

from zeroc.concepts.figure import Figure
from zeroc.packs.drawing.example.cropping import pieces_in, specks
from zeroc.packs.drawing.example.naming import named_figure, with_triangles
from zeroc.packs.drawing.example.text import without_labels
from zeroc.packs.drawing.example.wires import weigh_wires
from zeroc.packs.drawing.geometry import bounds, length
from zeroc.packs.drawing.reading.page import Page
from zeroc.packs.drawing.reading.parts import joined
from zeroc.packs.pack import Trace
from zeroc.pictures.region import Box

_MARGIN = 0.2
"""The most blank paper round a boxed symbol, as a share of its side, that stays in its frame."""


def trace_example(page: Page, box: Box | None, text: bool) -> Trace:
    height, width = page.ink.shape
    low, high = complex(-0.5, -0.5), complex(width - 0.5, height - 0.5)
    if box:
        corners = np.array([complex(box[1], box[0]), complex(box[3], box[2])]) - (0.5 + 0.5j)
        low, high = page.from_given(corners)
    slack = (0.5 + page.pen / 2) * (1 + 1j)
    pieces = pieces_in(page, low - slack, high + slack)
    parts = [piece for piece in pieces if piece.filled]
    parts += joined([piece for piece in pieces if not piece.filled], 1 + page.pen)
    parts = [part for part in parts if length(part.path) > max(2.5, 0.5 * part.width)]
    parts += [] if box else specks(page, parts)
    drawn = None if text else without_labels(parts, low, high, page.pen, bool(box))
    lettered, parts = drawn is None, parts if drawn is None else drawn
    if box:
        parts = weigh_wires(parts, low - slack, high + slack, page)
    if not parts:
        return Trace(Figure({}, (0, 0)), {})
    if not lettered:
        parts = [replace(p, weight=p.weight * min(1, 1.35 - 1.4 * p.text)) for p in parts]
    parts = with_triangles(parts, 1 + 1.5 * page.pen)
    first, last = bounds(np.concatenate([part.path for part in parts]))
    side = max((last - first).real, (last - first).imag)
    margin = slack + (_MARGIN * side * (1 + 1j) if box else 0)
    low = complex(max(low.real, (first - margin).real), max(low.imag, (first - margin).imag))
    high = complex(min(high.real, (last + margin).real), min(high.imag, (last + margin).imag))
    corner = complex(page.as_given(np.array(low))) + (0.5 + 0.5j)
    return Trace(*named_figure(parts, low, high, page.zoom, lettered), corner)
