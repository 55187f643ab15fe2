"""Greedy replies that the conditions on one question share, so that each is paid for once."""

import threading
from collections import defaultdict
from collections.abc import Callable

from ..records import Exchange, Trial
from ..request import Request

_Key = tuple[str, int, str]  # model, repeat, prompt


class ReplyCache:
    def __init__(self) -> None:
        self._replies: dict[_Key, Exchange] = {}
        self._turns: defaultdict[_Key, threading.Lock] = defaultdict(threading.Lock)
        self._lock = threading.Lock()

    def learn(self, trial: Trial) -> None:
        """Takes a trial's probes, and its reply if that is a plain one: mitigations start from those words."""
        for asked in trial.asked:
            self._replies[trial.verifier or trial.model, trial.repeat, asked.prompt] = asked
        if trial.answered and trial.style == "direct" and not trial.temperature:
            self._replies[trial.model, trial.repeat, trial.prompt] = Exchange.model_validate(dict(trial))

    def reply(self, model: str, repeat: int, request: Request, call: Callable[[], Exchange]) -> Exchange:
        if request.temperature or request.history or request.needs:
            return call()
        key = model, repeat, request.prompt
        with self._lock:
            turn = self._turns[key]
        with turn:  # a second asker waits for the first
            if key not in self._replies:
                self._replies[key] = call()
            return self._replies[key]
