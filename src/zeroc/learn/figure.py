"""Learning a symbol from boxes in drawings: its layout, its other styles and its look-alikes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import final

import numpy as np

from zeroc import limits
from zeroc.concepts.concept import Concept, Edge, Label
from zeroc.concepts.figure import Figure, Stroke
from zeroc.concepts.library import Library
from zeroc.errors import LimitError, ZeroCError
from zeroc.ink.sighting import CLOSE
from zeroc.learn.example import Example
from zeroc.learn.inking import Inker, like_labelled
from zeroc.learn.parse import groups, holding
from zeroc.learn.terms import Terms
from zeroc.learn.twins import twins
from zeroc.match.falsehoods import FILLED, is_false, laid_out
from zeroc.match.match import RIVALLED, Match
from zeroc.match.overlaps import explains_more, ink_lead
from zeroc.match.scene import Scene
from zeroc.match.search import Search
from zeroc.pictures.region import Box

_ANY = Label("curve")
"""What is true of every stroke."""
_CLEARLY = -0.9
"""The energy below which a relation is written down."""
_SURE = 0.95
"""The score at which a further example is a copy of a known style."""
_REMOTE = 0.1
"""The score from which a place may match on another page."""
_MARGIN = 3.0
"""The energy by which each of two figures of the same ink must win on its own example."""
_MARK = 0.03
"""The share of its ink that makes a small mark, such as a digit, count in place of that energy."""


@final
@dataclass(frozen=True)
class FigureLearner:
    name: str
    library: Library
    terms: Terms
    oriented: bool = False
    label: str | None = None
    """The text of the first example's label."""
    words: bool | None = None
    """Whether the words in a box are the symbol's. By default its copies say."""
    is_clean: bool = False
    """Whether no other ink can lie on the example, so that its copies need not be asked."""
    remarks: list[str] = field(default_factory=list)

    def learn(self, examples: Sequence[Example], counters: Sequence[Example]) -> Concept:
        """One layout for each style among the examples, and a rival for each look-alike."""
        first, *others = examples
        concept = self._traced(first, label=self.label)
        for example in others:
            if not any(_is_copy(match) for match in self._found(concept, example)):
                concept = either(concept, self._traced(example))
        for counter in counters:
            concept = self._exclude(concept, examples, counter)
        return concept

    def warnings(self, concept: Concept, examples: Sequence[Example]) -> Iterator[str]:
        yield from self.remarks
        styles = [one for one in concept.alternatives or [concept] if isinstance(one, Concept)]
        figures = [style.figure for style in styles if style.figure]
        if any(map(_is_plain, figures)):
            advice = "take in more of the symbol, or give counter-examples"
            yield f"{examples[0]}: a line or a corner is too plain to be telling; {advice}"
        known = [one for one in self.library.symbols() if one.name != self.name]
        for name in twins(figures[0], examples[0].scene, examples[0].box, known):
            yield (
                f"{examples[0]}: it cannot be told from {name!r}, so a count of both gives each"
                " place to one of them by chance; box what sets it apart, such as a word"
            )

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

    def _exclude(self, concept: Concept, examples: Sequence[Example], counter: Example) -> Concept:
        """Add rivals until nothing in a counter-example matches.

        One in a box is kept even if its own page leaves it out, as another page may not.
        """
        if counter.box:
            self._traced(counter)  # A box on blank paper is a mistake.
        least = _REMOTE if counter.box else None
        while wrong := [
            m for m in self._found(concept, counter, least) if RIVALLED not in m.charges
        ]:
            for by_energy, (rival, place) in product(
                (False, True), self._rivals(counter, wrong[0])
            ):
                trial = replace(concept, rivals=(*concept.rivals, rival))
                if (
                    self._differs(concept, rival, examples, wrong[0], place, by_energy)
                    and len(self._found(trial, counter, least)) < len(wrong) + (least is not None)
                    and not any(
                        m.fits and m.box == wrong[0].box for m in self._found(trial, counter)
                    )
                    and all(self._found(trial, example) for example in examples)
                ):
                    concept, least = trial, None
                    break
            else:
                if wrong[0].fits:
                    raise ZeroCError(
                        f"{counter}: nothing tells this counter-example from the examples"
                    )
                break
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
        if (ink_lead(there[0], wrong) or 0) > 0:
            return True
        pairs = [(self._found(concept, one)[0], self._found(rival, one)[:1]) for one in examples]
        if explains_more(there[0], wrong) or all(
            not theirs or explains_more(own, theirs[0]) for own, theirs in pairs
        ):
            return True
        margins = [theirs[0].energy - own.energy for own, theirs in pairs if theirs]
        if not explains_more(there[0], wrong, _MARK):
            margins.append(wrong.energy - there[0].energy)
        return by_energy and min(margins) > _MARGIN

    def _traced(self, example: Example, text: bool = False, label: str | None = None) -> Concept:
        """With `text`, all lettering in the box is part of the layout."""
        trace = example.scene.tracing.trace(example.box, text)
        if not trace.figure.strokes and not text:  # A symbol may be nothing but letters.
            trace = example.scene.tracing.trace(example.box, True)
        figure, kinds, _ = trace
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
        inker = Inker(example.scene, example.box, trace, str(example))
        figure = Figure(strokes, (height, width), self.oriented)
        figure = inker.inked(figure, label, self.words, self.is_clean)
        self.remarks.extend(inker.warnings)
        parts, masks, scene = {}, {}, example.scene
        for name in figure.strokes:
            labels = tuple(map(Label, kinds[name]))
            part = laid_out(figure, name, labels)
            # A narrow loop may be named by mistake, and a false label would refuse every copy.
            true = (one for one in labels if one in FILLED or not is_false(one, part, scene))
            parts[name], masks[name] = tuple(true) or (_ANY,), scene.masks.number(part)
        return Concept(self.name, parts, self._junctions(masks, scene), figure=figure)

    def _junctions(self, masks: dict[str, int], scene: Scene) -> tuple[Edge, ...]:
        """The fewest clear relations that tie the parts together, junctions before mere contact."""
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


def either(concept: Concept, style: Concept) -> Concept:
    """The concept with a further style, whose label stands as in the first."""
    styles = [one for one in concept.alternatives or [concept] if isinstance(one, Concept)]
    if style.figure and style.figure.ink and not style.figure.label:
        labelled = next((one.figure for one in styles if one.figure and one.figure.label), None)
        style = replace(style, figure=like_labelled(style.figure, labelled)) if labelled else style
    if concept.is_choice:
        return replace(concept, alternatives=(*concept.alternatives, style))
    first = replace(concept, rivals=(), min_score=None, description="")
    shared = Concept(concept.name, {}, alternatives=(first, style), rivals=concept.rivals)
    return replace(shared, min_score=concept.min_score, description=concept.description)


def _is_copy(match: Match) -> bool:
    return (not match.sighting or match.sighting.likeness > CLOSE) and match.score > _SURE


def _rounded(stroke: Stroke) -> Stroke:
    """To tenths of a pixel, which keeps the file readable."""
    path = tuple((round(float(r), 1) + 0.0, round(float(c), 1) + 0.0) for r, c in stroke.path)
    return Stroke(path, max(0.1, round(float(stroke.width), 1)), round(float(stroke.weight), 2))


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
