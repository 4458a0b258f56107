"""Labelled scenes as network inputs and targets."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import final

import numpy as np
from numpy.typing import NDArray

from zeroc.match.boxes import gaps
from zeroc.packs.cells.features import NEIGHBOURS, Bags, Floats, Ints, Masks, Sheet
from zeroc.packs.cells.pack import CellsPack
from zeroc.pictures.region import Region
from zeroc.training.scenes.example import Example

UNKNOWN = -1
"""A target that is neither true (1) nor false (0)."""

_PAIRS = 64
"""Pairs kept per scene, the nearest first."""


@final
@dataclass(frozen=True)
class Lesson:
    """What one scene teaches the mask and pair networks."""

    bags: Bags
    scalars: Floats
    measures: NDArray[np.float64]
    concepts: NDArray[np.int8]
    pairs: Ints
    contacts: Bags
    relations: NDArray[np.int8]


def instances(example: Example, names: Collection[str]) -> list[Region]:
    """The regions that have one of these concepts."""
    labelled = zip(example.regions, example.concepts, strict=True)
    return [region for region, concepts in labelled if any(name in names for name in concepts)]


def lesson(
    pack: CellsPack,
    example: Example,
    wrong: Sequence[Region],
    shaped: Collection[str],
    unpaired: Collection[str],
    rng: np.random.Generator,
) -> Lesson:
    """`wrong` masks are none of the `shaped` concepts. `unpaired` concepts enter no pair."""
    listed = set(example.regions)
    regions = [*example.regions, *(r for r in dict.fromkeys(wrong) if r not in listed)]
    masks = Masks(Sheet(example.picture), regions)
    names = [concept.name for concept in pack.manifest.concepts]
    concepts = [[name in held for name in names] for held in example.concepts]
    otherwise = [0 if name in shaped else UNKNOWN for name in names]
    targets = np.array(concepts + [otherwise] * (len(regions) - len(concepts)), np.int8)

    paired = [i for i, held in enumerate(example.concepts) if not any(n in held for n in unpaired)]
    pairs = np.array([(i, j) for i in paired for j in paired if i != j], int).reshape(-1, 2)
    a, b = masks.boxes[pairs[:, 0]], masks.boxes[pairs[:, 1]]
    apart = gaps(a, b).clip(min=0)
    pairs = pairs[np.argsort((apart + 1) * rng.random(len(pairs)))[:_PAIRS]]
    held = set(example.relations)
    names = [relation.name for relation in pack.manifest.relations]
    relations = [[(i, name, j) in held for name in names] for i, j in pairs.tolist()]
    return Lesson(
        masks.bags(),
        pack.scalars(masks),
        masks.measures(),
        targets,
        pairs,
        masks.contacts(pairs if pack.settings.contact else pairs[:0]),
        np.array(relations, np.int8).reshape(len(pairs), len(names)),
    )


def corrupted(example: Example, rng: np.random.Generator, count: int = 6) -> list[Region]:
    """Masks that are nearly right: cut short, with a hole, grown, or two merged."""
    found = []
    ink = np.pad(example.picture.cells != 0, 1)
    for first, second in rng.integers(len(example.regions), size=(count, 2)).tolist():
        cells = example.regions[first].cells()
        kind = rng.integers(4)
        if kind == 0:
            along = cells[:, rng.integers(2)] * rng.choice([1, -1])
            cells = cells[along < rng.choice([along.max(), rng.choice(along)])]
        elif kind == 1:
            cells = np.delete(cells, rng.integers(len(cells)), axis=0)
        elif kind == 2:
            around = (cells[:, None] + NEIGHBOURS).reshape(-1, 2)
            around = around[ink[around[:, 0] + 1, around[:, 1] + 1]]
            cells = np.vstack([cells, around[rng.random(len(around)) < 0.3]])
        else:
            cells = np.vstack([cells, example.regions[second].cells()])
        if len(cells):
            found.append(Region.from_cells(cells))
    return found
