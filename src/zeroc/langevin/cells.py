"""Pictures as tensors, and masks as vectors over the cells that a mask may hold."""

from collections.abc import Sequence
from functools import cached_property
from typing import final

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from zeroc.errors import LimitError
from zeroc.pictures.components import label_components
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Region

COLORS = 10
"""A grid's one-hot channels. Higher colour numbers share the last one."""
MAX_SIDE = 64
MAX_FOREGROUND = 400
_PLAIN = 12
"""The most by which a channel of a background pixel differs from the border's, out of 255."""


@final
class Cells:
    """The N cells of one picture that masks range over: by default all but its background."""

    def __init__(self, picture: Picture, support: NDArray[np.bool_] | None = None) -> None:
        if support is None:
            support = picture.cells != 0 if picture.cells.size else _foreground(picture.rgb)
        self.picture, self.support, self.places = picture, support, np.argwhere(support)
        crowded = np.count_nonzero(picture.cells) > MAX_FOREGROUND
        if crowded or max(picture.shape) > MAX_SIDE:
            raise LimitError(
                f"{picture.source}: too large for an energy-based pack, which reads up to "
                f"{MAX_SIDE}×{MAX_SIDE} cells, {MAX_FOREGROUND} of them coloured in a grid"
            )

    @classmethod
    def everywhere(cls, picture: Picture) -> "Cells":
        """All of a picture's cells, as in the paper."""
        return cls(picture, np.ones(picture.shape, bool))

    def __len__(self) -> int:
        return len(self.places)

    def masks(self, regions: Sequence[Region]) -> NDArray[np.bool_]:
        """(regions, N) masks."""
        rows = [region.mask(self.picture.shape)[self.support] for region in regions]
        return np.array(rows, bool).reshape(len(regions), len(self))

    def region(self, mask: NDArray[np.bool_]) -> Region | None:
        """The region of an (N,) mask, or None if it is empty."""
        return Region.from_cells(self.places[mask]) if mask.any() else None

    def painted(self, masks: NDArray[np.float32]) -> NDArray[np.float32]:
        """(M, height, width) pictures of (M, N) soft masks."""
        pictures = np.zeros((len(masks), *self.picture.shape), np.float32)
        pictures[:, self.support] = masks
        return pictures

    @cached_property
    def table(self) -> NDArray[np.int64]:
        """(N, 4): row, column, colour, and the number of the cell's piece of one colour."""
        grid = self.picture.cells if self.picture.cells.size else self.support.astype(np.int32)
        pieces = label_components(grid)
        return np.column_stack([self.places, grid[self.support], pieces[self.support]])


@final
class Batch:
    """B pictures, padded to the N cells of the fullest. Padding has colour 0."""

    def __init__(self, members: Sequence[Cells], device: torch.device) -> None:
        self._pictures = [cells.picture for cells in members]
        table = np.zeros((len(members), max(map(len, members)), 4), np.int64)
        for rows, cells in zip(table, members, strict=True):
            rows[: len(cells)] = cells.table
        tensor = torch.from_numpy(table).to(device)
        self.places, self.colors, self.pieces = tensor[..., :2], tensor[..., 2], tensor[..., 3]
        counts = torch.tensor(list(map(len, members)), device=device)
        self.valid = torch.arange(table.shape[1], device=device) < counts[:, None]
        self.height, self.width = np.max([picture.shape for picture in self._pictures], 0).tolist()
        self.spots = self.places[..., 0] * self.width + self.places[..., 1]
        """(B, N): where each cell lies in its flattened picture."""

    def painted(self, masks: Tensor) -> Tensor:
        """(B, M, height, width) pictures of (B, M, N) masks."""
        canvas = masks.new_zeros(*masks.shape[:2], self.height * self.width)
        canvas = canvas.scatter_add(
            2, self.spots[:, None].expand_as(masks), masks * self.valid[:, None]
        )
        return canvas.unflatten(2, (self.height, self.width))

    def images(self) -> Tensor:
        """(B, channels, height, width) in [0, 1]: one-hot colours, or red, green and blue."""
        grid = self._pictures[0].kind == "grid"
        shape = (len(self._pictures), self.height, self.width, COLORS if grid else 3)
        images = np.zeros(shape, np.float32)
        for image, picture in zip(images, self._pictures, strict=True):
            image[: picture.shape[0], : picture.shape[1]] = (
                np.eye(COLORS)[picture.cells.clip(0, COLORS - 1)] if grid else picture.rgb / 255
            )
        return torch.from_numpy(images).permute(0, 3, 1, 2).to(self.places.device)


def _foreground(rgb: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """The pixels unlike the border's median colour. Without a plain background, that is most."""
    border = np.concatenate([rgb[0], rgb[-1], rgb[:, 0], rgb[:, -1]])
    unlike: NDArray[np.bool_] = np.abs(rgb - np.median(border, axis=0)).max(2) > _PLAIN
    return unlike
