"""Training of a `cells` pack: first its proposer, then its concepts and relations."""

from collections.abc import Collection, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import final

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional as F

from zeroc.errors import LimitError
from zeroc.packs.cells.corners import CornerProposer
from zeroc.packs.cells.features import COLOR_FEATURES, Bags, compare
from zeroc.packs.cells.pack import CellsPack
from zeroc.packs.manifest import Manifest
from zeroc.packs.networks import ops
from zeroc.packs.networks.ops import Array
from zeroc.pictures.region import Region
from zeroc.training.backing import initialised
from zeroc.training.calibrate import calibrated
from zeroc.training.cells.lessons import UNKNOWN, Lesson, corrupted, lesson
from zeroc.training.cells.proposers import CornerObjective, link_objective
from zeroc.training.loop import History, Run, fit
from zeroc.training.scenes.example import Example

_SCENES = 24
"""Scenes per step."""


def train_cells(
    examples: Sequence[Example],
    held_out: Sequence[Example],
    manifest: Manifest,
    run: Run,
    shaped: Collection[str] | None = None,
    unpaired: Collection[str] = (),
    color_dropout: float = 0.0,
) -> tuple[CellsPack, History]:
    """Train and calibrate a pack.

    `shaped` names the concepts that fix a mask's extent, all by default: their instances are
    proposed, and a changed mask is no longer one. `unpaired` concepts enter no relation.
    `color_dropout` hides the colours from that share of masks, so that a few examples do not
    tie a shape to the colours that it happened to have.
    """
    rng = np.random.default_rng(run.seed)
    pack = initialised(CellsPack(manifest), run.seed)
    names = [concept.name for concept in manifest.concepts]
    shaped = names if shaped is None else shaped
    examples = [example for example in examples if example.regions]
    proposing = (
        CornerObjective(pack.proposer, examples, names)
        if isinstance(pack.proposer, CornerProposer)
        else link_objective(pack.proposer, examples, shaped)
    )

    trial = _trial_proposer(pack, proposing, run)

    def lessons(scenes: Sequence[Example]) -> list[Lesson]:
        return [
            lesson(pack, scene, _wrong(trial, scene, rng), shaped, unpaired, rng)
            for scene in scenes
            if scene.regions
        ]

    objective = _Objective(pack, proposing, lessons(examples), color_dropout)
    history = fit(objective, run, manifest.identity())
    tables = [[outcome] for outcome in _outputs(pack, lessons(held_out))]
    pack.manifest = calibrated(manifest, *tables)
    return pack, history


def _trial_proposer(pack: CellsPack, proposing: nn.Module, run: Run) -> CellsPack:
    """A copy of the pack after a head start of its proposer, whose mistakes are hard negatives."""
    head_start = replace(run, steps=min(run.steps, 400), checkpoint=None, on_step=None)
    fit(_Objective(pack, proposing, [], 0.0), head_start)
    return deepcopy(pack)


def _wrong(trial: CellsPack, example: Example, rng: np.random.Generator) -> list[Region]:
    try:
        proposed = trial.read(example.picture).propose()
    except LimitError:  # A half-trained proposer may see boxes everywhere.
        proposed = []
    return [proposed[i] for i in rng.permutation(len(proposed))[:40]] + corrupted(example, rng)


@final
class _Objective(nn.Module):
    def __init__(
        self, pack: CellsPack, proposing: nn.Module, lessons: list[Lesson], color_dropout: float
    ) -> None:
        super().__init__()
        self.pack, self.proposing = pack, proposing
        self.lessons, self.color_dropout = lessons, color_dropout

    def forward(self, rng: np.random.Generator) -> dict[str, Tensor]:
        losses = {"proposals": self.proposing(rng)}
        if self.lessons:
            batch = [self.lessons[i] for i in rng.integers(len(self.lessons), size=_SCENES)]
            concepts, relations = _outputs(self.pack, batch, self.color_dropout)
            losses |= {"concepts": _loss(*concepts), "relations": _loss(*relations)}
        return losses


def _outputs(
    pack: CellsPack, batch: Sequence[Lesson], color_dropout: float = 0.0
) -> list[tuple[Array, NDArray[np.int8]]]:
    """The outputs and targets of the concepts, and those of the relations."""
    scalars = np.concatenate([one.scalars for one in batch])
    scalars[(torch.rand(len(scalars)) < color_dropout).numpy(), -COLOR_FEATURES:] = 0
    embeddings, concepts = pack.mask_net(Bags.join([one.bags for one in batch]), scalars)
    starts = np.cumsum([0] + [len(one.scalars) for one in batch[:-1]])
    pairs = np.concatenate([one.pairs + start for one, start in zip(batch, starts, strict=True)])
    measures = np.concatenate([one.measures for one in batch])
    a, b = (ops.rows(embeddings, side.copy()) for side in pairs.T)
    compared = compare(measures[pairs[:, 0]], measures[pairs[:, 1]])
    relations = pack.pair_net(a, b, compared, Bags.join([one.contacts for one in batch]))
    return [
        (concepts, np.concatenate([one.concepts for one in batch])),
        (
            relations[:, : len(pack.manifest.relations)],
            np.concatenate([one.relations for one in batch]),
        ),
    ]


def _loss(outputs: Tensor, targets: NDArray[np.int8]) -> Tensor:
    """Cross-entropy over the known targets, summed over primitives and averaged over rows."""
    wanted = torch.from_numpy(targets).to(outputs)
    known = (wanted != UNKNOWN).float()
    total = F.binary_cross_entropy_with_logits(outputs, wanted * known, known, reduction="sum")
    return total / max(1, len(targets))
