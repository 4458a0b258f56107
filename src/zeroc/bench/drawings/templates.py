"""The peer: OpenCV's normalised correlation, over the turns and sizes that it is told."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import final

import cv2
import numpy as np
from numpy.typing import NDArray

from zeroc.bench.drawings.queries import Answers, Found, Query, by_example, by_page, mostly_shared
from zeroc.pictures.read import Reader

Gray = NDArray[np.uint8]

THRESHOLDS = tuple(hundredths / 100 for hundredths in range(40, 100))
_SIDE = 48
"""Both pictures are reduced until the symbol is this long, which is quicker and no worse."""
_BLUR = 0.5
_MOST = 400
"""Peaks kept of one template, and places kept of one page."""


@final
@dataclass(frozen=True)
class Poses:
    sizes: Sequence[float] = (1.0,)
    tilts: Sequence[float] = (0.0,)
    """Degrees. Each is tried with all four quarter turns, and mirrored."""


def find_with_templates(queries: Sequence[Query], poses: Poses) -> Answers:
    """Every place whose correlation reaches the lowest of `THRESHOLDS`."""
    reader, examples = Reader("drawing"), {}
    for name, asked in by_example(queries):
        page = reader.read_one(name).gray
        for query in asked:
            top, left, bottom, right = query.box or (0, 0, *page.shape)
            cut = page[max(top, 0) : bottom, max(left, 0) : right].copy()
            examples[query] = cut if query.box else _trimmed(cut)
    answers: Answers = {query: {} for query in queries}
    for name, asked in by_page(queries):
        page = reader.read_one(name).gray
        for query in asked:
            peaks = [
                peak
                for size in poses.sizes
                for peak in _peaks(page, examples[query], size, poses.tilts)
            ]
            answers[query][name] = _distinct(peaks)
    return answers


def _trimmed(example: Gray) -> Gray:
    """The ink, with the narrow margin that a person's box would have."""
    _, ink = cv2.threshold(example, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)
    left, top, width, height = cv2.boundingRect(ink)
    cut = example[top : top + height, left : left + width] if width else example
    return np.pad(cut, max(cut.shape) // 16, constant_values=_paper(example))


def _peaks(page: Gray, example: Gray, size: float, tilts: Sequence[float]) -> Iterator[Found]:
    zoom = min(1.0, _SIDE / (size * max(example.shape)))
    sheet = _softened(page, zoom)
    for template in _templates(example, size * zoom, tilts):
        height, width = template.shape
        if height > sheet.shape[0] or width > sheet.shape[1]:
            continue
        scores = cv2.matchTemplate(sheet, template, cv2.TM_CCOEFF_NORMED)
        tops = (scores >= THRESHOLDS[0]) & (scores == cv2.dilate(scores, np.ones((5, 5), np.uint8)))
        rows, columns = np.divmod(np.flatnonzero(tops), tops.shape[1])
        for index in np.argsort(-scores[rows, columns])[:_MOST]:
            row, column = int(rows[index]), int(columns[index])
            sides = row, column, row + height, column + width
            top, left, bottom, right = (round(side / zoom) for side in sides)
            yield Found(float(scores[row, column]), (top, left, bottom, right))


def _templates(example: Gray, zoom: float, tilts: Sequence[float]) -> list[Gray]:
    """One for each pose, but for those that a symmetric example makes alike."""
    distinct: list[Gray] = []
    for tilt, mirror in product(tilts, (1, -1)):
        tilted = _softened(_tilted(example[:, ::mirror], tilt), zoom)
        for quarters in range(4):
            template = np.ascontiguousarray(np.rot90(tilted, quarters))
            if np.ptp(template) and not any(_alike(template, other) for other in distinct):
                distinct.append(template)
    return distinct


def _alike(first: Gray, second: Gray) -> bool:
    return first.shape == second.shape and np.corrcoef(first.ravel(), second.ravel())[0, 1] > 0.98


def _tilted(example: Gray, degrees: float) -> Gray:
    height, width = example.shape
    matrix = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), degrees, 1)
    frame = (np.abs(matrix[:, :2]) @ (width, height)).round().astype(int)
    matrix[:, 2] += (frame - (width, height)) / 2
    tilted = cv2.warpAffine(example, matrix, frame.tolist(), borderValue=_paper(example))
    return np.asarray(tilted)


def _softened(gray: Gray, zoom: float) -> Gray:
    size = [max(1, round(side * zoom)) for side in gray.shape[::-1]]
    small = cv2.resize(gray, size, interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.GaussianBlur(small, (0, 0), _BLUR))


def _paper(gray: Gray) -> float:
    return float(np.percentile(gray, 90))


def _distinct(peaks: list[Found]) -> list[Found]:
    kept: list[Found] = []
    for peak in sorted(peaks, reverse=True)[: 8 * _MOST]:
        if len(kept) < _MOST and not any(mostly_shared(peak.box, other.box) for other in kept):
            kept.append(peak)
    return kept
