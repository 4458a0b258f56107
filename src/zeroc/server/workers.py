"""Worker processes, so that a job can be stopped wherever it is and holds up no other."""

import _thread
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from types import FrameType
from typing import Any, Literal, TypeVar, final, get_args

import anyio
from anyio import to_thread

from zeroc.errors import LimitError, ZeroCError
from zeroc.server import jobs, limits
from zeroc.server.jobs import Setup
from zeroc.threads import use_one_thread

Body = TypeVar("Body")
Answer = TypeVar("Answer")

Lane = Literal["viewer", "reader", "scout"]
"""A worker that takes jobs in turn, and keeps pages from one to the next."""

_PATIENCE = 0.05
"""Seconds between looks at the clock and at the client."""
_GRACE = 20.0
"""Seconds in which a lane's worker must heed a stop, or be killed."""
_DELICATE = ("numba", "importlib")
"""Code that is not interrupted, as it would leave its caches broken."""


class AbandonedError(LimitError):
    """Nobody waits for the answer."""


class EndingError(ZeroCError):
    """The server is being stopped."""


@final
class Workers:
    """A pool that grows on demand and keeps one worker spare."""

    def __init__(self, setup: Setup) -> None:
        """Raises what loading the models raises."""
        self.setup = setup
        self.is_ending: Callable[[], bool] = lambda: False
        self._turns = anyio.Semaphore(limits.WORKERS)
        self._lane_turns = {lane: anyio.Semaphore(1) for lane in get_args(Lane)}
        self._lanes: dict[Lane, _Worker] = {}
        first = _Worker(setup)
        self._idle = deque([first])
        first.submit(jobs.describe, None)
        self.catalog = first.result()
        """The answer of `jobs.describe`."""

    async def run(
        self,
        job: Callable[[Setup, Body], Answer],
        body: Body,
        abandoned: Callable[[], Awaitable[bool]],
        lane: Lane | None = None,
    ) -> Answer:
        """Run a job. It is ended at the time limit, or once nobody waits for it."""
        async with self._lane_turns[lane] if lane else self._turns:
            if refusal := await self._refusal(abandoned):
                raise refusal
            worker = self._lanes.pop(lane, None) if lane else None
            worker = worker or (self._idle.pop() if self._idle else _Worker(self.setup))
            seconds = limits.PAGE_SECONDS if lane else limits.SECONDS
            try:
                if not self._idle:
                    self._idle.append(_Worker(self.setup))
                await to_thread.run_sync(worker.submit, job, body)
                deadline = time.monotonic() + seconds - worker.compiling.value
                while not await to_thread.run_sync(worker.connection.poll, _PATIENCE):
                    refusal = await self._refusal(abandoned)
                    if refusal or time.monotonic() > deadline + worker.compiling.value:
                        if lane and not self.is_ending():
                            await to_thread.run_sync(worker.stop, abandon_on_cancel=True)
                        raise refusal or LimitError(
                            f"stopped at the time limit of {seconds:g} s; try a smaller"
                            " picture or more relations, or use the command line"
                        )
                return await to_thread.run_sync(worker.result)
            except (EOFError, OSError) as error:
                ended = LimitError("the solver was ended, perhaps for want of memory")
                raise await self._refusal(abandoned) or ended from error
            finally:
                if worker.busy:
                    worker.kill()
                elif lane:
                    self._lanes[lane] = worker
                else:
                    self._idle.append(worker)

    async def _refusal(self, abandoned: Callable[[], Awaitable[bool]]) -> ZeroCError | None:
        if self.is_ending():
            return EndingError("the server is being stopped")
        return AbandonedError("nobody waits for the answer") if await abandoned() else None

    def close(self) -> None:
        for worker in (*self._idle, *self._lanes.values()):
            worker.kill()
        self._idle.clear()
        self._lanes.clear()


@final
class _Worker:
    def __init__(self, setup: Setup) -> None:
        # A fork of a process that has imported ZeroC starts at once, but is safe only on Linux.
        context: Any = multiprocessing.get_context(
            "forkserver" if sys.platform == "linux" else "spawn"
        )
        os.environ["PYTHONSAFEPATH"] = "1"  # Or a user's ./copy.py would hide the library's.
        context.set_forkserver_preload(["zeroc.model", __name__])
        self.connection, theirs = context.Pipe()
        stops, self._stops = context.Pipe(duplex=False)
        self.compiling = context.RawValue("d")
        """The seconds that it has spent compiling loops. They count against no job."""
        given = theirs, stops, setup, self.compiling
        self._process = context.Process(target=_work, args=given, daemon=True)
        self._process.start()
        theirs.close()
        stops.close()
        self._jobs = 0
        self._started = self.busy = False

    def submit(self, job: Callable[[Setup, Body], Answer], body: Body) -> None:
        """Waits for the worker to start, so that starting does not count against the job."""
        self.busy, self._jobs = True, self._jobs + 1
        self._started = self._started or self.connection.recv()
        self.connection.send((job, body))

    def result(self) -> Any:
        outcome = self.connection.recv()
        self.busy = False
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def stop(self) -> None:
        """Interrupt the job, so that the worker keeps its pages. It stays busy if that fails."""
        self._stops.send(self._jobs)
        if self.connection.poll(_GRACE):
            self.connection.recv()
            self.busy = False

    def kill(self) -> None:
        self._process.kill()
        self._stops.close()
        self.connection.close()


def _work(connection: Connection, stops: Connection, setup: Setup, compiling: Any) -> None:
    """Answer jobs until the server is gone."""
    number, running, stopped = 0, 0, -1

    def heed(_: int, frame: FrameType | None) -> None:
        """Ctrl+C in the server's terminal arrives here too, and is ignored."""
        nonlocal running
        files = (one.f_code.co_filename for one, _ in traceback.walk_stack(frame))
        if running == stopped and not any(word in file for file in files for word in _DELICATE):
            running = 0
            raise KeyboardInterrupt

    def listen() -> None:
        nonlocal stopped
        with suppress(EOFError, OSError):
            while stopped := stops.recv():
                while running == stopped or number < stopped:
                    _thread.interrupt_main()
                    time.sleep(_PATIENCE)

    def clock(main: int = threading.get_ident()) -> None:
        while True:
            start = time.monotonic()
            time.sleep(10 * _PATIENCE)
            stack = traceback.walk_stack(sys._current_frames().get(main))
            if any(frame.f_code.co_name == "_compile_for_args" for frame, _ in stack):
                compiling.value += time.monotonic() - start

    signal.signal(signal.SIGINT, heed)
    for watcher in (_die_with_server, listen, clock):
        threading.Thread(target=watcher, daemon=True).start()
    use_one_thread()
    with suppress(EOFError, ConnectionError):
        connection.send(True)
        while True:
            job, body = connection.recv()
            outcome: object
            try:
                try:
                    running = number = number + 1
                    outcome = job(setup, body)
                finally:
                    running = 0
            except KeyboardInterrupt:
                outcome = b""
            except ZeroCError as error:
                outcome = error
            except Exception:
                outcome = RuntimeError(traceback.format_exc())
            connection.send(outcome)


def _die_with_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)
