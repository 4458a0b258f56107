"""What an energy network offers to the sampler and the trainer."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import torch
from torch import Tensor, nn

from zeroc.langevin.cells import Batch, Cells
from zeroc.langevin.sgld import Dynamics
from zeroc.packs.manifest import Manifest
from zeroc.pictures.picture import Picture

LABEL_SIZE = 8

Energy = Callable[[Tensor, Tensor], Tensor]
"""E(x, m, c) or E(x, m1, m2, r) with the B pictures x fixed.

It maps (B, M, arity, N) masks and (B, M, LABEL_SIZE) label embeddings to (B, M) energies.
"""


class Network(nn.Module, ABC):
    """The concept EBM and the relation EBM of one pack."""

    mask_dynamics: Dynamics
    label_dynamics: Dynamics
    settling_steps: int
    """The steps in which a chain on one term settles: K in Algorithm 2."""
    side: int
    """The longest side of the RGB pictures that it reads."""
    finds_foreground = False
    """Whether `cells` is learned. In training, masks then range over the labelled cells."""
    embeddings: Tensor

    def __init__(self, manifest: Manifest) -> None:
        super().__init__()
        self._counts = len(manifest.concepts), len(manifest.relations)
        self.register_buffer("embeddings", torch.rand(sum(self._counts), LABEL_SIZE))

    def cells(self, picture: Picture) -> Cells:
        """Those that its masks range over."""
        return Cells(picture)

    def labels(self, arity: int) -> Tensor:
        """(labels, LABEL_SIZE): the fixed random embeddings of the concepts or the relations."""
        return self.embeddings.split(self._counts)[arity - 1]

    def noise(self, shape: tuple[int, ...], generator: torch.Generator | None = None) -> Tensor:
        """Uniform masks or embeddings for chains to start from."""
        return torch.rand(shape, generator=generator, device=self.embeddings.device)

    def gap(self, arity: int) -> float:
        """The energy of a false term less that of a true one: 1 at the optimum of Eq. 4."""
        return 1.0

    @abstractmethod
    def energy(self, batch: Batch, arity: int) -> Energy:
        """The energy of concepts or relations, after all the work that needs no mask."""
