"""What a model knows, as a list."""

import re
from collections.abc import Sequence
from itertools import product
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from zeroc.concepts.definition import Definition
from zeroc.errors import printable
from zeroc.model import Model
from zeroc.show.looks import look_lines

_KINDS = ("concept", "relation", "measure")
_MOST_RELATIONS = 8
_FURTHER = ("description", "any", "unlike", "none", "count")


def catalogue(model: Model) -> list[dict[str, Any]]:
    """One entry per concept and relation. A composed concept hides a primitive one of its name."""
    entries: list[dict[str, Any]] = []
    composed = model.concepts
    for name, primitive in model.primitives.items():
        entry: dict[str, Any] = {
            "name": name,
            "kind": "concept",
            "description": primitive.description,
        }
        entry["computed"] = primitive.computed
        if primitive.tolerance:
            measure = {"symmetric": primitive.symmetric, "tolerance": primitive.tolerance}
            entries.append({**entry, "kind": "measure", **measure})
        elif primitive.arity == 2:
            entries.append({**entry, "kind": "relation", "symmetric": primitive.symmetric})
        elif name not in composed:
            entries.append(entry)
    for name, definition in composed.items():
        described: dict[str, Any] = {"parts": definition.parts, "relations": definition.relations}
        described |= {k: v for k, v in definition.to_dict().items() if k in _FURTHER}
        entries.append({"name": name, "kind": "composed", **described})
    return entries


def show_catalogue(model: Model, entries: Sequence[dict[str, Any]], in_full: bool) -> None:
    """`in_full` prints composed concepts as their definitions."""
    console = Console(highlight=False)
    for kind, computed in product(_KINDS, (False, True)):
        group = [e for e in entries if e["kind"] == kind and e["computed"] == computed]
        heading = f"{'Computed' if computed else 'Learned'} {kind}s"
        _print(console, heading, {entry["name"]: _about_primitive(entry) for entry in group})
    composed = [entry for entry in entries if entry["kind"] == "composed"]
    definitions = model.concepts
    if not in_full:
        about = {e["name"]: _about_composed(definitions[e["name"]]) for e in composed}
        _print(console, "Composed", about)
        return
    for entry in composed:
        definition = definitions[entry["name"]]
        looks = look_lines(definition.looks, console.options.ascii_only)
        print(*map(printable, abridged(definition)), *looks, "", sep="\n")


def abridged(definition: Definition) -> list[str]:
    """The lines of its text, without the long one that holds its ink."""
    return re.sub(r'(ink.png = ")[^"]+', r"\1…", definition.to_toml()).splitlines()


def _print(console: Console, heading: str, rows: dict[str, str]) -> None:
    table = Table(heading, "", box=None, pad_edge=False)
    for name, about in rows.items():
        table.add_row(Text(printable(name), "cyan"), Text(printable(about)))
    if rows:
        console.print(table, "")


def _about_primitive(entry: dict[str, Any]) -> str:
    tolerance = f" (± {entry['tolerance']:g} by default)" if "tolerance" in entry else ""
    return f"{entry['description']}{' (symmetric)' * entry.get('symmetric', False)}{tolerance}"


def _about_composed(definition: Definition) -> str:
    """`zeroc concepts NAME` gives what is left out."""
    if definition.description:
        return definition.description
    if (choices := definition.alternatives) and not definition.parts:
        return " or ".join(c if isinstance(c, str) else f"({_about_composed(c)})" for c in choices)
    parts = ", ".join(f"{part}: {' '.join(of)}" for part, of in definition.parts.items())
    relations = definition.relations
    relations = [f"{len(relations)} relations"] if len(relations) > _MOST_RELATIONS else relations
    return "; ".join(filter(None, [parts, *relations, *definition.conditions]))
