"""Labelled scenes as arrays over their cells."""

from collections.abc import Sequence
from typing import final

import numpy as np
from numpy.typing import NDArray

from zeroc.langevin.cells import Cells
from zeroc.packs.manifest import Manifest
from zeroc.training.scenes.example import Example


@final
class Lesson:
    """One scene with R regions on N cells."""

    def __init__(self, example: Example, manifest: Manifest, unrelated: set[str]) -> None:
        self.cells = Cells(example.picture)
        self.masks = self.cells.masks(example.regions)
        count = len(self.masks)
        self.concepts = np.array(
            [[p.name in names for p in manifest.concepts] for names in example.concepts], bool
        )
        index = {primitive.name: k for k, primitive in enumerate(manifest.relations)}
        self.relations = np.zeros((count, count, len(index)), bool)
        for first, name, second in example.relations:
            if name in index:
                self.relations[first, second, index[name]] = True
        self.relatable = np.array([unrelated.isdisjoint(names) for names in example.concepts])
        """(R,): whether the relations of a region are known."""

    def positives(self, arity: int) -> NDArray[np.int64]:
        """(terms, arity + 1): the regions and the label of every term that holds."""
        return np.argwhere(self.concepts if arity == 1 else self.relations)


def lessons(examples: Sequence[Example], manifest: Manifest) -> list[Lesson]:
    """The scenes that hold a region, from the emptiest to the fullest.

    A concept that is in no relation anywhere is left out of the relations' training.
    """
    related = {
        name
        for example in examples
        for first, _, second in example.relations
        for name in (*example.concepts[first], *example.concepts[second])
    }
    unrelated = {primitive.name for primitive in manifest.concepts} - related
    found = [Lesson(example, manifest, unrelated) for example in examples if example.regions]
    return sorted((x for x in found if x.masks.any()), key=lambda lesson: len(lesson.cells))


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
