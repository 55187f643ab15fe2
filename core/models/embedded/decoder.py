"""Runs the graph over a batch of rows, each with its attention cache bound in place."""

import math
import mmap
from pathlib import Path

import numpy as np
import onnxruntime as ort

from .architecture import Architecture
from .weights import Floats

ROWS = 8  # the usual batch
MOST_ROWS = 32  # a little faster a token, for those who have the memory and ask with --concurrency
_FIRST_CAPACITY = 512  # a system refuses a map that is larger than its memory, though little of it is written
_PROMPT_PASSES = 2  # the second makes up for the rounding of the inputs that matter most


class Decoder:
    def __init__(self, shape: Architecture, folder: Path, threads: int = 0) -> None:
        options = ort.SessionOptions()
        options.intra_op_num_threads = threads
        # Spinning threads starve the app, and each other, on a machine with few cores.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self.shape = shape
        self._session = ort.InferenceSession(folder / "model.onnx", options, providers=["CPUExecutionProvider"])
        self._takes_passes = any(one.name == "passes" for one in self._session.get_inputs())  # older graphs do not
        self._embeddings = np.load(folder / "embeddings.npy", mmap_mode="r")
        self._names = [f"{part}.{i}" for i in range(shape.layers) for part in ("key", "value")]
        self.opening: tuple[list[int], Floats] | None = None  # the template's first tokens, and their exact cache
        if (folder / "opening.npz").exists():  # a model that an earlier release converted has none
            with np.load(folder / "opening.npz") as stored:
                self.opening = stored["tokens"].tolist(), stored["state"]
        self.release()

    def _allocate(self, rows: int, capacity: int) -> Floats:
        # An anonymous map takes memory only where it is written; numpy's own would take huge pages.
        dims = (len(self._names), rows, self.shape.kv_heads, capacity, self.shape.head_size)
        try:
            return np.frombuffer(mmap.mmap(-1, 4 * math.prod(dims)), np.float32).reshape(dims)
        except OSError:
            raise MemoryError(
                f"there is no memory for {rows} replies of {capacity:,} tokens at once. "
                "Lower --concurrency or --reply-tokens."
            ) from None

    def release(self) -> None:
        """Gives back the memory of every row."""
        self._cache = self._allocate(ROWS, min(_FIRST_CAPACITY, self.shape.context))

    @property
    def rows(self) -> int:
        return int(self._cache.shape[1])

    def reserve(self, rows: int, length: int, in_use: list[int]) -> None:
        """Makes room, keeping the first rows up to the lengths in use."""
        capacity = self._cache.shape[3]
        if length > capacity or rows > self.rows:
            capacity = min(2 * length, self.shape.context) if length > capacity else capacity
            rows = max(self.rows, ROWS * math.ceil(rows / ROWS))
            old, self._cache = self._cache, self._allocate(rows, capacity)
            for row, used in enumerate(in_use):
                self.restore(row, old[:, row, :, :used])

    def state(self, row: int, length: int) -> Floats:
        """A view of a row's cache: layers, heads, positions, values."""
        return self._cache[:, row, :, :length]

    def restore(self, row: int, state: Floats) -> None:
        self._cache[:, row, :, : state.shape[2]] = state

    def prefill(self, row: int, start: int, tokens: list[int]) -> Floats:
        """Feeds one row a prompt from position start, and returns the logits after the last token."""
        logits: Floats = self._run(row, [tokens], [start + len(tokens)], 1, _PROMPT_PASSES)[0, 0]
        return logits

    def read(self, row: int, start: int, tokens: list[int]) -> Floats:
        """As `prefill`, but in one pass, and with the logits after every token."""
        logits: Floats = self._run(row, [tokens], [start + len(tokens)], len(tokens))[0]
        return logits

    def step(self, tokens: list[int], lengths: list[int]) -> Floats:
        """Feeds one token to each of the first rows. A length counts that token."""
        return self._run(0, [[token] for token in tokens], lengths, 1)[:, 0]

    def _run(self, first_row: int, tokens: list[list[int]], lengths: list[int], wanted: int, passes: int = 1) -> Floats:
        binding = self._session.io_binding()
        inputs = {
            "embedded": self._embeddings[np.array(tokens)].astype(np.float32) * self.shape.embedding_multiplier,
            "last_index": np.array(lengths, np.int32) - 1,
            "total_length": np.array(max(lengths), np.int32),
            "wanted": np.arange(len(tokens[0]) - wanted, len(tokens[0]), dtype=np.int64),
        }
        if self._takes_passes:
            inputs["passes"] = np.arange(passes, dtype=np.float32).reshape(-1, 1, 1, 1)
        for name, value in inputs.items():
            binding.bind_cpu_input(name, value)
        binding.bind_output("logits")
        for name, layer in zip(self._names, self._cache, strict=True):
            rows = layer[first_row : first_row + len(tokens)]
            place = ("cpu", 0, np.float32, rows.shape, rows.ctypes.data)
            binding.bind_input(f"past_{name}", *place)
            binding.bind_output(name, *place)
        self._session.run_with_iobinding(binding)
        logits: Floats = binding.get_outputs()[0].numpy().copy()
        return logits
