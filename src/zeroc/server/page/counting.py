"""The routes that count a project. The server keeps every result, so a verdict needs no worker."""

import threading
import time
from collections import OrderedDict
from collections.abc import Sequence
from itertools import takewhile
from typing import final

from anyio import to_thread
from fastapi import APIRouter, Request, Response

from zeroc.counting.counts import Counts
from zeroc.errors import LimitError, ZeroCError
from zeroc.projects.ledger import Ledger, Plan
from zeroc.projects.steps import Found, Search, Step, Taught
from zeroc.projects.tally import as_given, takeoff_of
from zeroc.server.page import schemas
from zeroc.server.page.routes import BYTES, call
from zeroc.server.page.rulings import rulings
from zeroc.server.workers import AbandonedError, Workers

_BATCH = 64
"""The steps that a worker is handed at once."""
_PATIENCE = 1.0
"""The seconds for which a step goes on although its result is no longer wanted."""
_TABS = 16


@final
class _Desks:
    """One ledger, and the last plan of each tab."""

    def __init__(self) -> None:
        self._ledger, self._lock = Ledger(), threading.Lock()
        self._due: dict[str, set[str]] = {}
        self._shown: OrderedDict[str, Plan] = OrderedDict()

    def plan(self, desk: schemas.Desk) -> Plan:
        with self._lock:
            plan = self._ledger.plan(desk.project, desk.shown)
            self._due[desk.tab] = {step.key for step in plan.due}
            return plan

    def displayed(self, desk: schemas.Desk) -> Plan:
        """A search that is due has the tab's last one standing in, so that no marks flicker."""
        plan = self.plan(desk)
        with self._lock:
            last = self._shown.pop(desk.tab, plan)
            for page in desk.project.pages:
                own = plan.searches.setdefault(page.source, {})
                for name, step in last.searches.get(page.source, {}).copy().items():
                    if (
                        name in desk.project.sought
                        and name not in own
                        and step.page.key == page.key
                    ):
                        own[name], plan.results[step.key] = step, last.results[step.key]
                        plan.readings.setdefault(page.source, last.results[step.key])
            self._shown[desk.tab] = plan
            if len(self._shown) > _TABS:
                self._due.pop(self._shown.popitem(last=False)[0], None)
        return plan

    def wants(self, desk: schemas.Desk, steps: Sequence[Step]) -> bool:
        return self._due.get(desk.tab, set()).issuperset(step.key for step in steps)

    def keep(self, steps: Sequence[Step], results: Sequence[Found | Taught]) -> None:
        with self._lock:
            for step, result in zip(steps, results, strict=False):
                self._ledger.keep(step.key, result)

    def counts(self, desk: schemas.Desk) -> tuple[Plan, Counts]:
        plan = self.plan(desk)
        if not (counts := takeoff_of(plan, desk.project.pages).counts()).pages:
            raise ZeroCError("no page is searched yet; try again when they are")
        return plan, counts


def count_routes(workers: Workers) -> APIRouter:
    router, desks = APIRouter(), _Desks()

    async def perform(desk: schemas.Desk, steps: Sequence[Step], request: Request) -> None:
        start = time.monotonic()

        async def abandoned() -> bool:
            is_stale = time.monotonic() > start + _PATIENCE and not desks.wants(desk, steps)
            return is_stale or await request.is_disconnected()

        try:
            results = await workers.run(call, ("searching.advance", steps), abandoned, "reader")
        except AbandonedError:
            return
        except LimitError as error:  # The worker ended. A step fails only if it does so alone.
            if len(steps) > 1:
                return await perform(desk, steps[:1], request)
            results = [steps[0].failed(error)]
        await to_thread.run_sync(desks.keep, steps, results)

    @router.post("/advance")
    async def advance(body: schemas.Desk, request: Request) -> bool:
        """Do some of the steps that are due, and say whether there were any."""
        due = (await to_thread.run_sync(desks.plan, body)).due
        # A teaching or the shown page's reading goes alone, so that it is not given up with others.
        batch = list(takewhile(lambda one: isinstance(one, Search) and not one.fully, due[:_BATCH]))
        if due:
            await perform(body, batch or due[:1], request)
        return bool(due)

    @router.post("/rulings")
    def ruled(body: schemas.Question) -> Response:
        return Response(rulings(desks.displayed(body), body), media_type=BYTES)

    @router.post("/export")
    async def export(body: schemas.Export, request: Request) -> Response:
        plan, counts = await to_thread.run_sync(desks.counts, body)
        task = "exports.export", (body.format, body.colors, as_given(plan, counts))
        answer = await workers.run(call, task, request.is_disconnected, "reader")
        return Response(answer, media_type=BYTES)

    @router.post("/wires")
    async def wires(body: schemas.Desk, request: Request) -> Response:
        plan, counts = await to_thread.run_sync(desks.counts, body)
        pages = [page for page in counts.pages if page.source == body.shown]
        task = "exports.wires", [(page, plan.readings[page.source].frame) for page in pages]
        answer = await workers.run(call, task, request.is_disconnected, "reader")
        return Response(answer, media_type=BYTES)

    return router
