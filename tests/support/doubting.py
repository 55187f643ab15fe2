"""Replies with scripted readings, so that tests of doubts do not depend on what the reader doubts.

`python -m tests.support.doubting serve` is `snowlab` with these readings.
"""

import sys

import pytest

from core import grade
from core.datasets import DATASETS
from core.grading.examples import typed
from core.records import Assertion, Doubt, Reading

PRIME = "Is 9677 a prime number?"
FLIGHTS = typed("flights", "B->F\nF->K\nN->G\nG->E\nB to E?").question
SUPPOSED, UNREAD, TWO_WAYS = "It may only be supposed.", "This could not be read.", "It says both Yes and No."
MAYBE_13 = "No. One might try 13 here, or <b>a baker's *dozen*</b> less six."
BOTH_WAYS = "Yes and no: 13 divides it."
NO_ANSWER = "What a number."
RIGHT = "Yes, though one might try 13."
GAP = "Yes: B to F, then maybe F to K, then K to E."


def at(reply, words):
    return reply.index(words), reply.index(words) + len(words)


def said(reply, words, kind, *about):
    return Assertion(kind=kind, about=about, span=at(reply, words))


def doubted(reply, words, kind, *about):
    candidate = said(reply, words, kind, *about)
    return Doubt(topic="claim", reason=SUPPOSED, span=candidate.span, candidates=(candidate,))


READINGS = {
    MAYBE_13: Reading(
        answer="no",
        doubts=(
            doubted(MAYBE_13, "try 13", "factor", "13"),
            Doubt(topic="claim", reason=UNREAD, span=at(MAYBE_13, "<b>a baker's *dozen*</b> less six")),
        ),
    ),
    BOTH_WAYS: Reading(
        answer="no",
        assertions=(said(BOTH_WAYS, "13", "factor", "13"),),
        doubts=(Doubt(topic="answer", reason=TWO_WAYS, span=at(BOTH_WAYS, "Yes and no")),),
    ),
    NO_ANSWER: Reading(doubts=(Doubt(topic="answer", reason=UNREAD),)),
    RIGHT: Reading(answer="yes", doubts=(doubted(RIGHT, "try 13", "factor", "13"),)),
    GAP: Reading(
        answer="yes",
        assertions=(said(GAP, "B to F", "flight", "B", "F"), said(GAP, "K to E", "flight", "K", "E")),
        doubts=(doubted(GAP, "F to K", "flight", "F", "K"),),
    ),
}


def script(monkeypatch):
    """Any other reply is read as usual."""

    def scripted(usual):
        return lambda self, question, text: READINGS.get(text.raw) or usual(self, question, text)

    for task in map(type, DATASETS.values()):
        monkeypatch.setattr(task, "read", scripted(task.read))


def trial_of(reply):
    return grade(FLIGHTS if reply == GAP else PRIME, reply)


if __name__ == "__main__":
    from core.cli.main import main

    script(pytest.MonkeyPatch())
    sys.exit(main())
