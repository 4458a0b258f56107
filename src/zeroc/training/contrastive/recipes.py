"""The packs of the models `paper`, `paper-3d` and `eq4`."""

from collections.abc import Callable
from functools import partial

import numpy as np

from zeroc.langevin.couplings import Couplings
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
from zeroc.training.scenes.shots import small_scene

_relation = partial(Primitive, arity=2, symmetric=True)


def _lines(reach: int) -> tuple[Primitive, ...]:
    junction = partial(_relation, reach=reach, joins=True)
    return (
        Primitive(name="line", arity=1, description="a whole straight run of one colour"),
        _relation(name="parallel", description="lines of one direction"),
        _relation(name="facing", description="parallel and side by side", implies="parallel"),
        junction(name="perp-mid", description="one line ends on the middle of the other"),
        junction(name="perp-edge", description="two lines meet at a corner"),
        junction(name="cross", description="two lines pass through each other"),
    )


_PACKS: dict[str, tuple[Callable[[np.random.Generator], Example], tuple[Primitive, ...]]] = {
    "lines": (line_scene, _lines(reach=0)),
    "3d": (small_scene, _lines(reach=2)),
    "shapes": (
        nest_scene,
        (
            Primitive(name="rect", arity=1, description="the outline of a rectangle"),
            Primitive(name="e-shape", arity=1, description="an E, turned or mirrored"),
            Primitive(name="inside", arity=2, description="its box is strictly within the other's"),
            _relation(name="non-overlap", description="the boxes share no cell", role="detail"),
        ),
    ),
}


EQ4 = LossWeights(auxiliary=0, corrupted=(1.0, 1.0))
"""The paper's loss, with no supervised term.

Once the sampler finds true masks, the contrast vanishes, and only corrupted tuples keep true and
false apart. At the paper's weights for them, the energies of `rect` and `e-shape` go flat.
"""


def train_paper_pack(name: str, run: Run, weights: LossWeights) -> tuple[Pack, History]:
    """Draw the scenes of one of `RECIPES`, and train the small network on them."""
    draw, primitives = _PACKS[name.partition("-")[2]]
    rng = np.random.default_rng(run.seed)
    held_out = [draw(rng) for _ in range(min(500, 10 + run.steps // 10))]
    examples = [draw(rng) for _ in range(min(30_000, 20 + 4 * run.steps))]
    kind = examples[0].picture.kind
    manifest = Manifest(
        name=name,
        input=kind,
        working_size=Couplings.side if kind == "rgb" else None,
        architecture="ebm",
        settings=SETTINGS["small"],
        primitives=primitives,
    )
    return train_contrastive(examples, held_out, manifest, run, weights)


RECIPES = {
    name: Recipe(run, partial(train_paper_pack, name, weights=weights), weights=weights)
    for name, run, weights in (
        ("paper-lines", Run(3200, learning_rate=4e-3), LossWeights()),
        ("paper-shapes", Run(4800, learning_rate=4e-3), LossWeights()),
        ("paper-3d", Run(4000, learning_rate=4e-3), LossWeights()),
        ("eq4-lines", Run(14_000, learning_rate=3e-3), EQ4),
        ("eq4-shapes", Run(10_000, learning_rate=3e-3), EQ4),
    )
}
