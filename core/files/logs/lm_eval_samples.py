"""The samples that lm-evaluation-harness writes under `--log_samples`. Each is written once for every filter."""

from typing import Any

from ..entries import GUESSED_CUT, Found, Note, first, seems_cut
from ..rows import Rejected
from .conversations import entry_for
from .messages import Message, prompt_messages

_USUAL_LIMIT = 256


class Samples:
    def __init__(self) -> None:
        self._filters: dict[int, Any] = {}  # under which each sample came first

    def entries(self, number: int, sample: dict[str, Any]) -> Found:
        yield Note("Read as lm-eval samples: the prompt in 'arguments' is the question, and 'resps' holds the replies.")
        same = hash(repr((sample["doc_id"], sample["arguments"], sample["resps"])))
        if self._filters.setdefault(same, sample.get("filter")) != sample.get("filter"):
            yield Note("Rows that repeat a sample under another filter, left out", 1)
            return
        requests = sample["arguments"]
        if isinstance(requests, dict):
            requests = [list(request.values()) for request in requests.values()]
        if not all(len(request) > 1 and isinstance(request[1], dict) for request in requests):
            yield Rejected(number, "it holds likelihoods and no reply. Run a task of the type generate_until.")
            return
        for (prompt, settings, *_), replies in zip(requests, sample["resps"], strict=True):
            if isinstance(prompt, list) and isinstance(prompt[0], str):  # a chat that went to an API
                prompt = prompt[0]
            limit = first(settings, "max_gen_toks", "max_new_tokens", "max_tokens") or _USUAL_LIMIT
            temperature = 0 if settings.get("do_sample") is False else settings.get("temperature")
            for text in replies if isinstance(replies, list) else [replies]:
                if cut := seems_cut(text, limit):
                    yield GUESSED_CUT
                reply = Message("assistant", text, ended="length" if cut else None)
                yield entry_for(number, prompt_messages(prompt), reply, None, temperature)
