"""Learning a symbol from boxes in drawings: its layout, its other styles and its look-alikes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple, final

import numpy as np

from zeroc import limits
from zeroc.concepts.concept import Concept, Edge, Label
from zeroc.concepts.figure import Figure, Stroke
from zeroc.concepts.library import Library
from zeroc.errors import LimitError, ZeroCError
from zeroc.learn.parse import ends, groups, holding
from zeroc.learn.terms import Terms
from zeroc.match.match import Match
from zeroc.match.overlaps import explains_more
from zeroc.match.scene import Scene
from zeroc.match.search import Search
from zeroc.pictures.region import Box

_CLEARLY = -0.9
"""The energy below which a relation is written down."""
_WELL = 0.8
"""The score at which a further example counts as one of a known style."""
_KEPT = 0.7
"""The share of a style's strokes, by length, that a further example of it must show."""
_MARGIN = 3.0
"""The energy by which each of two figures of the same ink must win on its own example."""
_MARK = 0.03
"""The share of its ink that makes a small mark, such as a digit, count in place of that energy."""
_CROWD = 200
"""Matches on its own page that make an example too plain."""


class Example(NamedTuple):
    scene: Scene
    box: Box | None

    def __str__(self) -> str:
        box = f", box {','.join(map(str, self.box))}" if self.box else ""
        return self.scene.picture.source + box


@final
@dataclass(frozen=True)
class FigureLearner:
    name: str
    library: Library
    terms: Terms
    oriented: bool = False

    def learn(self, examples: Sequence[Example], counters: Sequence[Example]) -> Concept:
        """Text counts only if a counter-example cannot be told apart without it."""
        refusal = None
        for by_energy, text in product((False, True), repeat=2):
            try:
                concept = self._shared(examples, text, len(examples) + len(counters) == 1)
                for counter in counters:
                    concept = self._exclude(concept, examples, counter, by_energy)
                return concept
            except _Alike as error:
                refusal = error
        raise ZeroCError(str(refusal))

    def warnings(self, concept: Concept, examples: Sequence[Example]) -> Iterator[str]:
        advice = "take in more of the symbol, or give counter-examples"
        styles = [one for one in concept.alternatives or [concept] if isinstance(one, Concept)]
        count = len(Search().matches(self.library.graph_of(concept), examples[0].scene, every=True))
        if any(style.figure and _is_plain(style.figure) for style in styles):
            yield f"{examples[0]}: a line or a corner is too plain to be telling; {advice}"
        elif not self._found(concept, examples[0]):
            yield f"{examples[0]}: it matches other places, but not this one; box a cleaner copy"
        elif count >= _CROWD:
            yield f"{examples[0]}: it matches {count:,} places on its page; if wrongly, {advice}"

    def look_alikes(
        self, concept: Concept, examples: Sequence[Example], scene: Scene, wrong: Match
    ) -> Iterator[Concept]:
        """Tracings of a wrong match's place that are more than the same symbol again."""
        known = [example for example in examples if self._found(concept, example)]
        own = Example(scene, wrong.fit.box if wrong.fit else None)
        for by_energy, counter in product((False, True), (own, Example(scene, None))):
            # Text beside a match is its label, which the right ones have as well.
            for rival, place in self._rivals(counter, wrong, lettered=counter is own):
                if self._differs(concept, rival, known, wrong, place, by_energy):
                    yield rival

    def _found(self, concept: Concept, example: Example, least: float | None = None) -> list[Match]:
        """The matches that lie mostly in the example's box, the best first."""
        matches = Search().near(self.library.graph_of(concept), example.scene, example.box, least)
        return [match for match in matches if _within(match, example.box)]

    def _shared(self, examples: Sequence[Example], text: bool, alone: bool) -> Concept:
        """One layout for each style among the examples.

        An example that is `alone` may be too cluttered to match, if its copies on the page do.
        """
        styles: list[Concept] = []
        for example in examples:
            traced = self._traced(example, text)
            for index, style in enumerate(styles):
                if widened := self._widened(style, traced, example):
                    styles[index] = widened
                    break
            else:
                if not self._found(traced, example) and not (
                    alone and self._found(traced, Example(example.scene, None))
                ):
                    raise ZeroCError(
                        f"{example}: the symbol as it was traced does not find its own example;"
                        " draw the box more tightly round one whole symbol"
                    )
                styles.append(traced)
        return styles[0] if len(styles) == 1 else Concept(self.name, {}, alternatives=tuple(styles))

    def _widened(self, style: Concept, traced: Concept, example: Example) -> Concept | None:
        """A style without what this example lacks, if the example is of that style."""
        assert style.figure and traced.figure
        for match in self._found(style, example, 0.02)[:1]:
            assert match.fit
            shown = [p for p in style.parts if match.parts[p].region and match.fit.costs[p] <= 0]
            figure = replace(style.figure, strokes={p: style.figure.strokes[p] for p in shown})
            drawn = _length(figure)
            if drawn < _KEPT * max(_length(style.figure), _length(traced.figure) / match.fit.size):
                return None
            held = [edge for edge, energy in match.edges if energy <= 0]
            widened = replace(
                style,
                parts={part: style.parts[part] for part in shown},
                relations=tuple(edge for edge in held if ends(edge) <= set(shown)),
                figure=figure,
            )
            if self._found(widened, example, _WELL):
                return widened
        return None

    def _exclude(
        self, concept: Concept, examples: Sequence[Example], counter: Example, by_energy: bool
    ) -> Concept:
        """Add rivals until nothing in a counter-example matches."""
        if counter.box:
            self._traced(counter, text=True)  # A box on blank paper is a mistake.
        while wrong := self._found(concept, counter):
            for rival, place in self._rivals(counter, wrong[0]):
                trial = replace(concept, rivals=(*concept.rivals, rival))
                if (
                    self._differs(concept, rival, examples, wrong[0], place, by_energy)
                    and len(self._found(trial, counter)) < len(wrong)
                    and all(self._found(trial, example) for example in examples)
                ):
                    concept = trial
                    break
            else:
                raise _Alike(f"{counter}: nothing tells this counter-example from the examples")
        return concept

    def _rivals(
        self, counter: Example, wrong: Match, lettered: bool = True
    ) -> Iterator[tuple[Concept, Example]]:
        """What a counter-example shows, without text and then, if `lettered`, with it.

        Without a box it is the picture if the match fills that, or else the match's surroundings.
        """
        boxes = [counter.box]
        if not counter.box and wrong.region:
            top, left, bottom, right = wrong.region.box
            side, (height, width) = max(bottom - top, right - left), counter.scene.picture.shape
            boxes *= max(height, width) <= 5 * side
            for by in (side // 4, side // 2, side):
                corner = max(top - by, 0), max(left - by, 0)
                boxes.append((*corner, min(bottom + by, height), min(right + by, width)))
        for text, box in product((False, True)[: 1 + lettered], boxes):
            place = Example(counter.scene, box)
            try:
                yield self._traced(place, text), place
            except ZeroCError:
                continue

    def _differs(
        self,
        concept: Concept,
        rival: Concept,
        examples: Sequence[Example],
        wrong: Match,
        place: Example,
        by_energy: bool,
    ) -> bool:
        """Whether a rival is more than another tracing of the same symbol."""
        there = self._found(rival, place)[:1]
        if not there:
            return False
        pairs = [(self._found(concept, one)[0], self._found(rival, one)[:1]) for one in examples]
        if explains_more(there[0], wrong) or all(
            not theirs or explains_more(own, theirs[0]) for own, theirs in pairs
        ):
            return True
        margins = [theirs[0].energy - own.energy for own, theirs in pairs if theirs]
        if not explains_more(there[0], wrong, _MARK):
            margins.append(wrong.energy - there[0].energy)
        return by_energy and min(margins) > _MARGIN

    def _traced(self, example: Example, text: bool) -> Concept:
        figure, kinds = example.scene.tracing.trace(example.box, text)
        if not figure.strokes and not text:  # A symbol may be nothing but letters.
            figure, kinds = example.scene.tracing.trace(example.box, True)
        if not figure.strokes:
            raise ZeroCError(f"{example}: the paper is blank there, so there is nothing to learn")
        if len(figure.strokes) > limits.FIGURE_PARTS:
            raise LimitError(
                f"{example}: {len(figure.strokes):,} parts; the limit is {limits.FIGURE_PARTS},"
                " so pick one symbol with --box"
            )
        allowed = {one.name for one in self.terms.allowed}
        for kind in sorted({kind for some in kinds.values() for kind in some} - allowed):
            raise ZeroCError(
                f"{example}: it has a part that is {kind!r}, which --for or --using rules out"
            )
        strokes = {name: _rounded(stroke) for name, stroke in figure.strokes.items()}
        height, width = (max(1.0, round(float(side), 1)) for side in figure.size)
        concept = Concept(
            self.name,
            {name: tuple(map(Label, kinds[name])) for name in strokes},
            figure=Figure(strokes, (height, width), self.oriented),
        )
        own = self._found(concept, example, 0.02)
        return (
            replace(concept, relations=self._junctions(own[0], example.scene)) if own else concept
        )

    def _junctions(self, own: Match, scene: Scene) -> tuple[Edge, ...]:
        """The fewest clear relations that tie the parts together, junctions before mere contact."""
        masks = {n: scene.masks.number(part.region) for n, part in own.parts.items() if part.region}
        local = [r for r in self.terms.having(2, "structure") if r.local and r.symmetric]
        held = holding(scene, masks, local)
        clear = [edge for edge, energy in held.items() if energy < _CLEARLY]
        clear.sort(key=lambda edge: (not scene.pool.primitives[edge.relation].joins, held[edge]))
        kept: list[Edge] = []
        group = groups(masks, kept)
        for edge in clear:  # Kruskal's spanning forest.
            if group[edge.first] != group[edge.second]:
                kept.append(edge)
                group = groups(masks, kept)
        order = list(masks)
        return tuple(sorted(kept, key=lambda e: (order.index(e.first), order.index(e.second))))


class _Alike(Exception):
    """A counter-example that this attempt cannot tell from the examples."""


def _rounded(stroke: Stroke) -> Stroke:
    """To tenths of a pixel, which keeps the file readable."""
    path = tuple((round(float(r), 1) + 0.0, round(float(c), 1) + 0.0) for r, c in stroke.path)
    return Stroke(path, max(0.1, round(float(stroke.width), 1)), round(float(stroke.weight), 2))


def _length(figure: Figure) -> float:
    return sum(
        stroke.weight * (float(np.hypot(*np.diff(stroke.path, axis=0).T).sum()) + stroke.width)
        for stroke in figure.strokes.values()
    )


def _is_plain(figure: Figure) -> bool:
    """Whether it is at most two straight strokes, end to end."""
    paths = [np.array(stroke.path) for stroke in figure.strokes.values()]
    spans = [float(np.hypot(*(path[-1] - path[0]))) for path in paths]
    if len(paths) > 2 or any(
        np.hypot(*np.diff(path, axis=0).T).sum() > 1.05 * span
        for path, span in zip(paths, spans, strict=True)
    ):
        return False
    tips = paths[0][[0, -1], None] - paths[-1][[0, -1]]
    return bool(np.hypot(*tips.T).min() <= 0.15 * min(spans))


def _within(match: Match, box: Box | None) -> bool:
    """Whether a match lies mostly in a box."""
    ink = match.ink
    if not box or not ink:
        return bool(ink)
    top, left, bottom, right = ink.box
    rows, columns = min(bottom, box[2]) - max(top, box[0]), min(right, box[3]) - max(left, box[1])
    return min(rows, columns) > 0 and 2 * rows * columns > (bottom - top) * (right - left)
