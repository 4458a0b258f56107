"""A forward pass as an ONNX graph, written down by running it on a symbol."""

from collections.abc import Callable
from functools import partialmethod
from typing import Any, final

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from zeroc.packs.networks import ops
from zeroc.runtime import start_session

_OPSET, _IR_VERSION = 17, 8


@final
class Symbol:
    """A value in a graph. Each operation on it adds a node."""

    def __init__(self, name: str, nodes: list[Any]) -> None:
        self.name, self._nodes = name, nodes

    def apply(self, operator: str, *others: Any, **attributes: Any) -> "Symbol":
        return self._node(operator, [self.name, *map(self._named, others)], attributes)

    __add__ = partialmethod(apply, "Add")
    __sub__ = partialmethod(apply, "Sub")
    __mul__ = __rmul__ = partialmethod(apply, "Mul")
    __truediv__ = partialmethod(apply, "Div")

    def __getitem__(self, key: tuple[slice, slice]) -> "Symbol":
        """Only `[:, :channels]`."""
        return self.apply("Gather", np.arange(key[1].stop, dtype=np.int64), axis=1)

    def flatten(self, axis: int) -> "Symbol":
        return self.apply("Flatten", axis=axis)

    def _named(self, value: Any) -> str:
        if value is None or isinstance(value, Symbol):
            return value.name if value else ""
        array = value if isinstance(value, np.ndarray) else np.array(value, np.float32)
        return self._node("Constant", [], {"value": numpy_helper.from_array(array)}).name

    def _node(self, operator: str, inputs: list[str], attributes: dict[str, Any]) -> "Symbol":
        name = str(len(self._nodes))
        self._nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return Symbol(name, self._nodes)


def trace(forward: Callable[[Symbol], Symbol], channels: int) -> Any:
    """A session that runs `forward` on an "input" of any batch size, height and width."""
    nodes: list[Any] = []
    result = forward(Symbol("input", nodes))
    given = helper.make_tensor_value_info("input", TensorProto.FLOAT, ["n", channels, "h", "w"])
    made = helper.make_tensor_value_info(result.name, TensorProto.FLOAT, None)
    model = helper.make_model(
        helper.make_graph(nodes, "network", [given], [made]),
        opset_imports=[helper.make_opsetid("", _OPSET)],
        ir_version=_IR_VERSION,
    )
    return start_session(model.SerializeToString())


def _convolve(x: Symbol, weight: Any, bias: Any, stride: int, pad: int, gap: int) -> Symbol:
    arrays = [weight] if bias is None else [weight, bias]
    return x.apply("Conv", *arrays, strides=[stride] * 2, pads=[pad] * 4, dilations=[gap] * 2)


def _upsample(x: Symbol, mode: str) -> Symbol:
    if mode == "bilinear":
        return x.apply("Resize", None, [1, 1, 2, 2], mode="linear")
    # Only spelled this way does it stay in the runtime's fast layout of channels.
    spelling = {"coordinate_transformation_mode": "asymmetric", "nearest_mode": "floor"}
    return x.apply("Resize", None, [1, 1, 2, 2], mode="nearest", **spelling)


_OPERATIONS: dict[Any, Callable[..., Symbol]] = {
    ops.amax: lambda x, axis: x.apply("ReduceMax", axes=[axis], keepdims=0),
    ops.convolve: _convolve,
    ops.join: lambda x, *others: x.apply("Concat", *others, axis=1),
    ops.linear: lambda x, weight, bias: x.apply("Gemm", weight, bias, transB=1),
    ops.local_mean: lambda x: x.apply("AveragePool", kernel_shape=[3, 3], pads=[1] * 4),
    ops.pixel_shuffle: lambda x: x.apply("DepthToSpace", blocksize=2, mode="CRD"),
    ops.relu: lambda x: x.apply("Relu"),
    ops.sigmoid: lambda x: x.apply("Sigmoid"),
    ops.tanh: lambda x: x.apply("Tanh"),
    ops.upsample: _upsample,
}
for _operation, _on_symbols in _OPERATIONS.items():
    _operation.register(Symbol, _on_symbols)
