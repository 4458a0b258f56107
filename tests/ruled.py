"""Pages and templates that are made from geometry, with no network between them and a test."""

import numpy as np

from zeroc.concepts.figure import Figure, Stroke
from zeroc.packs.drawing.geometry import stroke
from zeroc.packs.drawing.reading.layers import Layers
from zeroc.packs.drawing.reading.page import Page
from zeroc.packs.drawing.search.poses import Poses
from zeroc.packs.drawing.search.template import Template

EFF = [[10 + 10j, 10 + 90j], [10 + 10j, 70 + 10j], [10 + 50j, 50 + 50j]]
"""A spine, a top and a bar, as column + row·i. No turn or mirroring leaves it as it is."""
PEN = 3


def template(strokes=EFF, oriented=False):
    parts = {
        f"p{n}": Stroke(tuple((z.imag, z.real) for z in path), PEN, 1)
        for n, path in enumerate(strokes)
    }
    return Template(Figure(parts, (100, 100), oriented), dict.fromkeys(parts, ("line",)))


def page(paths, pen=PEN, side=320):
    ink, ridge, text, fill = np.zeros((4, side, side), np.uint8)
    paths = [np.array(path, complex) for path in paths]
    stroke(ink, paths, pen)
    stroke(ridge, paths, 1)
    return Page(Layers((side, side), 1.0, ink, ridge, text, fill))


def pose(factor, centre=160 + 160j, mirrored=False):
    factors, centres = np.array([[factor], [centre]], complex)
    return Poses(factors, centres, np.array([mirrored]), np.zeros(1))


def laid(paths, factor, centre=160 + 160j, mirrored=False):
    """Paths of a template's frame on the page."""
    return [(np.conj(path) if mirrored else np.array(path)) * factor + centre for path in paths]
