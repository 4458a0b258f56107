"""How each shipped pack is trained."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import final

from zeroc.langevin.loss import LossWeights
from zeroc.packs.pack import Pack
from zeroc.training.loop import History, Run


@final
@dataclass(frozen=True)
class Recipe:
    """A pack's training, from generating its scenes to calibrating it."""

    run: Run
    """The settings of the shipped weights. `zeroc train` replaces those that the user gives."""
    train: Callable[..., tuple[Pack, History]]
    """Trains by a `Run`, and calibrates. Fewer steps draw fewer scenes, so a short run is short."""
    half: bool = False
    """Whether the pack is stored with 16-bit weights."""
    weights: LossWeights | None = None
    """If it trains by Eq. 4, those of its terms. Then `train` takes other `weights` and an
    `architecture` too."""


RECIPES = {
    "lines": "zeroc.training.cells.recipes",
    "shapes": "zeroc.training.cells.recipes",
    "layout": "zeroc.training.cells.recipes",
    "paper-lines": "zeroc.training.contrastive.recipes",
    "paper-shapes": "zeroc.training.contrastive.recipes",
    "paper-3d": "zeroc.training.contrastive.recipes",
    "paper-clevr": "zeroc.training.contrastive.recipes",
    "eq4-lines": "zeroc.training.contrastive.recipes",
    "eq4-shapes": "zeroc.training.contrastive.recipes",
    "3d-lines": "zeroc.training.strokes",
    "objects": "zeroc.training.objects",
    "drawing": "zeroc.training.drawing",
    "verifier": "zeroc.training.drawing.verifying",
}
"""The module whose own `RECIPES` dict holds each recipe. Some import a renderer."""


def recipe(name: str) -> Recipe:
    """The recipe of a shipped pack."""
    found: Recipe = import_module(RECIPES[name]).RECIPES[name]
    return found
