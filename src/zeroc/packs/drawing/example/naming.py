"""Parts as a figure, with names and kinds."""

from collections import Counter

from zeroc.concepts.figure import Figure, Stroke
from zeroc.packs.drawing.example.text import TEXT
from zeroc.packs.drawing.geometry import length
from zeroc.packs.drawing.reading.parts import Part, idealised
from zeroc.packs.pack import Kinds


def named_figure(
    parts: list[Part], low: complex, high: complex, zoom: float, lettered: bool
) -> tuple[Figure, Kinds]:
    """The longest parts come first, each named after its kind."""
    strokes, kinds, seen = {}, {}, Counter[str]()
    for part in sorted(parts, key=lambda part: -length(part.path) * part.weight):
        kind, path = idealised(part)
        seen[kind] += 1
        name = f"{kind}{seen[kind]}"
        path = ((path - low) / zoom - (0.5 + 0.5j)).round(1)
        points = tuple(zip(path.imag.tolist(), path.real.tolist(), strict=True))
        strokes[name] = Stroke(
            points, round(float(part.width / zoom), 1), round(float(part.weight), 2)
        )
        kinds[name] = [kind] + ["filled"] * (part.filled and kind != "dot")
        kinds[name] += ["text"] * bool(lettered and part.text >= TEXT)
    size = (high - low) / zoom
    return Figure(strokes, (round(float(size.imag), 1), round(float(size.real), 1))), kinds
