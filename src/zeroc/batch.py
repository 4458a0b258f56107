"""Many files through one job: in order, in constant memory, in one process or several."""

import json
import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, final

import torch

from zeroc.errors import ZeroCError
from zeroc.model import ImageLike, Model
from zeroc.pictures.picture import Picture
from zeroc.pictures.read import SUFFIXES

_CHUNK = 32
"""The most files that a worker is handed at once."""
_BATCH_CELLS = 50_000


@final
@dataclass(frozen=True)
class Failure:
    message: str


@final
@dataclass(frozen=True)
class Job:
    """What to do with each picture of a file. It is sent to worker processes as it is."""

    model: Model
    answer: Callable[[ImageLike], Any]
    background: str | None = None

    def __call__(self, files: Sequence[str]) -> Iterator[list[Any]]:
        """For each file, one answer or `Failure` per picture. Small files form one batch."""
        read: list[list[Picture] | Failure] = []
        cells = 0
        for file in files:
            read.append(found := self._read(file))
            cells += 0 if isinstance(found, Failure) else sum(p.rgb.size // 3 for p in found)
            if cells > _BATCH_CELLS:
                yield from self._answers(read)
                read, cells = [], 0
        yield from self._answers(read)

    def _read(self, file: str) -> list[Picture] | Failure:
        try:
            if Path(file).is_dir():
                raise ZeroCError(f"{file}: the folder holds no picture")
            return self.model.read(file, background=self.background)
        except OSError as error:
            return Failure(f"{file}: {error.strerror}")
        except ZeroCError as error:
            return Failure(str(error))

    def _answers(self, read: Sequence[list[Picture] | Failure]) -> Iterator[list[Any]]:
        images = self.model.batch(p for found in read if isinstance(found, list) for p in found)
        for found in read:
            if isinstance(found, Failure):
                yield [found]
            else:
                yield [self._answer(image) for image in islice(images, len(found))]

    def _answer(self, image: ImageLike) -> Any:
        try:
            return self.answer(image)
        except ZeroCError as error:
            return Failure(str(error))


def json_line(answer: Callable[[ImageLike], Any], image: ImageLike) -> str:
    """An answer as text, which is cheaper to hand back from a worker than its masks."""
    return json.dumps(answer(image).to_dict())


def files_in(paths: Iterable[str]) -> Iterator[str]:
    """The paths, with each folder replaced by the pictures below it, sorted by name."""
    for path in paths:
        found = False
        for folder, folders, names in os.walk(path):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            for name in sorted(names):
                if name.lower().endswith(SUFFIXES) and not name.startswith("."):
                    found = True
                    yield str(Path(folder, name))
        if not found:
            yield path


def run(job: Job, files: Iterable[str], count: int, jobs: int = 1) -> Iterator[list[Any]]:
    """The answers for each of `count` files."""
    size = _CHUNK if jobs == 1 else max(1, min(_CHUNK, count // (8 * jobs)))
    remaining = iter(files)
    chunks = iter(lambda: list(islice(remaining, size)), [])
    if jobs == 1 or count == 1:
        for chunk in chunks:
            yield from job(chunk)
        return
    pending: deque[Future[list[list[Any]]]] = deque()
    context = multiprocessing.get_context("spawn")
    workers = ProcessPoolExecutor(min(jobs, count), context, _start_worker, (job,))
    try:
        while True:
            while len(pending) < 2 * jobs and (chunk := next(chunks, [])):
                pending.append(workers.submit(_work, chunk))
            if not pending:
                return
            yield from pending.popleft().result()
    except BrokenProcessPool as error:
        raise ZeroCError("a worker process died; try fewer --jobs") from error
    finally:
        workers.shutdown(cancel_futures=True)


_job: Job


def _start_worker(job: Job) -> None:
    global _job
    _job = job
    torch.set_num_threads(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _work(files: list[str]) -> list[list[Any]]:
    return list(_job(files))
