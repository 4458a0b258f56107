"""What the trained baselines learn from: the scenes of our own packs, as dense arrays."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import final

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from zeroc.training.scenes import grids
from zeroc.training.scenes.example import Example
from zeroc.training.scenes.geometry import Grid

CHANNELS = 5


@final
@dataclass(frozen=True)
class Domain:
    """The primitives of one of the paper's two tasks, and scenes that hold no test concept."""

    draw: Callable[[np.random.Generator, int], Example]
    size: int
    concepts: tuple[str, ...]
    relations: tuple[str, ...]


LINES = Domain(grids.line_scene, 16, ("line",), ("parallel", "perp-mid", "perp-edge"))
SHAPES = Domain(grids.shape_scene, 20, ("rect", "e-shape"), ("inside", "non-overlap"))


@final
@dataclass(frozen=True)
class Scene:
    """A grid with the instances of a domain's primitives."""

    grid: Grid
    masks: NDArray[np.bool_]
    """(instances, size, size)."""
    concepts: list[str]
    relations: dict[tuple[int, int], str]
    """Each related pair once, the lower number first."""


def draw_scenes(domain: Domain, count: int, seed: int) -> list[Scene]:
    """Scenes with at least one instance each."""
    rng, scenes = np.random.default_rng([seed, 30]), list[Scene]()
    while len(scenes) < count:
        example = domain.draw(rng, domain.size)
        named = {
            i: n for i, own in enumerate(example.concepts) for n in domain.concepts if n in own
        }
        if not named:
            continue
        number = {index: position for position, index in enumerate(named)}
        relations = {
            (number[min(i, j)], number[max(i, j)]): name
            for i, name, j in example.relations
            if name in domain.relations and i in named and j in named
        }
        grid = example.picture.cells.astype(np.int32)
        masks = np.stack([example.regions[index].mask(grid.shape) for index in named])
        scenes.append(Scene(grid, masks, list(named.values()), relations))
    return scenes


def encode(pictures: Sequence[Grid]) -> Tensor:
    """(pictures, CHANNELS, height, width): the ink, and which neighbours share its colour."""
    cells = np.stack(pictures)
    padded, ink = np.pad(cells, ((0, 0), (1, 1), (1, 1))), cells != 0
    sides = padded[:, :-2, 1:-1], padded[:, 2:, 1:-1], padded[:, 1:-1, :-2], padded[:, 1:-1, 2:]
    return torch.from_numpy(np.stack([ink, *(ink & (side == cells) for side in sides)], 1)).float()


def turn(scene: Scene, rng: np.random.Generator) -> Scene:
    """A random quarter turn and mirror image, which change no label."""
    mirror, turns = int(rng.choice([1, -1])), int(rng.integers(4))
    grid = np.rot90(scene.grid[:, ::mirror], turns)
    masks = np.rot90(scene.masks[:, :, ::mirror], turns, (1, 2))
    return Scene(grid, masks, scene.concepts, scene.relations)
