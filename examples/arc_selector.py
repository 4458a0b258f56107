"""Learn from an ARC task's training pairs which objects it picks, and solve its test grid.

In task 776ffc46 some shapes change colour: those that look like the one in a closed frame.
Nothing below says so. It needs the arckit package, which holds the tasks.
"""

import arckit
import numpy as np
from scipy import ndimage

import zeroc

TASK = "776ffc46"
VOCABULARY = ["object", "rect", "inside", "same-shape"]


def evidence(before, after):
    """An example with one changed object and a counter-example with none.

    Both keep the scenery: whatever does not have the colour of the changed objects.
    """
    changed = before != after
    candidates = before == before[changed][0]
    first = ndimage.label(changed)[0] == 1
    return np.where(candidates & ~first, 0, before), np.where(changed, 0, before)


def roles(model, before, after):
    """Which part of the selector is recoloured, and which part has the new colour."""
    changed = before != after
    parts = model.detect("selector", evidence(before, after)[0])[0].parts
    target = next(name for name, part in parts.items() if changed[part.mask].all())
    source = next(name for name, part in parts.items() if before[part.mask][0] == after[changed][0])
    return target, source


def main():
    task = arckit.load_single(TASK)
    examples, counter_examples = zip(*(evidence(*pair) for pair in task.train), strict=True)
    model = zeroc.load("grid")
    selector = model.learn(
        "selector", *examples, counter_examples=counter_examples, using=VOCABULARY
    )
    print(selector.to_toml())
    target, source = roles(model, *task.train[0])

    given, expected = task.test[0]
    answer = given.copy()
    for match in model.detect("selector", given, all=True):
        answer[match.parts[target].mask] = given[match.parts[source].mask][0]
    solved = np.array_equal(answer, expected)
    print(f"Recoloured {(answer != given).sum()} cells of the test grid. Right: {solved}")
    return solved


if __name__ == "__main__":
    main()
