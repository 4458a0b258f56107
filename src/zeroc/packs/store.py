"""Pack files: safetensors weights with the manifest in the header. Loading runs no code.

The header has the weights' SHA-256 and a JSON `manifest`, whose fields are those of `Manifest`.
"""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any, final

import numpy as np
from pydantic import ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from zeroc.errors import ZeroCError
from zeroc.files import write_bytes
from zeroc.packs.manifest import FORMAT, Manifest
from zeroc.packs.networks.layers import Weights
from zeroc.packs.pack import Pack, Reading
from zeroc.pictures.picture import Picture

SUFFIX = ".safetensors"
SHIPPED = Path(__file__).parent.parent / "weights"
"""One folder per shipped model, one file per pack."""

ARCHITECTURES = {
    "cells": ("zeroc.packs.cells.pack", "CellsPack"),
    "drawing": ("zeroc.packs.drawing.pack", "DrawingPack"),
    "ebm": ("zeroc.langevin.pack", "EbmPack"),
    "geometry": ("zeroc.packs.geometry.pack", "GeometryPack"),
    "strokes": ("zeroc.packs.strokes.pack", "StrokesPack"),
    "verifier": ("zeroc.packs.drawing.verifier", "VerifierPack"),
    "wires": ("zeroc.packs.sheet.wires", "WiresPack"),
    "words": ("zeroc.packs.sheet.words", "WordsPack"),
    "objects": ("zeroc.packs.objects.pack", "ObjectsPack"),
}
"""The only classes that a manifest can name. Each is imported when a pack needs it."""


def build_pack(manifest: Manifest) -> Pack:
    """A pack with the manifest's architecture, and no weights yet."""
    module, name = ARCHITECTURES[manifest.architecture]
    pack: Pack = getattr(import_module(module), name)(manifest)
    return pack


def save_pack(pack: Pack, path: Path, half: bool = False) -> None:
    """Write a pack atomically. `half` stores 16-bit weights."""
    tensors = _cast(pack.weights(), np.float16 if half else np.float32)
    manifest = pack.manifest.model_copy(update={"format": FORMAT})
    header = {"manifest": manifest.model_dump_json(), "sha256": _digest(tensors)}
    write_bytes(path, save(tensors, header))


def load_manifest(path: Path) -> Manifest:
    """Read a pack's manifest without its weights."""
    with _opened(path) as file:
        return _read_manifest(file.metadata() or {}, path)


def load_pack(path: Path) -> Pack:
    """Read a pack, ready for inference."""
    with _opened(path) as file:
        header = file.metadata() or {}
        tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    manifest = _read_manifest(header, path)
    if header.get("sha256") != _digest(tensors):
        raise ZeroCError(f"{path}: damaged pack: the weights do not match their checksum")
    try:
        pack = build_pack(manifest)
        if pack.shapes() != {name: tensor.shape for name, tensor in tensors.items()}:
            raise ValueError("other shapes")
    except ZeroCError:
        raise
    except (KeyError, TypeError, ValueError) as error:
        raise ZeroCError(f"{path}: damaged pack: the weights do not fit the manifest") from error
    pack.load(_cast(tensors, np.float32))
    return pack


def peek_pack(path: Path) -> Pack:
    """A pack that can say what it knows. A Langevin one is not loaded, since that needs torch."""
    manifest = load_manifest(path)
    return _Unloaded(manifest) if manifest.architecture == "ebm" else load_pack(path)


@final
class _Unloaded(Pack):
    has_gradient = True

    def read(self, picture: Picture) -> Reading:
        raise TypeError("this pack was only peeked at")


def _cast(tensors: Weights, floats: type) -> dict[str, np.ndarray]:
    return {
        name: np.array(tensor, floats if tensor.dtype.kind == "f" else None, order="C")
        for name, tensor in tensors.items()
    }


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    try:
        with safe_open(path, framework="numpy") as file:
            yield file
    except (OSError, SafetensorError, TypeError) as error:
        raise ZeroCError(f"{path}: damaged pack: {error}") from error


def _read_manifest(header: dict[str, str], path: Path) -> Manifest:
    try:
        fields = json.loads(header["manifest"])
        newer = fields["format"] > FORMAT
    except (KeyError, TypeError, ValueError) as error:
        raise ZeroCError(f"{path}: damaged pack: it has no readable manifest") from error
    if newer:
        raise ZeroCError(f"{path}: pack format {fields['format']} needs a newer ZeroC")
    try:
        manifest = Manifest.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise ZeroCError(f"{path}: damaged pack: manifest {where}: {first['msg']}") from error
    if manifest.architecture not in ARCHITECTURES:
        raise ZeroCError(f"{path}: architecture {manifest.architecture!r} needs a newer ZeroC")
    return manifest


def _digest(tensors: Weights) -> str:
    digest = hashlib.sha256()
    for name in sorted(tensors):
        digest.update(name.encode())
        digest.update(tensors[name].tobytes())
    return digest.hexdigest()
