"""What every architecture offers to the solvers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from zeroc.packs.manifest import Manifest
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Region


class Reading(ABC):
    """One pack's view of one picture. It computes the picture's features at most once.

    Outputs are high where a primitive holds. The caller calibrates them, scores a symmetric
    relation both ways, and turns gradients off. A region may be any mask of the picture: a
    proposal of another pack, or the union of the parts of a composed concept.
    """

    @abstractmethod
    def propose(self) -> list[Region]:
        """Masks that may be instances of the pack's concepts, without near duplicates."""

    @abstractmethod
    def concepts(self, regions: Sequence[Region]) -> NDArray[np.float32]:
        """(regions, concepts) outputs."""

    @abstractmethod
    def relations(self, regions: Sequence[Region], pairs: NDArray[np.int64]) -> NDArray[np.float32]:
        """(pairs, relations) outputs for (pairs, 2) ordered indices into `regions`."""


class Pack(nn.Module, ABC):
    """Primitives that were trained together. The manifest alone decides the layers."""

    def __init__(self, manifest: Manifest) -> None:
        super().__init__()
        self.manifest = manifest

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @abstractmethod
    def read(self, picture: Picture) -> Reading:
        """Start reading a picture of the manifest's input kind."""

    def read_many(self, pictures: Sequence[Picture]) -> list[Reading]:
        """Like `read` for each picture. An architecture may share work between them."""
        return [self.read(picture) for picture in pictures]
