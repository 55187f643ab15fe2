"""Reads safetensors a few rows at a time. The `safetensors` package needs torch for bfloat16."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...errors import SnowlabError

Floats = NDArray[np.float32]
_STORED_AS = {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}
_ROWS_AT_ONCE = 512


class Weights:
    def __init__(self, files: list[Path]) -> None:
        self._index: dict[str, tuple[Path, int, str, list[int]]] = {}
        for path in files:
            try:
                self._read_header(path)
            except (ValueError, KeyError, TypeError) as error:
                raise SnowlabError(f"{path} is damaged ({error}). Delete it and download it again.") from None

    def _read_header(self, path: Path) -> None:
        size = path.stat().st_size
        with path.open("rb") as file:
            length = int.from_bytes(file.read(8), "little")
            header = json.loads(file.read(min(length, size, 100_000_000)))
        header.pop("__metadata__", None)
        for name, entry in header.items():
            start, end = (8 + length + offset for offset in entry["data_offsets"])
            if end > size:
                raise ValueError("it ends early")
            self._index[name] = (path, start, entry["dtype"], entry["shape"])

    def shape(self, name: str) -> list[int]:
        if name not in self._index:
            raise SnowlabError(f"The model's safetensors lack {name}. Check that every shard is in its folder.")
        return self._index[name][3]

    def chunks(self, name: str) -> Iterator[Floats]:
        """The tensor as float32, in runs of rows. A vector is one row."""
        shape = self.shape(name)
        path, start, dtype, _ = self._index[name]
        if dtype not in _STORED_AS:
            raise SnowlabError(f"{name} is stored as {dtype}. Use the maker's 16-bit or 32-bit weights.")
        rows, width = (1, *shape) if len(shape) == 1 else shape
        with path.open("rb") as file:
            file.seek(start)
            for first in range(0, rows, _ROWS_AT_ONCE):
                raw = np.fromfile(file, _STORED_AS[dtype], min(_ROWS_AT_ONCE, rows - first) * width)
                values = (raw.astype(np.uint32) << 16).view(np.float32) if dtype == "BF16" else raw
                yield values.astype(np.float32, copy=False).reshape(-1, width)

    def vector(self, name: str) -> Floats:
        return next(self.chunks(name)).reshape(-1)
