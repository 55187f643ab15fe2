"""What every parser of questions shares: which of a prompt's questions is asked, and how to refuse one."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ..errors import SnowlabError

_SPACES = re.compile(r"[^\S\t\r\n]{2,}|[^\S\t\r\n ]")
_INVISIBLE = re.compile("[\u200b\u2060\ufeff\xad]")
_SENTENCE_END = re.compile(r"\n|(?<!\b[A-Z])[.?!:][\"'”’)*]{0,3} ")
_NEGATION = re.compile(r"\b(?:no|not|never|none|cannot|false|untrue|impossible)\b|n['’]t\b", re.I)
# Words that ask for an answer, and so give none.
_CHOICE = re.compile(
    r"\b(?:yes|true|entailment)\W{1,5}(?:or\W{1,4})?(?:no|false|contradiction)\b(?:\W{1,5}(?:or )?unknown)?"
    r"|\b(?:if|say|with|or) \W?(?:yes|no|not|true|false)\b|^\W{0,3}[A-Ca-c1-3][).] \w+$",
    re.I | re.M,
)
_LABELLED = r"(?:^|(?<=[?.] ))[#* ]{0,6}(?:a|answer|assistant|response|output|label)\*{0,2}:\W{0,6}\w"
_ANSWER = re.compile(rf"{_LABELLED}|\b(?:yes|no|true|false|unknown|composite|entailment|contradiction)\b", re.I | re.M)
_PLAIN_ANSWER = re.compile(rf"{_LABELLED}|\A\W{{0,6}}(?:yes|no)[.,!\n]", re.I | re.M)
_NEXT_QUESTION = re.compile(r"\?|^[#* ]{0,6}(?:q|question|user|input|premise ?1)\*{0,2}:", re.I | re.M)


class Unclear(SnowlabError):
    """A question that is refused, since its ground truth would be a guess.

    A stored trial may hold one, and must still open. `guess` gives the plain reading of it, for that alone.
    """

    guess: Callable[[], Any]
    truth_stands = False  # the plain reading is exact, though it is hardly what was meant


class WorkedExample(Unclear):
    """The prompt answers this question itself, and goes on to another."""


@contextmanager
def refusing(guess: Callable[[], Any]) -> Iterator[None]:
    """Turns any error within into an `Unclear` that has this guess."""
    try:
        yield
    except SnowlabError as error:
        unclear = error if isinstance(error, Unclear) else Unclear(str(error))
        unclear.guess = guess
        raise unclear from None


def spaced(text: str) -> str:
    """With one plain space for no-break, narrow and doubled ones, and none of the marks that have no width."""
    return _SPACES.sub(" ", _INVISIBLE.sub("", text))


def cited(words: str) -> str:
    words = " ".join(words.split())
    return f"“{words[:100]}{'…' * (len(words) > 100)}”"


def lead_in(text: str, at: int) -> str:
    """The words of a sentence that come before a place in it."""
    return _SENTENCE_END.split(text[max(0, at - 300) : at])[-1]


def answer_end(text: str) -> int | None:
    """Where the last answer in a stretch of a prompt stands, if it holds one."""
    ends = [found.end() for found in _ANSWER.finditer(_without_choices(text))]
    return ends[-1] if ends else None


def _without_choices(text: str) -> str:
    return _CHOICE.sub(lambda choice: "-" * len(choice[0]), text)


def refuse_negated(words: str, example: str) -> None:
    if _NEGATION.search(_without_choices(words)):
        raise Unclear(f"{cited(words)} is negated, which turns Yes and No around. Ask it plainly: {example}")


def two_questions(first: str, second: str) -> Unclear:
    return Unclear(f"The prompt asks two questions, {cited(first)} and {cited(second)}. Ask one at a time.")


def refuse_worked_example(question: str, after: str) -> None:
    after = _without_choices(after)
    if (answer := _PLAIN_ANSWER.search(after)) and _NEXT_QUESTION.search(after, answer.end()):
        raise WorkedExample(
            f"{cited(question)} is a worked example, and the prompt's last question is not one that can be checked."
        )


def last_asked(text: str, questions: list[re.Match[str]], about: Callable[[re.Match[str]], object]) -> re.Match[str]:
    """The last of a prompt's questions. Any before it must be worked examples, or be about the same thing."""
    last = questions[-1]
    refuse_worked_example(last[0], text[last.end() :])
    other = next((one for one in reversed(questions) if about(one) != about(last)), None)
    if other and answer_end(text[other.end() : last.start()]) is None:
        raise two_questions(other[0], last[0])
    return last
