"""Worker processes, so that a job can be stopped wherever it is and holds up no other."""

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
from typing import Any, TypeVar, final

import anyio
from anyio import to_thread

from zeroc.errors import LimitError, ZeroCError
from zeroc.server import jobs, limits
from zeroc.server.jobs import Setup

Body = TypeVar("Body")

_PATIENCE = 0.25
"""Seconds between looks at the clock and at the client."""


@final
class Workers:
    """A pool that grows on demand and keeps one worker spare. The server itself needs no torch."""

    def __init__(self, setup: Setup) -> None:
        """Raises what loading the models raises."""
        self.setup = setup
        self._turns = anyio.Semaphore(limits.WORKERS)
        first = _Worker(setup)
        self._idle = deque([first])
        first.submit(jobs.describe, None)
        self.catalog = first.result()
        """The answer of `jobs.describe`."""

    async def run(
        self,
        job: Callable[[Setup, Body], bytes],
        body: Body,
        abandoned: Callable[[], Awaitable[bool]],
    ) -> bytes:
        """Run a job. Its worker is killed at the time limit, or once nobody waits for it."""
        async with self._turns:
            worker = self._idle.pop() if self._idle else _Worker(self.setup)
            try:
                if not self._idle:
                    self._idle.append(_Worker(self.setup))
                await to_thread.run_sync(worker.submit, job, body)
                deadline = time.monotonic() + limits.SECONDS
                while not await to_thread.run_sync(worker.connection.poll, _PATIENCE):
                    if time.monotonic() > deadline or await abandoned():
                        raise LimitError(
                            f"stopped at the time limit of {limits.SECONDS:g} s; try a smaller"
                            " picture or more relations, or use the command line"
                        )
                return await to_thread.run_sync(worker.result)
            except (EOFError, OSError) as error:
                raise LimitError("the solver was ended, perhaps for want of memory") from error
            finally:
                if worker.busy:
                    worker.kill()
                else:
                    self._idle.append(worker)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().kill()


@final
class _Worker:
    def __init__(self, setup: Setup) -> None:
        # A fork of a process that has imported torch starts at once, but is safe only on Linux.
        context: Any = multiprocessing.get_context(
            "forkserver" if sys.platform == "linux" else "spawn"
        )
        os.environ["PYTHONSAFEPATH"] = "1"  # Or a user's ./copy.py would hide the library's.
        context.set_forkserver_preload(["zeroc.model", __name__])
        self.connection, theirs = context.Pipe()
        self._process = context.Process(target=_work, args=(theirs, setup), daemon=True)
        self._process.start()
        theirs.close()
        self._started = self.busy = False

    def submit(self, job: Callable[[Setup, Body], bytes], body: Body) -> None:
        """Waits for the worker to start, so that starting does not count against the job."""
        self.busy = True
        self._started = self._started or self.connection.recv()
        self.connection.send((job, body))

    def result(self) -> bytes:
        outcome: bytes | Exception = self.connection.recv()
        self.busy = False
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def kill(self) -> None:
        self._process.kill()
        self.connection.close()


def _work(connection: Connection, setup: Setup) -> None:
    """Answer jobs until the server is gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with_server, daemon=True).start()
    import torch

    torch.set_num_threads(1)
    with suppress(EOFError, ConnectionError):
        connection.send(True)
        while True:
            job, body = connection.recv()
            outcome: bytes | Exception
            try:
                outcome = job(setup, body)
            except ZeroCError as error:
                outcome = error
            except Exception:
                outcome = RuntimeError(traceback.format_exc())
            connection.send(outcome)


def _die_with_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)
