"""Many files through one job: in order, in constant memory, in one process or several."""

import json
import multiprocessing
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from itertools import groupby, islice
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


def run(job: Job, files: Iterable[ImageLike], count: int, jobs: int = 1) -> Iterator[list[Any]]:
    """The answers for each of `count` files or pages."""
    size = _CHUNK if jobs == 1 else max(1, min(_CHUNK, count // (8 * jobs)))
    chunks = _chunks(files, size)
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


def _start_worker(job: Job) -> None:
    global _job
    _job = job
    use_one_thread()
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _work(files: list[ImageLike]) -> list[list[Any]]:
    return list(_job(files))
