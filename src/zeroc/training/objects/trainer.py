"""Training and calibration of an `objects` pack with any primitives."""

from collections.abc import Sequence
from hashlib import sha256
from itertools import permutations
from typing import final

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from torch import Tensor, nn

from zeroc.errors import ZeroCError
from zeroc.packs.manifest import Manifest
from zeroc.packs.objects.finder import RADIUS, STRIDE
from zeroc.packs.objects.judge import Views, views
from zeroc.packs.objects.pack import ObjectsPack, Settings
from zeroc.packs.pack import Pack
from zeroc.training.backing import initialised
from zeroc.training.calibrate import Outcomes, calibrated
from zeroc.training.loop import History, Run, fit
from zeroc.training.objects.batches import decoys, nudged, window
from zeroc.training.scenes.example import Example

PICTURES = 10
"""In one step. Each gives one window to the finder and a few masks to the judge."""
_MASKS = 8


def train_objects(
    examples: Sequence[Example], held_out: Sequence[Example], manifest: Manifest, run: Run
) -> tuple[Pack, History]:
    """Learn the manifest's primitives from `examples`, and calibrate them on `held_out`.

    Pictures may differ in size. They are never mirrored or recoloured, which might change
    their labels. `examples` is only indexed, so it may draw its pictures on demand.
    Settings that the manifest leaves out take their defaults, and the pack records them.
    """
    if not examples or not held_out:
        raise ZeroCError(f"{manifest.name}: needs a picture to train on and another to hold out")
    settings = Settings.model_validate(manifest.settings).model_dump()
    manifest = manifest.model_copy(update={"seed": run.seed, "settings": settings})
    pack = initialised(ObjectsPack(manifest), run.seed)
    identity = [manifest.identity(), len(examples), _fingerprint(examples)]
    history = fit(_Objective(pack, examples), run, repr(identity))
    pack.manifest = calibrated(pack.manifest, *_outcomes(pack, held_out, run.seed))
    return pack, history


@final
class _Objective(nn.Module):
    def __init__(self, pack: ObjectsPack, examples: Sequence[Example]) -> None:
        super().__init__()
        self.pack, self._examples = pack, examples

    def forward(self, rng: np.random.Generator) -> dict[str, Tensor]:
        batch = [self._examples[i] for i in rng.integers(len(self._examples), size=PICTURES)]
        return self._finding(batch, rng) | self._judging(batch, rng)

    def _finding(self, batch: Sequence[Example], rng: np.random.Generator) -> dict[str, Tensor]:
        canvas = self.pack.settings.canvas
        windows = [window(example, canvas, 16 * round(canvas / 26 + 0.5), rng) for example in batch]
        pixels, numbers = (self.pack.take(np.stack(part)) for part in zip(*windows, strict=True))
        maps = self.pack.finder(pixels)
        foreground = F.avg_pool2d((numbers > 0).float(), 2)

        # The share of each cell that each object covers: (pictures, objects, cells).
        owners = F.pixel_unshuffle(numbers[:, None].long(), STRIDE).flatten(2)
        shares = foreground.new_zeros(len(batch), int(owners.max()) + 2, owners.shape[2])
        shares = shares.scatter_add_(1, owners, shares.new_ones(owners.shape))[:, 1:] / STRIDE**2
        covered, areas = shares.sum(1, keepdim=True), shares.sum(2, keepdim=True)
        points = maps.points.flatten(2).transpose(1, 2)
        distances = torch.cdist(shares @ points / areas.clamp(min=1e-3), points)
        membership = F.binary_cross_entropy_with_logits(
            4 * (RADIUS - distances),
            shares / covered.clamp(min=1e-3),
            covered * (areas > 0.5) / (areas + 4).sqrt(),
            reduction="sum",
        )
        seeds = (shares * (-(distances.detach() ** 2) / 2).exp()).sum(1)
        return {
            "foreground": 8 * F.binary_cross_entropy_with_logits(maps.foreground, foreground),
            "membership": 0.3 * membership / (areas > 0.5).sum().clamp(min=1),
            "seeds": 4 * F.binary_cross_entropy_with_logits(maps.seeds.flatten(1), seeds),
        }

    def _judging(self, batch: Sequence[Example], rng: np.random.Generator) -> dict[str, Tensor]:
        seen, relations = [], []
        concepts: list[NDArray[np.bool_]] = []
        pairs: list[tuple[int, int]] = []
        for example in batch:
            unary, binary = example.truth(self.pack.manifest)
            related = np.argwhere(binary)[:, :2]  # One related pair first: some relations are rare.
            order = [*rng.permutation(related)[:1].ravel(), *rng.permutation(len(unary))]
            chosen = list(dict.fromkeys(order))[:_MASKS]
            start = sum(map(len, concepts))
            pairs += permutations(range(start, start + len(chosen)), 2)
            relations.append(binary[np.ix_(chosen, chosen)][~np.eye(len(chosen), dtype=bool)])
            wrong = decoys(example, rng)
            concepts.append(np.pad(unary[chosen], ((0, len(wrong)), (0, 0))))
            masks = [nudged(example.regions[i], example.picture.shape, rng) for i in chosen]
            seen.append(views(example.picture.rgb, masks + wrong))
        shown = Views(*(self.pack.take(np.concatenate(part)) for part in zip(*seen, strict=True)))
        if len(shown.crops) < 2:  # Too few for batch normalisation.
            return dict.fromkeys(["concepts", "relations"], shown.frames.new_zeros(()))
        judge = self.pack.judge
        descriptions = judge.describe(shown._replace(crops=_roughened(shown.crops)))
        indices = self.pack.take(np.array(pairs, np.int64).reshape(-1, 2))
        return {
            "concepts": self._misfit(descriptions[:, : judge.concepts], concepts),
            "relations": self._misfit(judge.relate(descriptions, shown.places, indices), relations),
        }

    def _misfit(self, outputs: Tensor, answers: Sequence[NDArray[np.bool_]]) -> Tensor:
        wanted = self.pack.take(np.concatenate(answers)).float()
        total = F.binary_cross_entropy_with_logits(outputs, wanted, reduction="sum")
        return 0.3 * total / max(1, len(outputs))


def _roughened(crops: Tensor) -> Tensor:
    """Move the outlines of the masks by a pixel or two, as the finder does."""
    masks = F.avg_pool2d(crops[:, None, :, :, 3] / 255, 5, 1, 2)
    wobble = F.interpolate(torch.randn_like(masks[..., :6, :6]), masks.shape[2:], mode="bilinear")
    strength = torch.rand_like(masks[..., :1, :1])
    moved = (4 * (masks - 0.5 + (0.3 * strength * wobble).clamp(-0.35, 0.35)) + 0.5).clamp(0, 1)
    outlines = torch.where(strength[:, 0] > 0.2, 255 * moved[:, 0], crops[..., 3])
    return torch.cat([crops[..., :3], outlines[..., None]], 3)


def _outcomes(
    pack: ObjectsPack, examples: Sequence[Example], seed: int
) -> tuple[Outcomes, Outcomes]:
    """Outputs and answers on the masks that inference would see, and on some wrong ones."""
    manifest, rng = pack.manifest, np.random.default_rng(seed)
    symmetric = np.array([relation.symmetric for relation in manifest.relations], bool)
    concepts, relations = [], []
    for example in examples:
        reading = pack.read(example.picture)
        spare, regions = reading.propose(), list(example.regions)
        for index, region in enumerate(regions):
            best = max(spare, key=region.iou, default=None)
            if best and best.iou(region) > 0.5:
                regions[index] = spare.pop(spare.index(best))
        wrong = spare + decoys(example, rng)
        unary, binary = example.truth(manifest)
        concepts.append(
            (reading.concepts(regions + wrong), np.pad(unary, ((0, len(wrong)), (0, 0))))
        )
        pairs = np.argwhere(~np.eye(len(regions), dtype=bool))
        forth, back = (reading.relations(regions, way) for way in (pairs, pairs[:, ::-1]))
        relations.append((np.where(symmetric, (forth + back) / 2, forth), binary[*pairs.T]))
    return concepts, relations


def _fingerprint(examples: Sequence[Example]) -> str:
    """A digest of up to 64 examples, evenly spaced, that tells one data set from another."""
    digest = sha256()
    for index in range(0, len(examples), -(-len(examples) // 64)):
        example = examples[index]
        labels = example.regions, list(map(sorted, example.concepts)), sorted(example.relations)
        digest.update(example.picture.rgb.tobytes() + repr(labels).encode())
    return digest.hexdigest()
