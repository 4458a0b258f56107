"""The packs of the `paper` model."""

from collections.abc import Callable
from functools import partial

import numpy as np

from zeroc.langevin.loss import LossWeights
from zeroc.langevin.pack import SETTINGS
from zeroc.packs.manifest import Manifest, Primitive
from zeroc.packs.pack import Pack
from zeroc.training.contrastive.train import train_contrastive
from zeroc.training.loop import History, Run
from zeroc.training.recipes import Recipe
from zeroc.training.scenes.example import Example
from zeroc.training.scenes.grids import line_scene
from zeroc.training.scenes.nests import nest_scene

_relation = partial(Primitive, arity=2, symmetric=True)
_junction = partial(_relation, reach=0, joins=True)

_PACKS: dict[str, tuple[Callable[[np.random.Generator], Example], tuple[Primitive, ...]]] = {
    "paper-lines": (
        line_scene,
        (
            Primitive(name="line", arity=1, description="a whole straight run of one colour"),
            _relation(name="parallel", description="lines of one direction"),
            _relation(name="facing", description="parallel and side by side", implies="parallel"),
            _junction(name="perp-mid", description="one line ends on the middle of the other"),
            _junction(name="perp-edge", description="two lines meet at a corner"),
            _junction(name="cross", description="two lines pass through each other"),
        ),
    ),
    "paper-shapes": (
        nest_scene,
        (
            Primitive(name="rect", arity=1, description="the outline of a rectangle"),
            Primitive(name="e-shape", arity=1, description="an E, turned or mirrored"),
            Primitive(name="inside", arity=2, description="its box is strictly within the other's"),
            _relation(name="non-overlap", description="the boxes share no cell", role="detail"),
        ),
    ),
}


def train_paper_pack(
    name: str,
    run: Run,
    weights: LossWeights = LossWeights(),  # noqa: B008
) -> tuple[Pack, History]:
    """Draw the scenes of "paper-lines" or "paper-shapes", and train the small network on them."""
    draw, primitives = _PACKS[name]
    manifest = Manifest(
        name=name,
        input="grid",
        architecture="ebm",
        settings=SETTINGS["small"],
        primitives=primitives,
    )
    rng = np.random.default_rng(run.seed)
    held_out = [draw(rng) for _ in range(min(500, 10 + run.steps // 10))]
    examples = [draw(rng) for _ in range(min(30_000, 20 + 4 * run.steps))]
    return train_contrastive(examples, held_out, manifest, run, weights)


RECIPES = {
    name: Recipe(Run(steps, learning_rate=4e-3), train, reweighted=train)
    for name, steps in (("paper-lines", 3200), ("paper-shapes", 4800))
    for train in [partial(train_paper_pack, name)]
}
