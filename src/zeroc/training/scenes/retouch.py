"""Changes to a picture of things that keep every thing's colour, shape, size and material."""

from io import BytesIO

import numpy as np
from PIL import Image

from zeroc.training.scenes.things import Still


def reframed(still: Still, rng: np.random.Generator) -> Still:
    """A rendered scene, perhaps mirrored, cropped or squeezed as published sets are."""
    height, width = still.numbers.shape
    rows = round(height * (rng.uniform(0.82, 1) if rng.random() < 0.3 else 1))
    aspect = rng.uniform(0.9, 1.8) if rng.random() < 0.2 else width / height
    columns = min(width, round(rows * aspect))
    top, left = rng.integers(height - rows + 1), rng.integers(width - columns + 1)
    window = slice(top, top + rows), slice(left, left + columns)
    step = rng.choice([1, -1])
    still = Still(still.rgb[window][:, ::step], still.numbers[window][:, ::step], still.things)
    return _resized(still, (rows, rows)) if rng.random() < 0.06 else still


def degraded(still: Still, rng: np.random.Generator) -> Still:
    """Another exposure and tint, and perhaps fewer pixels, noise and JPEG's artefacts."""
    if rng.random() < 0.12:
        scale = rng.uniform(0.3, 0.7)
        height, width = (round(scale * side) for side in still.numbers.shape)
        still = _resized(still, (height, width))
    gains = rng.lognormal(0, 0.1) * rng.lognormal(0, 0.02, (3, 1))
    curves = gains * 0.5 * np.linspace(0, 2, 256) ** rng.lognormal(0, 0.14)
    image = Image.fromarray(still.rgb).point((255 * curves.clip(0, 1)).round().ravel().tolist())
    if rng.random() < 0.2:
        grain = rng.uniform(0, 5) * rng.standard_normal((*still.numbers.shape, 1), np.float32)
        image = Image.fromarray((np.asarray(image) + grain).clip(0, 255).astype(np.uint8))
    if rng.random() < 0.5:
        file = BytesIO()
        image.save(file, "JPEG", quality=int(rng.integers(50, 96)))
        image = Image.open(file)
    return still._replace(rgb=np.array(image))


def _resized(still: Still, shape: tuple[int, int]) -> Still:
    rgb = Image.fromarray(still.rgb).resize(shape[::-1], Image.Resampling.BICUBIC)
    numbers = Image.fromarray(still.numbers).resize(shape[::-1], Image.Resampling.NEAREST)
    return Still(np.array(rgb), np.array(numbers), still.things)
