"""Claims about shapes that are too intricate to be found word by word.

Each is learned from one picture, and kept if it explains others, as in RANSAC.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

import numpy as np

from zeroc.concepts.concept import Concept
from zeroc.errors import ZeroCError
from zeroc.learn.example import Example
from zeroc.learn.rules.claims import Claim, Labels
from zeroc.learn.rules.facts import Bools
from zeroc.learn.teacher import Teacher

SEED = 7.0
"""In nats, the cost of a concept that is named by pointing at an example."""

_FURTHER = 2.5
"""The cost of each further example or counter-example that it is learned from."""
_PICTURES, _OBJECTS, _TRIAL, _REPAIRS = 6, 6, 6, 4
"""The examples that are tried, the objects of each, the other examples of which a concept must
find one to be tested in full, and the mistakes that the best one is learned again with."""


def seeded(
    name: str,
    teacher: Teacher,
    cases: Sequence[Example],
    labels: Labels,
    holds: Callable[[Concept, Sequence[int]], Bools],
) -> list[Claim]:
    """`holds` says in which of some cases a concept is found."""
    right, everywhere = np.flatnonzero(labels.wanted).tolist(), range(len(cases))
    found: list[tuple[Claim, list[Example], list[Example]]] = []
    tried: list[Concept] = []

    def loss(entry: tuple[Claim, list[Example], list[Example]]) -> float:
        return entry[0].cost + float(labels.loss(entry[0].holds))

    def attempt(examples: list[Example], counters: list[Example], others: list[int]) -> None:
        with suppress(ZeroCError):  # Such as a picture with the wrong label.
            concept = teacher.learn(name, examples, counters, tell=False).concept
            if concept not in tried:
                tried.append(concept)
                if holds(concept, others[:_TRIAL]).any():
                    cost = SEED + _FURTHER * (len(examples) + len(counters) - 1)
                    claim = Claim(holds(concept, everywhere), cost, concept)
                    found.append((claim, examples, counters))

    for _ in range(_PICTURES):  # The next seed is an example that none so far explains.
        telling = [claim.holds for claim, *_ in found if claim.holds[~labels.wanted].mean() < 0.3]
        if (index := next((i for i in right if not any(h[i] for h in telling)), None)) is None:
            break
        right.remove(index)
        for example in _pieces(cases[index]):
            attempt([example], [], sorted(right, key=lambda i: any(h[i] for h in telling)))
    done: list[int] = []
    for _ in range(_REPAIRS if found else 0):
        claim, examples, counters = min(found, key=loss)
        wrong = [i for i in np.flatnonzero(claim.holds != labels.wanted).tolist() if i not in done]
        if len(wrong) < 2:
            break
        sides = [[i for i in wrong if labels.wanted[i] == side] for side in (False, True)]
        done.append(index := max(sides, key=len)[0])
        more, fewer = ([cases[index]] * int(labels.wanted[index] == side) for side in (True, False))
        attempt(examples + more, counters + fewer, right)
    return [claim for claim, *_ in found]


def _pieces(example: Example) -> Iterator[Example]:
    """The picture, and the largest objects of a grid, each by itself."""
    yield example
    scene = example.scene
    for kind in scene.pool.anything if scene.picture.cells.size else ():
        regions = [scene.masks.regions[mask] for mask in scene.scorer.instances(kind)]
        for region in sorted(regions, key=lambda one: -one.area)[: _OBJECTS * (len(regions) > 1)]:
            yield Example(scene, region.box)
