"""A small network for strokes and outlines, whose convolutions run on the foreground alone."""

from typing import final

import torch
from torch import Tensor, nn
from torch.nn import functional

from zeroc.langevin.beliefs import Beliefs, Believer, chance, starting_levels, take
from zeroc.langevin.cells import COLORS, Batch
from zeroc.packs.manifest import Manifest

DILATIONS = (1, 1, 2, 4, 8, 4, 2, 1)
_PAIR = 32
"""The width of the layers that run on pairs of cells."""


@final
class Couplings(Believer):
    """The concept and relation EBMs, on shared features of `width` channels."""

    side = 32

    def __init__(self, manifest: Manifest, width: int) -> None:
        super().__init__(manifest)
        self.color = nn.Parameter(torch.zeros(COLORS, width))
        self.stem = nn.Linear(18, width)
        self.shading = nn.Linear(27, width) if manifest.input == "rgb" else None
        self.layers = nn.ModuleList(nn.Linear(9 * width, width) for _ in DILATIONS)
        self.cell = nn.Linear(width, 2 * _PAIR + 1 + len(manifest.concepts))
        self.offset = nn.Linear(10, _PAIR, bias=False)
        self.together = nn.Linear(_PAIR, 1)
        self.relate = nn.Sequential(
            nn.Linear(23, _PAIR * 3 // 2),
            nn.ReLU(inplace=True),
            nn.Linear(_PAIR * 3 // 2, _PAIR),
            nn.ReLU(inplace=True),
            nn.Linear(_PAIR, max(1, len(manifest.relations))),
        )
        self.levels = starting_levels()

    def beliefs(self, batch: Batch, chosen: Tensor) -> Beliefs:
        outputs = self.cell(self._features(batch))
        mine = take(outputs, chosen)
        offsets = (batch.places[:, None] - take(batch.places, chosen)[:, :, None]).float()
        same = torch.stack([_same(batch.colors, chosen), _same(batch.pieces, chosen)], -1)
        gaps = offsets.abs()
        pairs = torch.cat([offsets.sign(), offsets / 4, gaps.sign(), gaps / 4, same], -1)
        hidden = self.offset(pairs) + mine[:, :, None, :_PAIR]
        hidden += outputs[:, None, :, _PAIR : 2 * _PAIR]
        together = 3 * self.together(hidden.relu_())[..., 0]
        together = together.masked_fill(~batch.valid[:, None], -30)
        return Beliefs(together, mine[..., 2 * _PAIR], mine[..., 2 * _PAIR + 1 :])

    def related(self, batch: Batch, chosen: Tensor, beliefs: Beliefs) -> Tensor:
        return self._relate(batch, (beliefs.together > 0).scatter(2, chosen[..., None], True))

    def judge(self, batch: Batch, pairs: Tensor) -> Tensor:
        """(M, relations) energies of (M, 2, N) hard masks of one picture.

        The masks stand in for the expected instances, so any mask is judged as what it is.
        """
        true, false = self.levels[1, :2]
        return torch.lerp(false, true, chance(self._relate(batch, pairs)[:, 0, 1]))

    def _relate(self, batch: Batch, masks: Tensor) -> Tensor:
        """(B, A, A, relations) log-odds, from the boxes and moments of (B, A, N) hard masks."""
        member, places = masks.float(), batch.places.float()
        shares = member / member.sum(2, keepdim=True).clamp(min=1)
        center = shares @ places
        tilt = shares @ places.prod(2, keepdim=True) - center.prod(2, keepdim=True)
        ends = torch.cat([-places, places], 2).mT[:, None] + 1000 * (member[:, :, None] - 1)
        low, high = -ends[:, :, :2].amax(3), ends[:, :, 2:].amax(3)
        extent = high - low
        own = torch.cat([extent.clamp(max=1), extent / 8, tilt.tanh()], 2)[:, :, None]
        own = own.expand(-1, -1, masks.shape[1], -1)
        gaps = [a[:, :, None] - b[:, None] for a in (low, high) for b in (low, high)]
        near = torch.cat(gaps, 3).clamp(-2, 2)
        apart = (center[:, :, None] - center[:, None]) / 8
        colors = (shares @ batch.colors[..., None].float()).round()
        same = (colors == colors.mT)[..., None]
        pairs = torch.cat([near, apart, apart.abs(), own, own.transpose(1, 2), same], 3)
        odds: Tensor = 3 * self.relate(pairs)
        return odds

    def _features(self, batch: Batch) -> Tensor:
        """(B, N, width), from dilated convolutions that reach only cells of the same colour.

        An RGB picture's foreground counts as one colour, with its shades as further inputs.
        """
        size, count = batch.colors.shape
        device, margin = batch.colors.device, max(DILATIONS)
        stride = batch.width + margin
        area = (batch.height + 2 * margin + 1) * stride
        spots = (batch.places[..., 0] + margin) * stride + batch.places[..., 1] + margin
        spots = spots + area * torch.arange(size, device=device)[:, None]
        nobody = size * count
        who = torch.full((size * area,), nobody, device=device)
        who[spots[batch.valid]] = batch.valid.flatten().nonzero()[:, 0]
        colors = functional.pad(batch.colors.flatten(), (0, 1))
        steps = torch.tensor([y * stride + x for y in (-1, 0, 1) for x in (-1, 0, 1)]).to(device)
        around = {d: who[spots.view(-1, 1) + d * steps] for d in set(DILATIONS)}
        kin = {
            d: cells.where(colors[cells] == colors[:-1, None], nobody)
            for d, cells in around.items()
        }
        inputs = torch.cat([kin[1] != nobody, kin[1] != around[1]], 1).float()
        features = self.stem(inputs) + self.color.index_select(0, colors[:-1].clamp(max=COLORS - 1))
        if self.shading:
            features = features + self.shading(_shades(batch))
        for dilation, layer in zip(DILATIONS, self.layers, strict=True):
            active = functional.relu(functional.layer_norm(features, features.shape[1:]))
            window = functional.pad(active, (0, 0, 0, 1)).index_select(0, kin[dilation].flatten())
            features = features + layer(window.view(nobody, -1))
        return functional.layer_norm(features, features.shape[1:]).view(size, count, -1)


def _shades(batch: Batch) -> Tensor:
    """(B × N, 27): each pixel's colour, and how those of its eight neighbours differ from it."""
    windows = functional.unfold(batch.images().sqrt(), 3, padding=1).mT
    colors = take(windows, batch.spots).unflatten(2, (3, 9))
    shades = 6 * (colors - colors[..., 4:5])
    shades[..., 4] = colors[..., 4]
    return shades.flatten(2).flatten(0, 1)


def _same(values: Tensor, chosen: Tensor) -> Tensor:
    """(B, A, N): whether each chosen cell has each cell's value."""
    return values.gather(1, chosen)[..., None] == values[:, None]
