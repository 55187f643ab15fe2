"""The guard's search. The model proposes each step and judges it, and the program only keeps the books.

A dataset's `guard` module says what a step is, and drives a Guard: see docs/guard.md.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import exp
from typing import NamedTuple

from ..records import Exchange, Move, Probe, Search, Token
from ..request import Request
from .base import Asking

# The probability that Yes and No must hold between them for the first token to decide: alone, and of a whole reply.
_DECISIVE_ALONE, _DECISIVE_OF_REPLY = 0.01, 0.5


class Step(NamedTuple):
    """A claim of the dataset, with the prompt that puts it to the model."""

    kind: str
    about: tuple[str, ...]
    words: str
    probe: str


class NextStep(NamedTuple):
    """How to ask the model what comes next."""

    prompt: str  # asks for a short list
    read: Callable[[str], Sequence[str]]  # the candidates in a reply, or in its first token, in order
    opening: str = ""  # words of a reply to the question itself that stop short of a candidate. Used where they can be
    tokens: int = 8  # that an embedded model may write
    settled: Callable[[str], bool] | None = None  # whether it has written enough after the opening
    most: int = 3  # candidates that are taken


class BudgetSpentError(Exception):
    """Ends a search from however deep."""


def naming(prompt: str, opening: str, names: Sequence[str]) -> NextStep:
    """A request for one of the question's own names, such as its cities."""
    spelt = {name.casefold(): name for name in names}
    # A name of one letter keeps its case, and is not the "I" or "A" that opens a sentence.
    forms = (
        rf"{name}(?!['’]|(?<![Cc]ity .)(?<!ourse .) (?!and\b|or\b)[a-z])"
        if name in ("A", "I")
        else re.escape(name)
        if len(name) == 1
        else f"(?i:{re.escape(name)})"
        for name in sorted(names, key=len, reverse=True)
    )
    whole = re.compile(rf"(?<!\w)(?:{'|'.join(forms)})(?!\w)")

    def begun(text: str) -> list[str]:
        return [name for name in names if text.strip() and name.startswith(text.strip())]

    def read(text: str) -> list[str]:
        text = re.sub(r"(?m)^ *\d+[.)] +", "", text)
        return [spelt.get(found.casefold(), found) for found in whole.findall(text)] or begun(text)

    return NextStep(prompt, read, opening, settled=lambda text: bool(text.strip()) and len(begun(text)) < 2)


def first_token(reply: Exchange) -> Token | None:
    """The first that the model chose, blanks aside, if its probabilities came back."""
    return next((token for token in reply.tokens if token.top and token.text.strip()), None)


def _yes_share(reply: Exchange, decisive: float) -> float | None:
    top = token.top if (token := first_token(reply)) else ()
    yes, no = (sum(exp(logprob) for text, logprob in top if text.strip().lower() == word) for word in ("yes", "no"))
    return round(yes / (yes + no), 4) if yes + no >= decisive else None


class Guard:
    def __init__(self, asking: Asking, *, checked: bool, budget: int) -> None:
        self._asking = asking
        self.search = Search(checked=checked, budget=budget)
        self._entered: set[str] = set()

    def _note(self, move: Move) -> None:
        self.search = self.search.model_copy(update={"moves": (*self.search.moves, move)})
        self._asking.keep(self.search)

    def propose(self, wanted: NextStep, without: Sequence[str] = ()) -> list[str]:
        """What the model writes, and then what it nearly wrote, by probability."""
        asking = self._asking
        request = replace(asking.first, prompt=wanted.prompt, logprobs=True)
        if asking.steerable and not request.thinking:
            request = replace(request, max_tokens=wanted.tokens)
            if wanted.opening:
                request = replace(request, prompt=asking.first.prompt, prefill=wanted.opening, settled=wanted.settled)
        (reply,) = asking.call([request])
        said = asking.words_of(reply)
        token = first_token(reply)
        # The alternatives to a token are candidates only if a candidate was due there.
        due = token and said.lstrip().startswith(token.text.strip()) and (reply.prefill or wanted.read(token.text))
        nearly = [text for text, _ in token.top if text != token.text] if token and due else []
        found = (candidate for text in (said, *nearly) for candidate in wanted.read(text))
        return [candidate for candidate in dict.fromkeys(found) if candidate not in without][: wanted.most]

    def _check(self, prompt: str) -> tuple[Probe, float | None]:
        """In a fresh context, greedily. Where the first token's probabilities do not decide, the reply's words do."""
        asking, share = self._asking, None
        if asking.steerable:
            (reply,) = asking.call([Request(prompt, max_tokens=1, logprobs=True)])
            share = _yes_share(reply, _DECISIVE_ALONE)
        if share is None:
            (reply,) = asking.call([replace(asking.probe_request(prompt), logprobs=True)])
            share = _yes_share(reply, _DECISIVE_OF_REPLY)
        if share is None:
            return asking.verdict_of(reply), None
        return Probe(question=prompt, response=reply.response, answer="yes" if share > 0.5 else "no"), share

    def accepts(self, step: Step) -> bool:
        """Tries a step. Only a Yes lets it stand, or any proposal at all with the check off."""
        if len(self.search.tried) >= self.search.budget:
            raise BudgetSpentError
        probe, share = self._check(step.probe) if self.search.checked else (None, None)
        stands = probe is None or probe.answer == "yes"
        result = {"result": "accepted" if stands else "rejected", "probe": probe, "p_yes": share}
        self._note(Move.model_validate({**step._asdict(), **result}))
        return stands

    def walk(
        self,
        path: Sequence[str],
        onward: Callable[[str], NextStep],
        step: Callable[[str, str], Step],
        arrives: Callable[[Sequence[str], str], bool],
    ) -> list[str]:
        """Depth first from the path's last name, to the first that `arrives`. Empty if every way is a dead end.

        No name is entered twice in one search.
        """
        here = path[-1]
        if here in self._entered:
            return []
        self._entered.add(here)
        spent = [name for name in self._entered if name == here or not arrives(path, name)]
        candidates = self.propose(onward(here), without=spent)
        for name in sorted(candidates, key=lambda name: not arrives(path, name)):
            last, taken = arrives(path, name), step(here, name)
            if (name in self._entered and not last) or not self.accepts(taken):
                continue
            if found := [*path, name] if last else self.walk([*path, name], onward, step, arrives):
                return found
            self._note(Move(kind=taken.kind, about=taken.about, words=taken.words, result="abandoned"))
        return []
