"""OpenCV template matching over every size, turn and mirror image of the letters."""

from itertools import product
from typing import final

import cv2
import numpy as np
from numpy.typing import NDArray

from zeroc.pictures.region import Region
from zeroc.training.scenes.geometry import Grid
from zeroc.training.scenes.hd import LETTERS, letter

_SIZES = {
    "E": (range(5, 11), range(3, 9)),
    "F": (range(4, 11), range(3, 9)),
    "A": (range(4, 11), range(3, 10)),
}
"""The heights and widths of HD-Letter, and no others."""


@final
class Templates:
    """The best normalised correlation in any one colour. It always answers."""

    def __init__(self) -> None:
        self._templates = {label: _templates(label) for label in LETTERS}

    def detect(self, label: str, grid: Grid) -> Region | None:
        """The cells of the picture that the best template covers."""
        sheet = _sheet(grid)
        _, template, (left, top) = self._best(label, sheet)
        covered = (sheet[top:, left:][: len(template), : template.shape[1]] * template) > 0
        if not covered.any():
            return None
        cells = np.argwhere(covered) + np.array([top, left])
        return Region.from_cells(cells % (np.array(grid.shape) + 2) - 1)

    def classify(self, grid: Grid) -> str:
        sheet = _sheet(grid)
        return max(LETTERS, key=lambda label: self._best(label, sheet)[0])

    def _best(
        self, label: str, sheet: NDArray[np.float32]
    ) -> tuple[float, NDArray[np.float32], tuple[int, int]]:
        scored = []
        for template in self._templates[label]:
            scores = cv2.matchTemplate(sheet, template, cv2.TM_CCOEFF_NORMED)
            _, score, _, (left, top) = cv2.minMaxLoc(scores)
            scored.append((round(score, 4), template, (left, top)))
        return max(scored, key=lambda one: one[0])


def _templates(label: str) -> list[NDArray[np.float32]]:
    """Distinct templates, the largest first. An empty border tells a letter from a piece of one."""
    upright = (letter(label, *size) for size in product(*_SIZES[label]))
    distinct = {
        Region(0, 0, np.rot90(stamp[:, ::mirror], turn))
        for stamp, mirror, turn in product(upright, (1, -1), range(4))
    }
    ordered = sorted(distinct, key=lambda region: (-region.area, region))
    return [np.pad(region.crop, 1).astype(np.float32) for region in ordered]


def _sheet(grid: Grid) -> NDArray[np.float32]:
    """Each colour's cells with an empty border, side by side, so that one call searches all."""
    colors = np.unique(grid[grid != 0]).tolist() or [1]
    return np.hstack([np.pad(grid == color, 1) for color in colors]).astype(np.float32)
