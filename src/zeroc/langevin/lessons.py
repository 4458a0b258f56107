"""Labelled scenes as arrays over their cells."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import final

import numpy as np
from numpy.typing import NDArray

from zeroc.langevin.cells import Cells


@final
@dataclass(frozen=True, eq=False)
class Lesson:
    """One scene with R regions on N cells."""

    cells: Cells
    masks: NDArray[np.bool_]
    concepts: NDArray[np.bool_]
    """(R, concepts)"""
    relations: NDArray[np.bool_]
    """(R, R, relations)"""
    relatable: NDArray[np.bool_]
    """(R,): whether the relations of a region are known."""

    def positives(self, arity: int) -> NDArray[np.int64]:
        """(terms, arity + 1): the regions and the label of every term that holds."""
        return np.argwhere(self.concepts if arity == 1 else self.relations)

    def strangers(
        self, rng: np.random.Generator, labels: NDArray[np.int64]
    ) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
        """A random pair of regions for each label, and whether the relation is known to fail."""
        first, second = rng.integers(len(self.masks), size=(2, len(labels)))
        known = self.relatable[first] & self.relatable[second] & (first != second)
        return np.stack([first, second], 1), known & ~self.relations[first, second, labels]


def corrupted(rng: np.random.Generator, masks: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """(..., N) masks, each with half of its own cells dropped or half of the others added."""
    half = rng.random(masks.shape) < 0.5
    return np.where(rng.random((*masks.shape[:-1], 1)) < 0.5, masks & half, masks | half)


def stacked(arrays: Sequence[NDArray[np.generic]], cells: int) -> NDArray[np.float32]:
    """Arrays of the shape (..., N), with zeros up to `cells`, as one."""
    result = np.zeros((len(arrays), *arrays[0].shape[:-1], cells), np.float32)
    for rows, array in zip(result, arrays, strict=True):
        rows[..., : array.shape[-1]] = array
    return result
