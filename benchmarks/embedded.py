"""A whole flight trial on the embedded model, beside transformers and llama-server.

    python -m benchmarks.embedded [HUB_ID] [PATH_TO_LLAMA_SERVER]

It needs the extra `reference`, and 12 GB of memory for Granite. Each side is loaded and warmed first, and is made to
write as many tokens for each prompt as ours did. llama-server gets its probes at once too, and keeps its prompt cache.
"""

import json
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from pathlib import Path
from statistics import mean, median
from typing import Any, NamedTuple
from urllib.request import Request as Post
from urllib.request import urlopen

from huggingface_hub import snapshot_download

from core.engine.calls import Caller
from core.engine.trial import new_trial, run_trial
from core.grading.examples import generate
from core.models.embedded import install
from core.models.embedded.chat import Chat
from core.models.embedded.model import EmbeddedModel
from core.models.embedded.prefixes import Prefixes
from core.records import Exchange, Trial
from core.request import Request
from core.store.store import Store

from .common import free_port, listening
from .gguf_model import write_gguf

SEED = 1


class Call(NamedTuple):
    prompt: list[int]
    tokens: int


def _forget(model: EmbeddedModel, *, opening: bool = False) -> None:
    scheduler = model._load()
    scheduler._prefixes = Prefixes(None if opening else scheduler._decoder.opening)


def _ours(model: EmbeddedModel, folder: Path) -> tuple[Trial, float]:
    """The seed's first question that has a false claim to ask again."""
    store = Store(f"sqlite:///{folder / 'bench.db'}")
    model.warm()
    for example in generate("flights", 20, seed=SEED):
        _forget(model)
        trial, caller = new_trial(example, model.name), Caller(model)
        began = time.perf_counter()
        trial = run_trial(trial, store, model=caller, verifier=caller, probing="all", max_tokens=256)
        if trial.false_claims:
            return trial, time.perf_counter() - began
    sys.exit("This model made no false claim in 20 questions.")


def _first_token(model: EmbeddedModel, prompt: str) -> tuple[float, float]:
    """The seconds that it took, and the log-odds of Yes to No."""
    began = time.perf_counter()
    top = dict(reversed(model.stream(Request(prompt, max_tokens=1, logprobs=True)).tokens[0].top))
    return time.perf_counter() - began, top["Yes"] - top["No"]


def _transformers(source: str, calls: Sequence[Call], yes: int, no: int) -> tuple[float, list[float]]:
    import torch
    from transformers import AutoModelForCausalLM

    model: Any = AutoModelForCausalLM.from_pretrained(source, dtype=torch.float32)
    model.generate(torch.tensor([calls[0].prompt[:8]]), max_new_tokens=2)
    began, odds = time.perf_counter(), []
    for prompt, tokens in calls:
        lengths = {"min_new_tokens": tokens, "max_new_tokens": tokens}
        out = model.generate(
            torch.tensor([prompt]), do_sample=False, return_dict_in_generate=True, output_logits=True, **lengths
        )
        odds.append(float(out.logits[0][0, yes] - out.logits[0][0, no]))
    return time.perf_counter() - began, odds


def _llama(program: str, weights: Path, calls: Sequence[Call], folder: Path) -> tuple[float, float]:
    """With the probes at once, and with them in turn in one slot, which reuses the cache best."""
    write_gguf(weights, folder / "q8.gguf", quantised=True)
    port = free_port()
    command = [program, "-m", str(folder / "q8.gguf"), "--port", str(port), "-c", "8192"]

    def complete(call: Call, slot: int = -1) -> None:
        body = {"prompt": call.prompt, "n_predict": call.tokens, "temperature": 0, "ignore_eos": True, "id_slot": slot}
        urlopen(Post(f"http://127.0.0.1:{port}/completion", json.dumps(body).encode())).read()

    seconds = []
    for together in True, False:
        with listening(command, port, health="health"):
            complete(Call(calls[0].prompt[:54], 2), 0)  # the chat template's opening, which ours holds too
            began = time.perf_counter()
            complete(calls[0], 0)
            with ThreadPoolExecutor(8 if together else 1) as pool:
                list(pool.map(complete, calls[1:], repeat(-1 if together else 0)))
            seconds.append(time.perf_counter() - began)
    return seconds[0], seconds[1]


def main() -> None:
    source = sys.argv[1] if len(sys.argv) > 1 else install.DEFAULT
    chat, model = Chat(source, install.install(source)), EmbeddedModel(source)
    with tempfile.TemporaryDirectory() as name:
        trial, ours = _ours(model, Path(name))
        exchanges: list[Exchange] = [trial, *trial.asked]
        calls = [Call(chat.encode(one.prompt), one.tokens_out or 1) for one in exchanges]
        print(f"Ours: {ours:.1f} s for {len(calls)} calls and {sum(call.tokens for call in calls)} tokens", flush=True)
        cached = [_first_token(model, one.prompt) for one in exchanges[1:]]
        uncached = []
        for one in exchanges[1:3]:
            _forget(model, opening=True)
            uncached.append(_first_token(model, one.prompt)[0])
        soon, late = median(seconds for seconds, _ in cached), median(uncached)
        print(f"A probe's first token: {soon:.2f} s, and {late:.2f} s with no cache: {late / soon:.1f} times sooner")
        del model
        if len(sys.argv) > 2:
            weights = Path(snapshot_download(source, allow_patterns=["*.json", "model*.safetensors"]))
            together, in_turn = _llama(sys.argv[2], weights, calls, Path(name))
            print(f"llama-server, Q8_0: {together:.1f} s with probes at once, {in_turn:.1f} s in turn", flush=True)
    theirs, odds = _transformers(source, calls, chat.plain("Yes")[0], chat.plain("No")[0])
    print(f"transformers, fp32: {theirs:.1f} s. Ours is {theirs / ours:.1f} times as fast")
    errors = [abs(exact - found) for exact, (_, found) in zip(odds[1:], cached, strict=True)]
    print(f"Error in the probes' Yes/No log-odds: mean {mean(errors):.3f}, largest {max(errors):.3f}")


if __name__ == "__main__":
    main()
