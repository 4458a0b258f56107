"""What the workers do: each job calls the Python interface and returns an answer's bytes.

The solvers are imported on use, so that only the workers pay for it.
"""

import hashlib
import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, final

import numpy as np
from pydantic_core import to_json
from typer import get_app_dir

import zeroc
from zeroc.errors import LimitError, ZeroCError, suggest
from zeroc.server import limits, schemas
from zeroc.server.concept_file import TYPED, definitions, file_text
from zeroc.server.images import as_image, picture_in, pictures_in
from zeroc.server.page.storage import Storage


@final
@dataclass(frozen=True)
class Setup:
    """What the server was started with."""

    models: tuple[str, ...]
    concepts: Path | None
    device: str
    work: Path | None = None

    @property
    def storage(self) -> Storage:
        """Each concept file has its own work, among the user's settings."""
        key = hashlib.sha256(bytes(self.concepts.resolve()) if self.concepts else b"").hexdigest()
        return Storage(self.work or Path(get_app_dir("zeroc"), "workbench", key[:16]))

    @property
    def own(self) -> str | None:
        """The name of the model that the user asked for."""
        return " + ".join(self.models) or None

    def offered(self) -> dict[str, tuple[str, ...]]:
        """The models that a request may name, each with what `load` is given."""
        from zeroc.packs.pool import shipped_models

        own = {self.own: self.models} if self.own else {}
        return own | {name: (name,) for name in ("grid", *shipped_models())}

    def sources(self, name: str | None) -> tuple[str, ...]:
        offered = self.offered()
        if name is not None and name not in offered:
            raise ZeroCError(f"no model {name!r} is served{suggest(name, offered)}")
        return offered[name or next(iter(offered))]

    def only(self, name: str) -> str:
        """What to give `learn` as `for_model`."""
        first, *others = self.sources(name)
        if others:
            raise ZeroCError(f"cannot learn for {name}: it is several models")
        return first

    def bare(self, name: str | None) -> "zeroc.Model":
        """The model that all requests share. It must learn nothing."""
        return _load(self.sources(name), self.device)

    def model(
        self, name: str | None, texts: Sequence[str] = (), reads: bool = True
    ) -> "zeroc.Model":
        """A model for one request, with the concept file as it is now.

        Unless it `reads` pictures, it only checks and lists concepts, and never needs torch.
        """
        model = self.bare(name) if reads else _peek(self.sources(name))
        model = model.with_concepts(file_text(self.concepts), str(self.concepts))
        for text in texts:
            model = model.with_concepts(text, TYPED)
        return model


@cache
def _load(sources: tuple[str, ...], device: str) -> "zeroc.Model":
    return zeroc.load(*sources, device=device)


@cache
def _peek(sources: tuple[str, ...]) -> "zeroc.Model":
    from zeroc.concepts.library import Library
    from zeroc.packs.pool import Pool, pack_files
    from zeroc.packs.store import peek_pack

    packs = [peek_pack(path) for source in sources for path in pack_files(source)]
    pool = Pool(packs, " + ".join(sources))
    return zeroc.Model(pool, Library(pool.vocabulary, {}))


def describe(setup: Setup, _: None) -> bytes:
    from zeroc.counting.overlay import COLORS
    from zeroc.show.patch import PART_COLORS

    models = []
    for name, sources in setup.offered().items():
        model = _load(sources, setup.device) if name == setup.own else _peek(sources)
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
    pictures = pictures_in(setup.bare(body.model), body.image)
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
        for_model=setup.only(body.for_model) if body.for_model else None,
    )
    learned = definitions(definition.to_toml())[0]
    return to_json(
        learned.model_dump() | {"known_as": definition.known_as, "warnings": definition.warnings}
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
