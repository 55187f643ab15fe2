"""Greedy replies that the conditions on one question share, so that each is paid for once."""

import threading
from collections import defaultdict
from collections.abc import Callable

from ..records import Exchange, Trial
from ..request import Request

_Key = tuple[str, int, str, str | None, str | None]  # model, repeat, prompt, effort, system prompt
_IN_KEY = {"effort", "system", "thinking_with_system"}


class ReplyCache:
    def __init__(self) -> None:
        self._replies: dict[_Key, Exchange] = {}
        self._turns: defaultdict[_Key, threading.Lock] = defaultdict(threading.Lock)
        self._lock = threading.Lock()

    def learn(self, trial: Trial) -> None:
        """Takes a trial's probes, and its reply if that is a plain one: mitigations start from those words."""
        for asked in trial.asked:
            self._replies[trial.verifier or trial.model, trial.repeat, asked.prompt, None, None] = asked
        if trial.answered and trial.style == "direct" and not trial.temperature:
            key = trial.model, trial.repeat, trial.prompt, trial.effort, trial.system
            self._replies[key] = Exchange.model_validate(dict(trial))

    def reply(self, model: str, repeat: int, request: Request, call: Callable[[], Exchange]) -> Exchange:
        if request.temperature or request.history or set(request.needs) - _IN_KEY:
            return call()
        key = model, repeat, request.prompt, request.effort, request.system
        with self._lock:
            turn = self._turns[key]
        with turn:  # a second asker waits for the first
            if key not in self._replies:
                self._replies[key] = call()
            return self._replies[key]
