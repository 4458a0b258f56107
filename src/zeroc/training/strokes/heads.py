"""The second stage: the heads learn to judge the masks that the dense network proposes."""

from dataclasses import dataclass
from itertools import permutations
from typing import final

import numpy as np
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from zeroc.packs.networks.layers import Network
from zeroc.packs.strokes.grouping import propose
from zeroc.packs.strokes.pack import StrokesPack
from zeroc.packs.strokes.pooling import Pooled
from zeroc.packs.strokes.sites import Sites
from zeroc.pictures.components import label_components, labelled_regions
from zeroc.pictures.region import Region
from zeroc.training.scenes import geometry
from zeroc.training.scenes.shots import Shot, random_shot

_MATCH = 0.55
"""The IoU from which a mask counts as a line."""
_BATCH = 512
_FAR_PAIRS = 30
"""Of a scene's pairs whose boxes do not meet, this many are kept."""


@final
@dataclass(frozen=True)
class Table:
    """A head's (rows, inputs) and the (rows, primitives) that hold."""

    inputs: NDArray[np.float32]
    truth: NDArray[np.bool_]


def draw_tables(pack: StrokesPack, count: int, seed: int, split: int) -> tuple[Table, Table]:
    """The masks and the pairs of `count` scenes. Splits share no scene."""
    scenes = [_rows(pack, np.random.default_rng([seed, split, index])) for index in range(count)]
    masks, pairs = (
        Table(np.concatenate([t.inputs for t in part]), np.concatenate([t.truth for t in part]))
        for part in zip(*scenes, strict=True)
    )
    return masks, pairs


def _rows(pack: StrokesPack, rng: np.random.Generator) -> tuple[Table, Table]:
    shot = random_shot(rng, swollen=rng.random() < 0.15)
    sites = Sites(pack.network, shot.view.rgb)
    regions, sources = _masks(shot, propose(sites), rng)
    pooled = Pooled(sites, regions)
    directions = [source and geometry.direction(source) for source in sources]
    concepts = [{"line", direction} if direction else set() for direction in directions]
    known = [index for index, source in enumerate(sources) if source]
    every = [pair for pair in permutations(known, 2) if sources[pair[0]] != sources[pair[1]]]
    pairs = np.array(every, np.int64).reshape(-1, 2)
    boxes = np.reshape([region.box for region in regions], (-1, 4))[pairs]
    near = (boxes[:, :, :2].max(axis=1) <= boxes[:, :, 2:].min(axis=1)).all(axis=1)
    kept = rng.random(len(pairs)) < np.where(near, 0.5, _FAR_PAIRS / max(len(pairs), 1))
    relations = [_relations(shot, sources[a], sources[b]) for a, b in pairs[kept]]
    tables = (
        (pooled.masks(), concepts, pack.manifest.concepts),
        (pooled.pairs(pairs[kept]), relations, pack.manifest.relations),
    )
    masks, related = (
        Table(inputs, np.reshape([p.name in held for held in names for p in ps], (-1, len(ps))) > 0)
        for inputs, names, ps in tables
    )
    return masks, related


def _relations(shot: Shot, a: Region, b: Region) -> set[str]:
    return geometry.line_relations(a, b) | geometry.layout_relations(shot.grid, a, b)


def _masks(
    shot: Shot, proposals: list[Region], rng: np.random.Generator
) -> tuple[list[Region], list[Region | None]]:
    """Masks, each with the cells of the grid that it shows, or None if it is a bad cut.

    To the proposals come whole objects, a union, a true line and a piece of one.
    """
    strokes = shot.strokes()
    true = {
        Region.from_mask(mask): line
        for number, line in enumerate(shot.lines, 1)
        if (mask := (strokes == number).any(axis=0)).any()
    }
    regions = list(proposals)
    if true:
        line = list(true)[rng.integers(len(true))]
        cells = line.cells()
        cells = cells[cells[:, np.argmax(line.crop.shape)].argsort()]
        regions += [line, Region.from_cells(cells[: 1 + int(len(cells) * rng.uniform(0.1, 0.4))])]
    best = [max(true, key=region.iou, default=None) for region in regions]
    sources = [
        true[line] if line and region.iou(line) >= _MATCH else None
        for region, line in zip(regions, best, strict=True)
    ]
    objects = labelled_regions(label_components(shot.grid))
    wholes = [objects[index] for index in rng.permutation(len(objects))[:2]]
    pieces = shot.lines + objects
    wholes.append(Region.union(pieces[index] for index in rng.integers(len(pieces), size=2)))
    for whole in wholes:
        if not geometry.direction(whole) and (mask := shot.view.mask(whole)).any():
            regions.append(Region.from_mask(mask))
            sources.append(whole)
    return regions, sources


@final
class HeadsObjective(nn.Module):
    """The cross-entropy of each head."""

    def __init__(self, pack: StrokesPack, tables: tuple[Table, Table]) -> None:
        super().__init__()
        self.heads, self.tables = Network(), tables
        vars(self.heads).update(concepts=pack.concept_head, relations=pack.relation_head)

    def forward(self, rng: np.random.Generator) -> dict[str, Tensor]:
        losses = {}
        for name, table in zip(("concepts", "relations"), self.tables, strict=True):
            head, rows = getattr(self.heads, name), rng.integers(len(table.inputs), size=_BATCH)
            inputs, truth = head.take(table.inputs[rows]), head.take(table.truth[rows])
            losses[name] = functional.binary_cross_entropy_with_logits(head(inputs), truth.float())
        return losses
