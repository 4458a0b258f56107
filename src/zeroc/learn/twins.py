"""The known symbols that a new one cannot be told from."""

from collections.abc import Iterator, Mapping

from zeroc.concepts.concept import Concept
from zeroc.concepts.figure import Figure
from zeroc.ink.contest import lead
from zeroc.ink.pattern import pattern_of
from zeroc.ink.planes import similarity
from zeroc.ink.sheet import Sheet
from zeroc.ink.sighting import Sighting, Survey
from zeroc.ink.weighing import is_close
from zeroc.match.copies import noted
from zeroc.match.scene import Scene
from zeroc.pictures.region import Box


def twins(
    figure: Figure, scene: Scene, box: Box | None, known: Mapping[str, Concept]
) -> Iterator[str]:
    """Those that match its example as well as it does itself."""
    styles = [
        (name, style.figure)
        for name, concept in known.items()
        for style in (concept, *concept.alternatives)
        if isinstance(style, Concept) and style.figure and style.figure.ink
    ]
    if not styles or not figure.ink:
        return
    top, left, bottom, right = box or (0, 0, *scene.picture.shape)
    by = max(bottom - top, right - left) // 2
    top, left = max(0, top - by), max(0, left - by)
    sheet = Sheet(scene.picture.gray[top : bottom + by, left : right + by])

    def copies(one: Figure) -> list[Sighting]:
        found = Survey(sheet, pattern_of(one)).search().sightings
        for sighting in found:
            sighting.pose = similarity(1, complex(left, top)) @ sighting.pose
        return [one for one in noted(found, scene) if is_close(one, one.pattern.standard)]

    for own in copies(figure)[:1]:
        reach = own.pattern.standard.reach * own.pattern.pixel
        alike = (
            name
            for name, style in styles
            for other in copies(style)
            if abs(other.centre - own.centre) < reach and not lead(own, other)
        )
        yield from dict.fromkeys(alike)
