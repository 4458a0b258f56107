"""The concepts that come with ZeroC.

Every model has those of `paper.toml`. The files in a folder that is named after a kind of picture,
such as `drawing`, are for the models that read that kind.
"""

from functools import cache
from pathlib import Path

from zeroc.concepts.concept import Concept
from zeroc.concepts.syntax import parse_concepts, read_text

_HERE = Path(__file__).parent


@cache
def paper_concepts() -> dict[str, Concept]:
    return _read(_HERE / "paper.toml")


@cache
def catalogue_concepts(kind: str) -> dict[str, Concept]:
    """Those for one kind of picture. They may name each other across files."""
    files = sorted((_HERE / kind).glob("*.toml")) if kind else []
    return {name: concept for file in files for name, concept in _read(file).items()}


def _read(file: Path) -> dict[str, Concept]:
    return parse_concepts(read_text(file), f"built-in {file.name}")
