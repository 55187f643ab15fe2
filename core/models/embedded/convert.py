"""Builds the ONNX graph, with weights quantised to 8 bits in blocks and kept as external data."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from .architecture import BLOCK, Architecture
from .weights import Floats, Weights

_MICROSOFT = "com.microsoft"
_ALIGNMENT = 65_536  # lets onnxruntime map the file on every platform


class _Graph:
    def __init__(self, shape: Architecture, weights: Weights, data: BinaryIO) -> None:
        self.shape, self.weights, self.data = shape, weights, data
        self.nodes: list[onnx.NodeProto] = []
        self.tensors: list[TensorProto] = []

    def node(self, op: str, inputs: list[str], outputs: list[str] | None = None, **attributes: Any) -> str:
        outputs = outputs or [f"{op}.{len(self.nodes)}"]
        self.nodes.append(helper.make_node(op, inputs, outputs, **attributes))
        return outputs[0]

    def constant(self, name: str, values: Floats) -> str:
        self.tensors.append(numpy_helper.from_array(values, name))
        return name

    def norm(self, x: str, name: str) -> str:
        gain = self.constant(name, self.weights.vector(f"{name}.weight"))
        return self.node("SimplifiedLayerNormalization", [x, gain], epsilon=self.shape.epsilon, axis=-1)

    def linear(self, x: str, names: list[str], multiplier: float = 1.0) -> str:
        """One product with the named matrices stacked. The multiplier is folded into the scales."""
        self.data.write(bytes(-self.data.tell() % _ALIGNMENT))
        offset, scales = self.data.tell(), []
        for name in names:
            for chunk in self.weights.chunks(f"{name}.weight"):
                blocks = chunk.reshape(-1, BLOCK)
                scale = np.maximum(np.abs(blocks).max(axis=1, keepdims=True), 1e-12) / 127
                self.data.write((np.rint(blocks / scale) + 128).astype(np.uint8).tobytes())
                scales.append((scale * multiplier).astype(np.float32))
        width = self.weights.shape(f"{names[0]}.weight")[1]
        rows = (self.data.tell() - offset) // width
        packed = self._external(f"{names[0]}.q", TensorProto.UINT8, [rows, width // BLOCK, BLOCK], offset)
        offset = self.data.tell()
        self.data.write(np.concatenate(scales).tobytes())
        scaled = self._external(f"{names[0]}.s", TensorProto.FLOAT, [rows * width // BLOCK], offset)
        return self.node(
            "MatMulNBits",
            [x, packed, scaled],
            domain=_MICROSOFT,
            K=width,
            N=rows,
            bits=8,
            block_size=BLOCK,
            accuracy_level=4,
        )

    def _external(self, name: str, data_type: int, dims: list[int], offset: int) -> str:
        tensor = TensorProto(name=name, data_type=data_type, dims=dims, data_location=TensorProto.EXTERNAL)
        for key, value in ("location", "weights.bin"), ("offset", offset), ("length", self.data.tell() - offset):
            tensor.external_data.add(key=key, value=str(value))
        self.tensors.append(tensor)
        return name

    def layer(self, x: str, i: int) -> str:
        shape, at = self.shape, f"model.layers.{i}"
        qkv = self.linear(self.norm(x, f"{at}.input_layernorm"), [f"{at}.self_attn.{p}_proj" for p in "qkv"])
        attended = self.node(
            "GroupQueryAttention",
            [qkv, "", "", f"past_key.{i}", f"past_value.{i}", "last_index", "total_length", "cos", "sin"],
            [f"attended.{i}", f"key.{i}", f"value.{i}"],
            domain=_MICROSOFT,
            num_heads=shape.heads,
            kv_num_heads=shape.kv_heads,
            scale=shape.attention_multiplier,
            do_rotary=1,
        )
        x = self.node("Add", [x, self.linear(attended, [f"{at}.self_attn.o_proj"], shape.residual_multiplier)])
        normed = self.norm(x, f"{at}.post_attention_layernorm")
        gate = self.node("QuickGelu", [self.linear(normed, [f"{at}.mlp.gate_proj"])], domain=_MICROSOFT, alpha=1.0)
        gated = self.node("Mul", [gate, self.linear(normed, [f"{at}.mlp.up_proj"])])  # QuickGelu at 1 is SiLU
        return self.node("Add", [x, self.linear(gated, [f"{at}.mlp.down_proj"], shape.residual_multiplier)])

    def rotary_tables(self) -> None:
        size = self.shape.head_size
        angles = np.outer(np.arange(self.shape.context), self.shape.rope_theta ** (-np.arange(0, size, 2) / size))
        self.constant("cos", np.cos(angles).astype(np.float32))
        self.constant("sin", np.sin(angles).astype(np.float32))

    def model(self) -> onnx.ModelProto:
        shape, value = self.shape, helper.make_tensor_value_info
        inputs = [
            value("embedded", TensorProto.FLOAT, ["batch", "tokens", shape.hidden]),
            value("last_index", TensorProto.INT32, ["batch"]),
            value("total_length", TensorProto.INT32, []),
            value("wanted", TensorProto.INT64, ["wanted_count"]),
        ]
        outputs = [value("logits", TensorProto.FLOAT, None)]
        cache: list[str | int] = ["batch", shape.kv_heads, "capacity", shape.head_size]
        for i in range(shape.layers):
            for part in "key", "value":
                inputs.append(value(f"past_{part}.{i}", TensorProto.FLOAT, cache))
                outputs.append(value(f"{part}.{i}", TensorProto.FLOAT, cache))
        return helper.make_model(
            helper.make_graph(self.nodes, "decoder", inputs, outputs, self.tensors),
            opset_imports=[helper.make_opsetid("", 21), helper.make_opsetid(_MICROSOFT, 1)],
            ir_version=10,
        )


def convert(shape: Architecture, weights: Weights, target: Path, on_layer: Callable[[int], None]) -> None:
    """Writes model.onnx, weights.bin and embeddings.npy into target."""
    with (target / "weights.bin").open("wb") as data:
        graph = _Graph(shape, weights, data)
        graph.rotary_tables()
        x = "embedded"
        for i in range(shape.layers):
            on_layer(i)
            x = graph.layer(x, i)
        x = graph.norm(graph.node("Gather", [x, "wanted"], axis=1), "model.norm")
        head = "model.embed_tokens" if shape.tied else "lm_head"
        graph.node("Identity", [graph.linear(x, [head], 1 / shape.logits_scaling)], ["logits"])
    (target / "model.onnx").write_bytes(graph.model().SerializeToString())
    # Looked up outside the graph from a mapped file, so only the rows in use take memory.
    rows = [chunk.astype(np.float16) for chunk in weights.chunks("model.embed_tokens.weight")]
    np.save(target / "embeddings.npy", np.concatenate(rows))
