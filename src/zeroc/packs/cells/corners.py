"""Proposals from learned box corners, for instances that merge with others of their colour.

One network marks the cells that may be a corner of an instance's box, as in CornerNet (Law and
Deng, 2018). Four marked corners of one connected region make a box. Two more networks say
which concepts fill a box, and which of its cells belong to each.
"""

from collections.abc import Sequence
from typing import final

import numpy as np
from numpy.typing import NDArray

from zeroc import limits
from zeroc.errors import LimitError
from zeroc.packs.cells.features import COLOR_FEATURES, MASK_BITS, PATCH_BITS, Floats, Masks, Sheet
from zeroc.packs.cells.networks import MaskNet, PatternNet
from zeroc.packs.networks.layers import Network
from zeroc.pictures.components import label_components
from zeroc.pictures.region import Region

_DOUBT = -2.0
"""A box is proposed down to this output. The concept network has the last word."""
_BATCH = 2048


@final
class CornerProposer(Network):
    def __init__(self, width: int, concepts: int) -> None:
        self.corners = PatternNet(PATCH_BITS, width, 4)
        self.fills = MaskNet(width, concepts)
        self.members = PatternNet(MASK_BITS - 2, width, concepts)

    def propose(self, sheet: Sheet) -> list[Region]:
        contents = box_contents(sheet, self.corners.says(sheet.surroundings()))
        found: list[Region] = []
        for start in range(0, len(contents), _BATCH):
            masks = Masks(sheet, contents[start : start + _BATCH])
            fills = self.fills(masks.bags(), colorless(masks))[1]
            members = self.members.says(masks.patterns)
            for box, concept in np.argwhere(fills > _DOUBT).tolist():
                content = masks.regions[box]
                crop = np.zeros_like(content.crop)
                crop[content.crop] = members[masks.starts[box] :, concept][: content.area]
                if crop.any():
                    found.append(Region.from_mask(crop, *content.box[:2]))
        return found


def colorless(masks: Masks) -> Floats:
    """The scalar inputs of a `MaskNet` that does not see colours."""
    return np.hstack([masks.sizes(), np.zeros((len(masks.regions), COLOR_FEATURES), np.float32)])


def box_contents(sheet: Sheet, marks: NDArray[np.bool_]) -> list[Region]:
    """For each box with four marked corners, the cells in it that have the corners' colour.

    `marks` is (ink, 4): top left, top right, bottom left and bottom right.
    """
    cells = sheet.picture.cells
    rows, columns = sheet.coordinates(sheet.ink)
    owner = label_components(cells)[rows, columns]
    marked = np.zeros((4, *cells.shape), np.int32)
    marked[:, rows, columns] = marks.T * owner
    lasts: dict[int, list[int]] = {}
    for cell in marks[:, 3].nonzero()[0].tolist():
        lasts.setdefault(int(owner[cell]), []).append(cell)
    firsts = np.bincount(owner[marks[:, 0]], minlength=owner.max(initial=0) + 1)
    _check(sum(int(firsts[number]) * len(last) for number, last in lasts.items()) // 4)
    ends = {number: (rows[last], columns[last]) for number, last in lasts.items()}
    contents, examined = [], 0
    for top, left, number in np.column_stack([rows, columns, owner])[marks[:, 0]].tolist():
        if number not in ends:
            continue
        bottoms, rights = ends[number]
        boxed = (marked[1, top, rights] == number) & (marked[2, bottoms, left] == number)
        boxed &= (bottoms > top) & (rights > left)
        for bottom, right in zip(bottoms[boxed].tolist(), rights[boxed].tolist(), strict=True):
            crop = cells[top : bottom + 1, left : right + 1] == cells[top, left]
            examined += max(crop.size, limits.BOX_CELLS // limits.CANDIDATES)
            _check(examined)
            contents.append(Region(top, left, crop))
    return contents


def _check(cells: int) -> None:
    if cells > limits.BOX_CELLS:
        raise LimitError(
            f"too dense: its candidate boxes pass the limit of {limits.CANDIDATES:,} boxes"
            f" or {limits.BOX_CELLS:,} cells"
        )


def corner_targets(sheet: Sheet, instances: Sequence[Region]) -> NDArray[np.bool_]:
    """(ink, 4): the corners of these instances' boxes."""
    targets = np.zeros((len(sheet.flat), 4), bool)
    for instance in instances:
        top, left, bottom, right = instance.box
        rows, columns = np.repeat([top, bottom - 1], 2), np.tile([left, right - 1], 2)
        targets[sheet.positions(rows, columns), np.arange(4)] = True
    return targets[sheet.ink]
