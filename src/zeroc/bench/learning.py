"""Concepts that are learned from one picture, and then found or told apart.

`glyphs/glyphs.jsonl` has a `font`, a `label` and a `grid` on each line.
"""

import time
from collections.abc import Iterator

import numpy as np
from PIL import Image
from scipy import ndimage

from zeroc.bench.hd import read_lines, timed
from zeroc.bench.suite import Options, Row, accuracy, mean
from zeroc.model import load
from zeroc.pictures.text import number_grid
from zeroc.training.scenes.figures import among_distractors, random_figure, redrawn

Glyph = tuple[str, str, np.ndarray]
"""Font, character and grid."""


def figures(options: Options) -> Iterator[Row]:
    """Learn a random figure of 3 to 10 strokes, and find a redrawn one among distractors."""
    rng, base = np.random.default_rng(options.seed), load(device=options.device)
    scores, seconds = [], 0.0
    for index in range(24 if options.quick else 200):
        figure, model = random_figure(rng, 3 + index % 8), base.with_concepts("")
        grid, region = among_distractors(rng, redrawn(rng, figure), 48)
        model.learn("figure", np.pad(figure, 1))
        start = time.perf_counter()
        found = model.detect("figure", grid)
        seconds += time.perf_counter() - start
        scores.append(100 * region.iou(found[0].region) if found and found[0].region else 0.0)
    yield mean("Learned figure among distractors", "ZeroC search", "IoU", scores, seconds)


def glyphs(options: Options) -> Iterator[Row]:
    """Learn every character in one font and classify the other fonts. It needs outside data."""
    if not options.data:
        return
    listed: list[Glyph] = read_lines(
        options.data / "glyphs" / "glyphs.jsonl",
        lambda case: (case["font"], case["label"], number_grid(case["grid"], "grid")),
    )
    base = load(device=options.device)
    hits: dict[str, list[bool]] = {"ZeroC search": [], "Blurred templates": []}
    seconds = dict.fromkeys(hits, 0.0)
    for font in sorted({glyph[0] for glyph in listed})[: 1 if options.quick else None]:
        model = base.with_concepts("")
        shown = [glyph for glyph in listed if glyph[0] == font]
        unseen = [glyph for glyph in listed if glyph[0] != font][:: 2 if options.quick else 1]
        names = [model.learn(label, grid, oriented=True).name for _, label, grid in shown]
        templates = np.array([_blurred(grid) for *_, grid in shown])
        labels, spent = timed(lambda g: model.classify(g[2], names).label, unseen)  # noqa: B023
        nearest, taken = timed(lambda g: names[(templates @ _blurred(g[2])).argmax()], unseen)  # noqa: B023
        for method, said, took in zip(hits, (labels, nearest), (spent, taken), strict=True):
            hits[method] += [label == glyph[1] for label, glyph in zip(said, unseen, strict=True)]
            seconds[method] += took
    for method in hits:
        yield accuracy("Characters across fonts", method, hits[method], seconds[method])


def _blurred(grid: np.ndarray) -> np.ndarray:
    """The grid at 32×32 under a Gaussian of 2 pixels, ready for correlation."""
    resized = Image.fromarray((grid != 0).astype(np.float32)).resize(
        (32, 32), Image.Resampling.BILINEAR
    )
    blurred = ndimage.gaussian_filter(np.asarray(resized), 2).ravel()
    return np.asarray((blurred - blurred.mean()) / (blurred.std() + 1e-9))
