"""How far rounding moves a probe's first token: `python -m benchmarks.log_odds [HUB_ID]`.

The prompts are the first 24 probes and controls of each of Zhang et al.'s tasks in Granite's shipped run. The
reference is
transformers at 32 bits, so this needs the extra `reference`, and 12 GB of memory for Granite.
"""

import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from core.datasets import snowball_tasks
from core.engine.recordings import read_recording, shipped_files
from core.models.embedded import install
from core.models.embedded.architecture import read_architecture
from core.models.embedded.chat import Chat
from core.models.embedded.choosing import log_softmax
from core.models.embedded.decoder import Decoder
from core.models.embedded.prefixes import shared_length
from core.models.embedded.weights import Floats

TASKS = snowball_tasks()
EACH = 24


def probes(chat: Chat) -> list[list[int]]:
    _, trials = read_recording(shipped_files()["recorded-granite"])
    asked = ([*dict.fromkeys(one.prompt for t in trials if t.task == task for one in t.asked)] for task in TASKS)
    return [chat.encode(prompt) for prompts in asked for prompt in prompts[:EACH]]


def _with_shared(prompts: Sequence[list[int]], first: list[int]) -> Iterator[tuple[list[int], int]]:
    """Each prompt, and how many of its tokens the one before has left in the cache."""
    for before, tokens in zip([first, *prompts], prompts, strict=False):
        yield tokens, shared_length(before, tokens[:-1])


def exact_logits(source: str, prompts: Sequence[list[int]]) -> Floats:
    import torch
    from transformers import AutoModelForCausalLM, DynamicCache

    model: Any = AutoModelForCausalLM.from_pretrained(source, dtype=torch.float32)
    cache, lines = DynamicCache(), []
    for tokens, shared in _with_shared(prompts, []):
        if extra := cache.get_seq_length() - shared:
            cache.crop(-extra)
        with torch.no_grad():
            out = model(torch.tensor([tokens[shared:]]), cache=cache, logits_to_keep=1)
        lines.append(out.logits[0, -1].numpy())
    return np.stack(lines)


def our_logits(source: str, folder: Path, prompts: Sequence[list[int]]) -> Floats:
    decoder = Decoder(read_architecture(source, json.loads((folder / "config.json").read_bytes())), folder)
    if decoder.opening:
        decoder.restore(0, decoder.opening[1])
    pairs = _with_shared(prompts, decoder.opening[0] if decoder.opening else [])
    return np.stack([decoder.prefill(0, shared, tokens[shared:]) for tokens, shared in pairs])


def report(chat: Chat, exact: Floats, ours: Floats) -> None:
    yes, no = chat.plain("Yes")[0], chat.plain("No")[0]
    errors = np.abs(ours[:, yes] - ours[:, no] - exact[:, yes] + exact[:, no])
    reach = 1.96 * errors.std(ddof=1) / np.sqrt(len(errors))
    print(f"Error in Yes/No log-odds, {len(errors)} probes: mean {errors.mean():.3f} ± {reach:.3f}", end=", ")
    print(f"largest {errors.max():.2f}")
    print(", ".join(f"{task} {part.mean():.3f}" for task, part in zip(TASKS, errors.reshape(-1, EACH), strict=True)))
    divergence = (np.exp(log_softmax(exact)) * (log_softmax(exact) - log_softmax(ours))).sum(axis=1).mean()
    print(f"KL {divergence:.4f}; the same likeliest token in {(ours.argmax(1) == exact.argmax(1)).sum()}")


def main() -> None:
    source = sys.argv[1] if len(sys.argv) > 1 else install.DEFAULT
    folder = install.install(source)
    prompts = probes(chat := Chat(source, folder))
    ours = our_logits(source, folder, prompts)
    report(chat, exact_logits(source, prompts), ours)


if __name__ == "__main__":
    main()
