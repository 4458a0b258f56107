"""The three packs of the `grid` model."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

import numpy as np

from zeroc.packs.cells.pack import Settings
from zeroc.packs.manifest import Manifest, Primitive
from zeroc.packs.pack import Pack
from zeroc.training.cells.trainer import train_cells
from zeroc.training.loop import History, Run
from zeroc.training.recipes import Recipe
from zeroc.training.scenes import geometry, grids
from zeroc.training.scenes.example import Example

_concept = partial(Primitive, arity=1)
_relation = partial(Primitive, arity=2)
_mutual = partial(Primitive, arity=2, symmetric=True)
_junction = partial(_mutual, reach=0, joins=True)

_LINES = (
    _concept(name="line", description="a straight run of two or more cells of one colour"),
    _concept(name="horizontal", description="a line along a row", role="pose", implies="line"),
    _concept(name="vertical", description="a line along a column", role="pose", implies="line"),
    _mutual(name="parallel", description="two lines of one direction, at any distance"),
    _mutual(name="facing", description="parallel and side by side", implies="parallel"),
    _junction(name="perp-mid", description="one line ends on the other, between its ends"),
    _junction(name="perp-edge", description="two lines form a corner"),
    _junction(name="cross", description="two lines pass through each other"),
    _junction(
        name="near-corner",
        description="a corner, which a line of six or more cells may overshoot by one",
        role="pose",
    ),
)
_SHAPES = (
    _concept(name="rect", description="the outline of a rectangle"),
    _concept(name="solid-rect", description="a filled rectangle of at least 2×2"),
    _concept(name="e-shape", description="an E with three equal arms, in any direction"),
    _relation(name="inside", description="the first box is strictly within the second", reach=0),
    _mutual(name="non-overlap", description="the two boxes share no cell", role="detail"),
)
_LAYOUT = (
    _concept(name="object", description="a region of one colour, connected through cell sides"),
    *(
        _concept(name=name, description=f"one colour, nearest to RGB {rgb}", role="detail")
        for name, rgb in grids.COLORS.items()
    ),
    _mutual(name="touches", description="they share a cell or a cell's side", reach=0),
    _mutual(name="same-color", description="both have one and the same colour", role="detail"),
    _mutual(name="same-shape", description="equal but for position and colour", role="detail"),
    _mutual(name="same-length", description="their boxes' longer sides are equal", role="detail"),
    _relation(name="longer", description="the first box's longer side is longer", role="pose"),
    _relation(
        name="much-longer", description="at least 1.5 times as long", role="pose", implies="longer"
    ),
    _relation(
        name="left-of",
        description="the first ends where the second starts, or left of it",
        role="pose",
    ),
    _relation(
        name="above", description="the first ends where the second starts, or above it", role="pose"
    ),
)


def _train(
    name: str,
    primitives: tuple[Primitive, ...],
    settings: Settings,
    draw: Callable[[np.random.Generator, int], Example],
    run: Run,
    shaped: Collection[str] | None = None,
    unpaired: Collection[str] = (),
) -> tuple[Pack, History]:
    def scenes(count: int, split: int) -> list[Example]:
        rng = np.random.default_rng([run.seed, split])
        sizes = rng.choice([8, 12, 16, 20, 32, 90], count, p=[0.1, 0.25, 0.25, 0.25, 0.12, 0.03])
        return [draw(rng, size) for size in sizes.tolist()]

    count = 50 + run.steps
    manifest = Manifest(
        name=name,
        input="grid",
        architecture="cells",
        settings=settings.model_dump(),
        primitives=primitives,
        recipe={"scenes": count, "steps": run.steps, "learning_rate": run.learning_rate},
        seed=run.seed,
    )
    return train_cells(scenes(count, 0), scenes(count // 8, 1), manifest, run, shaped, unpaired)


def _line_scene(rng: np.random.Generator, size: int) -> Example:
    """Runs within a block are proposed as well: no cell can see whether its run is a line."""
    scene = grids.line_scene(rng, size, clutter=rng.choice([0.1, 0.2, 0.7]))
    runs = geometry.lines(scene.picture.cells, thick=True)
    regions, concepts = [*scene.regions, *runs], [*scene.concepts, *[{_THICK}] * len(runs)]
    return replace(scene, regions=regions, concepts=concepts)


_THICK = "thick run"
_PLAIN = Settings(others=False, colors=False, contact=False)
_RUN = Run(steps=8000, learning_rate=4e-3, weight_decay=0.02, checkpoint_every=500)

RECIPES = {
    "lines": Recipe(
        _RUN,
        partial(
            _train,
            "lines",
            _LINES,
            _PLAIN,
            _line_scene,
            shaped=["line", "horizontal", "vertical", _THICK],
            unpaired=[_THICK],
        ),
    ),
    "shapes": Recipe(
        replace(_RUN, steps=9000),
        partial(
            _train,
            "shapes",
            _SHAPES,
            _PLAIN.model_copy(update={"proposer": "corners"}),
            grids.shape_scene,
            unpaired=["e-shape"],
        ),
    ),
    "layout": Recipe(
        _RUN,
        partial(
            _train, "layout", _LAYOUT, Settings(others=False), grids.layout_scene, shaped=["object"]
        ),
    ),
}
