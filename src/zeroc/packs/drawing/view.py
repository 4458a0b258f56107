"""One page as the matcher and the learner see it.

The compiled loops are imported where they are used, since a count of exact copies needs none.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, final

import numpy as np
from numpy.typing import NDArray

from zeroc.concepts.figure import Figure
from zeroc.packs.drawing.geometry import Points, along, length, sample
from zeroc.packs.drawing.primitives.outline import SURE, Outline
from zeroc.packs.drawing.primitives.relations import Pairs
from zeroc.packs.drawing.reading.windows import Windows
from zeroc.packs.drawing.scoring.context import ContextRescorer
from zeroc.packs.drawing.scoring.judge import Judge
from zeroc.packs.manifest import Manifest
from zeroc.packs.pack import Fit, Kinds, Trace, Tracing
from zeroc.pictures.region import Box, Region

if TYPE_CHECKING:
    from zeroc.packs.drawing.reading.page import Page


@final
class DrawingReading(Tracing):
    def __init__(
        self, windows: Windows, manifest: Manifest, judge: Judge, rescorer: ContextRescorer
    ) -> None:
        self._windows, self._manifest = windows, manifest
        self._judge, self._rescorer = judge, rescorer
        self._outlines: dict[Region, Outline] = {}
        self._chances: dict[Region, float] = {}
        """Of proposals that may not be a shape of their own, such as a stretch of a line."""

    @property
    def _page(self) -> "Page":
        return self._windows.page()

    def trace(self, box: Box | None, text: bool = False) -> Trace:
        from zeroc.packs.drawing.example import trace_example

        return trace_example(self._windows.page(box), box, text)

    def text_at(self, points: Points, near: Box | None = None) -> NDArray[np.float64]:
        page = self._windows.page(near)
        return sample(page.text, page.from_given(points))

    def looseness(self, near: Box | None = None) -> float:
        return self._windows.page(near).looseness

    def may_be(self, concept: str, part: Region) -> bool:
        from zeroc.packs.drawing.reading.parts import Part, idealised

        path = self._outline(part).paths[0]
        closed = len(path) > 3 and path[0] == path[-1]
        if concept in ("curve", "text") or (concept == "arc" and len(path) > 2 and not closed):
            return True
        points = along(path, np.linspace(0, 1, 2 + int(length(path))))
        return idealised(Part(points, part.width, filled=part.filled))[0] == concept

    def fit(self, figure: Figure, kinds: Kinds, near: Box | None = None) -> list[Fit]:
        from zeroc.packs.drawing.search.template import Template
        from zeroc.packs.drawing.spotting import spot

        return spot(self._windows.page(near), Template(figure, kinds), self._judge, self._rescorer)

    def bend(self, figures: Sequence[Figure]) -> list[Fit]:
        from zeroc.packs.drawing.handwriting.bending import fit_handwriting

        return fit_handwriting(self._page, figures)

    def propose(self) -> list[Region]:
        from zeroc.packs.drawing.primitives.shapes import find_shapes

        shapes, words = find_shapes(self._page)
        regions = {self._region([one.path], one.width, one.filled): one.weight for one in shapes}
        regions = {self._region(word, self._page.pen): 0.0 for word in words} | regions
        self._chances = {region: chance for region, chance in regions.items() if chance < 1}
        return list(regions)

    def concepts(self, regions: Sequence[Region]) -> NDArray[np.float32]:
        names = [concept.name for concept in self._manifest.concepts]
        rows = []
        for region in regions:
            outline, most = self._outline(region), _odds(self._chances.get(region, 1))
            odds = {name: min(value, most) for name, value in outline.concepts().items()}
            # Among proposals only a word is text, or each of its strokes would count as well.
            lettered = self._chances.get(region) == 0 or not outline.single
            odds["text"] = self._text(outline) if lettered else -SURE
            rows.append([odds.get(name, -2 * SURE) for name in names])
        return np.array(rows, np.float32).reshape(-1, len(names))

    def relations(self, regions: Sequence[Region], pairs: NDArray[np.int64]) -> NDArray[np.float32]:
        odds = Pairs(list(map(self._outline, regions)), pairs).relations()
        columns = [odds[relation.name] for relation in self._manifest.relations]
        return np.column_stack(columns).astype(np.float32)

    def measure(
        self, name: str, regions: Sequence[Region], pairs: NDArray[np.int64]
    ) -> NDArray[np.float32]:
        return np.asarray(
            getattr(Pairs(list(map(self._outline, regions)), pairs), name), np.float32
        )

    def _outline(self, region: Region) -> Outline:
        if region not in self._outlines:
            self._outlines[region] = Outline(region)
        return self._outlines[region]

    def _text(self, outline: Outline) -> float:
        points = np.concatenate([along(path, np.linspace(0.2, 0.8, 3)) for path in outline.paths])
        return _odds(float(sample(self._page.text, self._page.from_given(points)).mean()))

    def _region(self, paths: list[Points], width: float, filled: bool = False) -> Region:
        page = self._page
        given = [np.column_stack([path.imag, path.real]) for path in map(page.as_given, paths)]
        return Region.from_paths(given, max(1.0, round(width / page.zoom, 1)), filled, page.shape)


def _odds(chance: float) -> float:
    return float(np.clip(np.log((chance + 1e-6) / (1 - chance + 1e-6)), -2 * SURE, SURE))
