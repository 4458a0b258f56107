"""Time and memory, and how they grow with pixels, objects, parts and files (A.14)."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from zeroc import batch
from zeroc.bench.hd import cases
from zeroc.bench.suite import Options, Row
from zeroc.langevin.pack import SETTINGS, EbmPack
from zeroc.model import Model, load
from zeroc.packs.manifest import Manifest, Primitive
from zeroc.routing import Router
from zeroc.training.scenes.figures import among_distractors, random_figure, redrawn
from zeroc.training.scenes.geometry import Grid
from zeroc.training.scenes.hd import LETTERS, letter
from zeroc.training.scenes.outlines import turned

_METHOD = "ZeroC search"
_PAPER_PASSES = 614_400
"""Passes through the paper's network for one E: 256 chains, 150 steps, 4 parts and 6 relations
in both directions."""


def speed(options: Options) -> Iterator[Row]:
    """Single pictures and batches on one thread, against the paper's network; then workers."""
    model = load(device=options.device)
    listed = cases("letter-detect", options)
    with threadpool_limits(1):
        model.detect("E", listed[0].grid)
        yield _median("Detect in 16×16", [partial(model.detect, c.label, c.grid) for c in listed])
        yield _median("Parse 16×16", [partial(model.parse, case.grid) for case in listed])
        grids = [case.grid for case in listed if case.label == "E"]
        ours = _best(lambda: [model.detect("E", image) for image in model.batch(grids)]) / len(
            grids
        )
        yield Row("Detect E in a batch", _METHOD, "ms", 1000 * ours, len(grids))
        theirs = _paper_pass() * _PAPER_PASSES
    yield Row(
        "Detect E in a batch", "The paper's network, scaled", "hours", theirs / 3600, 64, paper=2.7
    )
    yield Row("Detect E in a batch", _METHOD, "times as fast", theirs / ours, len(grids))
    yield from _workers(model, [case.grid for case in listed], 600 if options.quick else 12_000)
    yield from _start_up(listed[0].grid, 1 if options.quick else 5)


def scaling(options: Options) -> Iterator[Row]:
    """Tasks are named "Growth with X: N", which is how the report knows to plot them."""
    model, rng = load(device=options.device), np.random.default_rng(options.seed)

    def seconds(grid: Grid) -> float:
        return _best(partial(model.detect, "F", grid, all=True))

    def growth(what: str, sizes: Sequence[int], times: Sequence[float]) -> Iterator[Row]:
        for size, taken in zip(sizes, times, strict=True):
            yield Row(f"Growth with {what}: {size}", _METHOD, "ms", 1000 * taken, 3)
        yield Row(f"Ten times the {what}", _METHOD, "times the time", times[-1] / times[-3], 3)

    sides = (51, 91, 162, 288, 512)
    yield from growth(
        "pixels", [s * s for s in sides], [seconds(crowd(rng, s, s * s // 524)) for s in sides]
    )
    counts = (10, 32, 100, 316, 1000)
    yield from growth("objects", counts, [seconds(crowd(rng, 512, count)) for count in counts])
    with tempfile.TemporaryDirectory() as folder:
        counts = (3, 10, 30, 100, 300) if options.quick else (30, 100, 300, 1000, 3000)
        files = _write(Path(folder), [c.grid for c in cases("letter-detect", options)], counts[-1])
        yield from growth(
            "files", counts, [_best(partial(_run, model, files[:n], 1)) for n in counts]
        )
        yield from _memory(Path(folder, "large.npy"), crowd(rng, 512, 500))
    for parts in (3, 6, 9, 12):
        calls = []
        for _ in range(2 if options.quick else 10):
            figure, learner = random_figure(rng, parts), model.with_concepts("")
            learner.learn("figure", np.pad(figure, 1))
            grid = among_distractors(rng, redrawn(rng, figure), 64)[0]
            calls.append(partial(learner.detect, "figure", grid))
        yield _median(f"Growth with parts: {parts}", calls)


def crowd(rng: np.random.Generator, side: int, count: int) -> Grid:
    """`count` letters, each in a tile of its own."""
    grid, across = np.zeros((side, side), np.int32), side // 12
    for tile in rng.permutation(across * across)[:count].tolist():
        size = rng.integers(5, 11, size=2).tolist()
        stamp = turned(letter(LETTERS[rng.integers(3)], *size), rng)
        top, left = 12 * (tile // across), 12 * (tile % across)
        grid[top : top + stamp.shape[0], left : left + stamp.shape[1]] = stamp * rng.integers(1, 10)
    return grid


def _seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def _best(call: Callable[[], object]) -> float:
    return min(_seconds(call) for _ in range(3))


def _median(task: str, calls: Sequence[Callable[[], object]]) -> Row:
    return Row(task, _METHOD, "ms", 1000 * statistics.median(map(_seconds, calls)), len(calls))


def _paper_pass() -> float:
    """Seconds for one mask's forward and backward pass through the full-size network (A.4)."""
    line = Primitive(name="line", arity=1)
    manifest = Manifest(
        name="paper",
        input="grid",
        architecture="ebm",
        settings=SETTINGS["paper"],
        primitives=(line,),
    )
    tower = EbmPack(manifest).network.eval().requires_grad_(False).get_submodule("towers.0")
    channels = tower.get_parameter("stem.weight").shape[1]
    inputs, labels = torch.rand(64, channels, 16, 16, requires_grad=True), torch.rand(64, 8)
    return _best(lambda: tower(inputs, labels).sum().backward()) / len(inputs)


def _write(folder: Path, grids: Sequence[Grid], count: int) -> list[str]:
    paths = [folder / f"{index}.json" for index in range(count)]
    for index, path in enumerate(paths):
        path.write_text(json.dumps(grids[index % len(grids)].tolist()))
    return list(map(str, paths))


def _run(model: Model, files: Sequence[str], jobs: int) -> float:
    """Files a second from file to JSON, timed from the first tenth on, when all workers are up."""
    job = batch.Job(Router(model), partial(batch.json_line, partial(Model.detect, concept="F")))
    stamps = [time.perf_counter() for _ in batch.run(job, files, len(files), jobs)]
    return (len(stamps) - len(stamps) // 10) / (stamps[-1] - stamps[len(stamps) // 10])


def _workers(model: Model, grids: Sequence[Grid], count: int) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        files = _write(Path(folder), grids, count)
        one, two = _run(model, files, 1), _run(model, files, 2)
    yield Row("Detect F in files, --jobs 1", _METHOD, "pictures a second", one, count)
    yield Row("Detect F in files, --jobs 2", _METHOD, "pictures a second", two, count)
    yield Row("Two workers against one", _METHOD, "times the throughput", two / one, count)


def _start_up(grid: Grid, rounds: int) -> Iterator[Row]:
    """Whole commands, run in turn so that a busy machine slows them alike."""
    with tempfile.TemporaryDirectory() as folder:
        commands = {
            "zeroc --help": ["-m", "zeroc", "--help"],
            "Python importing torch": ["-c", "import torch"],
            "zeroc detect": ["-m", "zeroc", "detect", "F", *_write(Path(folder), [grid], 1)],
        }
        calls = [
            partial(subprocess.run, [sys.executable, *words], capture_output=True, check=True)
            for words in commands.values()
        ]
        times = np.median([list(map(_seconds, calls)) for _ in range(rounds)], axis=0).tolist()
    for task, taken in zip(commands, times, strict=True):
        yield Row(task, _METHOD, "ms", 1000 * taken, rounds)
    yield Row("zeroc detect", _METHOD, "times torch's import", times[2] / times[1], rounds)


def _memory(path: Path, grid: Grid) -> Iterator[Row]:
    """The whole command in a process of its own, start-up included. It needs Linux."""
    if sys.platform != "linux":
        return
    np.save(path, grid)
    script = (
        "import atexit, sys; from zeroc.cli import main;"
        "atexit.register(lambda: print(open('/proc/self/status').read(), file=sys.stderr)); main()"
    )
    command = [sys.executable, "-c", script, "detect", "F", str(path), "--all", "--json"]
    start = time.perf_counter()
    status = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    task = "zeroc detect --all, 512×512, 500 objects"
    yield Row(task, _METHOD, "seconds", time.perf_counter() - start, 1)
    yield Row(task, _METHOD, "peak MB", int(status.split("VmHWM:")[1].split()[0]) / 1024, 1)
