"""What the workers do: each job calls the Python interface and returns an answer's bytes.

The solvers are imported on use, so that only the workers pay for it.
"""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, final

import numpy as np
from pydantic_core import to_json

import zeroc
from zeroc.errors import LimitError
from zeroc.projects.shelf import Shelf
from zeroc.projects.texts import TYPED
from zeroc.projects.workshop import Workshop
from zeroc.server import limits, schemas
from zeroc.server.concept_file import definitions, file_text
from zeroc.server.images import as_image, picture_in, pictures_in


@final
@dataclass(frozen=True)
class Setup:
    """What the server was started with."""

    models: tuple[str, ...]
    concepts: Path | None
    device: str
    work: Path | None = None

    @property
    def workshop(self) -> Workshop:
        return Workshop(Shelf.of(self.work, self.concepts), self.models, self.device)

    def model(
        self, name: str | None, texts: Sequence[str] = (), reads: bool = True
    ) -> "zeroc.Model":
        """A model for one request, with the concept file as it is now."""
        model = self.workshop.model(name, reads=reads)
        model = model.with_concepts(file_text(self.concepts), str(self.concepts))
        for text in texts:
            model = model.with_concepts(text, TYPED)
        return model


def describe(setup: Setup, _: None) -> bytes:
    from zeroc.counting.overlay import COLORS
    from zeroc.show.patch import PART_COLORS

    models = []
    for name in setup.workshop.offered():
        model = setup.workshop.model(name, reads=name == setup.workshop.own)
        fields = set(schemas.Primitive.model_fields)
        texts = [definition.to_toml() for definition in model.concepts.values()]
        models.append(
            {
                "name": name,
                "input": model.kind,
                "solvers": model.solvers,
                "min_score": model.min_score,
                "primitives": [one.model_dump(include=fields) for one in model.primitives.values()],
                "concepts": definitions("".join(texts)),
            }
        )
    return to_json({"models": models, "colors": COLORS, "part_colors": PART_COLORS.tolist()})


def read(setup: Setup, body: schemas.ReadRequest) -> bytes:
    pictures = pictures_in(setup.workshop.model(body.model), body.image)
    return to_json({"pictures": [{"source": p.source, "image": as_image(p)} for p in pictures]})


def detect(setup: Setup, body: schemas.DetectRequest) -> bytes:
    frames: list[Any] = []
    sampler = zeroc.Langevin(on_step=frames.append) if body.solver == "langevin" else None
    matches = _matches(setup, body, sampler or body.solver)
    total = len(matches)
    del matches[body.limit or total :]
    picture = matches.picture
    listed = [matches.nearest] if matches.nearest else matches
    area = sum(match.region.area for match in listed if match.region)
    if area * np.prod(picture.given_shape) / np.prod(picture.shape) > limits.ANSWER_PIXELS:
        raise LimitError(
            f"{picture.source}: the matches cover more pixels than the limit of"
            f" {limits.ANSWER_PIXELS:,} for JSON; export them as COCO"
        )
    return to_json(matches.to_dict() | {"total": total, "settling": settling(frames)})


def export(setup: Setup, body: schemas.ExportRequest) -> bytes:
    matches = _matches(setup, body, body.solver)
    if body.format == "coco":
        from zeroc.show.coco import to_coco

        return to_json(to_coco([matches]))
    from zeroc.show.figure import figure

    content = io.BytesIO()
    figure([matches]).savefig(content, format="png", dpi=150)
    return content.getvalue()


def learn(setup: Setup, body: schemas.LearnRequest) -> bytes:
    model = setup.model(body.model, body.concepts)
    definition = model.learn(
        body.name,
        *(picture_in(model, image, "example") for image in body.images),
        counter_examples=[
            picture
            for number, image in enumerate(body.counter_examples, 1)
            for picture in pictures_in(model, image, f"counter-example {number}")
        ],
        oriented=body.oriented,
        box=body.box,
        for_model=setup.workshop.only(body.for_model) if body.for_model else None,
    )
    learned = definitions(definition.to_toml())[0]
    return to_json(
        learned.model_dump()
        | {key: getattr(definition, key) for key in ("known_as", "resembles", "warnings")}
    )


def _matches(
    setup: Setup, body: schemas.DetectRequest | schemas.ExportRequest, solver: Any
) -> "zeroc.Matches":
    model = setup.model(body.model, body.concepts)
    picture = picture_in(model, body.image)
    return model.detect(
        body.concept,
        picture,
        all=body.all,
        whole=body.whole,
        solver=solver,
        min_score=body.min_score,
    )


def settling(frames: Sequence[dict[str, np.ndarray]]) -> dict[str, Any] | None:
    if not frames:
        return None
    touched = np.any([mask > 0 for frame in frames for mask in frame.values()], axis=0)
    steps = [
        {part: mask[touched].astype(float).round(2).tolist() for part, mask in frame.items()}
        for frame in frames
    ]
    return {"cells": np.argwhere(touched).tolist(), "steps": steps}
