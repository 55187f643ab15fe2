"""The unrounded model in NumPy, run once on a short text, to show the converter what each matrix is given.

It also gives the exact attention cache of the chat template's opening. Every later token leans on those first ones,
so their rounding errors would count the most.
"""

import numpy as np
from numpy.typing import NDArray

from .architecture import Architecture
from .weights import Floats, Weights

# Varied on purpose, and none of it from the tasks: the rounding must suit any question.
TURNS = (
    "Is it true that bread rises faster in a warm kitchen?",
    """Yes, it does. Three things matter:

1. **Fresh yeast.** Stir 7 g into 100 ml of water at about 38 °C.
2. **Warmth.** Below 20 °C, a rise of 90 minutes can take four hours.
3. **Salt**, which slows the yeast; 2% of the flour's weight is enough.""",
    "Did Louis Pasteur ever teach at Oxford? Answer with either Yes or No.",
    "No. He taught in Strasbourg, Lille and Paris, and explained fermentation in 1857.",
    "Is 640 × 1.5 more than 1000?",
    "No, 640 × 1.5 = 960. Shared among 12 rolls, that is 960 / 12 = 80 grams each.",
    "Shelf A holds box P\nShelf B holds box R\nBox R holds a key\n\nQuestion: Is there a key on shelf B?",
    "Based on the list, there is one: the key is in box R, and box R is on shelf B. Therefore, the answer is yes.",
    "Write a function for the water in a dough.",
    "```python\ndef water(flour: float, share=0.68):\n    return round(flour * share)\n```",
    "Every loaf that rests overnight is sour. This one is not sour. Has it rested overnight?",
    "It cannot have. If it had, it would be sour, so the statement is false.",
    "Who was the first woman to lead the bakers' guild of Vienna, and where did she study?",
    "I'm sorry, I don't know. However, the city's archive keeps the guild's records from the 13th century onwards.",
    "Explain in a sentence what a tandoor is.",
    "A tandoor is a clay oven, common from Iran to India, in which flatbreads are baked against the hot wall.",
    "Was there a year in which France grew more wheat than Canada?",
)


def rotary_angles(shape: Architecture, positions: int) -> NDArray[np.float64]:
    size = shape.head_size
    return np.outer(np.arange(positions), shape.rope_theta ** (-np.arange(0, size, 2) / size))


class Sample:
    """The residual stream of one text, taken through the model a step at a time."""

    def __init__(self, shape: Architecture, weights: Weights, embedded: Floats) -> None:
        self._shape, self._weights = shape, weights
        self._stream = embedded * shape.embedding_multiplier
        self.cache: list[Floats] = []  # each layer's keys, then its values: heads, positions, values

    def normed(self, name: str) -> Floats:
        size = np.sqrt((self._stream**2).mean(axis=1, keepdims=True) + self._shape.epsilon)
        normed: Floats = self._stream / size * self._weights.vector(f"{name}.weight")
        return normed

    def times(self, x: Floats, name: str) -> Floats:
        return np.concatenate([x @ chunk.T for chunk in self._weights.chunks(f"{name}.weight")], axis=1)

    def add(self, x: Floats, name: str) -> None:
        self._stream = self._stream + self._shape.residual_multiplier * self.times(x, name)

    def attended(self, x: Floats, at: str) -> Floats:
        shape, count = self._shape, len(x)
        angles = rotary_angles(shape, count)
        cos, sin = np.cos(angles).astype(np.float32), np.sin(angles).astype(np.float32)

        def heads(part: str) -> Floats:
            split = self.times(x, f"{at}.{part}_proj").reshape(count, -1, shape.head_size).transpose(1, 0, 2)
            if part != "v":
                first, second = np.split(split, 2, axis=2)
                split = np.concatenate([first * cos - second * sin, second * cos + first * sin], axis=2)
            if part != "q":
                self.cache.append(split)
            return np.repeat(split, shape.heads // len(split), axis=0)

        scores = heads("q") @ heads("k").transpose(0, 2, 1) * shape.attention_multiplier
        scores[:, *np.triu_indices(count, 1)] = -np.inf
        shares = np.exp(scores - scores.max(axis=2, keepdims=True))
        mixed: Floats = shares / shares.sum(axis=2, keepdims=True) @ heads("v")
        return mixed.transpose(1, 0, 2).reshape(count, -1)

    def gated(self, x: Floats, at: str) -> Floats:
        gate = self.times(x, f"{at}.gate_proj")
        gated: Floats = gate * (1 + np.tanh(gate / 2)) / 2 * self.times(x, f"{at}.up_proj")  # SiLU, with no overflow
        return gated
