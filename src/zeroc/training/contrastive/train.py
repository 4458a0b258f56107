"""Training and calibration of an energy-based pack on labelled scenes."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
import torch
from numpy.typing import NDArray

from zeroc.errors import ZeroCError
from zeroc.langevin.cells import Cells
from zeroc.langevin.lessons import Lesson, corrupted
from zeroc.langevin.loss import LossWeights, Objective
from zeroc.langevin.pack import EbmPack, EbmReading
from zeroc.packs.manifest import Manifest
from zeroc.packs.pack import Pack
from zeroc.pictures.region import Region
from zeroc.training.calibrate import Outcomes, calibrated
from zeroc.training.loop import History, Run, fit
from zeroc.training.scenes.example import Example


def train_contrastive(
    examples: Sequence[Example],
    held_out: Sequence[Example],
    manifest: Manifest,
    run: Run,
    weights: LossWeights = LossWeights(),  # noqa: B008
) -> tuple[Pack, History]:
    """Train with Algorithm 2, then calibrate on `held_out`.

    The manifest's architecture is "ebm", with one of `zeroc.langevin.pack.SETTINGS`.
    """
    if manifest.settings["network"] == "solids" and manifest.input != "rgb":
        raise ZeroCError(f"{manifest.name}: the architecture solids reads renders, and no grids")
    training, validation = lessons(examples, manifest), lessons(held_out, manifest)
    for name, scenes in ("training", training), ("held-out", validation):
        if not any(scene.concepts.any() or scene.relations.any() for scene in scenes):
            raise ZeroCError(f"{manifest.name}: the {name} scenes hold none of its primitives")
    recipe = {"method": "contrastive", "steps": run.steps, "scenes": len(training)}
    recipe |= {"learning_rate": run.learning_rate, "weights": asdict(weights)}
    manifest = manifest.model_copy(update={"recipe": manifest.recipe | recipe, "seed": run.seed})
    torch.manual_seed(run.seed)
    pack = EbmPack(manifest)
    digest = hashlib.sha256(repr(manifest).encode())
    # A manifest holds lists, but checkpoints are known by a digest of the weights as tuples.
    manifest = manifest.model_copy(update={"recipe": json.loads(json.dumps(manifest.recipe))})
    for scene in training:
        for array in scene.cells.picture.rgb, scene.masks, scene.concepts, scene.relations:
            digest.update(array.tobytes())
    history = fit(Objective(pack.network, training, weights), run, digest.hexdigest())
    pack.network.eval().requires_grad_(False).to(run.device)
    pack.manifest = calibrated(manifest, *_outcomes(pack, validation))
    pack.to("cpu")
    return pack, history


def lessons(examples: Sequence[Example], manifest: Manifest) -> list[Lesson]:
    """The scenes that hold a region, from the emptiest to the fullest.

    A concept that is in no relation anywhere is left out of the relations' training.
    """
    related = {
        name
        for example in examples
        for first, _, second in example.relations
        for name in (*example.concepts[first], *example.concepts[second])
    }
    unrelated = {primitive.name for primitive in manifest.concepts} - related
    network, found = EbmPack(manifest).network, []
    for example in (example for example in examples if example.regions):
        picture = example.picture
        if network.finds_foreground:
            cells = Cells(picture, Region.union(example.regions).mask(picture.shape))
        else:
            cells = network.cells(picture)
        relatable = np.array([unrelated.isdisjoint(names) for names in example.concepts])
        found.append(
            Lesson(cells, cells.masks(example.regions), *example.truth(manifest), relatable)
        )
    return sorted((x for x in found if x.masks.any()), key=lambda lesson: len(lesson.cells))


def _outcomes(pack: EbmPack, scenes: Sequence[Lesson]) -> tuple[Outcomes, Outcomes]:
    """The outputs for each scene's masks, and for every pair whose relations are known."""
    rng = np.random.default_rng(0)
    concepts, relations = [], []
    for scene in scenes:
        reading = EbmReading(pack, scene.cells)
        concepts.append(_concept_outcomes(reading, scene, rng))
        known = np.outer(scene.relatable, scene.relatable) & ~np.eye(len(scene.masks), dtype=bool)
        pairs = rng.permutation(np.argwhere(known))[:64]
        relations.append((reading.outputs(scene.masks[pairs]), scene.relations[*pairs.T]))
    return concepts, relations


def _concept_outcomes(
    reading: EbmReading, scene: Lesson, rng: np.random.Generator
) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    """True masks, and false ones that are corrupted, merged or cut short."""
    true = scene.masks
    first_part = true.cumsum(1) <= rng.uniform(0.3, 0.8, (len(true), 1)) * true.sum(1)[:, None]
    false = np.concatenate([corrupted(rng, true), true | rng.permutation(true), true & first_part])
    overlap = (false[:, None] & true).sum(2) / (false[:, None] | true).sum(2).clip(min=1)
    false = false[false.any(1) & (overlap.max(1) < 0.8)]
    truth = np.concatenate([scene.concepts, np.zeros((len(false), scene.concepts.shape[1]), bool)])
    return reading.outputs(np.concatenate([true, false])[:, None]), truth
