"""What is known of a project's count, and which steps are still due.

Nothing here depends on the order in which a person did things. So a verdict that is withdrawn
leaves no trace, and a project that is opened anew has the same counts.
"""

from collections import OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from itertools import groupby
from typing import Any, final

from zeroc.counting.areas import Area, is_counted
from zeroc.counting.documents import unsettled
from zeroc.counting.finds import Finds
from zeroc.counting.verdicts import by_hand
from zeroc.projects.steps import Case, Found, Search, Sought, Step, Taught, Teaching
from zeroc.projects.stored import Page, Stored
from zeroc.projects.texts import needed

_SPARE = 2000
"""The results that are kept besides those of the last project, for undo and for other tabs."""
_READ_AHEAD = 60
"""The pages that are read before any symbol is sought."""

Searches = dict[str, dict[str, Search]]
"""By source and by symbol."""


@final
@dataclass
class Plan:
    """One project's steps, as far as they follow from the results so far."""

    project: Stored
    due: list[Step] = field(default_factory=list)
    """The most urgent first."""
    results: dict[str, Any] = field(default_factory=dict)
    """By the key of each step that is done."""
    taught: dict[str, Taught] = field(default_factory=dict)
    unmet: dict[int, str] = field(default_factory=dict)
    """Why some verdicts, by their index, taught nothing."""
    readings: dict[str, Found] = field(default_factory=dict)
    """Some result for each page that was read."""
    searches: Searches = field(default_factory=dict)
    """Those that are done. A page whose tolerant search is still due has its first search."""
    untaught: Searches = field(default_factory=dict)
    """The same for the definitions that verdicts have changed, as they were without them."""
    waiting: set[str] = field(default_factory=set)
    """The sources whose counts are not final."""

    def found(self, searches: Searches, source: str) -> dict[str, Found]:
        return {name: self.results[one.key] for name, one in searches.get(source, {}).items()}


@final
class Ledger:
    """For one thread."""

    def __init__(self) -> None:
        self._results: OrderedDict[str, Found | Taught] = OrderedDict()

    def keep(self, key: str, result: Found | Taught) -> None:
        self._results[key] = result

    def plan(self, project: Stored, shown: str | None = None) -> Plan:
        """The `shown` page is searched first, and then read so that a lesson need not wait."""
        plan = Plan(project)
        symbols, pages = self._symbols(plan), [*project.pages, *project.earlier]
        for name in project.sought:
            if name not in symbols:
                plan.waiting |= {page.source for page in pages}
                continue
            own, plain = symbols[name]
            for _, document in groupby(pages, lambda page: page.name):
                listed = list(document)
                self._search(plan, plan.searches, listed, own)
                if plain != own:
                    self._search(plan, plan.untaught, listed, plain)
        order = {page.source: index for index, page in enumerate(pages)} | {shown: -1}
        plan.due.sort(key=lambda step: order[step.page.source] if isinstance(step, Search) else -2)
        searches = len(plan.due)
        for page in (page for page in project.pages if page.source == shown):
            self._read(plan, page, True)
        if project.tasks:  # A lesson comes next, and changes what is sought.
            del plan.due[:searches]
        for page in () if project.sought or project.tasks else project.pages[:_READ_AHEAD]:
            if page.source != shown:
                self._read(plan, page, False)
        while len(self._results) > len(plan.results) + _SPARE:
            self._results.popitem(last=False)
        return plan

    def _result(self, plan: Plan, step: Step) -> Any:
        if step.key not in self._results:
            plan.due.append(step)
            return None
        self._results.move_to_end(step.key)
        plan.results[step.key] = self._results[step.key]
        return plan.results[step.key]

    def _read(self, plan: Plan, page: Page, fully: bool) -> None:
        if found := self._result(plan, Search(page, fully=fully)):
            plan.readings.setdefault(page.source, found)

    def _symbols(self, plan: Plan) -> dict[str, tuple[Sought, Sought]]:
        """Each symbol whose teaching is done: with what its verdicts taught it, and without."""
        project, symbols = plan.project, dict[str, tuple[Sought, Sought]]()
        names = [one.name for one in needed(project.sought, project.concepts)]
        untaught: set[str] = set()
        for name in dict.fromkeys([*names, *project.sought]):
            own = needed([name], project.concepts)
            if any(one.name in untaught for one in own):
                untaught.add(name)
                continue
            texts = [plan.taught.get(one.name, Taught()).source or one.source for one in own]
            plain = Sought(name, tuple(texts))
            indices, teaching = _teaching(project, plain)
            if taught := self._result(plan, teaching) if teaching else Taught():
                plan.taught[name] = taught
                plan.unmet |= {indices[index]: cause for index, cause in taught.unmet.items()}
                learned = Sought(name, (*texts[:-1], taught.source))
                symbols[name] = learned if taught.source else plain, plain
            else:
                untaught.add(name)
        return symbols

    def _search(self, plan: Plan, into: Searches, document: Sequence[Page], symbol: Sought) -> None:
        """As `finds_on` does: the ink on all pages first, and then what tolerance is needed."""

        def searched(settled: Any) -> Iterator[Found | None]:
            for page in document:
                step = Search(page, symbol, plan.project.solver, settled)
                if found := self._result(plan, step):
                    into.setdefault(page.source, {})[symbol.name] = step
                    if found.finds:
                        plan.readings.setdefault(page.source, found)
                else:
                    plan.waiting.add(page.source)
                yield found

        first = list(searched(None if len(document) > 1 else frozenset()))
        if len(document) > 1 and all(first):
            settled, wanting = _unsettled(tuple(one.finds for one in first if one and one.finds))
            if wanting:
                list(searched(settled))


_unsettled = lru_cache(256)(unsettled)


@lru_cache(4096)
def joined(finds: tuple[Finds, ...]) -> Finds:
    """The same object for the same finds, since `decide` remembers by that."""
    return reduce(Finds.joined, finds)


def areas_of(page: Page) -> list[Area]:
    own = (one for one in page.areas if one.model == page.model)
    return [Area(one.box, one.name, page.source, one.keep) for one in own]


def _teaching(project: Stored, symbol: Sought) -> tuple[list[int], Teaching | None]:
    """The verdicts that teach a symbol. None does unless one of them went against the count."""
    pages = {(page.source, page.model): page for page in project.pages}
    cases, is_needed = dict[int, Case](), False
    for index, verdict in enumerate(project.verdicts):
        page, place = pages.get((verdict.source, verdict.model)), verdict.place
        if (
            page
            and place.concept == symbol.name
            and not verdict.alone
            and all(case.page.model == page.model for case in list(cases.values())[:1])
            and is_counted(areas_of(page), by_hand(place.concept, place.box))
        ):
            cases[index] = Case(
                page, verdict.group or place.box, verdict.right, bool(verdict.group)
            )
            is_needed |= verdict.right != place.counted
    if not is_needed:
        return [], None
    spot = project.lessons[symbol.name].example if symbol.name in project.lessons else None
    model = next(iter(cases.values())).page.model
    own = Case(spot.page, spot.box) if spot and spot.box and spot.page.model == model else None
    return list(cases), Teaching(symbol, tuple(cases.values()), own)
