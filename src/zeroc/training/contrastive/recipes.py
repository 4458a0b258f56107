"""The packs of the models `paper`, `paper-3d`, `paper-clevr` and `eq4`."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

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
from zeroc.training.scenes.shots import small_scene
from zeroc.training.scenes.stills import small_stills


class Corpus(NamedTuple):
    """The training scenes of one of the paper's tasks (A.9 and A.12)."""

    scenes: Callable[[int], Iterator[Example]]
    """From a seed, without end."""
    primitives: tuple[Primitive, ...]
    architecture: str = "small"


def _drawn(draw: Callable[[np.random.Generator], Example], seed: int) -> Iterator[Example]:
    rng = np.random.default_rng(seed)
    while True:
        yield draw(rng)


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


CORPORA = {
    "lines": Corpus(partial(_drawn, line_scene), _lines(reach=0)),
    "3d": Corpus(partial(_drawn, small_scene), _lines(reach=2)),
    "shapes": Corpus(
        partial(_drawn, nest_scene),
        (
            Primitive(name="rect", arity=1, description="the outline of a rectangle"),
            Primitive(name="e-shape", arity=1, description="an E, turned or mirrored"),
            Primitive(name="inside", arity=2, description="its box is strictly within the other's"),
            _relation(name="non-overlap", description="the boxes share no cell", role="detail"),
        ),
    ),
    "clevr": Corpus(
        small_stills,
        (
            Primitive(name="object", arity=1, description="one solid"),
            *(
                Primitive(name=name, arity=1, description=description, implies="object")
                for name, description in (
                    ("red", "a red solid"),
                    ("cube", "a cube"),
                    ("large", "of CLEVR's large size"),
                )
            ),
            *(
                _relation(name=f"same-{trait}", description=f"of one {word}", role="detail")
                for trait, word in (("color", "colour"), ("shape", "shape"), ("size", "size"))
            ),
        ),
        "solids",
    ),
}
DATASETS = {"hd-letter": "lines", "hd-concept": "shapes", "3d": "3d", "clevr": "clevr"}
"""The corpora by the paper's names for their tasks."""


EQ4 = LossWeights(auxiliary=0, corrupted=(1.0, 1.0))
"""The paper's loss, with no supervised term.

Once the sampler finds true masks, the contrast vanishes, and only corrupted tuples keep true and
false apart. At the paper's weights for them, the energies of `rect` and `e-shape` go flat.
"""


def train_paper_pack(
    name: str, run: Run, weights: LossWeights, architecture: str | None = None
) -> tuple[Pack, History]:
    """Draw the scenes of one of `RECIPES`, and train its own network or another on them."""
    corpus = CORPORA[name.partition("-")[2]]
    scenes = corpus.scenes(run.seed)
    held_out = list(islice(scenes, min(500, 10 + run.steps // 10)))
    examples = list(islice(scenes, min(30_000, 20 + 4 * run.steps)))
    picture = examples[0].picture
    manifest = Manifest(
        name=name,
        input=picture.kind,
        working_size=max(picture.shape) if picture.kind == "rgb" else None,
        architecture="ebm",
        settings=SETTINGS[architecture or corpus.architecture],
        primitives=corpus.primitives,
    )
    return train_contrastive(examples, held_out, manifest, run, weights)


RECIPES = {
    name: Recipe(run, partial(train_paper_pack, name, weights=weights), weights=weights)
    for name, run, weights in (
        ("paper-lines", Run(3200, learning_rate=4e-3), LossWeights()),
        ("paper-shapes", Run(4800, learning_rate=4e-3), LossWeights()),
        ("paper-3d", Run(4000, learning_rate=4e-3), LossWeights()),
        ("paper-clevr", Run(3200, learning_rate=2.5e-3), LossWeights()),
        ("eq4-lines", Run(14_000, learning_rate=3e-3), EQ4),
        ("eq4-shapes", Run(10_000, learning_rate=3e-3), EQ4),
    )
}
