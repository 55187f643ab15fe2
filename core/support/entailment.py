"""A converted NLI model, running: does this passage entail this statement?"""

import json
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from ..settings import Settings


def _buckets(tokens: int, count: int, longest: int) -> NDArray[np.int64]:
    """The row of the table of distances for each pair of tokens: exact when near, and logarithmic when far."""
    distance, half = np.subtract.outer(np.arange(tokens), np.arange(tokens)), count // 2
    far = np.ceil(np.log(np.maximum(abs(distance), half) / half) / np.log((longest - 1) / half) * (half - 1)) + half
    rows = np.where(abs(distance) <= half, distance, far * np.sign(distance)) + count
    return np.asarray(rows.clip(0, 2 * count - 1), np.int64)


class Entailment:
    def __init__(self, folder: Path) -> None:
        self._config = json.loads((folder / "config.json").read_bytes())
        self._embeddings = np.load(folder / "embeddings.npy", mmap_mode="r")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a source is text
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(self._config["max_position_embeddings"])
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = Settings().threads
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(folder / "model.onnx", options, ["CPUExecutionProvider"])

    def logits(self, passage: str, statement: str) -> dict[str, float]:
        config = self._config
        passage, statement = (text.encode(errors="replace").decode() for text in (passage, statement))
        tokens = self._tokenizer.encode(passage, statement).ids
        rows = _buckets(len(tokens), config["position_buckets"], config["max_position_embeddings"])
        inputs = {
            "embedded": self._embeddings[tokens].astype(np.float32),
            "ahead": np.tile(rows - rows.min(), (config["num_attention_heads"], 1, 1)),
            "nearest": np.array([rows.min()]),
            "farthest": np.array([rows.max() + 1]),
        }
        logits = self._session.run(None, inputs)[0][0]
        return {label: float(logits[at]) for label, at in config["label2id"].items()}
