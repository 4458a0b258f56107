"""Networks as trees of layers. A weight's stored name is its path in the tree, as in torch."""

from collections.abc import Callable, Iterator, Mapping
from functools import wraps
from itertools import pairwise
from typing import Any, ClassVar, TypeVar, final

import numpy as np

from zeroc.packs.networks import ops
from zeroc.packs.networks.ops import Array

Shapes = dict[str, tuple[int, ...]]
Weights = Mapping[str, np.ndarray]
_N = TypeVar("_N", bound="Network")


class Network:
    """Its children are its attributes that are networks. It takes no memory until `load`."""

    stored_as: ClassVar[Mapping[str, str]] = {}
    """The stored names of children that are called otherwise here."""
    _session: Any = None

    def children(self) -> dict[str, "Network"]:
        found = ((name, one) for name, one in vars(self).items() if isinstance(one, Network))
        return {self.stored_as.get(name, name): one for name, one in found}

    def leaves(self, prefix: str = "") -> Iterator[tuple[str, "Layer"]]:
        """The layers that hold weights, each with the start of their names."""
        for name, child in self.children().items():
            yield from child.leaves(f"{prefix}{name}.")

    def shapes(self) -> Shapes:
        return {at + k: v for at, layer in self.leaves() for k, v in layer.sizes.items()}

    def weights(self) -> dict[str, np.ndarray]:
        return {at + k: v for at, layer in self.leaves() for k, v in layer.arrays.items()}

    def load(self, weights: Weights, prefix: str = "") -> None:
        self._session = None
        for name, child in self.children().items():
            child.load(weights, f"{prefix}{name}.")

    def take(self, array: np.ndarray) -> Array:
        """An array as the kind that this network now computes with."""
        return next(self.leaves())[1].take(array)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_session": None}


def compiled(forward: Callable[[_N, Array], Array]) -> Callable[[_N, Array], Array]:
    """Mark a network's one convolutional pass, which ONNX Runtime runs on NumPy arrays."""

    @wraps(forward)
    def run(network: _N, x: Array) -> Array:
        if not isinstance(x, np.ndarray):
            return forward(network, x)
        if network._session is None:
            from zeroc.packs.networks.graph import trace

            network._session = trace(lambda symbol: forward(network, symbol), x.shape[1])
        return network._session.run(None, {"input": np.ascontiguousarray(x, np.float32)})[0]

    return run


class Layer(Network):
    """A leaf of the tree. While it is trained, a torch module stands in for it as its `twin`."""

    sizes: Shapes
    arrays: dict[str, np.ndarray]
    twin: Any = None

    def leaves(self, prefix: str = "") -> Iterator[tuple[str, "Layer"]]:
        yield prefix, self

    def load(self, weights: Weights, prefix: str = "") -> None:
        self.arrays = {name: weights[prefix + name] for name in self.sizes}

    def take(self, array: np.ndarray) -> Array:
        return array if self.twin is None else ops.like(self[next(iter(self.sizes))], array)

    def __getitem__(self, name: str) -> Array:
        return self.arrays.get(name) if self.twin is None else getattr(self.twin, name)


@final
class Linear(Layer):
    def __init__(self, inputs: int, outputs: int, bias: bool = True, damped: int = 0) -> None:
        self.sizes = {"weight": (outputs, inputs)} | ({"bias": (outputs,)} if bias else {})
        self.damped = damped
        """The weights on so many first inputs start smaller, as they will all have one sign."""

    def __call__(self, x: Array) -> Array:
        return ops.linear(x, self["weight"], self["bias"])


@final
class Conv(Layer):
    """A square convolution, padded so that only its stride changes a picture's size."""

    def __init__(
        self, inputs: int, outputs: int, size: int, stride: int = 1, gap: int = 1, bias: bool = True
    ) -> None:
        self.sizes = {"weight": (outputs, inputs, size, size)}
        self.sizes |= {"bias": (outputs,)} if bias else {}
        self._steps = stride, gap * ((size - stride + 1) // 2), gap

    def __call__(self, x: Array) -> Array:
        return ops.convolve(x, self["weight"], self["bias"], *self._steps)


@final
class Norm(Layer):
    """Batch normalisation of rows (`rank` 2) or of pictures (4)."""

    def __init__(self, width: int, rank: int = 4, eps: float = 1e-5, affine: bool = True) -> None:
        names = ["weight", "bias"] * affine + ["running_mean", "running_var"]
        self.sizes = {**dict.fromkeys(names, (width,)), "num_batches_tracked": ()}
        self.rank, self.eps = rank, eps

    def __call__(self, x: Array) -> Array:
        if self.twin is not None:
            return self.twin(x)
        factor = self.arrays.get("weight", 1) / np.sqrt(self["running_var"] + self.eps)
        offset = self.arrays.get("bias", 0) - factor * self["running_mean"]
        shape = -1, *[1] * (self.rank - 2)
        return x * factor.reshape(shape) + offset.reshape(shape)


@final
class Chain(Network):
    """Networks and plain functions in a row, named by position."""

    def __init__(self, *steps: Any) -> None:
        self.steps = steps

    def children(self) -> dict[str, Network]:
        return {str(n): step for n, step in enumerate(self.steps) if isinstance(step, Network)}

    def take(self, array: np.ndarray) -> Array:
        return next(step for step in self.steps if isinstance(step, Network)).take(array)

    def __call__(self, x: Array) -> Array:
        for step in self.steps:
            x = step(x)
        return x


def perceptron(
    *sizes: int, activation: Callable[[Array], Array] = ops.silu, normalised: bool = False
) -> Chain:
    first = [Norm(sizes[0], rank=2, eps=1e-2, affine=False)] if normalised else []
    steps = [step for pair in pairwise(sizes) for step in (Linear(*pair), activation)]
    return Chain(*first, *steps[:-1])
