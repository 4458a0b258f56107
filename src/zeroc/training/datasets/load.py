"""From label files or a generator to checked examples, and the primitives that they teach."""

import json
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path

import numpy as np
from pydantic import ValidationError

from zeroc import limits
from zeroc.errors import NotPixelArtError, ZeroCError, suggest
from zeroc.files import decode, read_bytes
from zeroc.match.boxes import gaps
from zeroc.packs.manifest import Primitive
from zeroc.pictures.picture import tell
from zeroc.pictures.read import Reader
from zeroc.training.datasets.coco import CocoFile
from zeroc.training.datasets.labelled import Labelled, as_example, primitive_name
from zeroc.training.datasets.labelme import LabelMeFile
from zeroc.training.scenes.example import Example

Generator = Callable[[np.random.Generator], Labelled]

WORKING_SIZE = 256
_FEWEST = 5
"""Pictures that must show each primitive, so that some can be held out."""


def load_examples(
    data: Sequence[Path | Labelled] | Generator,
    symmetric: Collection[str],
    count: int,
    seed: int,
    side: int = WORKING_SIZE,
) -> tuple[list[Example], list[Primitive]]:
    """Read and check everything. The pictures are grids if the first one is pixel art.

    Other pictures are reduced to `side`.
    """
    mutual = set(map(primitive_name, symmetric))
    given = [] if callable(data) else data
    paths = [one for one in given if isinstance(one, Path)]
    files = [(path, _parsed(path)) for path in _label_files(paths)]
    for _, file in files:
        mutual.update(map(primitive_name, file.symmetric()) if isinstance(file, CocoFile) else ())
    source = "the generator" if callable(data) else ", ".join(map(str, paths[:3])) or "the list"
    remarks = _remarks([file for _, file in files if isinstance(file, LabelMeFile)], source)

    def scenes(reader: Reader) -> Iterator[Labelled]:
        rng = np.random.default_rng(seed)
        for _ in range(count if callable(data) else 0):
            assert callable(data)
            yield data(rng)
        yield from (one for one in given if isinstance(one, Labelled))
        for path, file in files:
            if isinstance(file, CocoFile):
                yield from file.scenes(path)
            else:
                yield file.scene(path, reader, remarks)

    def examples(reader: Reader) -> Iterator[Example]:
        return (as_example(scene, reader, mutual) for scene in scenes(reader))

    try:
        next(examples(Reader("grid", tell=lambda *_: None)), None)
        reader = Reader("grid")
    except NotPixelArtError:
        reader = Reader("rgb", side)
    listed = list(examples(reader))
    primitives = _primitives(listed, source)
    relations = [primitive.name for primitive in primitives if primitive.arity == 2]
    for name in set(map(primitive_name, symmetric)) - set(relations):
        raise ZeroCError(f"{source}: no relation {name!r} is labelled{suggest(name, relations)}")
    return listed, primitives


def input_files(paths: Sequence[Path]) -> Iterator[Path]:
    """The label files, and the pictures that they name."""
    for path in _label_files(paths):
        yield path
        yield from _parsed(path).pictures(path)


def _remarks(files: Sequence[LabelMeFile], source: str) -> set[str]:
    """Words such as "frame" in "frame 12", whose numbers are mostly no other shape's group."""
    votes: Counter[str] = Counter()
    for name, relates in (statement for file in files for statement in file.statements()):
        votes[name] += 1 if relates else -1
    remarks = {name for name, vote in votes.items() if vote <= 0}
    if remarks:
        tell(source, f"took {min(remarks)!r} in descriptions for a remark: it names no group id")
    return remarks


def _label_files(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield path
        elif found := sorted(p for p in path.rglob("[!.]*") if p.suffix.lower() == ".json"):
            yield from found
        else:
            raise ZeroCError(f"{path}: the folder holds no COCO or LabelMe file (*.json)")


def _parsed(path: Path) -> CocoFile | LabelMeFile:
    try:
        content = json.loads(decode(read_bytes(path, limits.LABEL_BYTES), path))
    except ZeroCError:
        raise
    except (ValueError, RecursionError) as error:
        raise ZeroCError(f"{path}: not valid JSON: {error}") from error
    if not isinstance(content, dict) or not content.keys() & {"shapes", "annotations"}:
        raise ZeroCError(f"{path}: neither COCO (with annotations) nor LabelMe (with shapes)")
    try:
        return (LabelMeFile if "shapes" in content else CocoFile).model_validate(content)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"][:3]))
        raise ZeroCError(f"{path}: {where}: {first['msg']}") from error


def _primitives(examples: Sequence[Example], source: str) -> list[Primitive]:
    """A relation's symmetry and reach are what its labelled pairs show."""
    concepts = Counter(name for one in examples for name in set().union(*one.concepts))
    relations = Counter(name for one in examples for name in {r[1] for r in one.relations})
    if not concepts:
        raise ZeroCError(f"{source}: no picture has a labelled mask")
    for name in concepts.keys() & relations.keys():
        raise ZeroCError(f"{source}: {name!r} names both a concept and a relation")
    for name, pictures in sorted((concepts + relations).items()):
        if pictures < _FEWEST:
            hint = suggest(name, set(concepts + relations) - {name})
            raise ZeroCError(
                f"{source}: {name!r} is labelled in {pictures} pictures and needs {_FEWEST}{hint}"
            )
    primitives = [Primitive(name=name, arity=1) for name in sorted(concepts)]
    for name in sorted(relations):
        pairs = [(one, i, j) for one in examples for i, named, j in one.relations if named == name]
        ends = [(one.regions[i], one.regions[j]) for one, i, j in pairs]
        widest = int(gaps(*np.array([(a.box, b.box) for a, b in ends]).swapaxes(0, 1)).max())
        primitives.append(
            Primitive(
                name=name,
                arity=2,
                symmetric=all((j, name, i) in one.relations for one, i, j in pairs),
                reach=max(0, widest) + 1 if widest <= 2 and len(pairs) >= 20 else None,
                joins=all(a.shared(b) for a, b in ends),
            )
        )
    return primitives
