"""Calibration and scores of a pack's primitives, on held-out scenes of those primitives."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from zeroc.packs.manifest import Manifest

Outcomes = Iterable[tuple[NDArray[np.floating], NDArray[np.bool_ | np.integer]]]
"""Blocks of (rows, primitives) outputs, each with the truth: 1 or 0, or else not known."""


def calibrated(manifest: Manifest, concepts: Outcomes, relations: Outcomes) -> Manifest:
    """The manifest with each primitive's Platt scaling and, as its validation score, its F1."""
    outcomes = {}
    for group, blocks in ((manifest.concepts, concepts), (manifest.relations, relations)):
        outputs, truth = map(np.concatenate, zip(*blocks, strict=True))
        for primitive, said, true in zip(group, outputs.T, truth.T, strict=True):
            known = (true == 0) | (true == 1)
            outcomes[primitive.name] = said[known], true[known] == 1
    primitives, scores = [], dict(manifest.validation)
    for primitive in manifest.primitives:
        outputs, truth = outcomes[primitive.name]
        scale, shift = _platt(outputs.astype(np.float64), truth)
        said = scale * outputs + shift > 0
        scores[primitive.name] = round(
            2 * (said & truth).sum() / max(1, said.sum() + truth.sum()), 4
        )
        primitives.append(primitive.model_copy(update={"scale": scale, "shift": shift}))
    scores = {name: float(score) for name, score in scores.items()}
    return manifest.model_copy(update={"primitives": tuple(primitives), "validation": scores})


def _platt(outputs: NDArray[np.float64], truth: NDArray[np.bool_]) -> tuple[float, float]:
    """Logistic regression on one input. A weak pull to (1, 0) keeps separable data finite."""
    sign = np.where(truth, -1.0, 1.0)

    def loss(line: NDArray[np.float64]) -> float:
        misfit = np.logaddexp(0, sign * (line[0] * outputs + line[1])).sum()
        return float(misfit + 0.5 * (np.log(line[0]) ** 2 + line[1] ** 2))

    scale, shift = minimize(loss, [1.0, 0.0], bounds=[(1e-3, None), (None, None)]).x
    return round(float(scale), 4), round(float(shift), 4)
