"""An ONNX graph under construction, whose 8-bit matrices go to a file of their own."""

from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from .quantise import Quantised
from .weights import Floats

MICROSOFT = "com.microsoft"
_ALIGNMENT = 65_536  # lets onnxruntime map the file on every platform


class Graph:
    def __init__(self, data: BinaryIO) -> None:
        self.data = data
        self.nodes: list[onnx.NodeProto] = []
        self.tensors: list[TensorProto] = []
        self.constant(1 / 127, name="step")
        self.constant(128, np.uint8, "middle")

    def node(self, op: str, inputs: list[str], outputs: list[str] | None = None, **attributes: Any) -> str:
        outputs = outputs or [f"{op}.{len(self.nodes)}"]
        self.nodes.append(helper.make_node(op, inputs, outputs, **attributes))
        return outputs[0]

    def constant(self, values: Any, dtype: Any = np.float32, name: str = "") -> str:
        name = name or f"constant.{len(self.tensors)}"
        self.tensors.append(numpy_helper.from_array(np.asarray(values, dtype), name))
        return name

    def external(self, values: NDArray[Any]) -> str:
        self.data.write(bytes(-self.data.tell() % _ALIGNMENT))
        tensor = TensorProto(
            name=f"matrix.{len(self.tensors)}",
            data_type=helper.np_dtype_to_tensor_dtype(values.dtype),
            dims=values.shape,
            data_location=TensorProto.EXTERNAL,
        )
        for key, value in ("location", "weights.bin"), ("offset", self.data.tell()), ("length", values.nbytes):
            tensor.external_data.add(key=key, value=str(value))
        self.data.write(values.tobytes())
        self.tensors.append(tensor)
        return tensor.name

    def by_rows(self, x: str, matrices: Iterable[Quantised], *, twice: bool) -> Iterator[tuple[str, Floats]]:
        """The input is rounded with a scale for each token, so that no token's rounding depends on its batch.

        With `twice`, a run may ask for a second pass, which multiplies what the first one rounded away.
        """
        peak = self.node("ReduceMax", [self.node("Abs", [x]), self.constant([-1], np.int64)])
        peak = self.node("Add", [peak, self.constant(1e-12)])
        scaled = self.node("Mul", [x, self.node("Reciprocal", [peak])])
        integers = self.node("QuantizeLinear", [scaled, "step", "middle"])
        if twice:
            done = self.node("Mul", [self.node("DequantizeLinear", [integers, "step", "middle"]), "passes"])
            left = self.node("Mul", [self.node("Sub", [scaled, done]), "zoom"])
            integers, peak = self.node("QuantizeLinear", [left, "step", "middle"]), self.node("Div", [peak, "zoom"])
        for matrix in matrices:
            scales = self.constant(matrix.scales.ravel())
            operands = [integers, self.external(matrix.integers.T), "step", scales, "middle", "middle"]
            product = self.node("Mul", [self.node("MatMulIntegerToFloat", operands, domain=MICROSOFT), peak])
            if twice:
                product = self.node("ReduceSum", [product, self.constant([0], np.int64)], keepdims=0)
            yield product, matrix.bias

    def finished(
        self, name: str, inputs: list[onnx.ValueInfoProto], outputs: list[onnx.ValueInfoProto]
    ) -> onnx.ModelProto:
        return helper.make_model(
            helper.make_graph(self.nodes, name, inputs, outputs, self.tensors),
            opset_imports=[helper.make_opsetid("", 21), helper.make_opsetid(MICROSOFT, 1)],
            ir_version=10,
        )
