"""Small pictures of solids, for the paper's CLEVR task (A.12). Only primitives have labels."""

from collections.abc import Iterator
from itertools import count

import numpy as np
from PIL import Image

from zeroc.training.scenes import clevr
from zeroc.training.scenes.example import Example
from zeroc.training.scenes.retouch import degraded, reframed
from zeroc.training.scenes.things import Still, labelled

SIDE = 64
"""That of the paper's pictures."""
_WIDTH = 144
"""Of a render. It is reduced, so that edges are as smooth as in a reduced CLEVR picture."""
_VIEWS = 6
"""The retouched pictures of each render, which costs as much as thirty of them."""


def small_stills(seed: int) -> Iterator[Example]:
    """Three to ten things each, without end."""
    for index in count():
        still, rng = _render(seed, index), np.random.default_rng([seed, index, 1])
        for _ in range(_VIEWS):
            rgb, numbers, things = degraded(reframed(still, rng), rng)
            small = Image.fromarray(rgb).resize((SIDE, SIDE), Image.Resampling.BILINEAR)
            seen = Image.fromarray(numbers).resize((SIDE, SIDE), Image.Resampling.NEAREST)
            yield labelled(Still(np.array(small), np.array(seen), things))


def _render(seed: int, index: int) -> Still:
    rng = np.random.default_rng([seed, index])
    return clevr.render(clevr.random_things(rng, int(rng.integers(3, 11))), rng, _WIDTH)
