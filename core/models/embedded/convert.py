"""Builds the ONNX graph, with 8-bit weights kept as external data."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import BinaryIO, Literal

import numpy as np
import onnx
from onnx import TensorProto, helper

from . import calibration
from .architecture import Architecture
from .chat import Chat
from .graph import MICROSOFT, Graph
from .quantise import Balance, Quantised, balance, quantise
from .weights import Floats, Weights

_BLOCK = 32

Rounding = Literal["rows", "rows twice", "blocks"]


class _Graph(Graph):
    def __init__(self, shape: Architecture, weights: Weights, data: BinaryIO, sample: calibration.Sample) -> None:
        super().__init__(data)
        self.shape, self.weights, self.sample = shape, weights, sample

    def norm(self, x: str, name: str) -> str:
        gain = self.constant(self.weights.vector(f"{name}.weight"))
        return self.node("SimplifiedLayerNormalization", [x, gain], epsilon=self.shape.epsilon, axis=-1)

    def rows(self, names: list[str]) -> Iterator[Floats]:
        return chain.from_iterable(self.weights.chunks(f"{name}.weight") for name in names)

    def balanced(self, x: str, inputs: Balance) -> str:
        even = self.node("Mul", [self.node("Sub", [x, self.constant(inputs.mean)]), self.constant(inputs.gain)])
        blocks = self.node("Reshape", [even, self.constant([-1, len(inputs.rotation)], np.int64)])
        turned = self.node("MatMul", [blocks, self.constant(inputs.rotation)])
        return self.node("Reshape", [turned, self.node("Shape", [x])])

    def by_blocks(self, x: str, matrices: Iterable[Quantised]) -> Iterator[tuple[str, Floats]]:
        """The kernel rounds the input too, in the same blocks."""
        for matrix in matrices:
            outputs, width = matrix.integers.shape
            operands = [x, self.external(matrix.integers.reshape(outputs, -1, _BLOCK)), self.external(matrix.scales)]
            form = {"K": width, "N": outputs, "bits": 8, "block_size": _BLOCK, "accuracy_level": 4}
            yield self.node("MatMulNBits", operands, domain=MICROSOFT, **form), matrix.bias

    def linear(self, x: str, seen: Floats, *stacks: list[str], how: Rounding, multiplier: float = 1.0) -> list[str]:
        """One product for each stack of matrices. `seen` is what x was on the calibration text."""
        # The first tokens are attention sinks, with values unlike any others.
        usual = seen[np.linalg.norm(seen, axis=1) < 8 * np.median(np.linalg.norm(seen, axis=1))][1:]
        inputs = balance(usual, self.rows([name for stack in stacks for name in stack]))
        block = _BLOCK if how == "blocks" and seen.shape[1] % _BLOCK == 0 else None
        matrices = (quantise((rows * multiplier for rows in self.rows(stack)), inputs, block) for stack in stacks)
        x = self.balanced(x, inputs)
        products = self.by_blocks(x, matrices) if block else self.by_rows(x, matrices, twice=how == "rows twice")
        return [self.node("Add", [product, self.constant(bias)]) for product, bias in products]

    def rounding(self, layer: int, early: Rounding = "blocks") -> Rounding:
        """About five sixths of the variance that rounding adds to Granite's answer comes from its first half.

        Blocks are finer and slower. So only those layers get them, and gate and up, the largest matrices, get a second
        pass over the prompt instead.
        """
        return early if 2 * layer < self.shape.layers else "rows"

    def attention(self, x: str, i: int) -> str:
        shape, at, norm = self.shape, f"model.layers.{i}.self_attn", f"model.layers.{i}.input_layernorm"
        seen = self.sample.normed(norm)
        (qkv,) = self.linear(self.norm(x, norm), seen, [f"{at}.{part}_proj" for part in "qkv"], how=self.rounding(i))
        attended = self.node(
            "GroupQueryAttention",
            [qkv, "", "", f"past_key.{i}", f"past_value.{i}", "last_index", "total_length", "cos", "sin"],
            [f"attended.{i}", f"key.{i}", f"value.{i}"],
            domain=MICROSOFT,
            num_heads=shape.heads,
            kv_num_heads=shape.kv_heads,
            scale=shape.attention_multiplier,
            do_rotary=1,
        )
        return self.residual(x, attended, self.sample.attended(seen, at), f"{at}.o_proj", i)

    def mlp(self, x: str, i: int) -> str:
        at, norm = f"model.layers.{i}.mlp", f"model.layers.{i}.post_attention_layernorm"
        seen, how = self.sample.normed(norm), self.rounding(i, "rows twice")
        gate, up = self.linear(self.norm(x, norm), seen, [f"{at}.gate_proj"], [f"{at}.up_proj"], how=how)
        gate = self.node("QuickGelu", [gate], domain=MICROSOFT, alpha=1.0)  # which at 1 is SiLU
        return self.residual(x, self.node("Mul", [gate, up]), self.sample.gated(seen, at), f"{at}.down_proj", i)

    def residual(self, x: str, update: str, seen: Floats, name: str, i: int) -> str:
        self.sample.add(seen, name)
        multiplier = self.shape.residual_multiplier
        return self.node("Add", [x, *self.linear(update, seen, [name], how=self.rounding(i), multiplier=multiplier)])

    def head(self, x: str) -> None:
        x = self.norm(self.node("Gather", [x, "wanted"], axis=1), "model.norm")
        names = ["model.embed_tokens" if self.shape.tied else "lm_head"]
        logits = self.linear(
            x, self.sample.normed("model.norm"), names, how="rows", multiplier=1 / self.shape.logits_scaling
        )
        self.node("Identity", logits, ["logits"])

    def shared_constants(self) -> None:
        angles = calibration.rotary_angles(self.shape, self.shape.context)
        self.constant(np.cos(angles), name="cos")
        self.constant(np.sin(angles), name="sin")
        # What the first pass leaves is at most half a step, and 254 of those fill the range again.
        self.node("Pow", [self.constant(254), "passes"], ["zoom"])

    def model(self) -> onnx.ModelProto:
        shape, value = self.shape, helper.make_tensor_value_info
        inputs = [
            value("embedded", TensorProto.FLOAT, ["batch", "tokens", shape.hidden]),
            value("last_index", TensorProto.INT32, ["batch"]),
            value("total_length", TensorProto.INT32, []),
            value("wanted", TensorProto.INT64, ["wanted_count"]),
            value("passes", TensorProto.FLOAT, ["pass_count", 1, 1, 1]),  # 0, or 0 and 1
        ]
        outputs = [value("logits", TensorProto.FLOAT, None)]
        cache: list[str | int] = ["batch", shape.kv_heads, "capacity", shape.head_size]
        for i in range(shape.layers):
            for part in "key", "value":
                inputs.append(value(f"past_{part}.{i}", TensorProto.FLOAT, cache))
                outputs.append(value(f"{part}.{i}", TensorProto.FLOAT, cache))
        return self.finished("decoder", inputs, outputs)


def convert(shape: Architecture, weights: Weights, chat: Chat, target: Path, on_layer: Callable[[int], None]) -> None:
    """Writes model.onnx, weights.bin, embeddings.npy and opening.npz into target."""
    # Looked up outside the graph from a mapped file, so only the rows in use take memory.
    table = np.concatenate([chunk.astype(np.float16) for chunk in weights.chunks("model.embed_tokens.weight")])
    np.save(target / "embeddings.npy", table)
    tokens = chat.encode(*calibration.TURNS)[: shape.context]
    sample = calibration.Sample(shape, weights, table[tokens].astype(np.float32))
    with (target / "weights.bin").open("wb") as data:
        graph = _Graph(shape, weights, data, sample)
        graph.shared_constants()
        x = "embedded"
        for i in range(shape.layers):
            on_layer(i)
            x = graph.mlp(graph.attention(x, i), i)
        graph.head(x)
    opening = chat.opening
    np.savez(target / "opening.npz", tokens=opening, state=np.stack(sample.cache)[:, :, : len(opening)])
    (target / "model.onnx").write_bytes(graph.model().SerializeToString())
