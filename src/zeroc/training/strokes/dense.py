"""The first stage: the dense network learns every site's label, on windows of rendered scenes."""

from typing import final

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from zeroc.packs.strokes.lattice import CELL, CHANNELS, SIDE, Lattice, contrast
from zeroc.packs.strokes.network import LINKS, SiteNet, foreground_logits
from zeroc.training.scenes.shots import Shot, random_shot

BATCH = 12
_WINDOW = np.array([32, 48])
_FRAME_UNIT = 50
"""Frames are stored as whole numbers of this many to the unit."""

Windows = tuple[NDArray[np.int8], NDArray[np.int8]]
"""(..., 5, 64, 96) inputs and foreground, and (..., 9, 32, 48) labels: whether a site is in the
foreground, 2 stroke numbers, 2 ends and 4 values of the frame."""


def draw_windows(count: int, seed: int, swollen: bool = False) -> Windows:
    """One window from each of `count` scenes."""
    inputs = np.zeros((count, CHANNELS + 1, *2 * _WINDOW), np.int8)
    labels = np.zeros((count, 9, *_WINDOW), np.int8)
    for index in range(count):
        rng = np.random.default_rng([seed, 3 * swollen, index])
        fine, coarse = _labelled(random_shot(rng, swollen), rng)
        middle = np.argwhere(coarse[0]).mean(axis=0) + rng.normal(0, 2, 2)
        corner = np.clip(middle - _WINDOW / 2, 0, np.maximum(coarse.shape[1] - _WINDOW, 0))
        top, left = 2 * (corner // 2).astype(int)
        for whole, window, step in ((fine, inputs[index], 2), (coarse, labels[index], 1)):
            part = whole[:, step * top :, step * left :][:, : window.shape[1], : window.shape[2]]
            window[:, : part.shape[1], : part.shape[2]] = part
    return inputs, labels


def _labelled(shot: Shot, rng: np.random.Generator) -> Windows:
    """A whole scene, on a lattice like those that reading uses before and after rescaling."""
    cells, frames = shot.view.cells, shot.frames()
    cell = CELL * np.exp(rng.normal(0, 0.12) if rng.random() < 0.8 else rng.uniform(-0.9, 0.9))
    side = min(round(cell / np.exp(frames[1].mean())), 2 * len(cells))
    if len(cells) == 32 or rng.random() < 0.15:
        side = SIDE
    lattice, foreground = Lattice((len(cells), len(cells)), side), cells >= 0
    pixels = np.concatenate([contrast(shot.view.rgb), foreground[None]])
    witnesses = lattice.witnesses(foreground)
    seen = cells.ravel()[witnesses]
    frames[:2] += np.log(lattice.shape[0])
    labels = [
        witnesses[None] >= 0,
        shot.strokes().reshape(2, -1)[:, witnesses] * (witnesses >= 0),
        shot.ends()[:, seen],
        (frames * _FRAME_UNIT).round().clip(-127, 127)[:, seen],
    ]
    inputs = (127 * lattice.resample(np.asarray(pixels, np.float32))).round().astype(np.int8)
    return inputs, np.concatenate(labels).astype(np.int8)


@final
class DenseObjective(nn.Module):
    """Cross-entropies of kinds, links, ends and foreground, and the error of the frame.

    After `plain_steps`, a third of each batch comes from the `swollen` windows.
    """

    steps: Tensor

    def __init__(
        self, network: SiteNet, windows: Windows, swollen: Windows, plain_steps: int
    ) -> None:
        super().__init__()
        self.network = network
        self.windows, self.swollen, self.plain_steps = windows, swollen, plain_steps
        self.register_buffer("steps", torch.tensor(0))

    def forward(self, rng: np.random.Generator) -> dict[str, Tensor]:
        chosen = rng.integers(len(self.windows[0]), size=BATCH)
        inputs, labels = (array[chosen] for array in self.windows)
        self.steps += 1
        if self.steps > self.plain_steps:
            chosen = rng.integers(len(self.swollen[0]), size=BATCH // 3)
            inputs[: len(chosen)], labels[: len(chosen)] = (a[chosen] for a in self.swollen)
        for array in (inputs, labels):
            array[::2] = array[::2, ..., ::-1]
        labels[::2, 7:] *= -1  # Slopes change sign in a mirror.
        inputs[::3, :3] = inputs[::3, rng.permutation(3)]
        pixels, foreground = (self.network.take(inputs) / 127).split(CHANNELS, dim=1)
        shown, strokes, ends, frame = self.network.take(labels).split([1, 2, 2, 4], dim=1)
        maps = self.network(pixels)
        shown, member = shown.bool(), strokes > 0
        kinds = functional.cross_entropy(
            maps.kinds, member[:, 0] + 2 * member[:, 1], reduction="none"
        )
        others = _stepped(strokes)
        linkable = (member[:, :, None] & (others > 0)).flatten(1, 2)
        linked = (strokes[:, :, None] == others).flatten(1, 2)
        cover = foreground_logits(maps.cover, pixels)
        misfit = functional.smooth_l1_loss(
            maps.frame, frame / _FRAME_UNIT, reduction="none", beta=0.1
        )
        return {
            "kinds": _mean(kinds, shown[:, 0]),
            "links": 3 * _mean(_entropy(maps.links, linked), linkable),
            "ends": _mean(_entropy(maps.ends, ends > 0), shown & (ends >= 0)),
            "frame": 0.3 * _mean(misfit.sum(1), shown[:, 0]),
            "cover": 2 * _entropy(cover, foreground[:, 0]).mean(),
        }


def _stepped(strokes: Tensor) -> Tensor:
    """(batch, 2, links, rows, columns): the stroke number at the far end of each link."""
    rows, columns = strokes.shape[2:]
    padded = functional.pad(strokes, (4, 4, 4, 4))
    shifted = [padded[..., 4 + r : 4 + r + rows, 4 + c : 4 + c + columns] for r, c in LINKS]
    return torch.stack(shifted, dim=2)


def _entropy(logits: Tensor, truth: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, truth.float(), reduction="none")


def _mean(losses: Tensor, counted: Tensor) -> Tensor:
    return (losses * counted).sum() / counted.sum().clamp(min=1)
