"""The colours that a viewer shows at a place where a symbol's ink was sighted."""

import cv2
import numpy as np

from zeroc.concepts.ink import OWN
from zeroc.ink.planes import INKED, Patch, dilated, mapped
from zeroc.ink.sighting import Sighting
from zeroc.pictures.picture import Picture


def color_at(picture: Picture, sighting: Sighting) -> np.ndarray:
    """That of the symbol's own ink, as it would look on white paper."""
    standard, colors = sighting.pattern.standard, _colors_at(picture, sighting)
    if not (own := standard.ridge & (standard.roles == OWN)).any():
        return np.zeros(3)
    ink, paper = np.median(colors[own], axis=0), np.median(colors[::2, ::2], axis=(0, 1))
    if ink.mean() > paper.mean():  # On a dark screen, white stands for black.
        return np.asarray(255 * (ink - ink.min()) / max(ink.max(), 1))
    return np.asarray(255 - (paper - ink).clip(0) * 255 / max((paper - ink).max(), 1))


def shades_at(picture: Picture, sighting: Sighting) -> Patch:
    """By how many levels the ink within a pixel differs from the paper, in its clearest channel.

    A picture's `gray` does not tell, since faint lines are made dark there.
    """
    colors, patch = _colors_at(picture, sighting), sighting.patch
    paper = np.median(colors[patch <= max(patch.min(), INKED * patch.max() / 2)][::5], axis=0)
    return dilated(np.maximum.reduce(cv2.split(np.abs(colors - paper))), 1)


def _colors_at(picture: Picture, sighting: Sighting) -> np.ndarray:
    """RGB, in the frame of its pattern. Beyond the page, the edge goes on."""
    height, width = sighting.pattern.shape
    corners = mapped(sighting.pose, np.array([0, width, 1j * height, complex(width, height)]))
    sides, last = np.array([corners.imag, corners.real]), np.subtract(picture.shape, 1)
    top, left = (sides.min(axis=1) - 1).clip(0, last).astype(int)
    bottom, right = (sides.max(axis=1) + 2).clip(1).astype(int)
    pose = np.array([[1, 0, -left], [0, 1, -top]]) @ sighting.pose
    colors = cv2.warpAffine(
        picture.colors((top, left, bottom, right)),
        pose,
        (width, height),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return colors.astype(np.float32)
