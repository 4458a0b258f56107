"""The operations that NumPy and torch spell differently, as NumPy does them.

Each dispatches on its first argument. Pictures are (batch, channels, height, width).
"""

from functools import singledispatch
from typing import Any, Literal

import numpy as np

Array = Any
"""A NumPy array, a torch tensor, or a symbol of `graph`."""


@singledispatch
def like(other: Array, values: np.ndarray) -> Array:
    """`values` as the same kind of array as `other`, on its device."""
    return values


@singledispatch
def rows(x: Array, indices: np.ndarray) -> Array:
    """`x[indices]`. In torch its gradient is summed in a fixed order."""
    return x[indices]


@singledispatch
def join(*arrays: Array, axis: int = 1) -> Array:
    return np.concatenate(arrays, axis)


@singledispatch
def relu(x: Array) -> Array:
    return np.maximum(x, 0)


@singledispatch
def tanh(x: Array) -> Array:
    return np.tanh(x)


@singledispatch
def sigmoid(x: Array) -> Array:
    return np.tanh(x / 2) / 2 + 0.5


@singledispatch
def silu(x: Array) -> Array:
    return x * sigmoid(x)


@singledispatch
def softplus(x: Array) -> Array:
    return np.logaddexp(x, 0)


@singledispatch
def log1p(x: Array) -> Array:
    return np.log1p(x)


@singledispatch
def amax(x: Array, axis: int) -> Array:
    return x.max(axis)


@singledispatch
def detach(x: Array) -> Array:
    """The same values, through which no gradient flows."""
    return x


@singledispatch
def linear(x: Array, weight: Array, bias: Array | None) -> Array:
    product = np.dot(x.reshape(-1, x.shape[-1]), weight.T)
    if bias is not None:
        product += bias
    return product.reshape(*x.shape[:-1], len(weight))


@singledispatch
def add_at(x: Array, indices: Array, values: Array) -> Array:
    """A vector with each of `values` added at its index."""
    return x + np.bincount(indices, values, len(x)).astype(x.dtype)


@singledispatch
def bag_max(table: Array, indices: Array, sizes: np.ndarray) -> Array:
    """For each run of `sizes` rows of the table, their maximum, or zero if it is empty."""
    pooled = np.zeros((len(sizes), table.shape[1]), table.dtype)
    ends = sizes.cumsum()
    # Bags of about one size go together, each filled up with copies of its last row.
    classes = (np.frexp(sizes)[1] + 1) // 2 if len(indices) > 1000 else sizes.clip(max=1)
    for kind in range(1, classes.max(initial=0) + 1):
        if len(bags := (classes == kind).nonzero()[0]):
            back = np.minimum(np.arange(1, sizes[bags].max() + 1)[:, None], sizes[bags])
            pooled[bags] = table.take(indices[ends[bags] - back], axis=0).max(axis=0)
    return pooled


@singledispatch
def resize(x: Array, shape: tuple[int, int]) -> Array:
    """Bilinear interpolation between the middles of pixels."""
    import cv2

    planes = x.reshape(-1, *x.shape[-2:])
    return np.reshape([cv2.resize(plane, shape[::-1]) for plane in planes], (*x.shape[:-2], *shape))


@singledispatch
def pixel_shuffle(x: Array) -> Array:
    """Every four channels as one of twice the height and width."""
    batch, _, height, width = x.shape
    cells = x.reshape(batch, -1, 2, 2, height, width).transpose(0, 1, 4, 2, 5, 3)
    return cells.reshape(batch, -1, 2 * height, 2 * width)


# These occur only in convolutional passes, which NumPy does not run.


@singledispatch
def upsample(x: Array, mode: Literal["nearest", "bilinear"]) -> Array:
    """To twice the height and width."""
    raise NotImplementedError


@singledispatch
def local_mean(x: Array) -> Array:
    """The mean of the 3×3 pixels round each, as far as they lie in the picture."""
    raise NotImplementedError


@singledispatch
def convolve(x: Array, weight: Array, bias: Array | None, stride: int, pad: int, gap: int) -> Array:
    raise NotImplementedError
