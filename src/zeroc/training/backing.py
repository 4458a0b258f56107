"""Torch behind the packs' networks, for as long as they are trained."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from zeroc.packs.networks import ops
from zeroc.packs.networks.layers import Conv, Layer, Linear, Network, Norm

_N = TypeVar("_N", bound=Network)


def initialised(network: _N, seed: int) -> _N:
    """The network, with the random weights that torch starts from."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        _copy_back(_mirror(network, {}), network)
    return network


@contextmanager
def backed(objective: nn.Module) -> Iterator[None]:
    """Make modules of the networks that an objective holds, and afterwards keep their weights.

    Meanwhile those networks compute with tensors.
    """
    twins: dict[Layer, nn.Module] = {}
    held = [
        (module, name, network)
        for module in objective.modules()
        for name, network in vars(module).items()
        if isinstance(network, Network)
    ]
    for module, name, network in reversed(held):
        mirror = _mirror(network, twins)
        mirror.load_state_dict({k: torch.tensor(v) for k, v in network.weights().items()})
        # They come first, since a checkpoint knows the optimiser's state by position.
        module._modules = {name: mirror, **module._modules}
    for layer, twin in twins.items():
        layer.twin = twin
    try:
        yield
    finally:
        for layer in twins:
            layer.twin = None
        for module, name, network in held:
            _copy_back(module._modules.pop(name), network)


def _copy_back(mirror: Any, network: Network) -> None:
    network.load({name: tensor.numpy(force=True) for name, tensor in mirror.state_dict().items()})


def _mirror(network: Network, twins: dict[Layer, nn.Module]) -> nn.Module:
    """A tree of torch modules with the same names. A layer that is met again keeps its twin."""
    if isinstance(network, Layer):
        if network not in twins:
            twins[network] = _twin(network)
        return twins[network]
    mirror = nn.Module()
    mirror._modules = {name: _mirror(child, twins) for name, child in network.children().items()}
    return mirror


def _twin(layer: Layer) -> nn.Module:
    if isinstance(layer, Norm):
        kind = nn.BatchNorm1d if layer.rank == 2 else nn.BatchNorm2d
        return kind(layer.sizes["running_mean"][0], layer.eps, affine="weight" in layer.sizes)
    outputs, inputs, *size = layer.sizes["weight"]
    if isinstance(layer, Conv):
        return nn.Conv2d(inputs, outputs, size[0], bias="bias" in layer.sizes)
    assert isinstance(layer, Linear)
    twin = nn.Linear(inputs, outputs, "bias" in layer.sizes)
    twin.weight.data[:, : layer.damped] *= 2 / max(layer.damped, 1) ** 0.5
    return twin


def _bag_max(table: Tensor, rows: Tensor, sizes: Any) -> Tensor:
    return F.embedding_bag(rows, table, ops.like(table, sizes.cumsum() - sizes), mode="max")


def _convolve(x: Tensor, *settings: Any) -> Tensor:
    return F.conv2d(x, *settings).contiguous(memory_format=torch.channels_last)


_OPERATIONS: dict[Any, Callable[..., Any]] = {
    ops.add_at: lambda x, rows, values: x.index_add(0, rows, values),
    ops.amax: torch.amax,
    ops.bag_max: _bag_max,
    ops.convolve: _convolve,
    ops.detach: Tensor.detach,
    ops.join: lambda *tensors, axis=1: torch.cat(tensors, axis),
    ops.like: lambda other, values: torch.from_numpy(values).to(other.device),
    ops.linear: F.linear,
    ops.local_mean: lambda x: F.avg_pool2d(x, 3, 1, 1, count_include_pad=False),
    ops.log1p: torch.log1p,
    ops.rows: lambda x, indices: x.index_select(0, ops.like(x, indices)),
    ops.pixel_shuffle: lambda x: F.pixel_shuffle(x, 2),
    ops.relu: torch.relu,
    ops.resize: lambda x, shape: F.interpolate(x, shape, mode="bilinear"),
    ops.sigmoid: torch.sigmoid,
    ops.silu: F.silu,
    ops.softplus: F.softplus,
    ops.tanh: torch.tanh,
    ops.upsample: lambda x, mode: F.interpolate(x, scale_factor=2.0, mode=mode),
}
for _operation, _on_tensors in _OPERATIONS.items():
    _operation.register(Tensor, _on_tensors)
