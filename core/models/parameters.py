"""What to send to one model. A name does not tell what a model takes, so that is learnt from its refusals."""

import re
from collections import ChainMap
from collections.abc import Iterator, MutableMapping
from itertools import combinations
from typing import Any

from ..request import Feature, Request
from ..steering import OFF
from . import prefills
from .base import ModelError
from .efforts import Effort
from .failures import Refusal
from .presets import Endpoint

Sent = dict[str, Any]
_USUAL_TOKENS = 2048
_THINKING_TOKENS = 16_384  # reasoning counts against the limit
_FEWEST_TOKENS = 64  # a limit is not lowered past this
_ALTERNATIVES, _FEW_ALTERNATIVES = 20, 5  # the most that OpenAI gives, and that some others do
_LIMITS = ("max_tokens", "max_completion_tokens")
_FEATURES: dict[str, Feature] = {"top_logprobs": "logprobs", "logprobs": "logprobs", "top_k": "top_k", "top_p": "top_p"}
_OPTIONAL = ("seed", "logprobs", "temperature")  # a reply is still of use without them
_LIMIT = re.compile(r"\bmax(?:imum)?[_ ]?(?:(?:completion|output|new)[_ ]?)?tokens\b", re.I)
_OF_VALUE = re.compile(
    r"\btoo (?:large|high|big|many)|at (?:most|least)|\b(?:max|min)imum\b|\b(?:less|greater|more|larger|higher) than"
    r"|exceed|\brange\b|between|\b(?:up|limited) to|capped|above|[<>≤]=? ?\d",
    re.I,
)
_UNKNOWN = re.compile(r"(?:un|not )(?:supported|recogni[sz]ed|known|permitted|allowed)|instead|deprecated", re.I)
_OF_PROMPT = re.compile(r"\b(?:prompt|input|message)s?\b", re.I)
_NUMBER = re.compile(r"(?<![\w.-])(?!4(?:00|22)\b)\d{1,9}(?:,\d{3}){0,2}(?![\w-]|\.\d)")
_ROOM = re.compile(r"(?:context (?:length|window|size|limit)|\(TPM\): Limit)(?: is| of)?(?: only)?\W{1,3}(\d+)", re.I)
_NOT_BOTH = re.compile(r"\bboth\b|only one|together|same time|exclusive", re.I)
_UNROUTED = re.compile(r"no endpoints found that (?:can handle|support)", re.I)


def limit_in(sent: Sent) -> int | None:
    return next((sent[name] for name in _LIMITS if name in sent), None)


def _named(refusal: Refusal, sent: Sent) -> str | None:
    """The parameter that is objected to: the one that the server points at, or else the first that it speaks of."""
    for words in refusal.param, refusal.said:
        found = {
            match.start(): name
            for name in sent
            if (
                match := re.search(
                    _LIMIT.pattern if name in _LIMITS else rf"\b{name.replace('_', '_?')}\b", words, re.I
                )
            )
        }
        if found:
            return str(found[min(found)])
    return None


def _stated_below(value: int, least: int, said: str) -> int | None:
    numbers = (int(number.replace(",", "")) for number in _NUMBER.findall(said))
    return max((number for number in numbers if least <= number < value), default=None)


def _of_size(said: str, limit: int) -> bool:
    """Whether it is the size of the token limit that is refused, and not its name."""
    return bool(_OF_VALUE.search(said) or (_stated_below(limit, _FEWEST_TOKENS, said) and not _UNKNOWN.search(said)))


class Parameters:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint, self._label, self._quirks = endpoint, endpoint.label, endpoint.quirks
        self.effort: Effort | None = None
        self._at_effort: dict[str, Parameters] = {}
        self.thinks = False
        self.lacks: MutableMapping[Feature, str] = {"beams": "The chat API has no beam search: use an embedded model."}
        self._refused: set[str] = set()
        self._ceiling: int | None = None  # on the token limit
        self._alternatives = _ALTERNATIVES
        self._not_both = False  # temperature and top_p
        if self._quirks.prefills is False:
            self.lacks["prefill"] = f"{self._label} does not go on from a given opening."
        for name in self._quirks.ignores:
            self.give_up(name, "has no")

    def at(self, effort: str | None) -> "Parameters":
        """Each level learns apart: a model may refuse a temperature while it thinks, and take one for a probe."""
        if effort and effort not in self._at_effort:
            own = Parameters(self._endpoint)
            own.effort, own.thinks, own.lacks = Effort(self._endpoint, effort), effort != OFF, ChainMap({}, self.lacks)
            self._at_effort.setdefault(effort, own)
        return self._at_effort[effort] if effort else self

    @property
    def default_limit(self) -> int:
        wanted = _THINKING_TOKENS if self.thinks else _USUAL_TOKENS
        return min(wanted, self._ceiling or wanted)

    def give_up(self, name: str, why: str = "refuses") -> None:
        if name in _FEATURES:
            self.lacks[_FEATURES[name]] = f"{self._label} {why} {_FEATURES[name]} for this model."
        else:
            self._refused.add(name)

    def _limit(self, request: Request, room: int | None) -> Sent:
        name = next((name for name in _LIMITS if name not in self._refused), None)
        if name is None and request.max_tokens:
            raise ModelError("unable", f"{self._label} takes no token limit for this model, and this call needs one.")
        limit = min(filter(None, (request.max_tokens or self.default_limit, self._ceiling, room)))
        return {name: limit} if name else {}

    def for_request(self, request: Request, room: int | None = None) -> Sent:
        for feature in request.needs:
            if feature in self.lacks:
                raise ModelError("unable", self.lacks[feature])
        if request.temperature > self._quirks.hottest:
            raise ModelError("refused", f"{self._label} takes no temperature above {self._quirks.hottest:g}.")
        sent: Sent = {"temperature": request.temperature, "stream": True, **self._limit(request, room)}
        if request.top_p and self._not_both:
            del sent["temperature"]
        if request.temperature and request.seed is not None:
            sent["seed"] = request.seed
        sent.update({name: value for name in ("top_k", "top_p") if (value := getattr(request, name))})
        if request.logprobs and "logprobs" not in self.lacks:
            sent.update(logprobs=True, top_logprobs=self._alternatives)
        if self.effort:
            sent.update(self.effort.sent)
        if request.prefill:
            sent.update(prefills.FLAGS)
        if "stream" not in self._refused:
            sent["stream_options"] = {"include_usage": True}
        return {name: value for name, value in sent.items() if name not in self._refused}

    def learn(self, refusal: Refusal, sent: Sent) -> bool:
        """Whether the next request will differ. A value that is too large is lowered, and never left out."""
        name, said = _named(refusal, sent), refusal.said
        if self.effort and self.effort.is_refused_by(refusal, name):
            raise self.effort.refusal(refusal)
        of_value = bool(_OF_VALUE.search(said))
        if name in ("temperature", "top_p") and {"temperature", "top_p"} <= sent.keys() and _NOT_BOTH.search(said):
            self._not_both = True
        elif name in _LIMITS:
            if not _of_size(said, sent[name]):
                self.give_up(name)
                self.thinks |= name == "max_tokens"  # it is reasoning models that insist on the other name
            elif _OF_PROMPT.search(said) or not (lower := _stated_below(sent[name], _FEWEST_TOKENS, said)):
                return False
            else:
                self._ceiling = lower
        elif name == "top_logprobs" or (name == "logprobs" and of_value):
            asked = sent["top_logprobs"]
            if lower := _stated_below(asked, 1, said) or (_FEW_ALTERNATIVES if asked > _FEW_ALTERNATIVES else None):
                self._alternatives = lower
            else:
                self.give_up(name)
        elif name is None or (of_value and (name in _FEATURES or (name == "temperature" and sent[name] > 1))):
            return False
        else:
            self.give_up(name)
        return True

    def in_effect(self, sent: Sent, *, thought: bool, scored: bool) -> Sent:
        """What was sent, less what is known to have changed nothing."""
        idle = {"stream", "stream_options", *(self._quirks.ignores_when_thinking if thought else ())}
        idle |= set() if scored else {"logprobs", "top_logprobs"}
        for name in idle & sent.keys() & {"top_k", "top_p"}:
            self.give_up(name, "ignores")
            raise ModelError("unable", self.lacks[_FEATURES[name]])
        return {name: value for name, value in sent.items() if name not in idle}


class Attempts:
    """The ways to put one request, each after a refusal of the last. Every one asks for less, so they end."""

    def __init__(self, parameters: Parameters, request: Request) -> None:
        self._parameters, self._request = parameters, request
        self._room: int | None = None  # a lower token limit, which may suit this prompt alone
        self._guesses: Iterator[tuple[str, ...]] | None = None
        self._without: tuple[str, ...] = ()

    def sent(self) -> Sent:
        whole = self._parameters.for_request(self._request, self._room)
        return {name: value for name, value in whole.items() if name.removeprefix("top_") not in self._without}

    def refused(self, refusal: Refusal, sent: Sent) -> bool:
        """Whether there is another way."""
        if _UNROUTED.search(refusal.said):
            again = self._guess(sent)
            if not again and self._parameters.effort:
                raise self._parameters.effort.refusal(refusal)
            return again
        if not refusal.of_request:
            return False
        limit, room = limit_in(sent), _ROOM.search(refusal.said)
        if not room and self._parameters.learn(refusal, sent):
            return True
        if not limit or not (room or _named(refusal, sent) in _LIMITS):
            return False
        left = int(room[1]) - len(self._request.text) // 3 - _FEWEST_TOKENS if room else 0
        self._room = left if _FEWEST_TOKENS <= left < limit else limit // 2
        return self._room >= _FEWEST_TOKENS

    def _guess(self, sent: Sent) -> bool:
        """A router does not say which parameter its models lack, so the fewest are left out that will do."""
        if self._guesses is None:
            optional = [name for name in _OPTIONAL if name in sent]
            self._guesses = (some for count in range(len(optional)) for some in combinations(optional, count + 1))
        self._without = next(self._guesses, ())
        needed = sent.keys() & {"top_k", "top_p"}
        for name in () if self._without else needed:
            self._parameters.give_up(name)
        return bool(self._without or needed)

    def worked(self) -> None:
        for name in self._without:
            self._parameters.give_up(name)
