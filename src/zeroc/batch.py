"""Many files through one job: in order, in constant memory, in one process or several."""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, final

import torch

from zeroc.errors import ZeroCError
from zeroc.model import Model
from zeroc.pictures.picture import Picture
from zeroc.pictures.read import SUFFIXES

_CHUNK = 32
"""The most files that a worker is handed at once."""


@final
@dataclass(frozen=True)
class Failure:
    source: str
    message: str


@final
@dataclass(frozen=True)
class Job:
    """What to do with each picture of a file. It is sent to worker processes as it is."""

    model: Model
    answer: Callable[[Picture], Any]
    background: str | None = None

    def __call__(self, file: str) -> list[Any]:
        """One answer or `Failure` per picture."""
        try:
            if os.path.isdir(file):  # noqa: PTH112
                raise ZeroCError(f"{file}: the folder holds no picture")
            pictures = self.model.read(file, background=self.background)
        except ZeroCError as error:
            return [Failure(file, str(error))]
        answers = []
        for picture in pictures:
            try:
                answers.append(self.answer(picture))
            except ZeroCError as error:
                answers.append(Failure(picture.source, str(error)))
        return answers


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
    if jobs == 1 or count == 1:
        yield from map(job, files)
        return
    size, remaining = max(1, min(_CHUNK, count // (8 * jobs))), iter(files)
    pending: deque[Future[list[list[Any]]]] = deque()
    context = multiprocessing.get_context("spawn")
    workers = ProcessPoolExecutor(min(jobs, count), context, _start_worker, (job,))
    try:
        while True:
            while len(pending) < 2 * jobs and (chunk := list(islice(remaining, size))):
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
    return [_job(file) for file in files]
