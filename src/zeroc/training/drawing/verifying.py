"""The recipe of the `verifier`: pairs of an example and a place, and whether they are one kind."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from zeroc.ink.planes import Plane
from zeroc.packs.drawing.verifier import MANIFEST, Verifier, VerifierPack
from zeroc.training.backing import initialised
from zeroc.training.drawing.pairs import UNIT, Pairs, draw_pairs
from zeroc.training.loop import History, Run, fit
from zeroc.training.recipes import Recipe
from zeroc.training.scenes.drawings.symbols import Rng

_BATCH, _POSES = 64, 8
_STEPS, _HELD = 15, 36
"""A sheet is drawn for so many steps, and one in so many is held out."""
_SHIFT = 3
"""The most pixels by which a batch is moved, so that the strides fall elsewhere."""


def train(run: Run) -> tuple[VerifierPack, History]:
    recipe = {"steps": run.steps, "learning_rate": run.learning_rate}
    pack = VerifierPack(MANIFEST.model_copy(update={"recipe": recipe, "seed": run.seed}))
    rngs = (np.random.default_rng([run.seed, n]) for n in range(max(3, run.steps // _STEPS)))
    sheets = [list(draw_pairs(rng)) for rng in rngs]
    count = -(-len(sheets) // _HELD)
    held, taught = (
        [one for sheet in some for one in sheet] for some in (sheets[:count], sheets[count:])
    )
    history = fit(VerifierObjective(initialised(pack, run.seed).verifier, taught), run, "verifier")
    pack.manifest = pack.manifest.model_copy(update={"validation": _validated(pack, held)})
    return pack, history


class VerifierObjective(nn.Module):
    def __init__(self, verifier: Verifier, lessons: list[Pairs]) -> None:
        super().__init__()
        self.verifier, self._lessons = verifier, lessons
        # A symbol with many places is not that many lessons.
        self._ends = np.sqrt([len(one.places) for one in lessons]).cumsum()

    def forward(self, rng: Rng) -> dict[str, torch.Tensor]:
        views, answers = [], []
        for index in self._ends.searchsorted(rng.uniform(0, self._ends[-1], _BATCH)):
            example, places, are_copies = self._lessons[index]
            place = rng.integers(len(places))
            views.append(_posed(np.vstack([example, places[None, place]]), rng.integers(_POSES)))
            answers.append(are_copies[place])
        shifted = np.roll(views, rng.integers(-_SHIFT, _SHIFT + 1, 2), (2, 3))
        batch = self.verifier.take(shifted).float() / UNIT
        batch[:, -1] *= torch.empty(_BATCH, 1, 1, device=batch.device).uniform_(0.85, 1.15)
        with torch.autocast(batch.device.type, torch.bfloat16):
            odds = self.verifier(batch.contiguous(memory_format=torch.channels_last))[:, 0]
        truth = self.verifier.take(np.array(answers, np.float32))
        return {"copies": functional.binary_cross_entropy_with_logits(odds.float(), truth)}


def _posed(view: Plane, pose: np.integer | int) -> Plane:
    return np.rot90(view[..., ::-1] if pose > 3 else view, int(pose), (1, 2))


def _validated(pack: VerifierPack, held: list[Pairs]) -> dict[str, float]:
    """The F1 at even odds, over all pairs together."""
    energies = [pack.verify(one.example / UNIT, list(one.places / UNIT)) for one in held]
    found = np.concatenate([[], *energies]) < 0
    truth = np.concatenate([[], *(one.are_copies for one in held)]) > 0
    return {"copies": float(2 * (found & truth).sum() / max(1, found.sum() + truth.sum()))}


RECIPES = {
    "verifier": Recipe(
        Run(steps=54_000, learning_rate=4e-3, weight_decay=0.05, checkpoint_every=1000), train, True
    )
}
