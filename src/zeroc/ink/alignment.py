"""A rough pose made exact, by inverse compositional Lucas-Kanade (Baker and Matthews, 2004)."""

from typing import final

import numpy as np

from zeroc.ink.planes import Mask, Patch, Pose, blurred, dilated, similarity, slopes, warped

_ROUNDS = ((0.035, 3), (0.014, 3))
"""The blur, as a share of the pattern's side, and the steps that are taken with it."""
_STIFFNESS = np.array([1e-4, 1e-4, 2e-3, 2e-3, 6e-3, 6e-3])
"""Against shifting, against scaling and turning, and against stretching and shearing. It holds
still what the ink does not decide, such as the length of a straight lead."""
_SETTLED = 0.08
"""In pixels."""


@final
class Aligner:
    def __init__(
        self, darkness: Patch, trust: Patch, inside: Mask, side: int, rigid: bool = False
    ) -> None:
        """A `rigid` one only shifts, so that ink which lies on a copy cannot bend it."""
        self._middle = complex(darkness.shape[1] - 1, darkness.shape[0] - 1) / 2
        self._reach, trusted = side / 2, trust > 0
        self._levels = []
        for share, steps in _ROUNDS:
            sigma = max(0.9, share * side)
            near = dilated(trusted, 1.2 * sigma)
            wanted = blurred(darkness * trusted, sigma)
            weights = dilated(trust, sigma) * inside
            at = np.flatnonzero(weights)
            slope, weights = slopes(wanted).ravel()[at], weights.ravel()[at]
            rows, columns = np.divmod(at, darkness.shape[1])
            z = (columns + 1j * rows - self._middle) / self._reach
            moves = np.array([z * 0 + 1, z * 0 + 1j, z, 1j * z, z.conj(), 1j * z.conj()])
            moves[2:] *= not rigid
            # A difference of gain or of paper is no reason to move.
            columns = np.vstack([(moves * slope.conj()).real, wanted.ravel()[at], np.ones(len(at))])
            normal = (columns * weights) @ columns.T
            damping = np.append(_STIFFNESS * (normal[0, 0] + normal[1, 1]), [1e-6, 1e-6])
            solver = np.linalg.solve(normal + np.diag(damping), columns * weights)
            self._levels.append((sigma, steps, near.astype(np.float32), at, solver.astype("f4")))

    def correction(self, patch: Patch) -> Pose:
        """The pose of the pattern within a patch that was cut out at about its place."""
        pose, centred = np.eye(3), similarity(1, -self._middle)
        back = similarity(1, self._middle)
        for sigma, steps, near, at, solver in self._levels:
            for _ in range(steps):
                seen = blurred(warped(patch, pose, patch.shape) * near, sigma).ravel()[at]
                *amounts, gain, _ = (solver @ seen).tolist()
                if gain <= 1e-3:
                    return pose
                step = (np.array(amounts) / gain).clip(-1.5 * sigma, 1.5 * sigma)
                a, b, c, d = step[2:] / self._reach
                change = np.array(
                    [[1 + a + c, d - b, step[0]], [b + d, 1 + a - c, step[1]], [0, 0, 1]]
                )
                pose = pose @ back @ np.linalg.inv(change) @ centred
                if np.abs(step).max() < _SETTLED:
                    break
        return pose
