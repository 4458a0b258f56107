"""Keeping an example's ink and words with its layout."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import final

import numpy as np

from zeroc.concepts.figure import Figure, Stroke
from zeroc.concepts.ink import (
    DETAIL,
    FAINT,
    FIELDS,
    FOREIGN,
    LEAD,
    OWN,
    PATHS,
    WORD,
    Border,
    Caption,
    Ink,
)
from zeroc.ink.capture import Capture
from zeroc.ink.dust import dust_near
from zeroc.ink.order import own_paths
from zeroc.ink.pattern import Pattern, pattern_of
from zeroc.ink.planes import INKED, Mask, dilated, hull, mapped
from zeroc.ink.sighting import Sighting, Survey
from zeroc.ink.weighing import TYPICAL, is_close
from zeroc.ink.wholes import may_be_part, mere_parts
from zeroc.learn.incidental import intruding, may_be_spoiled, without_incidental, without_specks
from zeroc.learn.voting import vote
from zeroc.learn.wording import Wording
from zeroc.match.colors import color_at
from zeroc.match.scene import Scene
from zeroc.packs.pack import Trace
from zeroc.pictures.lines import Line
from zeroc.pictures.region import Box

_INCIDENTAL = 0.3
"""A word beside a symbol that is lower than this share of it is a pin's number or the like."""
_WITHIN = 0.8
"""The share of a word's ink that lies within a symbol if the word stands in it."""
_MARK = 0.13
"""A letter within it that is lower than this share is a mark, and is compared as ink."""
_MARKED = 0.2
"""A symbol whose marks are less of its ink than this can be found without them."""
_TRIMMED = 0.1, 0.7
"""Less doubtful ink does not hide an example's copies, and more leaves nothing to search with."""
_SHEET = 10
"""A sheet's border is at least so many times as long as a symbol."""


@final
class Inker:
    """`warnings` says afterwards what was in doubt."""

    def __init__(self, scene: Scene, box: Box | None, trace: Trace, name: str) -> None:
        self._scene, self._trace = scene, trace
        corner, (height, width) = trace.corner + 0.5 + 0.5j, trace.figure.size
        frame = corner.imag - 2, corner.real - 2, corner.imag + height + 2, corner.real + width + 2
        top, left, bottom, right = box or map(round, frame)
        vectors = scene.picture.vectors if scene.picture.is_plotted else None
        self._capture = capture = Capture(scene.sheet, (top, left, bottom, right), vectors)
        self._wording = Wording(scene, capture, (top, left, bottom, right), name)
        self._erased = np.zeros_like(capture.darkness)
        """The ink that lay on the example by chance. As on a word, any may stand there."""
        self._surveyed: dict[Figure, list[Sighting]] = {}
        self.warnings = self._wording.warnings

    def inked(
        self, figure: Figure, label: str | None, words: bool | None, is_clean: bool
    ) -> Figure:
        """`words` says whether the words in the box are the symbol's. By default its copies say."""
        lines = self._wording.lines()
        own_label = self._wording.label(label, lines) if label else None
        if own_label:
            lines = [one for one in lines if abs(own_label.offset(one.middle)) > 0]
        figure = replace(figure, label=own_label and self._caption(own_label))
        inked = self._with_ink(figure, lines, own_label, words)
        if inked.ink and not (is_clean or self._is_sketch or pattern_of(inked).is_word):
            inked = self._cleaned(inked, lambda: self._with_ink(figure, lines, own_label, words))
        inked = self._confirmed(inked)
        if inked.ink and inked.ink.captions and words is None and not pattern_of(inked).is_word:
            unsure, places = [one.text for one in lines if not one.is_sure], self._sightings(inked)
            kept, drawn = vote(pattern_of(inked), places, self._scene, unsure, self._is_sketch)
            if drawn:
                lines = [one for one in lines if one.text not in drawn]
                inked = self._confirmed(self._with_ink(figure, lines, own_label, words))
            inked = replace(inked, words=tuple(kept))
        if inked.ink and self._is_attached(inked):
            inked = replace(inked, ink=replace(inked.ink, attached=True))
        if inked.ink and not self._scene.picture.is_plotted:
            top, left, bottom, right = self._capture.box
            dust = dust_near(self._scene.sheet, complex(left + right, top + bottom) / 2)
            inked = replace(inked, ink=replace(inked.ink, dust=dust))
        return inked

    def _is_attached(self, figure: Figure) -> bool:
        if not may_be_part(pattern := pattern_of(figure)):
            return False
        parts = mere_parts(self._sightings(figure), pattern.sought_on(self._scene.sheet))
        return any(self._capture.holds(one.centre) for one in parts)

    def _confirmed(self, figure: Figure) -> Figure:
        """Without its paths, if the page has copies and draws none of them with those."""
        if not (figure.ink and figure.ink.paths and (paths := self._scene.paths)):
            return figure
        pattern = pattern_of(figure)
        poses = paths.poses(*pattern.plotted, pattern.home)
        centres = np.array(
            [mapped(pose, pattern.standard.centre) for pose in poses or [pattern.home]]
        )
        is_repeated = abs(centres - centres[0]).max() > pattern.standard.size * pattern.pixel / 2
        if is_repeated or _copies(self._sightings(figure)) < 2:
            return figure
        return replace(figure, ink=replace(figure.ink, paths=()))

    def _cleaned(self, figure: Figure, again: Callable[[], Figure]) -> Figure:
        """Without the ink that lies there by chance, if more places are then close copies."""
        assert figure.ink
        capture, roles = self._capture, np.pad(figure.ink.roles, self._capture.margin)
        text, is_plotted = self._wording.text, self._scene.picture.is_plotted
        if is_plotted and not may_be_spoiled(capture, roles, text):
            return figure
        before, sightings = capture.darkness, self._sightings(figure)
        sheet = pattern_of(figure).sought_on(self._scene.sheet)
        copies = _copies(sightings)
        trials = [without_incidental(capture, roles, text, sheet, sightings)]
        doubts = [intruding(capture, roles)] if copies < TYPICAL else []
        if len(sightings) < TYPICAL:  # A wall beside it may have been taken for its wire.
            doubts.append(roles == LEAD)
        for probe in filter(None, (self._trimmed(figure, one) for one in doubts)):
            trials.append(without_incidental(capture, roles, text, sheet, self._sightings(probe)))
        if not is_plotted and copies < 2:  # Dust spoils the alignment of any voter.
            trials.append(without_specks(capture, roles))
        for clean in (one for one in trials if one is not None):
            capture.show(clean)
            self._erased = before * (before > dilated(clean, 1) + INKED)
            cleaned = again()
            if cleaned.ink and _copies(self._sightings(cleaned)) > copies:
                return cleaned
        capture.show(before)
        self._erased[:] = 0
        return figure

    def _trimmed(self, figure: Figure, doubtful: Mask) -> Figure | None:
        """Without some of its ink, which may keep it from finding the copies that could vote."""
        assert figure.ink
        ink, doubtful = figure.ink, dilated(doubtful, 1)[self._capture.window]
        own = np.isin(ink.roles, (OWN, DETAIL)) | (ink.roles == LEAD) & doubtful
        own &= ink.darkness > INKED
        if not _TRIMMED[0] * own.sum() < doubtful[own].sum() < _TRIMMED[1] * own.sum():
            return None
        png = Ink.packed(ink.darkness, np.where(doubtful, FOREIGN, ink.roles))
        return replace(figure, ink=replace(ink, png=png, paths=()))

    def _sightings(self, figure: Figure) -> list[Sighting]:
        if figure not in self._surveyed:
            survey = Survey(self._scene.sheet, pattern_of(figure))
            plotted = self._scene.picture.is_plotted
            self._surveyed[figure] = survey.search(plotted, self._scene.paths).sightings
        return self._surveyed[figure]

    def _with_ink(
        self, figure: Figure, lines: Sequence[Line], label: Line | None, words: bool | None
    ) -> Figure:
        capture, corner, ink_of = self._capture, self._trace.corner, self._wording.ink_of
        labels = [label] if label else []
        roles = self._wording.roles([*lines, *labels])
        own, bare = (roles == OWN) & capture.ink, self._wording.are_all(lines, roles)
        if bare:
            roles = np.where(ink_of(lines), OWN, FOREIGN).astype(np.uint8)
        elif not own.any():
            return figure
        else:
            lines = self._cast(lines, roles, bool(words))
        darkness = self._wording.smoothed(capture.darkness, [] if bare else [*lines, *labels])
        darkness = np.maximum(darkness, self._erased) * ~ink_of(labels)
        darkness *= ~(capture.letters & (roles == FOREIGN))
        roles[(self._erased > 0) & (not bare)] = WORD
        top, left, bottom, right = (
            np.subtract(capture.box, [corner.imag, corner.real] * 2).round(1).tolist()
        )
        captions = tuple(map(self._caption, lines))

        def ink() -> Ink:
            png = Ink.packed(darkness[capture.window], roles[capture.window])
            return Ink(png, (top, left, bottom, right), captions=captions)

        figure = replace(figure, ink=ink())
        figure = replace(figure, strokes=self._traced(figure, roles))
        pattern = Pattern(replace(figure, ink=ink()))
        margin = (pattern.shape[0] - pattern.ink.pixels.shape[0]) // 2
        kept = roles[capture.window]
        kept[(kept == OWN) & ~pattern.traced(wider=1.5)[margin:-margin, margin:-margin]] = DETAIL
        pattern = Pattern(replace(figure, ink=ink()))
        pose = np.array([[1, 0, corner.real], [0, 1, corner.imag], [0, 0, 1]]) @ pattern.home
        red, green, blue = (
            color_at(self._scene.picture, Sighting(pattern, pose, 1, b"", None))
            .round()
            .astype(int)
            .tolist()
        )
        required = tuple(one.text for one in captions) if bare or words else ()
        file = self._scene.picture.file
        whole = replace(ink(), color=(red, green, blue), border=self._border(), file=file)
        whole = replace(whole, unlettered=not bare and self._is_unlettered(roles))
        whole = replace(whole, paths=() if bare else self._paths(roles))
        return replace(figure, ink=whole, words=required)

    def _cast(self, lines: Sequence[Line], roles: np.ndarray, all_own: bool) -> list[Line]:
        """Give the ink of each line its role, and return those that are the symbol's words."""
        capture, ink_of = self._capture, self._wording.ink_of
        own = (roles == OWN) & capture.ink
        body, size = capture.body(own), max(np.ptp(np.nonzero(own), axis=1)) / capture.zoom
        inks = {} if all_own else {one: ink_of([one]) for one in lines}
        outside = [one for one, its in inks.items() if its[body].sum() < _WITHIN * its.sum()]
        # Where a file's word runs over the example, one may run over a copy in a scan.
        near = capture.letters & (dilated(own, 2) | body)
        over = [one for one in outside if (inks[one] & near).any()]
        aside = [one for one in outside if one.height <= _INCIDENTAL * size and one not in over]
        marks = [one for one in inks if one not in outside and one.height < _MARK * size]
        if len(marks) > FIELDS:
            marks = [one for one in marks if one.scanned]
        else:
            marks = [one for one in marks if len(one.text) < 2 and one.is_sure]
        roles[ink_of(aside)] = FOREIGN
        roles[ink_of([one for one in lines if one not in aside])], roles[ink_of(marks)] = WORD, OWN
        return [one for one in lines if one not in aside + marks + over]

    def _paths(self, roles: np.ndarray) -> tuple[tuple[float, ...], ...]:
        capture, paths, vectors = self._capture, self._scene.paths, self._scene.picture.vectors
        if not (paths and vectors):
            return ()
        ink = capture.ink & capture.inside & ~capture.letters
        own, leads = ink & np.isin(roles, (OWN, DETAIL)), ink & (roles == LEAD)
        some = own_paths(vectors, capture.box, capture.pose, own, leads)
        rows = []
        for index in some[np.argsort(-paths.lengths[some], kind="stable")]:
            centroid, tip = (at - self._trace.corner for at in paths.points_of(index))
            numbers = paths.lengths[index], centroid.imag, centroid.real, tip.imag, tip.real
            rows.append(tuple(round(float(one), 1) + 0.0 for one in numbers))
        return tuple(dict.fromkeys(rows))[:PATHS]

    def _is_unlettered(self, roles: np.ndarray) -> bool:
        """Whether its file tells lettering apart, and it has none but a few marks within."""
        capture, sheet = self._capture, self._scene.sheet
        own = np.isin(roles, (OWN, DETAIL, FAINT)) & capture.ink & capture.inside
        marks = own & capture.letters
        is_few = marks.sum() < _MARKED * own.sum() and hull(own & ~marks)[marks].all()
        return sheet.bare is not sheet and bool(is_few)

    @cached_property
    def _is_sketch(self) -> bool:
        top, left, bottom, right = map(round, self._capture.box)
        scene, box = self._scene, (top, left, bottom, right)
        if scene.picture.is_plotted or scene.tracing.looseness(box) <= 0.5:
            return False
        # A few curved symbols make a corner of a printed sheet look loose.
        return not scene.sheet.border or scene.tracing.looseness() > 0.5

    def _border(self) -> Border | None:
        """A sketch has no exact copies, and the outer loop of a small figure is no border."""
        top, left, bottom, right = self._capture.box
        border, side = self._scene.sheet.border, max(bottom - top, right - left)
        return border if border and border.size[1] > _SHEET * side and not self._is_sketch else None

    def _traced(self, figure: Figure, roles: np.ndarray) -> dict[str, Stroke]:
        """The parts that lie on the symbol's ink, and not on a word, a wall or hatching."""
        if self._is_sketch:  # Its strokes vary in darkness, and its wires are not straight.
            return dict(figure.strokes)
        drawn, own = (
            dilated(np.isin(roles, some) & self._capture.ink, 1.5 * self._capture.zoom + 1)
            for some in ((OWN, LEAD, FAINT), (OWN,))
        )
        inked = dilated(self._capture.ink, 2.5 * self._capture.zoom + 1)
        back, kept = np.linalg.inv(self._capture.pose), {}
        for name, stroke in figure.strokes.items():
            path = np.array(stroke.path) @ np.array([1j, 1]) + self._trace.corner
            steps = np.linspace(0, len(path) - 1, 40)
            at = mapped(back, np.interp(steps, np.arange(len(path)), path))
            pixels = np.clip(np.rint([at.imag, at.real]), 0, np.c_[own.shape].T - 1).astype(int)
            if drawn[*pixels].mean() > 0.3:  # What is surely the symbol's is no mere wire.
                weight = max(stroke.weight, 0.5 * (own[*pixels].mean() > 0.7))
                # A whole part that has lost some of its ink would be drawn in again.
                weight = weight if inked[*pixels].all() else min(weight, 0.9)
                kept[name] = replace(stroke, weight=float(weight))
        return kept or dict(figure.strokes)

    def _caption(self, line: Line) -> Caption:
        at, turn = (
            line.middle - self._trace.corner,
            round(-np.degrees(np.angle(line.direction))) % 360,
        )
        sides = round(float(line.height), 1), round(float(line.length), 1)
        return Caption(line.text, (round(at.imag, 1), round(at.real, 1)), sides, turn)


def _copies(sightings: Sequence[Sighting]) -> int:
    return sum(is_close(one, one.pattern.standard) for one in sightings)


def like_labelled(figure: Figure, other: Figure) -> Figure:
    """A figure whose label stands as far from its middle as that of another style does."""
    assert other.label
    row, column = (
        (np.add(other.label.at, np.subtract(figure.size, other.size) / 2)).round(1).tolist()
    )
    return replace(figure, label=other.label._replace(at=(row, column)))
