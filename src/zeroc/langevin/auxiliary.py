"""The small network's auxiliary loss, which is not in the paper.

Eq. 4 gives a few numbers per scene. This supervises each cell's beliefs directly, which is what
lets the network train in minutes.
"""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from zeroc.langevin.beliefs import Believer
from zeroc.langevin.cells import Batch
from zeroc.langevin.lessons import Lesson, stacked

_CHOSEN = 16
"""The cells of each scene whose beliefs are scored."""


def auxiliary_loss(
    network: Believer, lessons: Sequence[Lesson], rng: np.random.Generator
) -> Tensor:
    """The cross-entropy of the couplings, at a few cells of each scene."""
    device = network.embeddings.device
    batch = Batch([lesson.cells for lesson in lessons], device)
    indices, rows, *rest = zip(*(_targets(lesson, rng) for lesson in lessons), strict=True)
    chosen = torch.from_numpy(np.stack(indices)).to(device)
    together = torch.from_numpy(stacked(rows, batch.valid.shape[1])).to(device)
    alone, concepts, relations, relatable = (
        torch.from_numpy(np.stack(arrays)).to(together) for arrays in rest
    )
    beliefs = network.beliefs(batch, chosen)
    related = network.related(batch, chosen, beliefs)[..., : relations.shape[3]]
    size = together.sum(2, keepdim=True)
    pairs = relatable[:, :, None, None] * relatable[:, None, :, None]
    terms = [  # A wrong cell matters more in a small instance.
        (beliefs.together, together, (size > 0) / size.clamp(min=1) / alone.numel()),
        (beliefs.alone, alone, alone.new_ones(()) / alone.numel()),
        (beliefs.concepts, concepts, alone.new_ones(()) / alone.numel()),
        (related, relations, pairs / pairs.sum().clamp(min=1)),
    ]
    if beliefs.foreground is not None:  # An object's pixel weighs as much as in `together`.
        shown = batch.painted(batch.valid[:, None].to(alone))[:, 0]
        terms.append((beliefs.foreground, shown, 1 / shown.sum()))
    entropy = functional.binary_cross_entropy_with_logits
    return torch.stack([entropy(*term, reduction="sum") for term in terms]).sum()


def _targets(lesson: Lesson, rng: np.random.Generator) -> tuple[NDArray[np.generic], ...]:
    """A chosen cells, their (A, N) instances, and whether each has just one; then their
    (A, concepts) and (A, A, relations) truths, and whether their relations are known."""
    labelled = lesson.concepts.sum(1) > 0
    # A region without a concept is the instance only of cells that have no other.
    owners = lesson.masks & (labelled[:, None] | ~lesson.masks[labelled].any(0))
    sizes = lesson.masks.sum(1) @ owners
    odds = np.where(sizes > 0, sizes, len(sizes)) ** -0.5
    chosen = odds.cumsum().searchsorted(rng.random(_CHOSEN) * odds.sum()).clip(max=len(odds) - 1)
    mine = owners[:, chosen].T
    owner, alone = mine.argmax(1), mine.sum(1) == 1
    relations = lesson.relations[owner[:, None], owner]
    relatable = alone & lesson.relatable[owner]
    return chosen, mine @ lesson.masks, alone, mine @ lesson.concepts, relations, relatable
