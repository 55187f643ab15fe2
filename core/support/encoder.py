"""Builds DeBERTa-v3 (He et al. 2023) with its classifier as an ONNX graph, for one sequence and with 8-bit matrices."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from onnx import TensorProto, helper

from ..models.embedded.graph import Graph
from ..models.embedded.quantise import Quantised, rotation_for
from ..models.embedded.weights import Floats, Weights


class _Encoder(Graph):
    def __init__(self, config: dict[str, Any], weights: Weights, data: BinaryIO) -> None:
        super().__init__(data)
        self.weights, self.epsilon = weights, config["layer_norm_eps"]
        self.heads, self.hidden = config["num_attention_heads"], config["hidden_size"]
        table = self.matrix("deberta.encoder.rel_embeddings")
        table = (table - table.mean(1, keepdims=True)) / np.sqrt(table.var(1, keepdims=True) + self.epsilon)
        gain, bias = (weights.vector(f"deberta.encoder.LayerNorm.{part}") for part in ("weight", "bias"))
        self.distances = table * gain + bias

    def matrix(self, name: str) -> Floats:
        return np.concatenate(list(self.weights.chunks(f"{name}.weight")))

    def integers(self, *values: int) -> str:
        return self.constant(values, np.int64)

    def norm(self, x: str, name: str) -> str:
        gain, bias = (self.constant(self.weights.vector(f"{name}.LayerNorm.{part}")) for part in ("weight", "bias"))
        return self.node("LayerNormalization", [x, gain, bias], epsilon=self.epsilon)

    def exact(self, x: str, name: str) -> str:
        bias = self.weights.vector(f"{name}.bias")
        return self.node("Gemm", [x, self.external(self.matrix(name)), self.constant(bias)], transB=1)

    def rounded(self, x: str, *names: str) -> list[str]:
        """The input is rotated first, which spreads its few huge channels over the rest."""
        matrices = []
        for name in names:
            exact = self.matrix(name)
            rotation = rotation_for(exact.shape[1])
            exact = (exact.reshape(-1, len(rotation)) @ rotation).reshape(exact.shape)
            scales = np.maximum(np.abs(exact).max(axis=1, keepdims=True), 1e-12) / 127
            integers = (np.rint(exact / scales) + 128).astype(np.uint8)
            matrices.append(Quantised(integers, scales, self.weights.vector(f"{name}.bias")))
        blocks = self.node("Reshape", [x, self.integers(-1, len(rotation))])
        turned = self.node("Reshape", [self.node("MatMul", [blocks, self.constant(rotation)]), self.node("Shape", [x])])
        products = self.by_rows(turned, matrices, twice=False)
        return [self.node("Add", [product, self.constant(bias)]) for product, bias in products]

    def by_distance(self, x: str, name: str, index: str) -> str:
        """Each token's score against the distance to each other token."""
        table = self.distances @ self.matrix(name).T + self.weights.vector(f"{name}.bias")
        table = table.reshape(len(table), self.heads, -1).transpose(1, 2, 0)
        in_use = self.node("Slice", [self.external(table), "nearest", "farthest", self.integers(2)])
        return self.node("GatherElements", [self.node("MatMul", [x, in_use]), index], axis=2)

    def attention(self, x: str, at: str) -> str:
        names, size = [f"{at}.{part}_proj" for part in ("query", "key", "value")], self.hidden // self.heads
        query, key, value = (
            self.node("Transpose", [self.node("Reshape", [part, self.integers(-1, self.heads, size)])], perm=[1, 0, 2])
            for part in self.rounded(x, *names)
        )
        terms = [
            self.node("MatMul", [query, self.node("Transpose", [key], perm=[0, 2, 1])]),
            self.by_distance(query, names[1], "ahead"),
            self.node("Transpose", [self.by_distance(key, names[0], "behind")], perm=[0, 2, 1]),
        ]
        shares = self.node("Softmax", [self.node("Mul", [self.node("Sum", terms), self.constant((3 * size) ** -0.5)])])
        attended = self.node("Transpose", [self.node("MatMul", [shares, value])], perm=[1, 0, 2])
        return self.node("Reshape", [attended, self.integers(-1, self.hidden)])

    def layer(self, x: str, at: str, *, last: bool) -> str:
        attended = self.attention(x, f"{at}.attention.self")
        if last:  # the classifier reads the first token alone
            x, attended = (self.node("Gather", [rows, self.integers(0)]) for rows in (x, attended))
        update = self.rounded(attended, f"{at}.attention.output.dense")
        x = self.norm(self.node("Add", [x, *update]), f"{at}.attention.output")
        wide = self.node("Gelu", self.rounded(x, f"{at}.intermediate.dense"))
        return self.norm(self.node("Add", [x, *self.rounded(wide, f"{at}.output.dense")]), f"{at}.output")


def convert(config: dict[str, Any], weights: Weights, target: Path, on_share: Callable[[float], None]) -> None:
    """Writes model.onnx, weights.bin and embeddings.npy into target."""
    table = weights.chunks("deberta.embeddings.word_embeddings.weight")
    np.save(target / "embeddings.npy", np.concatenate([chunk.astype(np.float16) for chunk in table]))
    layers, value = config["num_hidden_layers"], helper.make_tensor_value_info
    with (target / "weights.bin").open("wb") as data:
        graph = _Encoder(config, weights, data)
        graph.node("Transpose", ["ahead"], ["behind"], perm=[0, 2, 1])
        x = graph.norm("embedded", "deberta.embeddings")
        for i in range(layers):
            on_share(i / layers)
            x = graph.layer(x, f"deberta.encoder.layer.{i}", last=i == layers - 1)
        pooled = graph.node("Gelu", [graph.exact(x, "pooler.dense")])
        graph.node("Identity", [graph.exact(pooled, "classifier")], ["logits"])
    inputs = [
        value("embedded", TensorProto.FLOAT, ["tokens", graph.hidden]),
        value("ahead", TensorProto.INT64, [graph.heads, "tokens", "tokens"]),  # each pair's distance, past `nearest`
        value("nearest", TensorProto.INT64, [1]),
        value("farthest", TensorProto.INT64, [1]),
    ]
    model = graph.finished("encoder", inputs, [value("logits", TensorProto.FLOAT, None)])
    (target / "model.onnx").write_bytes(model.SerializeToString())
