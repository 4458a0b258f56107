"""Many files through one job: in order, in constant memory, in one process or several."""

import json
import multiprocessing
import os
import re
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from itertools import groupby, islice
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, NamedTuple, final

from zeroc.errors import ZeroCError
from zeroc.finder import Finder, ImageLike
from zeroc.pictures.folders import files_in
from zeroc.pictures.names import PAGED_SUFFIXES, page_names, split_name
from zeroc.pictures.picture import Picture
from zeroc.pictures.read import VECTOR_SUFFIXES
from zeroc.routing import Router
from zeroc.threads import use_one_thread

_CHUNK = 32
"""The most files that a worker is handed at once."""
_CHUNK_BYTES = 100_000
"""Files of this size together fill a chunk, so that large pictures go one by one."""
_BATCH_CELLS = 50_000
_LONG = 4.0
"""The seconds of work that repay the start of workers. The first chunk also loads libraries, so it
must promise three times as many."""
_WORKER_BYTES = 2 * 2**30
"""The memory that a worker may need for a large sheet."""


@final
@dataclass(frozen=True)
class Failure:
    message: str


@final
@dataclass(frozen=True)
class Note:
    """Something that the user should know about the answers that follow."""

    message: str


class _Read(NamedTuple):
    name: ImageLike
    model: Finder
    pictures: list[Picture] | Failure


@final
@dataclass(frozen=True)
class Job:
    """What to do with each picture of a file. It is sent to worker processes as it is."""

    router: Router
    answer: Callable[..., Any]
    """It is given the model, and the picture as `image`."""
    background: int | str | None = None

    def __call__(self, files: Sequence[ImageLike]) -> Iterator[list[Any]]:
        """For each file, one answer or `Failure` per picture. Small files form one batch."""
        read: list[_Read] = []
        cells = 0
        for file in files:
            read.append(self._read(file))
            if isinstance(read[-1].pictures, list):
                cells += sum(picture.rgb.size // 3 for picture in read[-1].pictures)
            if cells > _BATCH_CELLS:
                yield from self._answers(read)
                read, cells = [], 0
        yield from self._answers(read)

    def _read(self, file: ImageLike) -> _Read:
        try:
            if isinstance(file, str) and Path(file).is_dir():
                raise ZeroCError(f"{file}: the folder holds no picture")
            return _Read(file, *self.router.read(file, self.background))
        except OSError as error:
            return _Read(file, self.router.model, Failure(f"{file}: {error.strerror}"))
        except ZeroCError as error:
            return _Read(file, self.router.model, Failure(str(error)))
        except Exception as error:
            return _Read(file, self.router.model, _short_of_memory(file, error))

    def _answers(self, read: Sequence[_Read]) -> Iterator[list[Any]]:
        for model, members in groupby(read, lambda one: one.model):
            group = list(members)
            images = model.batch(p for *_, found in group if isinstance(found, list) for p in found)
            for name, _, found in group:
                if isinstance(found, Failure):
                    yield [found]
                    continue
                answers = [self._answer(model, image) for image in islice(images, len(found))]
                note = self.router.note(model, name)
                answered = not all(isinstance(answer, Failure) for answer in answers)
                yield [Note(note), *answers] if note and answered else answers

    def _answer(self, model: Finder, image: ImageLike) -> Any:
        try:
            return self.answer(model, image=image)
        except ZeroCError as error:
            return Failure(str(error))
        except Exception as error:
            return _short_of_memory(image.picture.source, error)


def _short_of_memory(source: object, error: Exception) -> Failure:
    """Any other error is raised again. OpenCV and ONNX Runtime have no `MemoryError`."""
    if not isinstance(error, MemoryError) and not re.search("[Aa]lloc|memory", str(error)):
        raise error
    return Failure(f"{source}: there is not enough memory for this page")


def json_line(answer: Callable[..., Any], model: Finder, image: ImageLike) -> str:
    """An answer as text, which is cheaper to hand back from a worker than its masks."""
    return json.dumps(answer(model, image=image).to_dict())


def pages_in(paths: Iterable[str]) -> Iterator[str]:
    """Like `files_in`, with each document replaced by its pages. A bad one fails when read."""
    for file in files_in(paths):
        try:
            yield from page_names(file)
        except ZeroCError:
            yield file


def run(
    job: Job, files: Iterable[ImageLike], count: int, jobs: int | None = 1
) -> Iterator[list[Any]]:
    """The answers for each of `count` files or pages.

    Without a number of `jobs`, the work begins here, and goes to all cores once it proves long.
    """
    chunks = _chunks(
        files, _CHUNK if jobs == 1 else max(1, min(_CHUNK, count // (8 * (jobs or 2))))
    )
    if jobs is None:
        jobs, first = _cores(), True
        for chunk in chunks:
            start = time.monotonic()
            answers = list(job(chunk))
            count -= len(chunk)
            left = (time.monotonic() - start) / len(chunk) * count
            yield from answers
            if jobs > 1 and count > 1 and left > _LONG * (1 + 2 * first):
                break
            first = False
    if jobs == 1 or count <= 1:
        for chunk in chunks:
            yield from job(chunk)
    else:
        yield from _shared(job, chunks, min(jobs, count))


def _shared(job: Job, chunks: Iterator[list[ImageLike]], jobs: int) -> Iterator[list[Any]]:
    pending: deque[Future[list[list[Any]]]] = deque()
    context = multiprocessing.get_context("spawn")
    alive, lifeline = context.Pipe(duplex=False)
    workers = ProcessPoolExecutor(jobs, context, _start_worker, (job, alive))
    try:
        while True:
            while len(pending) < 2 * jobs and (chunk := next(chunks, [])):
                pending.append(workers.submit(_work, chunk))
            if not pending:
                return
            yield from pending.popleft().result()
    except BrokenProcessPool as error:
        raise ZeroCError(
            "a worker process died, perhaps for want of memory; try --jobs 1"
        ) from error
    finally:
        lifeline.close()
        workers.shutdown(cancel_futures=True)


def _cores() -> int:
    """As many as the process may use, and as the memory allows."""
    if not hasattr(os, "sysconf"):
        return min(os.cpu_count() or 1, 4)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    return max(1, min(cores or 1, memory // _WORKER_BYTES))


def _chunks(files: Iterable[ImageLike], size: int) -> Iterator[list[ImageLike]]:
    chunk, weight = [], 0
    for file in files:
        chunk.append(file)
        weight += _weight(file)
        if len(chunk) == size or weight >= _CHUNK_BYTES:
            yield chunk
            chunk, weight = [], 0
    if chunk:
        yield chunk


def _weight(file: ImageLike) -> int:
    if not isinstance(file, str):
        return int(file.rgb.size)
    path = split_name(file)[0]
    if path.lower().endswith((*PAGED_SUFFIXES, *VECTOR_SUFFIXES)):
        return _CHUNK_BYTES
    try:
        return Path(path).stat().st_size
    except OSError:
        return 0


_job: Job


def _start_worker(job: Job, alive: Connection) -> None:
    """It ends as soon as the other end of `alive` is closed, as it is when the command dies."""
    global _job
    _job = job
    use_one_thread()
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        wait([alive])
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


def _work(files: list[ImageLike]) -> list[list[Any]]:
    return list(_job(files))
