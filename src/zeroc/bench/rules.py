"""Suite `rules`: rules learned from labelled pictures, and tried on others by cross-validation."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from time import perf_counter
from typing import Any

import numpy as np

from zeroc.bench.objects import PATTERNS, folders_in, mean_of_sets, pattern_cases, pictures_in
from zeroc.bench.suite import Options, Row, accuracy, mean
from zeroc.errors import ZeroCError
from zeroc.model import Model, load

_METHOD = "ZeroC rule search"
_FOLDS = 5


def rules(options: Options) -> Iterator[Row]:
    """Without outside pictures, flat scenes of our own stand in for Kandinsky's."""
    model, rng = load("objects", device=options.device), np.random.default_rng([options.seed, 14])
    every = Options()
    if options.data is None:
        for name in list(PATTERNS)[-1 if options.quick else 0 :]:
            pictures, labels = zip(*pattern_cases(name, rng, 40), strict=True)
            yield from _one_rule(f"Flat shapes: {name}", model, pictures, labels, rng, options)
        return
    if (options.data / "kandinsky").is_dir():
        rows: list[Row] = []
        for folder in folders_in(options.data / "kandinsky")[: 1 if options.quick else None]:
            true, false = (pictures_in(folder / side, every) for side in ("true", "false"))
            said = [True] * len(true) + [False] * len(false)
            task = f"Kandinsky: {folder.name}"
            rows += _one_rule(task, model, true + false, said, rng, options)
        yield from rows
        yield mean_of_sets(rows[::2])
    if (options.data / "clevr-hans3").is_dir() and not options.quick:
        classes = folders_in(options.data / "clevr-hans3")
        cases = [(path, one.name) for one in classes for path in pictures_in(one, every)]
        paths, names = zip(*cases, strict=True)
        yield _classes("CLEVR-Hans3", model, paths, names, rng)


def _splits(
    labels: np.ndarray, rng: np.random.Generator, rounds: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The pictures to learn from and to try on. Each fold has its share of each label."""
    for _ in range(rounds):
        order = np.lexsort((rng.random(len(labels)), labels))
        for fold in range(_FOLDS):
            yield np.sort(np.delete(order, np.s_[fold::_FOLDS])), order[fold::_FOLDS]


def _one_rule(
    task: str,
    base: Model,
    pictures: Sequence[Any],
    labels: Sequence[bool],
    rng: np.random.Generator,
    options: Options,
) -> Iterator[Row]:
    """One label of each side is flipped in every fold. A refusal gets the whole fold wrong."""
    true, read = np.array(labels), list(base.batch(pictures))
    right, seconds = np.zeros((len(read), 2)), []
    for shown, unseen in list(_splits(true, rng, 3))[: 1 if options.quick else None]:
        said, model, start = true.copy(), base.with_concepts(""), perf_counter()
        said[[rng.choice(shown[true[shown] == side]) for side in (False, True)]] ^= True
        counters, examples = ([read[i] for i in shown if said[i] == side] for side in (False, True))
        right[unseen, 1] += 1
        with suppress(ZeroCError):
            model.learn("rule", *examples, counter_examples=counters)
            right[unseen, 0] += [bool(model.detect("rule", read[i])) == true[i] for i in unseen]
        seconds.append(perf_counter() - start)
    hits, tries = right[right[:, 1] > 0].T
    yield mean(task, _METHOD, "accuracy %", (100 * hits / tries).tolist(), sum(seconds))
    # The first fold also runs the networks on its pictures.
    yield Row(task, _METHOD, "seconds for a rule, at most", max(seconds), len(seconds))


def _classes(
    task: str, base: Model, pictures: Sequence[Any], labels: Sequence[str], rng: np.random.Generator
) -> Row:
    read, names, hits, start = list(base.batch(pictures)), sorted(set(labels)), [], perf_counter()
    for shown, unseen in _splits(np.array(labels), rng, 1):
        model, said = base.with_concepts(""), [""] * len(unseen)
        with suppress(ZeroCError):
            model.learn_classes({n: [read[i] for i in shown if labels[i] == n] for n in names})
            said = [model.classify(read[i], names).label for i in unseen]
        hits += [label == labels[i] for label, i in zip(said, unseen, strict=True)]
    return accuracy(task, _METHOD, hits, perf_counter() - start)
