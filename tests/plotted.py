"""Vector PDFs, as a CAD program plots them. A point is column + row·i, in pixels at 300 dpi."""

from itertools import pairwise

import numpy as np
from pypdf import PdfWriter
from pypdf.generic import (
    ArrayObject,
    DecodedStreamObject,
    DictionaryObject,
    NameObject,
    TextStringObject,
)

BOWTIE = [[-50 - 28j, 50 + 28j, 50 - 28j, -50 + 28j, -50 - 28j]]
STEM = [[-30j, 30j], [-14 - 30j, 14 - 30j]]
RING = [list(50 * np.exp(1j * np.linspace(0, 2 * np.pi, 49)))]
LAMP = [*RING, [-35 - 35j, 35 + 35j], [-35 + 35j, 35 - 35j]]
COIL = [[-50 - 30j, 50 - 30j, 50 + 30j, -50 + 30j, -50 - 30j], [-20 + 30j, 20 - 30j]]
BODY = [[-70 - 26j, 70 - 26j, 70 + 26j, -70 + 26j, -70 - 26j], [-110, -70], [70, 110]]
HEXAGON = [list(60 * np.exp(1j * np.linspace(0, 2 * np.pi, 7)))]
CONTACT = [[-12 - 30j, -12 + 30j], [12 - 30j, 12 + 30j], [-50, -12], [12, 50]]
DOT = [list(9 * np.exp(1j * np.linspace(0, 2 * np.pi, 17)))]
HUMPS = [list(x + 15 * np.exp(1j * np.linspace(np.pi, 2 * np.pi, 13))) for x in (-45, -15, 15, 45)]
_POINT = 72 / 300


def box(at, down=62, across=62):
    """As the command takes it."""
    sides = at.imag - down, at.real - across, at.imag + down, at.real + across
    return ",".join(str(round(side)) for side in sides)


def row(count, down, start=200, step=300):
    return [start + step * n + down * 1j for n in range(count)]


def _named(**entries):
    return DictionaryObject(
        {NameObject(f"/{k}"): NameObject(v) if type(v) is str else v for k, v in entries.items()}
    )


class Plot:
    def __init__(self, height=1000, width=1600):
        self.height, self.width, self.steps, self.layers = height, width, [], {}

    def _at(self, point):
        return f"{point.real * _POINT:.3f} {(self.height - point.imag) * _POINT:.3f}"

    def draw(
        self, strokes, *places, turn=0, size=1, color=(0, 0, 0), filled=False, layer=None, pen=0.8
    ):
        """`turn` is anticlockwise."""
        factor, rgb = size * np.exp(-1j * np.radians(turn)), " ".join(map(str, color))
        steps = [f"{rgb} RG {rgb} rg {pen} w 1 j"]
        for at in places or [0]:
            for stroke in strokes:
                first, *rest = (self._at(at + factor * point) for point in stroke)
                steps += [f"{first} m", *(f"{one} l" for one in rest), "B" if filled else "S"]
        if layer:
            self.layers.setdefault(layer, True)
            steps = [f"/OC /{layer} BDC", *steps, "EMC"]
        self.steps += steps
        return self

    def wire(self, *points):
        return self.draw([points])

    def border(self, cells=8):
        """With ticks that divide it into cells, and a title block."""
        low, high = 40 + 40j, complex(self.width - 40, self.height - 40)
        corners = [low, complex(high.real, low.imag), high, complex(low.real, high.imag), low]
        for start, stop in pairwise(corners):
            inwards = 30j * (stop - start) / abs(stop - start)
            for at in np.linspace(start, stop, cells, endpoint=False)[1:]:
                self.wire(at, at + inwards)
        return self.wire(*corners).wire(high - 500, high - 500 - 120j, high - 120j)

    def write(self, text, at, size=36):
        """With its middle about there."""
        corner = self._at(at - 0.3 * size * len(text) + 0.36j * size)
        self.steps.append(f"0 g BT /F {size * _POINT} Tf {corner} Td ({text}) Tj ET")
        return self

    def save(self, path, *others):
        writer, groups = PdfWriter(), {}
        font = _named(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica")
        for plot in (self, *others):
            page = writer.add_blank_page(plot.width * _POINT, plot.height * _POINT)
            for name in plot.layers:
                title = TextStringObject(name)
                groups.setdefault(name, writer._add_object(_named(Type="/OCG", Name=title)))
            page[NameObject("/Resources")] = _named(
                Font=_named(F=font), Properties=_named(**groups)
            )
            content = DecodedStreamObject()
            content.set_data("\n".join(plot.steps).encode())
            page.replace_contents(content)
        if groups:
            off = ArrayObject(groups[name] for name, on in self.layers.items() if not on)
            properties = _named(OCGs=ArrayObject(groups.values()), D=_named(OFF=off))
            writer.root_object[NameObject("/OCProperties")] = properties
        writer.write(path)
        return path
