"""The relation classifier that follows the segmenter (A.8)."""

from collections.abc import Sequence
from itertools import combinations
from typing import final

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from zeroc.bench.baselines.corpus import LINES, Scene, turn
from zeroc.bench.baselines.statistics import Edges

_CLASSES = (*LINES.relations, None)
_EACH = 8
"""Pairs of each class per step."""


@final
class RelationClassifier(nn.Module):
    """A convolutional network on two masks. Call it with `fit`'s generator."""

    def __init__(self, scenes: Sequence[Scene]) -> None:
        super().__init__()
        self.pairs: list[list[tuple[Scene, tuple[int, int]]]] = [[] for _ in _CLASSES]
        for scene in scenes:
            for pair in combinations(range(len(scene.masks)), 2):
                self.pairs[_CLASSES.index(scene.relations.get(pair))].append((scene, pair))
        self.cells = nn.Sequential(
            nn.Conv2d(2, 16, 3, padding=1), nn.ReLU(), nn.Conv2d(16, 32, 3, padding=1)
        )
        self.head = nn.Sequential(
            nn.Linear(32, 64), nn.ReLU(), nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, len(_CLASSES))
        )

    def forward(self, rng: np.random.Generator) -> dict[str, Tensor]:
        drawn = [own[i] for own in self.pairs for i in rng.integers(len(own), size=_EACH)]
        masks = np.stack([turn(scene, rng).masks[rng.permutation(pair)] for scene, pair in drawn])
        logits = self._logits(torch.from_numpy(masks).to(next(self.parameters())))
        classes = torch.arange(len(_CLASSES), device=logits.device).repeat_interleave(_EACH)
        return {"relations": F.cross_entropy(logits, classes)}

    @torch.no_grad()
    def edges(self, masks: Tensor) -> Edges:
        """The relations among (lines, height, width) masks, judged in both orders."""
        pairs = list(combinations(range(len(masks)), 2))
        if not pairs:
            return {}
        both = masks[torch.tensor(pairs)]
        best = (self._logits(both) + self._logits(both.flip(1))).argmax(dim=1).tolist()
        return {pair: name for pair, i in zip(pairs, best, strict=True) if (name := _CLASSES[i])}

    def _logits(self, masks: Tensor) -> Tensor:
        logits: Tensor = self.head(self.cells(masks).flatten(2).max(dim=2).values)
        return logits
