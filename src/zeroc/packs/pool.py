"""A model's packs."""

import logging
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import final

from zeroc.concepts.builtin import catalogue_concepts
from zeroc.concepts.library import Vocabulary, spelled
from zeroc.errors import ZeroCError, suggest
from zeroc.packs.manifest import Manifest, Primitive
from zeroc.packs.pack import Pack
from zeroc.packs.store import SHIPPED, SUFFIX, load_manifest, load_pack


@final
class Pool:
    """Packs that read the same kind of picture.

    A pack replaces an earlier one of the same name. Otherwise the first pack with a primitive
    keeps it, so that adding a pack changes nothing that the model knew. General code asks
    the pool what its packs can do, in the words of `Pack`, and never which packs they are.
    """

    def __init__(self, packs: Sequence[Pack], name: str = "model") -> None:
        self.name = name
        self.packs = list({pack.manifest.name: pack for pack in packs}.values())
        manifests = [pack.manifest for pack in self.packs]
        self.kind = manifests[0].input
        for other in manifests:
            if other.input != self.kind:
                raise ZeroCError(
                    f"{name}: pack {manifests[0].name!r} reads {self.kind} pictures and"
                    f" {other.name!r} reads {other.input} pictures; they cannot form one model"
                )
        self.working_size = max(manifest.working_size or 512 for manifest in manifests)
        self.min_score = next((m.min_score for m in manifests if m.min_score is not None), None)
        """The least score of a match by default. None: every term must be satisfied."""
        self.fits_layouts = any(pack.fits_layouts for pack in self.packs)
        self.has_objects = all(pack.has_objects for pack in self.packs)
        self.reads_pages = any(pack.reads_pages for pack in self.packs)
        self.primitives: dict[str, Primitive] = {}
        self._owners: dict[str, tuple[Pack, int]] = {}
        # A model's exact primitives never hide those of a pack that its user adds.
        for pack in sorted(self.packs, key=lambda pack: pack.exact):
            manifest = pack.manifest
            others = [one for one in manifest.primitives if not (one.plain or one.amends)]
            for group in (manifest.concepts, manifest.relations, others):
                for column, primitive in enumerate(group):
                    self.primitives.setdefault(primitive.name, primitive)
                    self._owners.setdefault(primitive.name, (pack, column))
        self.amenders = {
            one.name: pack
            for index, pack in enumerate(self.packs)
            for one in pack.manifest.primitives
            if one.amends
            and one.name in self._owners
            and self.owner(one.name)[0] in self.packs[index:]
        }
        """By primitive, an earlier pack that may overrule its owner."""
        self.anything = [name for name, one in self.primitives.items() if one.fallback][:1]
        """The concept of a part that says nothing about itself, if there is one."""
        self.vocabulary = Vocabulary(
            [name for name, primitive in self.primitives.items() if primitive.arity == 1],
            [name for name, primitive in self.primitives.items() if primitive.arity == 2],
            {name for name, primitive in self.primitives.items() if primitive.symmetric},
            self._elsewhere,
            {name for name, one in self.primitives.items() if one.tolerance is not None},
            self.fits_layouts,
            {name for name, one in self.primitives.items() if one.patterned},
            self.kind,
            {name for name in self.primitives if self.owner(name)[0].traces_wires},
        )

    @classmethod
    def load(cls, models: Sequence[str | Path], device: str = "cpu") -> "Pool":
        """Load shipped models, pack files and folders of packs."""
        packs = [load_pack(path) for model in models for path in pack_files(model)]
        for pack in (movable := [pack for pack in packs if pack.has_gradient]):
            pack.to(device)
        if device != "cpu" and not movable:
            note = "only training and the Langevin models use device %r; this runs on the CPU"
            logging.getLogger("zeroc").warning(note, device)
        return cls(packs, " + ".join(map(str, models)))

    def owner(self, primitive: str) -> tuple[Pack, int]:
        """The pack of a primitive, and its column in that pack's concept or relation outputs."""
        return self._owners[primitive]

    def _elsewhere(self, primitive: str) -> str:
        having = [
            model
            for model, manifests in _shipped_manifests().items()
            if any(primitive == known.name for one in manifests for known in one.primitives)
        ]
        if not having:
            kinds = {model: packs[0].input for model, packs in _shipped_manifests().items()}
            having = [
                m for m, kind in kinds.items() if spelled(primitive, catalogue_concepts(kind))
            ]
            return f": it is written for other pictures; use --model {having[0]}" if having else ""
        return (
            f": model {self.name} lacks it; use --model {min(having, key=lambda m: m != 'grid')},"
            f" or learn the concept again with --for {self.name}"
        )


def shipped_models() -> list[str]:
    return sorted(folder.name for folder in SHIPPED.iterdir() if folder.is_dir())


def shipped_like(manifest: Manifest) -> str:
    """The shipped model that a pack would join: its namesake's, or else one of its kind."""
    fits = {
        (
            pack.name == manifest.name,
            pack.input == manifest.input,
            pack.settings.get("network") == manifest.settings.get("network"),
            model == "paper",
        ): model
        for model, packs in _shipped_manifests().items()
        for pack in packs
        if pack.architecture == manifest.architecture
    }
    return fits[max(fits)]


def pack_files(model: str | Path) -> list[Path]:
    """The pack files of a shipped model's name, a folder or a file."""
    shipped = isinstance(model, str) and model.lower() in shipped_models()
    path = SHIPPED / str(model).lower() if shipped else Path(model)
    if not path.exists():
        names = shipped_models()
        hint = suggest(str(model), names) or f" ({', '.join(names)})"
        raise ZeroCError(f"{model}: no such pack file, folder or shipped model{hint}")
    files = sorted(path.glob(f"[!.]*{SUFFIX}")) if path.is_dir() else [path]
    if not files:
        raise ZeroCError(f"{model}: the folder holds no pack (*{SUFFIX})")
    return files


@cache
def _shipped_manifests() -> dict[str, list[Manifest]]:
    return {model: list(map(load_manifest, pack_files(model))) for model in shipped_models()}
