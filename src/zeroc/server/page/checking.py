"""What would stop working if definitions were saved."""

from pydantic_core import to_json

from zeroc.concepts.syntax import parse_concepts
from zeroc.errors import ZeroCError
from zeroc.server.concept_file import TYPED, file_text
from zeroc.server.jobs import Setup
from zeroc.server.page import schemas


def check(setup: Setup, body: schemas.Check) -> bytes:
    """By name, the fault of each new definition, and of each in the file that they would break.

    A definition is sound if any model can use it.
    """
    order = sorted(setup.offered(), key=lambda name: name != body.model)
    before, after = (
        [setup.model(name, texts, reads=False) for name in order] for texts in ([], [body.text])
    )

    def fault(name: str, models: list) -> str | None:
        faults = []
        for model in models:
            try:
                model.check(name)
            except ZeroCError as error:
                faults.append(str(error))
        return faults[0] if len(faults) == len(models) else None

    new = parse_concepts(body.text, TYPED)
    old = parse_concepts(file_text(setup.concepts), setup.concepts)
    names = [*new, *(name for name in old if name not in new and not fault(name, before))]
    return to_json({name: line for name in names if (line := fault(name, after))})
