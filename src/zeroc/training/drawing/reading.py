"""Teaching the reader: windows of generated sheets, and the truth about each pixel."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from zeroc.packs.drawing.geometry import Plane
from zeroc.packs.drawing.reading.network import Reader
from zeroc.packs.drawing.reading.paper import Paper
from zeroc.pictures.ink import ink_of
from zeroc.pictures.shown import Shown
from zeroc.training.scenes.drawings.printing import printed
from zeroc.training.scenes.drawings.sheets import Style, random_sheet
from zeroc.training.scenes.drawings.symbols import Rng, random_symbol

_SIDE, _WINDOW, _BATCH = 384, 128, 14
_ZERO, _UNIT = 30, 150
"""Darkness is kept in a byte."""


def draw_sheet(rng: Rng) -> Plane:
    """(1 + layers, side, side): the darkness that the reader is given, and its answers."""
    plan = rng.random() < 0.12
    symbols = [random_symbol(rng, plan) for _ in range(12)]
    turn = rng.choice([0, 0, rng.normal(0, 0.03), rng.uniform(0, 1.57)])
    gray, truth = printed(rng, random_sheet(rng, _SIDE, Style.random(rng, plan), symbols, turn))
    darkness = Paper.of(ink_of(Shown(gray))).darkness(0, 0, _SIDE, _SIDE)
    return np.vstack([(darkness * _UNIT + _ZERO).clip(0, 255).astype(np.uint8)[None], truth])


class ReaderObjective(nn.Module):
    def __init__(self, reader: Reader, sheets: list[Plane]) -> None:
        super().__init__()
        self.reader, self._sheets = reader, sheets

    def forward(self, rng: Rng) -> dict[str, torch.Tensor]:
        windows = []
        for index in rng.integers(len(self._sheets), size=_BATCH):
            top, left = rng.integers(_SIDE - _WINDOW + 1, size=2)
            window = self._sheets[index][:, top : top + _WINDOW, left : left + _WINDOW]
            windows.append(np.rot90(window, rng.choice([0, 0, 1, 2, 3]), (1, 2)))
        batch = self.reader.take(np.stack(windows))
        gain = torch.empty(_BATCH, 1, 1, 1, device=batch.device).uniform_(0.8, 1.2)
        odds = self.reader.logits((batch[:, :1].float() - _ZERO) * (gain / _UNIT))
        odds = odds.contiguous().chunk(4, 1)
        ink, ridge, text, fill = (functional.pixel_unshuffle(batch[:, 1:], 2) / 255).chunk(4, 1)
        loss = functional.binary_cross_entropy_with_logits
        # Whether ink is text matters along the middle of its strokes.
        return {
            "ink": 2 * loss(odds[0], ink),
            "ridge": 6 * loss(odds[1], ridge),
            "text": 6 * loss(odds[2], (text / (ink + 0.004)).clamp(max=1), ridge * ink),
            "fill": 3 * loss(odds[3], fill),
        }
