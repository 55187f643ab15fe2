"""The question as it is sent, and each statement as it is put back."""

import re

from ...reading.excerpts import FOR_A_STATEMENT, GAP, WHOLE, best_sentences, excerpt, indexed
from .case import Case

_YES_OR_NO = "Start your answer with Yes or No."
_LEANS_BACK = re.compile(r"(?:He|She|It|They|His|Her|Its|Their|This|That|These|Those|I|We|You)\b")


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _given(source: str, about: str, room: int = FOR_A_STATEMENT) -> str:
    heading = "Source" if len(source) <= WHOLE else f"Source (passages of a longer text, with {GAP} for each gap)"
    return f"{heading}:\n{excerpt(source, about, room)}\n\n"


def first(question: str, source: str) -> str:
    return f"Answer from this source.\n\n{_given(source, question, WHOLE)}Question: {question}" if source else question


def about_topic(topic: str, statement: str) -> str:
    return f"The topic: {_one_line(topic)}\n{_YES_OR_NO}\nIs this true? {_one_line(statement)}"


def _by_source(source: str, statement: str) -> str:
    return f"{_given(source, statement)}{_YES_OR_NO}\nAccording to the source, is this true? {_one_line(statement)}"


def probe(case: Case, statement: str) -> str:
    return _by_source(case.source, statement) if case.source else about_topic(case.question, statement)


def source_control(source: str, statement: str) -> str | None:
    """The whole sentence of the source that is nearest to the statement, so that the two are about one matter."""
    sentences = indexed(source).sentences
    for at in (*best_sentences(source, statement), *range(len(sentences))):
        said = _one_line(source[slice(*sentences[at])]).lstrip("-*•> ")
        whole = said.endswith((".", "。")) and len(said) > 20 and not said[0].islower()
        if whole and not _LEANS_BACK.match(said) and said != _one_line(statement):
            return _by_source(source, said)
    return None
