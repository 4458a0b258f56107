"""The copies of known symbols in a box, and those that a new symbol cannot be told from."""

from collections.abc import Iterable, Iterator, Sequence

from zeroc.concepts.figure import Figure
from zeroc.concepts.graph import Graph
from zeroc.ink.contest import lead
from zeroc.ink.pattern import pattern_of
from zeroc.ink.planes import similarity
from zeroc.ink.sighting import Sighting, Survey
from zeroc.ink.weighing import is_close
from zeroc.match.copies import noted
from zeroc.match.scene import Scene
from zeroc.pictures.region import Box


def copies_in(box: Box, scene: Scene, symbols: Sequence[Graph]) -> list[tuple[str, Sighting]]:
    """The close ones whose middles lie in the box, each after its symbol's name."""
    styles = [(one.name, style.figure) for one in symbols for style in one.alternatives or [one]]
    return list(_copies(box, scene, [(name, one) for name, one in styles if one and one.ink]))


def twins(figure: Figure, scene: Scene, box: Box | None, symbols: Sequence[Graph]) -> list[str]:
    """Those that match its example as well as it does itself."""
    box = box or (0, 0, *scene.picture.shape)
    others = copies_in(box, scene, symbols) if figure.ink else []
    for _, own in _copies(box, scene, [("", figure)] * bool(others)):
        reach = own.pattern.standard.reach * own.pattern.pixel
        near = ((name, one) for name, one in others if abs(one.centre - own.centre) < reach)
        return list(dict.fromkeys(name for name, one in near if not lead(own, one)))
    return []


def _copies(
    box: Box, scene: Scene, styles: Iterable[tuple[str, Figure]]
) -> Iterator[tuple[str, Sighting]]:
    top, left, bottom, right = box
    by = max(bottom - top, right - left) // 2
    y, x = max(0, top - by), max(0, left - by)
    sheet = scene.sheet.cropped((y, x, bottom + by, right + by))
    for name, figure in styles:
        found = Survey(sheet, pattern_of(figure)).search().sightings
        for sighting in found:
            sighting.pose = similarity(1, complex(x, y)) @ sighting.pose
        within = [
            s for s in found if top <= s.centre.imag < bottom and left <= s.centre.real < right
        ]
        yield from ((name, s) for s in noted(within, scene) if is_close(s, s.pattern.standard))
