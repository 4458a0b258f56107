"""Proposals from learned links between neighbouring cells.

For each cell the network says which of its eight links belong to an instance, which two of
them belong to the same one, and whether the cell is an instance alone. Instances are the
connected sets of links, so they may be of any size and may cross.
"""

from collections.abc import Sequence
from typing import final

import numpy as np
from numpy.typing import NDArray

from zeroc.packs.cells.features import PATCH_BITS, Ints, Sheet, distinct
from zeroc.packs.cells.networks import PatternNet
from zeroc.packs.networks.layers import Network
from zeroc.pictures.components import connected_components, grouped_regions, label_components
from zeroc.pictures.region import Region

_FIRST, _SECOND = np.triu_indices(8, 1)
OUTPUTS = 8 + len(_FIRST) + 1


@final
class LinkProposer(Network):
    def __init__(self, width: int, others: bool) -> None:
        self.others = others
        self.net = PatternNet(PATCH_BITS, width, OUTPUTS)

    def propose(self, sheet: Sheet) -> list[Region]:
        said = self.net.says(sheet.patches(self.others))
        owners, positions = _instances(sheet, said)
        return grouped_regions(owners, np.column_stack(sheet.coordinates(positions)))


def _instances(sheet: Sheet, said: NDArray[np.bool_]) -> tuple[Ints, Ints]:
    """The instance and the position of every member cell, sorted by instance."""
    span = len(sheet.flat)
    index = np.full(span, -1, np.int32)
    index[sheet.ink] = np.arange(len(sheet.ink))
    cell, step = said[:, :4].nonzero()
    other = index[sheet.ink[cell] + sheet.steps[step]]
    agreed = (other >= 0) & said[other, step + 4]
    cell, step, other = cell[agreed], step[agreed], other[agreed]
    count = len(cell)
    link = np.full((len(sheet.ink), 8), -1, np.int64)
    link[cell, step] = link[other, step + 4] = np.arange(count)
    at, pair = said[:, 8:-1].nonzero()
    first, second = link[at, _FIRST[pair]], link[at, _SECOND[pair]]
    both = (first >= 0) & (second >= 0)
    groups = connected_components(count, np.array([first[both], second[both]]).T)
    alone = said[:, -1].nonzero()[0]
    owners = np.concatenate([groups, groups, count + np.arange(len(alone))])
    keys = distinct(owners * span + sheet.ink[np.concatenate([cell, other, alone])])
    return keys // span, keys % span


def link_targets(sheet: Sheet, instances: Sequence[Region]) -> NDArray[np.bool_]:
    """(ink, OUTPUTS): what the network should say for these instances."""
    targets = np.zeros((len(sheet.flat), OUTPUTS), bool)
    for instance in instances:
        positions = sheet.positions(*instance.cells().T)
        links = np.isin(positions[:, None] + sheet.steps, positions)
        if label_components(instance.crop.view(np.uint8)).max() == 1:
            links[:, 1::2] = False  # Sides suffice, and a corner link could join two instances.
        alone = np.full((len(links), 1), instance.area == 1)
        targets[positions] |= np.hstack([links, links[:, _FIRST] & links[:, _SECOND], alone])
    return targets[sheet.ink]
