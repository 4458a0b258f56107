"""A new revision of a document: which sheet follows which, and what has changed between them."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np
from scipy.optimize import linear_sum_assignment

from zeroc.counting.decide import Ruling
from zeroc.counting.page import box_of
from zeroc.match.boxes import lying_pairs
from zeroc.projects.stored import Box, Earlier, Page, Stored, Verdict
from zeroc.projects.workshop import Workshop, shown

_SKETCH = 192
"""The side of the reduced pages that are compared to pair the sheets."""
_RELATED, _IN_ORDER = 0.3, 0.02
"""The least correlation of two revisions of one sheet, and the bonus for the same page number."""
_FINE = 2048
"""The longest side at which the shift of a drawing is measured."""
_SLIP = 0.15
"""How far a place may have moved besides, as in a new scan, as a share of its size."""
_CHANGED = 0.02
"""The share of a place's ink that may have no ink of the other revision within two pixels."""


class Revised(NamedTuple):
    project: Stored
    dropped: int
    """The verdicts that no longer hold, as the drawing has changed at their places."""


def revised(workshop: Workshop, project: Stored, name: str, pages: Sequence[Page]) -> Revised:
    """The project with new pages in place of one document's. The old ones stay, to be compared."""
    old = [page for page in project.pages if page.name == name]
    label = f"earlier {name}"
    renamed = {page.source: label + page.source.removeprefix(name) for page in old}
    others = [one for one in project.earlier if one.revised != name and one.name != label]
    gone = {page.source for page in project.earlier} - {page.source for page in others}
    verdicts = [one for one in project.verdicts if one.source not in gone]
    new, carried = list(pages), dict[int, Verdict]()
    for before, at in _pairs(workshop, old, pages):
        first, second = (_darkness(workshop, page) for page in (before, pages[at]))
        shift = _shift(first, second)
        areas = [one.model_copy(update={"box": moved(one.box, shift)}) for one in before.areas]
        fields = {"areas": areas, "follows": renamed[before.source], "shift": shift}
        new[at] = pages[at].model_copy(update=fields)
        for index, verdict in enumerate(verdicts):
            is_here = verdict.source == before.source
            if is_here and (slip := _unchanged(first, second, verdict.place.box, shift)):
                carried[index] = _carried(verdict, pages[at].source, slip)
    left = [i for i, one in enumerate(verdicts) if one.source in renamed and i not in carried]
    carried |= {
        i: verdicts[i].model_copy(update={"source": renamed[verdicts[i].source]}) for i in left
    }
    earlier = [
        Earlier.model_validate(
            page.model_dump(exclude={"follows", "shift"}, exclude_unset=True)
            | {"name": label, "source": renamed[page.source], "revised": pages[0].name}
        )
        for page in old
    ]
    start = project.pages.index(old[0])
    rest = [page for page in project.pages[start:] if page.name != name]
    changes = {
        "pages": [*project.pages[:start], *new, *rest],
        "earlier": others + earlier,
        "verdicts": [carried.get(index, one) for index, one in enumerate(verdicts)],
    }
    return Revised(project.model_copy(update=changes), len(left))


def differences(
    before: Sequence[Ruling], after: Sequence[Ruling], shift: tuple[int, int]
) -> tuple[list[Ruling], list[Ruling]]:
    """The symbols that a sheet has gained, and those that it has lost.

    A verdict moves to the new sheet where the drawing is unchanged, so it is no difference.
    """
    old = [one for one in before if one.standing == "counted"]
    new = [one for one in after if one.standing in ("counted", "rejected")]
    pairs = lying_pairs(
        [moved(box_of(one.match), shift) for one in old], [box_of(one.match) for one in new]
    )
    same = [(a, b) for a, b in pairs if old[a].match.concept == new[b].match.concept]
    kept, known = {a for a, _ in same}, {b for _, b in same}
    added = [one for b, one in enumerate(new) if b not in known and one.verdict is None]
    return added, [one for a, one in enumerate(old) if a not in kept]


def moved(box: Sequence[int], shift: tuple[int, int]) -> Box:
    return box[0] + shift[0], box[1] + shift[1], box[2] + shift[0], box[3] + shift[1]


def _darkness(workshop: Workshop, page: Page) -> np.ndarray:
    picture = shown(workshop.picture(page))
    return (picture.cells > 0) * np.uint8(255) if picture.kind == "grid" else 255 - picture.gray


def _pairs(
    workshop: Workshop, old: Sequence[Page], new: Sequence[Page]
) -> Iterator[tuple[Page, int]]:
    """Sheets may have been added, dropped or put in another order."""
    if len(old) == len(new) == 1:
        yield old[0], 0
        return

    def sketch(page: Page) -> np.ndarray:
        size, darkness = (_SKETCH, _SKETCH), _darkness(workshop, page)
        small = cv2.resize(darkness, size, interpolation=cv2.INTER_AREA).astype(np.float32)
        centred = cv2.GaussianBlur(small, (0, 0), 1.5).ravel() - small.mean()
        return np.asarray(centred / max(float(np.linalg.norm(centred)), 1e-6))

    alike = np.array(list(map(sketch, old))) @ np.array(list(map(sketch, new))).T
    in_order = np.eye(len(old), len(new), dtype=bool)
    for a, b in zip(*linear_sum_assignment(alike + _IN_ORDER * in_order, True), strict=True):
        if alike[a, b] > _RELATED or (in_order[a, b] and len(old) == len(new)):
            yield old[a], int(b)


def _shift(first: np.ndarray, second: np.ndarray) -> tuple[int, int]:
    """By phase correlation. It is none, unless it makes the two more alike."""
    height, width = np.maximum(first.shape, second.shape).tolist()
    zoom = min(1, _FINE / max(height, width))
    size = max(2, round(width * zoom)), max(2, round(height * zoom))
    a, b = (
        cv2.resize(
            np.pad(one, ((0, height - len(one)), (0, width - one.shape[1]))),
            size,
            interpolation=cv2.INTER_AREA,
        ).astype(np.float32)
        for one in (first, second)
    )
    (right, down), _ = cv2.phaseCorrelate(a, b)
    shifted = np.roll(a, (round(down), round(right)), (0, 1))
    is_better = np.abs(shifted - b).sum() < np.abs(a - b).sum()
    return (round(down / zoom), round(right / zoom)) if is_better else (0, 0)


def _unchanged(
    first: np.ndarray, second: np.ndarray, box: Box, shift: tuple[int, int]
) -> tuple[int, int] | None:
    """How far a place has moved, if the same ink is there."""
    top, left = max(box[0], 0), max(box[1], 0)
    own = first[top : box[2], left : box[3]]
    slip = round(_SLIP * max(own.shape))
    y, x = max(0, top + shift[0] - slip), max(0, left + shift[1] - slip)
    around = second[y : y + len(own) + 2 * slip, x : x + own.shape[1] + 2 * slip]
    if not own.size or len(around) < len(own) or around.shape[1] < own.shape[1]:
        return None
    right, down = cv2.minMaxLoc(cv2.matchTemplate(around, own, cv2.TM_SQDIFF))[2]
    theirs = around[down : down + len(own), right : right + own.shape[1]]
    level, pen = (int(own.max()) + int(own.min())) / 2, np.ones((min(5, 1 + slip),) * 2, np.uint8)
    lone = sum(
        int(((a > level) & (cv2.dilate(b, pen) <= 0.7 * level)).sum())
        for a, b in ((own, theirs), (theirs, own))
    )
    return (y + down - top, x + right - left) if lone <= _CHANGED * (own > level).sum() else None


def _carried(verdict: Verdict, source: str, shift: tuple[int, int]) -> Verdict:
    def shifted(value: Any, key: str = "") -> Any:
        if key in ("box", "window", "group") and value:
            return moved(value, shift)
        if key == "pixels":
            return [[y + shift[0], x + shift[1]] for y, x in value]
        if key == "paths":
            return [shifted(path, "pixels") for path in value]
        if key == "parts":
            return {name: shifted(part) for name, part in value.items()}
        if isinstance(value, dict) and key in ("", "place"):
            return {name: shifted(one, name) for name, one in value.items()}
        return source if key == "source" else value

    return Verdict.model_validate(shifted(verdict.model_dump(exclude_unset=True)))
