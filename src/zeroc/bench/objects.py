"""Rules about objects: the paper's CLEVR concepts (A.12), CLEVR-Hans3 and Kandinsky patterns.

`clevr-hans3/` has a folder per class, and `kandinsky/` one per set, with `true` and `false` in it.
Both need a `rules.toml` with a concept named after each folder.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import permutations
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import numpy as np
import tomlkit
from PIL import Image

from zeroc.bench.suite import Options, Row, accuracy
from zeroc.errors import ZeroCError
from zeroc.match.energy import Solver
from zeroc.model import Model, load
from zeroc.training.scenes import clevr, kandinsky
from zeroc.training.scenes.example import Example
from zeroc.training.scenes.things import Thing, labelled

_METHOD = "ZeroC search"

_CLEVR: dict[str, Callable[[Thing, Thing, Thing], bool]] = {
    "clevr1": lambda a, b, c: a.color == b.color == "red" and b.shape == c.shape,
    "clevr2": lambda a, b, c: a.size == b.size == "large" and a.color == c.color,
    "clevr3": lambda a, b, c: a.shape == b.shape == "cube" and b.size == c.size,
}
PATTERNS: dict[str, dict[str, Any]] = {
    "two-couples": {
        "parts": dict.fromkeys("abcd", "object"),
        "relations": ["a same-shape b", "a same-color b", "c same-shape d", "not c same-color d"],
    },
    "odd-neighbours": {
        "parts": dict.fromkeys("ab", "object"),
        "relations": ["a near b", "not a same-shape b", "not a same-color b"],
    },
    "roof": {
        "parts": {"a": "triangle", "b": "square"},
        "relations": ["a above b", "a same-size b"],
    },
}


def objects(options: Options) -> Iterator[Row]:
    """The suite. Without outside pictures, flat scenes of our own stand in for Kandinsky's."""
    yield from _clevr_concepts(options)
    if options.data is None:
        yield from _own_patterns(options)
        return
    if (options.data / "clevr-hans3").is_dir():
        yield _hans(options.data / "clevr-hans3", options)
    if (options.data / "kandinsky").is_dir():
        yield from _kandinsky(options.data / "kandinsky", options)


def clevr_case(name: str, rng: np.random.Generator) -> list[Thing]:
    """Three to six things that hold the concept `name` and neither of the other two."""
    count = int(rng.integers(3, 7))
    while True:
        things = clevr.random_things(rng, count)
        triples = list(permutations(things, 3))
        if [n for n, holds in _CLEVR.items() if any(holds(*t) for t in triples)] == [name]:
            return things


def clevr_pictures(options: Options, rounds: int) -> tuple[list[Any], list[str]]:
    """Renders of the three concepts in turn, and their names."""
    rng = np.random.default_rng([options.seed, 12])
    labels = list(_CLEVR) * (rounds if options.quick else 67)
    return [clevr.render(clevr_case(label, rng), rng).rgb for label in labels], labels


def clevr_at_64(
    model: Model, pictures: Sequence[Any], labels: Sequence[str], solver: str | Solver
) -> Row:
    small = [Image.fromarray(rgb).resize((64, 64), Image.Resampling.BILINEAR) for rgb in pictures]
    return _choices("CLEVR concepts at 64×64: which of three", model, small, labels, 56.0, solver)


def _clevr_concepts(options: Options) -> Iterator[Row]:
    model, names = load("objects", device=options.device), list(_CLEVR)
    pictures, labels = clevr_pictures(options, 4)
    yield _choices("CLEVR concepts: which of three", model, pictures, labels)
    yield clevr_at_64(model, pictures, labels, "search")
    # Half the pictures are asked about the concept that they hold, and half about another.
    asked = [names[(index + index % 2) % 3] for index in range(len(labels))]
    cases = [
        (p, name, name == label) for p, name, label in zip(pictures, asked, labels, strict=True)
    ]
    yield _verdicts("CLEVR concepts: present or not", model, cases)


def _hans(folder: Path, options: Options) -> Row:
    model = load("objects", concepts=folder / "rules.toml", device=options.device)
    cases = [
        (path, kind.name) for kind in folders_in(folder) for path in pictures_in(kind, options)
    ]
    pictures, labels = zip(*cases, strict=True)
    return _choices("CLEVR-Hans3", model, pictures, labels)


def _kandinsky(folder: Path, options: Options) -> Iterator[Row]:
    model = load("objects", concepts=folder / "rules.toml", device=options.device)
    rows = []
    for rule in folders_in(folder):
        cases = [
            (path, rule.name, answer == "true")
            for answer in ("true", "false")
            for path in pictures_in(rule / answer, options)
        ]
        rows.append(_verdicts(f"Kandinsky: {rule.name}", model, cases))
    yield from rows
    yield mean_of_sets(rows)


def mean_of_sets(rows: Sequence[Row]) -> Row:
    return replace(
        rows[0],
        task="Kandinsky: mean of the sets",
        value=fmean(row.value for row in rows),
        cases=sum(row.cases for row in rows),
        low=None,
        high=None,
        milliseconds=fmean(row.milliseconds or 0 for row in rows),
    )


def _own_patterns(options: Options) -> Iterator[Row]:
    rng = np.random.default_rng([options.seed, 13])
    with TemporaryDirectory() as folder:
        rules = Path(folder, "rules.toml")
        rules.write_text(tomlkit.dumps(PATTERNS))
        model = load("objects", concepts=rules, device=options.device)
        for name in PATTERNS:
            cases = pattern_cases(name, rng, 6 if options.quick else 100)
            yield _verdicts(f"Flat shapes: {name}", model, [(p, name, true) for p, true in cases])


def pattern_cases(name: str, rng: np.random.Generator, count: int) -> list[tuple[Any, bool]]:
    """Flat scenes, of which every other one holds the pattern."""
    cases: list[tuple[Any, bool]] = []
    while len(cases) < count:
        example = labelled(kandinsky.draw(rng, int(rng.integers(4, 7)), (400, 400)))
        wanted = len(cases) % 2 == 0
        if _holds(example, **PATTERNS[name]) == wanted:
            cases.append((example.picture.rgb, wanted))
    return cases


def _holds(example: Example, parts: Mapping[str, str], relations: Sequence[str]) -> bool:
    """Whether the true labels satisfy a rule, by trying every assignment."""
    facts, edges = set(example.relations), [relation.split() for relation in relations]
    for chosen in permutations(range(len(example.regions)), len(parts)):
        at = dict(zip(parts, chosen, strict=True))
        if all(concept in example.concepts[at[part]] for part, concept in parts.items()) and all(
            ((at[a], name, at[b]) in facts) != bool(negated) for *negated, a, name, b in edges
        ):
            return True
    return False


def _choices(
    task: str,
    model: Model,
    pictures: Sequence[Any],
    labels: Sequence[str],
    paper: float | None = None,
    solver: str | Solver = "search",
) -> Row:
    among, start = sorted(set(labels)), perf_counter()
    hits = [
        model.classify(picture, among=among, solver=solver).label == label
        for picture, label in zip(pictures, labels, strict=True)
    ]
    return accuracy(task, _METHOD, hits, perf_counter() - start, paper)


def _verdicts(task: str, model: Model, cases: Sequence[tuple[Any, str, bool]]) -> Row:
    start = perf_counter()
    hits = [bool(model.detect(name, picture)) == answer for picture, name, answer in cases]
    return accuracy(task, _METHOD, hits, perf_counter() - start)


def folders_in(folder: Path) -> list[Path]:
    found = sorted(path for path in folder.iterdir() if path.is_dir())
    if not found:
        raise ZeroCError(f"{folder}: no folders of pictures")
    return found


def pictures_in(folder: Path, options: Options) -> list[Path]:
    found = sorted(p for p in folder.glob("*") if p.suffix.lower() in {".jpg", ".jpeg", ".png"})
    if not found:
        raise ZeroCError(f"{folder}: no PNG or JPEG pictures")
    return found[: 3 if options.quick else None]
