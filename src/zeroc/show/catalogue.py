"""What a model knows, as a list."""

from collections.abc import Sequence
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from zeroc.errors import printable
from zeroc.model import Model

_HEADINGS = {"concept": "Learned concepts", "relation": "Learned relations", "composed": "Composed"}


def catalogue(model: Model) -> list[dict[str, Any]]:
    """One entry per concept and relation. A composed concept hides a primitive one of its name."""
    entries: list[dict[str, Any]] = []
    composed = model.concepts
    for name, primitive in model.primitives.items():
        entry = {"name": name, "kind": "concept", "description": primitive.description}
        if primitive.arity == 2:
            entries.append({**entry, "kind": "relation", "symmetric": primitive.symmetric})
        elif name not in composed:
            entries.append(entry)
    for name, definition in composed.items():
        described = {"parts": definition.parts, "relations": definition.relations}
        entries.append({"name": name, "kind": "composed", **described})
    return entries


def show_catalogue(model: Model, entries: Sequence[dict[str, Any]], in_full: bool) -> None:
    """`in_full` prints composed concepts as their definitions."""
    console = Console(highlight=False)
    for kind, heading in _HEADINGS.items():
        table = Table(heading, "", box=None, pad_edge=False)
        for entry in (entry for entry in entries if entry["kind"] == kind):
            if kind != "composed":
                about = entry["description"] + " (symmetric)" * entry.get("symmetric", False)
            elif in_full:
                print(
                    *map(printable, model.concepts[entry["name"]].to_toml().splitlines()),
                    "",
                    sep="\n",
                )
                continue
            else:
                parts = ", ".join(f"{part}: {' '.join(of)}" for part, of in entry["parts"].items())
                about = "; ".join([parts, *entry["relations"]])
            table.add_row(Text(printable(entry["name"]), "cyan"), Text(printable(about)))
        if table.rows:
            console.print(table, "")
