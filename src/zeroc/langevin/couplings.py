"""A small network that reads a picture once and gives couplings between its foreground's cells.

Each cell learns which cells share its instance, what that instance is, and how it relates to
the instance of every other cell. The energy of a mask is then a few small matrix products.
"""

from typing import NamedTuple, final

import torch
from torch import Tensor, nn
from torch.nn import functional

from zeroc.langevin.cells import COLORS, Batch
from zeroc.langevin.network import Energy, Network
from zeroc.langevin.sgld import Dynamics
from zeroc.packs.manifest import Manifest

DILATIONS = (1, 1, 2, 4, 8, 4, 2, 1)
_PAIR = 32
"""The width of the layers that run on pairs of cells."""
_EMPTY = 0.02
"""The share of an instance at which a mask counts as half empty."""


class Beliefs(NamedTuple):
    """The log-odds that A chosen cells of each picture give."""

    together: Tensor
    """(B, A, N): this other cell is in my instance."""
    alone: Tensor
    """(B, A): I am in exactly one instance, unlike the cell where two lines meet."""
    concepts: Tensor
    """(B, A, concepts): my instance is of this concept."""


@final
class Couplings(Network):
    """The concept and relation EBMs, on shared features of `width` channels."""

    mask_dynamics = Dynamics(size=400.0, noise=(0.1, 0.01), clip=0.25, bounds=(0, 1))
    label_dynamics = Dynamics(size=40.0, noise=(0.05, 0.005), clip=0.1, bounds=(0, 1))
    settling_steps = 12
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
        # By arity: the energies of a true, a false and an empty mask, and a label's sharpness.
        self.levels = nn.Parameter(torch.tensor([[-0.5, 0.5, 0.0, 8.0]] * 2))

    def beliefs(self, batch: Batch, chosen: Tensor) -> Beliefs:
        """What the cells with the (B, A) indices `chosen` believe."""
        outputs = self.cell(self._features(batch))
        mine = _take(outputs, chosen)
        offsets = (batch.places[:, None] - _take(batch.places, chosen)[:, :, None]).float()
        same = torch.stack([_same(batch.colors, chosen), _same(batch.pieces, chosen)], -1)
        gaps = offsets.abs()
        pairs = torch.cat([offsets.sign(), offsets / 4, gaps.sign(), gaps / 4, same], -1)
        hidden = self.offset(pairs) + mine[:, :, None, :_PAIR]
        hidden += outputs[:, None, :, _PAIR : 2 * _PAIR]
        together = 3 * self.together(hidden.relu_())[..., 0]
        together = together.masked_fill(~batch.valid[:, None], -30)
        return Beliefs(together, mine[..., 2 * _PAIR], mine[..., 2 * _PAIR + 1 :])

    def related(self, batch: Batch, chosen: Tensor, beliefs: Beliefs) -> Tensor:
        """(B, A, A, relations) log-odds between the instances that the chosen cells expect."""
        return self._relate(batch, (beliefs.together > 0).scatter(2, chosen[..., None], True))

    def judge(self, batch: Batch, pairs: Tensor) -> Tensor:
        """(M, relations) energies of (M, 2, N) hard masks of one picture.

        The masks stand in for the expected instances, so any mask is judged as what it is.
        """
        true, false = self.levels[1, :2]
        return torch.lerp(false, true, _chance(self._relate(batch, pairs)[:, 0, 1]))

    def gap(self, arity: int) -> float:
        return max(1e-3, float(self.levels[arity - 1, 1] - self.levels[arity - 1, 0]))

    def energy(self, batch: Batch, arity: int) -> Energy:
        count = batch.valid.shape[1]
        every = torch.arange(count, device=batch.valid.device).expand_as(batch.valid)
        beliefs = self.beliefs(batch, every)
        together = _chance(beliefs.together)
        # A cell weighs one over the size of its instance, so that all instances weigh the same.
        weight = (batch.valid / together.sum(2).clamp(min=1))[:, None]
        voice = weight * (beliefs.alone.sigmoid()[:, None] + 0.01)
        true, false, empty, sharpness = self.levels[arity - 1]
        known = self.labels(arity)
        keys, norms = 2 * sharpness * known.T, sharpness * known.square().sum(1)

        def energy(truth: Tensor, mass: Tensor, labels: Tensor) -> Tensor:
            """From (B, M, labels) degrees of truth, which the embedding chooses between."""
            chosen = (truth * (labels @ keys - norms).softmax(2)).sum(2)
            return torch.lerp(empty, torch.lerp(false, true, chosen), mass / (mass + _EMPTY))

        if arity == 1:
            expected = (together * weight).mT.contiguous()
            size = expected.sum(1, keepdim=True) + 1e-6
            kinds = _chance(beliefs.concepts)

            def concept(masks: Tensor, labels: Tensor) -> Tensor:
                """The mean, over the mask's cells, of its IoU with the instance each expects."""
                mask = masks[:, :, 0]
                mass, shared, votes = mask @ weight.mT, mask @ expected, mask * voice
                agreement = votes * shared / (mass + size - shared)
                truth = agreement @ kinds / (votes.sum(2, keepdim=True) + 1e-6)
                # Without this division, a mask of several whole instances is a local minimum.
                return energy(truth / mass.clamp(min=1), mass[..., 0], labels)

            return concept

        table = _chance(self.related(batch, every, beliefs)).mT.flatten(2)

        def relation(masks: Tensor, labels: Tensor) -> Tensor:
            """The mean verdict over pairs of a cell from each mask: a bilinear form."""
            votes = masks * voice[:, None]
            first, second = (votes / (votes.sum(3, keepdim=True) + 1e-6)).unbind(2)
            truth = ((first @ table).unflatten(2, (-1, count)) * second[:, :, None]).sum(3)
            return energy(truth, (masks * weight[:, None]).sum(3).amin(2), labels)

        return relation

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
    spots = batch.places[..., 0] * batch.width + batch.places[..., 1]
    colors = _take(windows, spots).unflatten(2, (3, 9))
    shades = 6 * (colors - colors[..., 4:5])
    shades[..., 4] = colors[..., 4]
    return shades.flatten(2).flatten(0, 1)


def _chance(odds: Tensor) -> Tensor:
    """A sigmoid whose products are never subnormal numbers, on which processors are slow."""
    return odds.clamp(min=-16).sigmoid()


def _take(values: Tensor, chosen: Tensor) -> Tensor:
    """(B, A, channels) from (B, N, channels)."""
    return values.gather(1, chosen[..., None].expand(-1, -1, values.shape[2]))


def _same(values: Tensor, chosen: Tensor) -> Tensor:
    """(B, A, N): whether each chosen cell has each cell's value."""
    return values.gather(1, chosen)[..., None] == values[:, None]
