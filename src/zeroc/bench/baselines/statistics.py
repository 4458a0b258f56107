"""The paper's Statistics and Heuristics baselines (section 3.1). Neither is trained."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from zeroc.pictures.components import label_components, labelled_regions
from zeroc.training.scenes.hd import Case

Edges = dict[tuple[int, int], str]
"""The relation of each related pair of lines."""


def commonest_label(labels: Sequence[str]) -> list[bool]:
    """Whether always naming the set's commonest label is right."""
    commonest = Counter(labels).most_common(1)[0][0]
    return [label == commonest for label in labels]


def random_pixels(cases: Sequence[Case], rng: np.random.Generator) -> list[float]:
    """The IoU, in percent, of taking each pixel as often as the set's masks hold it."""
    shape = tuple(np.max([case.grid.shape for case in cases], axis=0))
    masks = np.stack([case.region.mask(shape) for case in cases])
    drawn = rng.random(masks.shape) < masks.mean(axis=0)
    ious: list[float] = (100 * (drawn & masks).sum((1, 2)) / (drawn | masks).sum((1, 2))).tolist()
    return ious


def random_object(cases: Sequence[Case], rng: np.random.Generator) -> list[float]:
    """The IoU, in percent, of a random connected object of one colour."""
    ious = []
    for case in cases:
        objects = labelled_regions(label_components(case.grid))
        ious.append(100 * case.region.iou(objects[rng.integers(len(objects))]) if objects else 0.0)
    return ious


def random_graphs(
    truths: Sequence[tuple[int, Sequence[str]]], rng: np.random.Generator
) -> list[tuple[int, Edges]]:
    """For each true number of lines and list of relations, a graph drawn from their frequencies."""
    relations = [relation for _, listed in truths for relation in listed]
    sizes = rng.choice([size for size, _ in truths], len(truths)).tolist()
    return [
        (size, {pair: str(rng.choice(relations)) for pair in combinations(range(size), 2)})
        for size in sizes
    ]
