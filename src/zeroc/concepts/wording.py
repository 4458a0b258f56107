"""The conditions of `none` and `count` in words."""

from collections import Counter

from zeroc.concepts.concept import Concept, Count, Edge


def requirement(count: Count) -> str:
    """What a count asks for: "never: a dot is inside box"."""
    return f"{_often(count)}: {sentence(count.what)}"


def failure(count: Count, found: int, or_more: bool) -> str:
    """What was found instead: "a dot is inside box 4 times, not exactly 3"."""
    if count.most == 0:
        return sentence(count.what)
    if not found:
        return f"it is not so that {sentence(count.what)}"
    number = f"{found}{' or more' * or_more} {_times(found)}"
    return f"{sentence(count.what)} {number}, not {bounds(count)}"


def bounds(count: Count) -> str:
    if count.most is None:
        return f"at least {count.least}"
    if count.least == count.most:
        return f"exactly {count.most}"
    return f"{count.least} to {count.most}" if count.least else f"at most {count.most}"


def sentence(what: str | Concept) -> str:
    """That an inner concept is there. Its `description`, if any, says so best."""
    if isinstance(what, str):
        return f"there is {_a(what)}"
    if what.description:
        return what.description
    kinds = {part: " ".join(map(str, labels)) for part, labels in what.parts.items()}
    alike, unsaid = Counter(kinds.values()), dict(kinds)

    def noun(path: str) -> str:
        if path not in kinds:
            return path
        if alike[kinds[path]] > 1 or what.conditions:
            return f"{_a(kinds[path])} ({path})" if unsaid.pop(path, None) else path
        return _a(kinds[path]) if unsaid.pop(path, None) else f"the {kinds[path]}"

    claims = [f"{noun(e.first)} {_verb(e)} {noun(e.second)}{e.amount}" for e in what.relations]
    claims = [f"there is {noun(part)}" for part in list(unsaid)] + claims
    claims += [f"it {_holds(count)} that {sentence(count.what)}" for count in what.conditions]
    return " and ".join(claims) or " or ".join(map(sentence, what.alternatives))


def _often(count: Count) -> str:
    return "never" if count.most == 0 else f"{bounds(count)} {_times(count.most or count.least)}"


def _holds(count: Count) -> str:
    return "never holds" if count.most == 0 else f"holds {_often(count)}"


def _verb(edge: Edge) -> str:
    """A relation's name is a verb ("touches"), a comparative ("larger") or else a predicate."""
    name = edge.relation
    if edge.value is not None:
        return f"has {'no ' * edge.negated}{name} to"
    if name.endswith("s"):
        return f"never {name}" if edge.negated else name
    than = name.endswith("er") and not name.endswith("corner")
    return f"is {'not ' * edge.negated}{name}{' than' * than}"


def _a(noun: str) -> str:
    return f"{'an' if noun[:1].lower() in 'aeiou' else 'a'} {noun}"


def _times(number: int) -> str:
    return "time" if number == 1 else "times"
