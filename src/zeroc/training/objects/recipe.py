"""The shipped `objects` pack: its primitives and its scenes.

Three quarters of the scenes come from 2,400 renders of 4 to 11 solids, whose camera, lamps,
finishes and bevels vary around CLEVR's. One quarter are fresh scenes of up to 14 flat shapes. All
get a random exposure and tint, and some get fewer pixels, noise or JPEG artefacts.

The ray tracer is our own: at an affordable number of samples, a path tracer leaves grain on metal
that real CLEVR pictures lack.
"""

from collections.abc import Sequence
from typing import Any, final

import numpy as np

from zeroc.packs.manifest import Manifest, Primitive
from zeroc.packs.pack import Pack
from zeroc.training.loop import History, Run
from zeroc.training.objects.trainer import PICTURES, train_objects
from zeroc.training.recipes import Recipe
from zeroc.training.scenes import clevr, kandinsky
from zeroc.training.scenes.example import Example
from zeroc.training.scenes.retouch import degraded, reframed
from zeroc.training.scenes.things import (
    COLORS,
    FLAT_SHAPES,
    MATERIALS,
    NEAR,
    SOLID_SHAPES,
    Still,
    Thing,
    labelled,
)

_TRAITS = {
    **{color: f"An object whose colour is {color}" for color in COLORS},
    **{shape: f"A shaded {shape}" for shape in SOLID_SHAPES},
    **{shape: f"A flat {shape}" for shape in FLAT_SHAPES},
    "large": f"CLEVR's large size, or a flat shape over {kandinsky.LARGE} of the picture across",
    "small": "An object that is not large",
    **dict(zip(MATERIALS, ("A shiny solid", "A matte solid"), strict=True)),
}
PRIMITIVES = (
    Primitive(name="object", arity=1, description="One solid or flat shape"),
    *(Primitive(name=n, arity=1, description=d, implies="object") for n, d in _TRAITS.items()),
    *(
        Primitive(
            name=f"same-{trait}",
            arity=2,
            description=f"Both have the same {trait.replace('color', 'colour')}",
            role="detail",
            symmetric=True,
        )
        for trait in Thing._fields
    ),
    Primitive(name="left-of", arity=2, description="The first centre is further left", role="pose"),
    Primitive(name="above", arity=2, description="The first centre is higher up", role="pose"),
    Primitive(
        name="near",
        arity=2,
        description=f"The centres are within {NEAR} of the picture's width",
        symmetric=True,
    ),
)


@final
class _Scenes(Sequence[Example]):
    """Pictures made on demand: retouched renders, which are costly, and fresh flat scenes."""

    def __init__(self, seed: int, split: int, renders: int, count: int) -> None:
        self._key, self._count = [seed, split], count
        self._renders = [_render(seed, split, index) for index in range(renders)]

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: Any) -> Any:
        rng = np.random.default_rng([*self._key, range(self._count)[index], 1])
        if index % 4:
            still = reframed(self._renders[rng.integers(len(self._renders))], rng)
        else:
            height = 288 if rng.random() < 0.7 else int(rng.integers(150, 420))
            still = kandinsky.draw(rng, int(rng.integers(15)), (height, 288))
        unions = []
        if len(still.things) > 2 and rng.random() < 0.4:
            first, second = rng.choice(len(still.things), 2, replace=False).tolist()
            unions.append((first, second))
        return labelled(degraded(still, rng), unions)


def _render(seed: int, split: int, index: int) -> Still:
    rng = np.random.default_rng([seed, split, index])
    return clevr.render(clevr.random_things(rng, int(rng.integers(4, 12))), rng, width=360)


def _train(run: Run) -> tuple[Pack, History]:
    renders = min(2400, 1 + run.steps // 2)
    spare = 1 + min(199, renders // 10)
    manifest = Manifest(
        name="objects",
        input="rgb",
        working_size=640,
        architecture="objects",
        primitives=PRIMITIVES,
        recipe={"steps": run.steps, "learning_rate": run.learning_rate, "renders": renders},
    )
    examples = _Scenes(run.seed, 0, renders, 10 * PICTURES * run.steps)
    return train_objects(examples, _Scenes(run.seed, 1, spare, 4 * spare), manifest, run)


RECIPES = {"objects": Recipe(Run(steps=7000, learning_rate=4e-3, weight_decay=0.05), _train, True)}
