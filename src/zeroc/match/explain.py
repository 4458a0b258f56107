"""Why a placement is no match, in words."""

from zeroc.concepts.wording import failure
from zeroc.match.energy import OVERLAP
from zeroc.match.placement import Placement
from zeroc.match.search import RIVALLED


def broken(placement: Placement, prefix: str = "") -> list[str]:
    """A missing part is named once, without the relations that it takes with it."""
    faults = [term for term in placement.terms if term in (OVERLAP, RIVALLED)]
    missing = {name for name, part in placement.parts.items() if part.region is None}
    for name, part in placement.parts.items():
        if name in missing:
            faults.append(f"{prefix}{name} is missing")
            continue
        failed = [label._replace(negated=not label.negated) for label, e in part.labels if e > 0]
        faults += [f"{prefix}{name} is {label}" for label in failed]
        faults += [f"{prefix}{name} {part.flaw}"] if part.flaw else []
        faults += (
            broken(part.inner, f"{prefix}{name}.") if part.inner and not part.inner.fits else []
        )
    for edge, energy in placement.relations:
        if energy > 0 and not {edge.first.split(".")[0], edge.second.split(".")[0]} & missing:
            named = edge._replace(first=prefix + edge.first, second=prefix + edge.second)
            faults.append(f"'{named}' does not hold")
    for clause, tally in zip(placement.graph.clauses, placement.tallies, strict=False):
        if tally.energy > 0 and not tally.orphaned:
            within = f"in {prefix[:-1]}, " * bool(prefix)
            faults.append(within + failure(clause.count, len(tally.found), tally.or_more))
    if placement.fit and RIVALLED not in faults:
        dearest = sorted(placement.fit.terms.items(), key=lambda term: -term[1])[:2]
        faults += [f"{prefix}{name} costs {cost:.1f}" for name, cost in dearest if cost > 0.5]
    if faults or placement.whole:
        return faults or [f"its score is only {placement.score:.2f}"]
    return [f"{prefix[:-1] or 'it'} is not a whole object"]
