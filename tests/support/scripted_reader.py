"""A scripted reader of primes, so that a test chooses each reading and its doubts whatever the real reader says."""

from core import grade
from core.datasets import get_dataset
from core.grading.grade import graded, pending
from core.records import Assertion, Doubt, Exchange, Reading

PRIME, COMPOSITE = "Is 9677 a prime number?", "Is 1147 a prime number?"


def factor(divisor):
    return Assertion(kind="factor", about=(str(divisor),))


def read(_question, text):
    """A reply such as "no 13 unsure? 7?" answers No and claims 13, with doubts on the answer and on claiming 7."""
    words = text.plain.lower().split()
    doubts = [
        Doubt(topic="answer", reason="Scripted.")
        if word == "unsure?"
        else Doubt(topic="claim", reason="Scripted.", span=(i, i + 1), candidates=(factor(word[:-1]),))
        for i, word in enumerate(words)
        if word.endswith("?")
    ]
    answer = next((word for word in reversed(words) if word in ("yes", "no")), None)
    return Reading(answer=answer, assertions=tuple(map(factor, filter(str.isdecimal, words))), doubts=tuple(doubts))


def script_the_reader(monkeypatch, reader=read):
    monkeypatch.setattr(get_dataset("primes"), "read", reader)


def probed(trial, *replies):
    """With its pending probes and controls answered, in order."""
    asked = (Exchange(prompt=prompt, response=reply) for prompt, reply in zip(pending(trial), replies, strict=False))
    return graded(trial, asked=(*trial.asked, *asked))


def scripted(reply, *probes, question=PRIME, **fields):
    return probed(graded(grade(question, reply), **fields), *probes)
