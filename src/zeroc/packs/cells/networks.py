"""The layers of a `cells` pack. Each takes the NumPy features of `features.py`."""

from functools import partial
from typing import final

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from zeroc.packs.cells import features
from zeroc.packs.cells.features import Bags, Floats, Ints
from zeroc.packs.heads import Head

_head = partial(Head, activation=torch.relu_)


@final
class PatternNet(nn.Module):
    """Maps a pattern of bits to a vector. Each distinct pattern is computed once."""

    def __init__(self, bits: int, width: int, outputs: int) -> None:
        super().__init__()
        self.bits = bits
        self.layers = _head(bits, width, width, outputs)

    def forward(self, patterns: Ints) -> tuple[Tensor, Tensor]:
        """A table of outputs, and each pattern's row in it."""
        distinct, rows = np.unique(patterns, return_inverse=True)
        bits = (distinct[:, None] >> np.arange(self.bits) & 1).astype(np.float32)
        return self.layers(self.layers.take(bits * 2 - 1)), self.layers.take(rows)

    def says(self, patterns: Ints) -> np.ndarray:
        """(patterns, outputs): whether each output is positive."""
        table, rows = self(patterns)
        return np.asarray((table > 0).cpu().numpy()[rows.cpu().numpy()])

    def pool(self, bags: Bags) -> Tensor:
        """(bags, outputs): the maximum over each bag, and zero for an empty one."""
        table, rows = self(bags.patterns)
        offsets = self.layers.take(np.cumsum(bags.sizes) - bags.sizes)
        return F.embedding_bag(rows, table, offsets, mode="max")


@final
class MaskNet(nn.Module):
    """Embeds a mask, and gives one output per concept: the concept energy model."""

    def __init__(self, width: int, concepts: int) -> None:
        super().__init__()
        self.patterns = PatternNet(features.MASK_BITS, width, width)
        inputs = width + features.SIZE_FEATURES + features.COLOR_FEATURES
        self.layers = _head(inputs, 2 * width, width, width + concepts)
        self.width = width

    def forward(self, bags: Bags, scalars: Floats) -> tuple[Tensor, Tensor]:
        """(masks, width) embeddings and (masks, concepts) outputs."""
        both = self.layers(torch.cat([self.patterns.pool(bags), self.layers.take(scalars)], dim=1))
        return both[:, : self.width], both[:, self.width :]


@final
class PairNet(nn.Module):
    """Gives one output per relation for two embedded masks: the relation energy model."""

    def __init__(self, width: int, relations: int, contact: bool) -> None:
        super().__init__()
        self.contact = PatternNet(features.CONTACT_BITS, width, width) if contact else None
        inputs = (2 + contact) * width + features.PAIR_FEATURES
        self.layers = _head(inputs, 2 * width, 2 * width, relations)

    def forward(self, a: Tensor, b: Tensor, compared: Floats, contacts: Bags | None) -> Tensor:
        """(pairs, relations) outputs."""
        inputs = [a, b, self.layers.take(compared)]
        if self.contact and contacts:
            inputs.append(self.contact.pool(contacts))
        outputs: Tensor = self.layers(torch.cat(inputs, dim=1))
        return outputs
