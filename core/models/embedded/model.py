"""The embedded model, behind the interface that every model has."""

import json
import threading
import time
from collections.abc import Callable

import numpy as np

from ...records import Exchange, Finish
from ...settings import Settings
from ..base import Capabilities, ModelError, Piece, Request, follow
from .architecture import read_architecture
from .chat import Chat
from .decoder import ROWS, Decoder
from .install import folder_of
from .scheduler import Scheduler, Sequence


class EmbeddedModel:
    """Loads its weights at the first call. Calls from several threads are decoded as one batch."""

    capabilities = Capabilities(concurrency=ROWS, max_tokens=1024, stops_early=True)

    def __init__(self, source: str) -> None:
        self.name = f"local:{source}"
        self._folder = folder_of(source)
        self._shape = read_architecture(source, json.loads((self._folder / "config.json").read_bytes()))
        self._chat = Chat(source, self._folder)
        self._scheduler: Scheduler | None = None
        self._loading = threading.Lock()

    def _load(self) -> Scheduler:
        with self._loading:
            if self._scheduler is None:
                try:
                    decoder = Decoder(self._shape, self._folder, Settings().threads)
                except Exception as error:  # onnxruntime's errors share no base class
                    raise ModelError(
                        "not_found",
                        f"{self.name} did not load ({error}). Free some memory, or delete {self._folder} "
                        "and install it again.",
                    ) from None
                self._scheduler = Scheduler(decoder, self._chat)
            return self._scheduler

    def stream(self, request: Request, on_piece: Callable[[Piece], None] | None = None) -> Exchange:
        prompt = self._chat.encode(request.prompt)
        limit = min(request.max_tokens or self.capabilities.max_tokens, self._shape.context - len(prompt))
        if limit < 1:
            raise ModelError(
                "refused",
                f"The prompt has {len(prompt):,} tokens and {self.name} takes {self._shape.context:,}. Shorten it.",
            )
        scheduler = self._load()
        sequence = Sequence(request, prompt, limit, np.random.default_rng(request.seed))
        began = time.monotonic()
        scheduler.submit(sequence)
        try:
            finish: Finish = follow(sequence.events, request.stop, on_piece)
        finally:
            sequence.abandoned = True
        sampled = {"seed": request.seed} if request.temperature else {}
        return Exchange(
            prompt=request.prompt,
            response=sequence.text,
            finish=finish,
            sent={"temperature": request.temperature, "max_tokens": limit, **sampled},
            tokens_in=len(prompt),
            tokens_out=len(sequence.tokens),
            seconds=round(time.monotonic() - began, 2),
        )
