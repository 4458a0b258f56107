"""Suite `omniglot`: one example of each of twenty handwritten characters (Lake et al., 2015)."""

import io
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import cv2
import numpy as np
from PIL import Image
from scipy.spatial.distance import cdist

from zeroc.bench.drawings.templates import Gray
from zeroc.bench.suite import Options, Row, accuracy
from zeroc.errors import ZeroCError
from zeroc.model import Model, load

Run = tuple[list[Gray], list[Gray]]
"""The examples, and a test picture of each, in the same order."""


def omniglot(options: Options) -> Iterator[Row]:
    """Times are processor time per test picture, the learning of one example included."""
    if not options.data:
        return
    runs = _runs(options.data / "omniglot" / "runs.zip")[: 1 if options.quick else None]
    methods: dict[str, Callable[[Sequence[Gray], Sequence[Gray]], list[int]]] = {
        "ZeroC": partial(_zeroc, load("drawing", device=options.device)),
        "OpenCV templates": _templates,
        "Modified Hausdorff distance": _hausdorff,
    }
    for name, method in methods.items():
        method(runs[0][0][:2], runs[0][1][:1])  # The first call loads compiled loops.
        start = time.process_time()
        hits = [true == given for run in runs for true, given in enumerate(method(*run))]
        yield accuracy("Omniglot, 20-way", name, hits, time.process_time() - start)


def _runs(path: Path) -> list[Run]:
    try:
        with ZipFile(path) as archive:
            runs = []
            for name in sorted(n for n in archive.namelist() if n.endswith("class_labels.txt")):
                files = archive.read(name).decode().split()
                pictures = [
                    np.array(Image.open(io.BytesIO(archive.read(f))).convert("L")) for f in files
                ]
                runs.append((pictures[1::2], pictures[::2]))
    except (BadZipFile, KeyError, OSError) as error:
        raise ZeroCError(f"{path}: not an archive of Omniglot's runs: {error}") from error
    if not runs:
        raise ZeroCError(f"{path}: it holds no class_labels.txt")
    return runs


def _zeroc(base: Model, examples: Sequence[Gray], tests: Sequence[Gray]) -> list[int]:
    model = base.with_concepts("")
    names = [model.learn(f"c{n}", one, oriented=True).name for n, one in enumerate(examples)]
    return [names.index(model.classify(one, names).label) for one in tests]


def _templates(examples: Sequence[Gray], tests: Sequence[Gray]) -> list[int]:
    """The best correlation of the blurred ink, over shifts, small turns and proportions."""
    poses = list(product((-12, 0, 12), (0.85, 1, 1.18)))
    templates = [[_centred(one, 36, *pose) for pose in poses] for one in examples]
    answers = []
    for page in (_centred(one, 44) for one in tests):
        scores = [
            max(cv2.matchTemplate(page, one, cv2.TM_CCOEFF_NORMED).max() for one in posed)
            for posed in templates
        ]
        answers.append(int(np.argmax(scores)))
    return answers


def _centred(gray: Gray, side: int, degrees: float = 0, stretch: float = 1) -> np.ndarray:
    """The ink, at one size."""
    ink = np.argwhere(gray < 128)[:, ::-1]
    zoom = 2 * 9.5 / np.sqrt(ink.var(axis=0).sum())
    matrix = cv2.getRotationMatrix2D((0, 0), degrees, zoom) * [[stretch], [1 / stretch]]
    matrix[:, 2] = side - matrix[:, :2] @ ink.mean(axis=0)
    large = cv2.warpAffine(~gray, matrix, (2 * side, 2 * side))
    return np.asarray(cv2.GaussianBlur(large, (0, 0), 3)[::2, ::2])


def _hausdorff(examples: Sequence[Gray], tests: Sequence[Gray]) -> list[int]:
    """Between the centred inked pixels (Dubuisson and Jain, 1994)."""

    def ink(gray: Gray) -> np.ndarray:
        pixels = np.argwhere(gray < 128)
        return pixels - pixels.mean(axis=0)

    def distance(first: np.ndarray, second: np.ndarray) -> float:
        gaps = cdist(first, second)
        return float(max(gaps.min(axis=0).mean(), gaps.min(axis=1).mean()))

    known = list(map(ink, examples))
    return [int(np.argmin([distance(one, other) for other in known])) for one in map(ink, tests)]
