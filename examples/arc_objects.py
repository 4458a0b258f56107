"""Select objects in real ARC tasks, by a written concept and by one learned from the task's pairs.

It needs the arckit package, which holds the tasks.
"""

from pathlib import Path

import arckit
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import ndimage

import zeroc

TASKS = {"be94b721": "largest", "810b9b61": "with-a-hole", "358ba94e": "odd-one-out"}


def chosen(before, after):
    """The boxes of the objects that a pair recolours, or of the one that it cuts out."""
    if before.shape == after.shape:
        changed = ndimage.find_objects(ndimage.label(before != after)[0])
        return [(rows.start, columns.start, rows.stop, columns.stop) for rows, columns in changed]
    alike = (sliding_window_view(before, after.shape) == after).sum(axis=(2, 3))
    top, left = np.argwhere(alike == alike.max())[0].tolist()
    return [(top, left, top + after.shape[0], left + after.shape[1])]


def selects(model, name, pairs):
    """In how many pairs a concept finds the chosen objects, and no other."""
    return sum(
        {match.box for match in model.detect(name, before, all=True)} == set(chosen(before, after))
        for before, after in pairs
    )


def main():
    right = {}
    for key, written in TASKS.items():
        task, model = (
            arckit.load_single(key),
            zeroc.load(concepts=Path(__file__).with_name("arc.toml")),
        )
        boxed = [(before, box) for before, after in task.train for box in chosen(before, after)]
        grids, boxes = zip(*boxed, strict=True)
        learned = zeroc.load().learn("learned", *grids, box=boxes, rule=True)
        model = model.with_concepts(learned.to_toml())
        print(f"# Task {key}", learned.to_toml(), sep="\n")
        for name in (written, "learned"):
            train, test = (selects(model, name, pairs) for pairs in (task.train, task.test))
            print(f"{name}: right in {train} of {len(task.train)} pairs; in the test: {test == 1}")
            right[key, name] = train == len(task.train) and test == len(task.test)
        print()
    return right


if __name__ == "__main__":
    main()
