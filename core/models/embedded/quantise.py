"""A matrix as 8-bit integers: with one scale for each output, which the CPU multiplies fastest, or in finer blocks.

One scale a row would be far too coarse for a few channels that are hundreds of times the rest. So the input is
first centred, evened out against the weights (SmoothQuant: Xiao et al. 2023) and rotated (QuaRot: Ashkboos et al.
2024), and the weights get the inverse. None of the three changes the exact product.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from math import gcd

import numpy as np
from numpy.typing import NDArray

from .weights import Floats

_WIDEST_ROTATION = 128
_DIRECTIONS, _RUN, _DAMPING = 160, 128, 1e-4


@dataclass(frozen=True)
class Balance:
    """What is done to an input before it is rounded: subtract the mean, multiply by the gain, rotate in blocks."""

    mean: Floats
    gain: Floats
    rotation: Floats
    steering: list[tuple[slice, Floats, Floats]]


@dataclass(frozen=True)
class Quantised:
    integers: NDArray[np.uint8]  # outputs × inputs, about 128. Signed bytes would overflow the AVX2 kernel
    scales: Floats  # outputs × blocks
    bias: Floats  # the exact product with the mean


def rotation_for(width: int) -> Floats:
    """A Hadamard matrix whose size divides the width."""
    matrix = np.ones((1, 1), np.float32)
    while len(matrix) < gcd(width, _WIDEST_ROTATION):
        matrix = np.block([[matrix, matrix], [matrix, -matrix]])
    rotation: Floats = (matrix / np.sqrt(len(matrix))).astype(np.float32)
    return rotation


def _rotated(rows: Floats, rotation: Floats) -> Floats:
    return (rows.reshape(-1, len(rotation)) @ rotation).reshape(rows.shape)


def _steering(inputs: Floats) -> list[tuple[slice, Floats, Floats]]:
    """For each run of columns: the inputs' main directions there, and its share in undoing an error along them."""
    _, vectors = np.linalg.eigh(inputs @ inputs.T)
    main = vectors[:, -_DIRECTIONS:].T @ inputs
    left = np.eye(len(main), dtype=np.float32) * (_DAMPING * float((inputs**2).sum()) + 1e-12)
    runs = []
    for start in reversed(range(0, inputs.shape[1], _RUN)):
        part = main[:, start : start + _RUN]
        left += part @ part.T
        runs.append((slice(start, start + _RUN), part, np.linalg.solve(left, part)))
    return runs[::-1]


def balance(sample: Floats, chunks: Iterable[Floats]) -> Balance:
    """From a sample of inputs, and the rows of every matrix that takes them."""
    spread = sample.std(axis=0)
    weight = np.sqrt(sum(np.einsum("ij,ij->j", chunk, chunk) for chunk in chunks))
    # A channel that the sample never wakes may be awake on other text.
    spread, weight = (np.maximum(values, max(float(np.median(values)) / 2, 1e-12)) for values in (spread, weight))
    gain = np.sqrt(weight / spread)
    mean, gain, rotation = sample.mean(axis=0), (gain / np.median(gain)).astype(np.float32), rotation_for(len(gain))
    return Balance(mean, gain, rotation, _steering(_rotated((sample - mean) * gain, rotation)))


def quantise(chunks: Iterable[Floats], inputs: Balance, block: int | None = None) -> Quantised:
    """Rounds a run of columns at a time, and has the later ones undo the error so far (GPTQ: Frantar et al. 2023)."""
    integers, scales, biases = [], [], []
    for chunk in chunks:
        exact = _rotated(chunk / inputs.gain, inputs.rotation)
        size = block or exact.shape[1]
        scale = np.maximum(np.abs(exact).reshape(len(exact), -1, size).max(axis=2), 1e-12) / 127
        steps = np.repeat(scale, size, axis=1) if block else np.broadcast_to(scale, exact.shape)
        rounded = np.empty(exact.shape, np.uint8)
        error = np.zeros((len(exact), len(inputs.steering[0][1])), np.float32)
        for columns, directions, share in inputs.steering:
            whole = np.rint((exact[:, columns] - error @ share) / steps[:, columns]).clip(-128, 127)
            error += (whole * steps[:, columns] - exact[:, columns]) @ directions.T
            rounded[:, columns] = whole + 128
        integers.append(rounded)
        scales.append(scale)
        biases.append(chunk @ inputs.mean)
    return Quantised(np.concatenate(integers), np.concatenate(scales), np.concatenate(biases))
