"""A pack of label-conditioned energy-based models, for both solvers."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import final

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import JsonValue
from torch import Tensor

from zeroc.errors import LimitError
from zeroc.langevin.cells import Batch, Cells
from zeroc.langevin.couplings import Couplings
from zeroc.langevin.device import torch_device
from zeroc.langevin.network import LABEL_SIZE, Energy, Network
from zeroc.langevin.resnet import ResNet
from zeroc.langevin.sgld import sgld
from zeroc.langevin.solids import Solids
from zeroc.packs.networks.layers import Shapes, Weights
from zeroc.packs.pack import Pack, Reading
from zeroc.pictures.components import label_components
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Region

SETTINGS: dict[str, dict[str, JsonValue]] = {
    "small": {"network": "couplings", "width": 48},
    "solids": {"network": "solids", "width": 24},
    "paper": {"network": "resnet", "width": 128},
    "printed": {"network": "resnet", "width": 128, "printed": True},
}
"""A manifest's `settings` by architecture: two networks that train on a CPU, and that of A.4, as
the authors' code builds it and as the paper prints it."""
NETWORKS: dict[str, type[Couplings | Solids | ResNet]] = {
    "couplings": Couplings,
    "solids": Solids,
    "resnet": ResNet,
}

_PROPOSERS = 256
"""The chains that look for instances of one concept."""
_ROOMY = 20
"""In a grid with a longer side, chains overlook instances, so each piece also gets its own."""


@final
class EbmPack(Pack):
    """Its outputs are negated energies."""

    has_gradient = True

    @cached_property
    def network(self) -> Network:
        """A torch module, with random weights until `load`."""
        settings = self.manifest.settings
        return NETWORKS[str(settings["network"])](self.manifest, int(str(settings["width"])))

    def shapes(self) -> Shapes:
        try:
            with torch.device("meta"):  # The manifest's sizes take no memory until checked.
                state = EbmPack(self.manifest).network.state_dict(prefix="network.")
        except RuntimeError as error:
            raise ValueError("impossible sizes") from error
        return {name: tuple(tensor.shape) for name, tensor in state.items()}

    def weights(self) -> dict[str, np.ndarray]:
        state = self.network.state_dict(prefix="network.")
        return {name: tensor.numpy(force=True) for name, tensor in state.items()}

    def load(self, weights: Weights, prefix: str = "") -> None:
        state = {name.removeprefix("network."): torch.tensor(one) for name, one in weights.items()}
        with torch.random.fork_rng(devices=[]):
            self.network.eval().requires_grad_(False).load_state_dict(state)

    def to(self, device: str) -> None:
        self.network.to(torch_device(device))

    def read(self, picture: Picture) -> "EbmReading":
        side = self.network.side
        if picture.kind == "rgb" and max(picture.shape) > side:
            raise LimitError(
                f"{picture.source}: pack {self.manifest.name!r} reads up to {side}×{side} pixels,"
                " so it cannot join a pack that reads more"
            )
        return EbmReading(self, self.network.cells(picture))


@final
class EbmReading(Reading):
    """The energies of one picture."""

    def __init__(self, pack: EbmPack, cells: Cells) -> None:
        self._pack, self.network = pack, pack.network
        self.device = next(self.network.parameters()).device
        self.cells = cells
        self._energies: dict[int, Energy] = {}

    def energy(self, masks: Tensor, labels: Tensor) -> Tensor:
        """(M,) energies of (M, arity, N) soft masks under (M, LABEL_SIZE) embeddings.

        Masks may also range over all of the picture's cells. A network that reads only the
        foreground is then charged a false term for the share that lies on the background.
        """
        arity = masks.shape[1]
        if masks.shape[2] > len(self.cells):
            shown = masks[..., torch.from_numpy(self.cells.support.ravel())]
            spill = _spill(masks.sum(2), shown.sum(2)).mean(1)
            own = self.energy(shown, labels) if len(self.cells) else 0
            return own + self.network.gap(arity) * spill
        if arity not in self._energies:
            with torch.no_grad():
                batch = Batch([self.cells], self.device)
                self._energies[arity] = self.network.energy(batch, arity)
        return self._energies[arity](masks[None], labels[None])[0]

    def propose(self) -> list[Region]:
        """Where independent chains settle (Eq. 1), for each concept."""
        picture, regions = self.cells.picture, self._settled()
        if max(picture.cells.shape) <= _ROOMY:
            return regions
        pieces = label_components(picture.cells)
        for piece in np.flatnonzero(np.bincount(pieces.ravel())[1:] > 2) + 1:
            alone = replace(picture, cells=picture.cells * (pieces == piece))
            found = self._pack.read(alone)._settled()
            regions += [one for one in found if all(one.iou(known) <= 0.6 for known in regions)]
        return regions

    @torch.no_grad()
    def _settled(self) -> list[Region]:
        known = self.network.labels(1)
        if not len(self.cells) or not len(known):
            return []
        generator = torch.Generator(self.device).manual_seed(0)
        labels = known.repeat(_PROPOSERS, 1)
        *_, (masks,) = sgld(
            lambda state, _: self.energy(state[0], labels),
            [self.network.noise((len(labels), 1, len(self.cells)), generator)],
            [self.network.mask_dynamics],
            2 * self.network.settling_steps,
            generator,
        )
        return self.distinct(masks[:, 0] > 0.5)

    def distinct(self, samples: Tensor) -> list[Region]:
        """The non-empty (M, N) hard masks, without near copies of one of lower energy."""
        masks = np.array(list({mask.tobytes(): mask for mask in samples.cpu().numpy()}.values()))
        masks = masks[np.argsort(-self.outputs(masks[:, None]).max(1), kind="stable")]
        regions = []
        while len(masks):
            best, masks = masks[0], masks[1:]
            masks = masks[(masks & best).sum(1) <= 0.6 * (masks | best).sum(1)]
            regions.append(self.cells.region(best))
        return [region for region in regions if region]

    def foreground(self) -> NDArray[np.bool_]:
        return self.cells.support

    def concepts(self, regions: Sequence[Region]) -> NDArray[np.float32]:
        return self._judged(regions, np.arange(len(regions))[:, None])

    def relations(self, regions: Sequence[Region], pairs: NDArray[np.int64]) -> NDArray[np.float32]:
        return self._judged(regions, pairs.reshape(-1, 2))

    def _judged(self, regions: Sequence[Region], tuples: NDArray[np.int64]) -> NDArray[np.float32]:
        """The outputs for (M, arity) indices, with the charge for the background as in `energy`."""
        masks, areas = self.cells.masks(regions), torch.tensor([one.area for one in regions])
        spill = _spill(areas, torch.from_numpy(masks.sum(1))).numpy()[tuples].mean(1, keepdims=True)
        outputs: NDArray[np.float32] = self.outputs(masks[tuples])
        return outputs - self.network.gap(tuples.shape[1]) * spill

    @torch.no_grad()
    def outputs(self, masks: NDArray[np.bool_]) -> NDArray[np.float32]:
        """(M, labels) negated energies of (M, arity, N) masks under every label."""
        known = self.network.labels(masks.shape[1])
        if not masks.size or not len(known):
            return np.zeros((len(masks), len(known)), np.float32)
        if masks.shape[1] == 2 and isinstance(self.network, Couplings):
            batch, parts = Batch([self.cells], self.device), torch.from_numpy(masks).split(1024)
            verdicts = [self.network.judge(batch, part.to(known)) for part in parts]
            return -torch.cat(verdicts).cpu().numpy()
        energies = [
            self.energy(part.repeat_interleave(len(known), 0), known.repeat(len(part), 1))
            for part in torch.from_numpy(masks).to(known).split(64)
        ]
        return -torch.cat(energies).view(len(masks), -1).cpu().numpy()

    def sample_label(self, regions: Sequence[Region], chains: int, steps: int, seed: int) -> int:
        """SGLD on the label's embedding: the index of the label nearest to the best chain."""
        known = self.network.labels(len(regions))
        generator = torch.Generator(self.device).manual_seed(seed)
        masks = torch.from_numpy(self.cells.masks(regions)).to(known).expand(chains, -1, -1)
        *_, (labels,) = sgld(
            lambda state, _: self.energy(masks, state[0]),
            [self.network.noise((chains, LABEL_SIZE), generator)],
            [self.network.label_dynamics],
            steps,
            generator,
        )
        best = labels[self.energy(masks, labels).argmin()]
        return int((known - best).square().sum(1).argmin())


def _spill(areas: Tensor, shown: Tensor) -> Tensor:
    """The share of each mask that lies on the background. It fades as the mask does."""
    return (areas - shown) / areas.clamp(min=1)
