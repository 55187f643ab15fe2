"""What the scheduler can be given to do. Each kind is shown logits, and says which tokens to feed next."""

import queue
from itertools import takewhile

import numpy as np

from ...records import Beam, Finish, Token
from ...request import Request
from ..base import Delta
from . import choosing
from .chat import Chat
from .weights import Floats

Growth = list[tuple[int, int]]  # for each row to go on with: which of the work's rows it continues, and by what token
_ALTERNATIVES, _FIRST_ALTERNATIVES = 5, 40


class Work:
    width = 1  # the most rows that it takes
    limit = 0
    reads_all = False  # it wants the logits after every token of the prompt

    def __init__(self, chat: Chat, prompt: list[int]) -> None:
        self.chat, self.prompt = chat, prompt
        self.events: queue.SimpleQueue[Delta | Finish | Exception] = queue.SimpleQueue()
        self.scored: list[Token] = []
        self.abandoned = False

    def advance(self, logits: Floats) -> Growth:
        """Takes a line of logits for each of its rows. With nothing to go on with, it has finished."""
        raise NotImplementedError


class Scoring(Work):
    reads_all = True

    def advance(self, logits: Floats) -> Growth:
        for line in logits[: len(self.prompt) - 1 - len(self.scored)]:
            at = len(self.scored) + 1
            logprob = round(float(choosing.log_softmax(line)[self.prompt[at]]), 4)
            self.scored.append(Token(text=self.chat.added(self.prompt[1:at], self.prompt[at]), logprob=logprob))
        if len(self.scored) == len(self.prompt) - 1:
            self.events.put("stop")
        return []


class _Reply(Work):
    def __init__(self, chat: Chat, prompt: list[int], limit: int, request: Request) -> None:
        super().__init__(chat, prompt)
        self.limit, self.request = limit, request
        self.text = ""  # the model's own part, as far as it has been passed on
        self.spent = 0
        self.ends: list[int] = []  # where in `text` each sampled token ends
        self._forced = chat.plain(request.prefill)

    def _say(self, tokens: list[int]) -> str:
        """Passes on what these tokens add to the text, and returns it."""
        lead = self._forced[-4:]
        new = self.chat.decode(lead + tokens)[len(self.chat.decode(lead)) + len(self.text) :]
        if new:
            self.text += new
            self.events.put(Delta(new))
        return new


class Sampling(_Reply):
    def __init__(self, chat: Chat, prompt: list[int], limit: int, request: Request) -> None:
        super().__init__(chat, prompt, limit, request)
        self._tokens: list[int] = []
        self._random = np.random.default_rng(request.seed)

    def _scored(self, text: str, token: int, logits: Floats) -> Token:
        logprobs, first = choosing.log_softmax(logits), not self.scored and not self._forced
        listed = choosing.likeliest(logprobs, _FIRST_ALTERNATIVES if first else _ALTERNATIVES)
        before = self._forced + self._tokens[:-1]
        return Token(
            text=text,
            logprob=round(float(logprobs[token]), 3),
            top=tuple((self.chat.added(before, other), round(float(logprobs[other]), 3)) for other in listed.tolist()),
            tail=choosing.tail(logprobs, listed) if first else (),
        )

    def advance(self, logits: Floats) -> Growth:
        request = self.request
        token = choosing.sample(logits[0], request.temperature, request.top_k, request.top_p, self._random)
        finish: Finish | None = "stop"
        if token not in self.chat.end_tokens:
            self._tokens.append(token)
            self.spent += 1
            text = self._say(self._tokens)
            self.ends.append(len(self.text))
            if request.logprobs:
                self.scored.append(self._scored(text, token, logits[0]))
            if request.settled and request.settled(self.text):
                finish = "settled"
            else:
                finish = "length" if self.spent >= self.limit else None
        if finish:
            self.events.put(finish)
        return [] if finish else [(0, token)]


class Search(_Reply):
    def __init__(self, chat: Chat, prompt: list[int], limit: int, request: Request) -> None:
        super().__init__(chat, prompt, limit, request)
        self.width = request.beams or 1
        self.trace: list[tuple[Beam, ...]] = []
        self._beam = [choosing.Candidate()]

    def _traced(self, candidate: choosing.Candidate) -> Beam:
        *before, last = [0] if candidate.ended else candidate.tokens
        text = "" if candidate.ended else self.chat.added(self._forced + before, last)
        return Beam(parent=candidate.parent, text=text, logprob=round(candidate.logprob, 2), ended=candidate.ended)

    def advance(self, logits: Floats) -> Growth:
        rows = [place for place, candidate in enumerate(self._beam) if not candidate.ended]
        self._beam = choosing.extend(self._beam, choosing.log_softmax(logits), self.width, self.chat.end_tokens)
        self.trace.append(tuple(map(self._traced, self._beam)))
        growth = [(rows.index(one.parent), one.tokens[-1]) for one in self._beam if not one.ended]
        self.spent += len(growth)
        best = self._beam[0]
        if best.ended or len(self.trace) >= self.limit:
            self._say(list(best.tokens))
            self.events.put("stop" if best.ended else "length")
            return []
        columns = zip(*(one.tokens for one in self._beam), strict=False)
        self._say([column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)])  # all agree
        return growth
