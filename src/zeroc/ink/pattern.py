"""An example's ink, prepared for finding and aligning its copies."""

from functools import cached_property, lru_cache
from typing import Any, NamedTuple, final

import cv2
import numpy as np
from scipy.ndimage import distance_transform_edt

from zeroc.concepts.figure import Figure
from zeroc.concepts.ink import DETAIL, FAINT, FOREIGN, LEAD, OWN, WORD, Caption
from zeroc.ink.alignment import Aligner
from zeroc.ink.comparison import Standard, trust_in
from zeroc.ink.planes import (
    INKED,
    Mask,
    Patch,
    Points,
    Pose,
    Reals,
    blurred,
    components,
    convex,
    dilated,
    hull,
    mapped,
    reached,
    rim,
    scaling,
    similarity,
    slopes,
    warped,
)
from zeroc.ink.sheet import Sheet

_MARGIN = 0.22
"""The surroundings that are cut out with each place, as a share of the box's longer side."""
_FEATURES = 56
_OUTWARD = 0.3
"""Features lie so many pixels off the ink, or rounding would put some in a hairline's middle."""
_SYMMETRIC = 0.96
"""The correlation with its own turned image at which a pattern needs no search in that pose."""
_THIN = 0.12
"""The stub of a lead is narrower than this share of the box."""
_SCANNED, _PLOTTED = 0.75, 0.3
"""The deviation, in a page's pixels, by which a scan blurs a stroke, and a renderer does."""
_SOFTER = 0.6
"""Less blur than this, in the example's pixels, is within the slack of a comparison."""
_BLURS = np.arange(0, 3, 0.25)
"""Those that are tried on a page's copies. Beyond them, a small symbol is a blot."""
_EXPLAINED = 0.965
"""Blur must make them so alike. It would also bring a relative nearer, but not so near."""
_HAZE = 0.05
"""The darkness at which a blurred stroke ends."""
_TRACED = 2.5
"""A part's path lies within this many of the example's pixels of its ink, beyond half its pen."""


class Features(NamedTuple):
    """Points on the edges of the ink, each far from those before it, from the pattern's middle."""

    points: Points
    slopes: Points
    """The direction in which darkness grows."""
    weights: Reals


def pattern_of(figure: Figure) -> "Pattern":
    return _pattern(figure, 0)


@lru_cache(256)
def _pattern(figure: Figure, blur: float) -> "Pattern":
    return Pattern(figure, blur)


@final
class Pattern:
    """It follows the layout: a part that was deleted loses its ink, and a new one gains some."""

    def __init__(self, figure: Figure, blur: float = 0) -> None:
        """`blur` is the deviation, in its own pixels, by which a scan is softer than its ink."""
        ink, self.blur = figure.ink, blur
        assert ink
        self.figure, self.ink, self.side = figure, ink, max(ink.pixels.shape)
        margin = round(_MARGIN * self.side)
        self.darkness: Patch = np.pad(ink.darkness, margin)
        self.roles = np.pad(ink.roles, margin)
        self.shape = self.darkness.shape
        self.inside = np.pad(np.ones(ink.pixels.shape, bool), margin)
        self.middle = complex(self.shape[1] - 1, self.shape[0] - 1) / 2
        top, left, bottom, _ = ink.box
        self.pixel = (bottom - top) / len(ink.pixels)
        """The side of one of its pixels, in those of the example."""
        self.home: Pose = (
            similarity(1, complex(left, top))
            @ scaling(self.pixel)
            @ similarity(1, -margin * (1 + 1j))
        )
        """Where it lies in the frame of its layout."""
        self.paths = {
            name: mapped(np.linalg.inv(self.home), np.array(stroke.path) @ np.array([1j, 1]))
            for name, stroke in figure.drawn().strokes.items()
        }
        self._follow_layout()
        # A lead goes on beyond the box. That tells a ring on a wire from a digit.
        leads = np.pad(_prolonged(ink.darkness * (ink.roles == LEAD), margin // 2), -(-margin // 2))
        beyond = (leads > 0) & ~self.inside
        self.darkness[beyond], self.roles[beyond] = leads[beyond], LEAD
        if blur:
            self._soften()
        trust = trust_in(self.darkness * self.inside, self.roles)
        self.trust = dilated(trust * (self.darkness > 0.5 * INKED), 1) * self.inside
        self._features: dict[int, Features] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return _pattern, (self.figure, self.blur)

    def scanned(self, size: float) -> "Pattern":
        """As a usual scan shows it in which it has so many times its size."""
        own = _PLOTTED if self.ink.file else _SCANNED
        blur = np.sqrt(max(0, (_SCANNED / size) ** 2 - own**2))
        return _pattern(self.figure, round(4 * blur / self.pixel) / 4) if blur > _SOFTER else self

    def as_soft_as(self, patches: list[Patch]) -> "Pattern":
        """With the blur that correlates best with some copies, if that is all they differ by."""
        crisp, blurs = pattern_of(self.figure), _BLURS / self.pixel
        near = dilated(crisp.standard.core, blurs[-1]) & crisp.inside & ~crisp.standard.free
        if near.sum() < len(blurs):
            return self
        seen = np.median([crisp.standard.normalised(one)[near] for one in patches], axis=0)
        own = crisp.darkness * ~np.isin(crisp.roles, (FOREIGN, WORD))
        softened = np.array([blurred(own, max(0.1, one))[near] for one in blurs])
        blur = float(blurs[(softened @ (seen - seen.mean()) / (softened.std(1) + 1e-6)).argmax()])
        if (blur - self.blur) * self.pixel <= _SOFTER:
            return self
        soft = _pattern(self.figure, blur)
        return soft if soft._likeness(patches) > max(_EXPLAINED, self._likeness(patches)) else self

    def _likeness(self, patches: list[Patch]) -> float:
        each = [self.standard.likeness(self.standard.normalised(one)) for one in patches]
        return float(np.median(each))

    def sought_on(self, sheet: Sheet) -> Sheet:
        return sheet.bare if self.ink.unlettered else sheet

    def cut_from(self, sheet: Sheet, pose: Pose) -> tuple[Patch, Mask | None]:
        """As `Sheet.patch` does. Of a file's lettering, only what stands in the symbol counts."""
        patch, off_page = self.sought_on(sheet).patch(pose, self.shape)
        if self.ink.unlettered:
            patch = np.maximum(patch, sheet.letters_in(pose, self.standard.hull, lines=True))
        return patch, off_page

    @cached_property
    def plotted(self) -> tuple[Points, Reals]:
        """The points and lengths of the paths that drew its example, as `Paths` takes them."""
        paths = np.reshape(self.ink.paths, (-1, 5))
        points = mapped(np.linalg.inv(self.home), paths[:, 2::2] + 1j * paths[:, 1::2])
        return points, paths[:, 0] / self.pixel

    def traced(self, names: list[str] | None = None, wider: float = _TRACED) -> Mask:
        """Where some of the layout's parts lie, or all, with the fills that they go round."""
        canvas = np.zeros(self.shape, np.uint8)
        for name in self.paths if names is None else names:
            path = self.paths[name]
            points = np.rint(16 * np.column_stack([path.real, path.imag])).astype(np.int32)
            pen = (self.figure.strokes[name].width + 2 * wider) / self.pixel + wider
            cv2.polylines(canvas, [points], False, (1,), int(np.clip(pen, 1, 99)), cv2.LINE_8, 4)
        return canvas.view(bool)

    def _follow_layout(self) -> None:
        self.roles[(self.roles == OWN) & ~self.traced()] = FOREIGN
        self.roles[self.roles == DETAIL] = OWN
        near = dilated(self.darkness > 0.5 * INKED, 1 + _TRACED / self.pixel)
        for name, stroke in self.figure.strokes.items():
            if stroke.weight >= 1 and (self.traced([name], -stroke.width) & ~near).sum() > 3:
                drawn = self.traced([name], 0)
                self.roles[drawn], self.darkness[drawn] = OWN, 1

    def _soften(self) -> None:
        """Its strokes spread, with their roles, and are made as dark as they were."""
        ink, soft = self.darkness > INKED, blurred(self.darkness, self.blur)
        middles = ink & (soft >= 0.9 * dilated(soft, 1)) & (self.roles != FOREIGN)
        level = np.median((soft / self.darkness.clip(INKED))[middles]) if middles.any() else 1
        self.darkness = (soft / np.float32(level)).clip(max=1)
        nearest = distance_transform_edt(~ink, return_distances=False, return_indices=True)
        self.roles = self.roles[*nearest] * (self.darkness > _HAZE)
        self.inside = dilated(self.inside, self.blur)

    def area_of(self, caption: Caption, wider: complex = 0) -> Mask:
        """A caption's place, `wider` by so many times its height along and across."""
        height, length = caption.size
        rows, columns = np.indices(self.shape)
        at = mapped(self.home, columns + 1j * rows) - complex(*caption.at[::-1])
        at *= np.exp(1j * np.radians(caption.turn))
        along, across = length / 2 + wider.real * height + 1, (0.5 + wider.imag) * height + 1
        return np.asarray((np.abs(at.real) < along) & (np.abs(at.imag) < across))

    @cached_property
    def body(self) -> Mask:
        """The symbol's ink, without what spells its words."""
        body = (self.darkness > 0.5 * INKED) & (self.roles != WORD) & (self.roles != FOREIGN)
        for caption in self.ink.captions if self.is_word else ():
            body &= ~self.area_of(caption, 0.1 + 0.1j)
        return body

    @cached_property
    def outline(self) -> Points:
        """The corners of the hull of its ink, with its leads."""
        ink = (self.standard.darkness > INKED) & (
            self.roles != FOREIGN
        ) & self.inside | self.standard.hull
        return convex(np.argwhere(ink) @ np.array([1j, 1]))

    @cached_property
    def paper(self) -> float:
        """The usual gap between its ink and its box, in its own pixels."""
        spans = np.ptp(self.outline.imag), np.ptp(self.outline.real)
        return float((np.subtract(self.ink.pixels.shape, spans) - 1).clip(0).mean() / 2)

    @cached_property
    def framed(self) -> tuple[Caption, ...]:
        """The captions that stand within the symbol."""
        hull = self.standard.hull
        areas = {
            one: self.area_of(one)
            for one in (*self.ink.captions, *filter(None, [self.figure.label]))
        }
        return tuple(one for one, area in areas.items() if hull[area].sum() > 0.6 * area.sum())

    @cached_property
    def is_word(self) -> bool:
        """Whether it is a bare tag, whose ink is nothing but its words."""
        return bool(self.ink.captions) and not (self.roles == WORD).any()

    @cached_property
    def standard(self) -> Standard:
        """As the example alone sets it. Other words may stand where its own do."""
        walls = (self.roles == OWN) & (self.darkness > INKED)
        rooms = ~walls & ~reached(~dilated(walls, 1), rim(self.shape)) & hull(walls)
        free, body = np.zeros(self.shape, bool), hull(walls)
        captions = () if self.is_word else self.ink.captions
        for caption in (*captions, *filter(None, [self.figure.label])):
            area = self.area_of(caption)
            free |= self.area_of(caption, 1 + 0.3j) & (
                ~body | ((area & body).sum() > area.sum() / 2)
            )
            free |= reached(rooms, area) & dilated(area, 0.9 * max(caption.size) / self.pixel)
        darkness, free = self.darkness * (self.roles != WORD), free | self.is_word
        worded = self.is_word or bool(self.figure.words)
        others = np.isin(self.roles, (FOREIGN, FAINT)) & (self.darkness > INKED)
        free |= dilated(others, 0.06 * self.side) & ~body
        if (self.roles == WORD).any():
            spelled = dilated(self.roles == WORD, 1.5).view(np.uint8)
            free |= np.any([warped(spelled, one, self.shape) for one in self.symmetries], axis=0)
        return Standard(darkness, self.roles * (self.roles != WORD), self.inside, free, worded)

    @cached_property
    def aligners(self) -> tuple[Aligner, ...]:
        """An affine one, and a rigid one."""
        trust = self.trust * ~dilated(self.standard.crossing, 1)
        return tuple(
            Aligner(self.darkness, trust, self.inside, self.side, rigid) for rigid in (False, True)
        )

    def features(self, zoom: float) -> Features:
        """As a picture shows them that is `zoom` times as large. They are in its pixels."""
        step = round(4 * np.log2(zoom))
        if step not in self._features:
            self._features[step] = self._sampled(2 ** (step / 4))
        points, slope, weights = self._features[step]
        return Features(points * zoom - _OUTWARD * slope, slope, weights)

    def _sampled(self, zoom: float) -> Features:
        slope = slopes(blurred(self.standard.darkness, max(0.7, 0.7 / zoom)))
        steep = np.abs(slope)
        core = cv2.erode(self.inside.view(np.uint8), np.ones((3, 3), np.uint8))
        trust = dilated(self.trust, max(0, 0.7 / zoom - 1)) * core
        crest = (steep > 0.8 * dilated(steep, 1)) & (steep > 0.22 * steep.max()) & (trust > 0)
        rows, columns = np.nonzero(crest)
        points, normals = columns + 1j * rows - self.middle, slope[crest] / steep[crest]
        weights = trust[crest] * np.sqrt(steep[crest] / steep.max())
        gaps, chosen = np.full(len(points), float(self.side)), []
        for _ in range(min(_FEATURES, len(points))):
            chosen.append(best := int((gaps * weights).argmax()))
            turned = np.abs(normals - normals[best]) * 0.12 * self.side
            gaps = np.minimum(gaps, np.abs(points - points[best]) + turned)
        return Features(points[chosen], normals[chosen], weights[chosen] / weights[chosen].sum())

    @cached_property
    def turns(self) -> list[tuple[complex, bool]]:
        """The quarter turns, each after a mirroring or not, in which it looks different."""
        if self.figure.oriented:
            return [(1, False)]
        weighted, distinct, seen = self.darkness * self.trust, [], list[Patch]()
        for turn, mirrored, _, view in self._views(weighted):
            if all(view @ other < _SYMMETRIC for other in seen):
                seen.append(view)
                distinct.append((turn, mirrored))
        return distinct

    @cached_property
    def symmetries(self) -> list[Pose]:
        """The quarter turns and mirrorings that lay its own ink, leads aside, on itself."""
        views = self._views(self.darkness * ~np.isin(self.roles, (FOREIGN, LEAD, WORD)))
        return [pose for *_, pose, view in views if view @ views[0][3] > _SYMMETRIC - 0.06]

    def _views(self, plane: Patch) -> list[tuple[complex, bool, Pose, Patch]]:
        """A plane in each quarter turn about its centre of mass, as a vector of length 1."""
        plane = blurred(plane, max(0.8, 0.012 * self.side))
        rows, columns = np.indices(self.shape)
        centre = complex(((columns + 1j * rows) * plane).sum() / max(float(plane.sum()), 1e-6))
        side, views = max(self.shape), list[tuple[complex, bool, Pose, Patch]]()
        for mirrored in (False, True):
            for turn in (1 + 0j, 1j, -1 + 0j, -1j):
                pose = similarity(turn, centre, mirrored) @ similarity(1, -centre)
                square = np.linalg.inv(pose) @ similarity(1, centre - side / 2 * (1 + 1j))
                view = warped(plane, square, (side, side)).ravel()
                views.append((turn, mirrored, pose, view / (np.linalg.norm(view) + 1e-6)))
        return views


def _prolonged(leads: Patch, by: int) -> Patch:
    """Beyond each side of the box that they cross, and not one along which they run."""
    longer = np.pad(leads, by)
    for turn in range(4):
        plane = np.rot90(leads, turn)
        pieces = components(plane[:1] > 0)[1][0]
        crossing = [n for n in range(1, pieces.max() + 1) if _crosses(plane > 0, pieces == n)]
        np.rot90(longer, turn)[:by, by : by + len(pieces)] = plane[0] * np.isin(pieces, crossing)
    return longer


def _crosses(leads: Mask, columns: Mask) -> bool:
    """Whether the lead in some columns of the top row runs down, or is too short to run aside."""
    inwards, width = leads[:, columns].cumprod(axis=0).sum(axis=0).max(), columns.sum()
    own = reached(leads, columns & (np.arange(len(leads)) == 0)[:, None])
    is_stub = width <= _THIN * max(leads.shape) and own.any(axis=0).sum() <= width + 2
    return bool(inwards >= 0.7 * width or is_stub)
