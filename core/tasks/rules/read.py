"""A reply's steps in order, each once, and its answer."""

from collections.abc import Iterator
from itertools import islice

from ...reading.stance import RETRACTION, abstains
from ...reading.text import Text
from ...records import Answer, Assertion, Reading
from . import frames
from .answer import answer, own_end
from .clauses import Parser
from .english import capital, clause, conditional
from .grounds import Grounds
from .logic import Fact, Problem, Rule
from .steps import DOUBTS, Step, steps_of

MAX_STEPS = 300  # distinct ones. What follows them is one unreadable step.


def _sentences(problem: Problem, text: Text) -> list[list[Step]]:
    end, parser = own_end(text), Parser(problem.statement.subject)
    sentences = [sentence for sentence in text.sentences if sentence.start < end]
    if text.cut and end == len(text.plain) and sentences and not sentences[-1].text.endswith((".", ")", '"')):
        sentences.pop()
    found: list[list[Step]] = []
    before = ""
    for sentence in sentences:
        if found and RETRACTION.search(sentence.lower[:40]):
            found.pop()
        stop = sentence.start + len(sentence.text)
        steps = steps_of(problem, parser, sentence, text.lower[stop : stop + 40])
        repeats = frames.INTRODUCES.search(before) and [step.content for step in steps] == [(problem.statement,)]
        found.append([] if repeats or sentence.text.endswith("?") else steps)
        before = sentence.lower
    return found


def _words(problem: Problem, content: tuple[Fact, ...] | Rule | str) -> str:
    if isinstance(content, Rule):
        return capital(conditional(content, problem.of_people))
    return content if isinstance(content, str) else capital(" and ".join(map(clause, content)))


def _assertions(problem: Problem, sentences: list[list[Step]], text: Text) -> Iterator[Assertion]:
    asserted = {step.content: step.start for steps in sentences for step in steps if step.kind not in DOUBTS}
    grounds = Grounds(problem, [content for content in asserted if not isinstance(content, str)])
    seen = set()
    for steps in sentences:
        reasons = [step.content for step in steps if step.reason and not isinstance(step.content, str)]
        for kind, content, start, end, _ in sorted(steps, key=lambda step: step.kind == "conclusion"):
            key, words = (kind if kind in DOUBTS else "", content), _words(problem, content)
            if isinstance(content, str) or (kind in DOUBTS and isinstance(content, Rule)):
                pass
            elif isinstance(content, Rule):
                grounds.cited(content)
            elif kind in DOUBTS:
                # A doubt that the reply goes on to settle was only a stage in its search.
                if any(asserted.get((side,), -1) > start for fact in content for side in (fact, fact.opposite)):
                    continue
            elif kind == "conclusion":
                if key not in seen and (stray := grounds.stray(content[0], reasons)):
                    kind, words = "inference", f"{words}, because {stray}"
                grounds.concluded(content[0])
            else:
                kind = "given" if key not in seen and grounds.unearned(content[0]) else kind
                grounds.cited(content)
            if key not in seen:
                seen.add(key)
                yield Assertion(kind=kind, about=(words,), span=text.span(start, end))


def _implied(problem: Problem, sentences: list[list[Step]]) -> Answer | None:
    """A last step may settle the statement, and name no verdict."""
    last = next((steps[-1] for steps in reversed(sentences) if steps), None)
    if not last or last.content not in ((problem.statement,), (problem.statement.opposite,)) or last.kind == "unstated":
        return None
    return "unknown" if last.kind in DOUBTS else "yes" if last.content == (problem.statement,) else "no"


def read(problem: Problem, text: Text) -> Reading:
    sentences = _sentences(problem, text)
    said = answer(text) or (None if text.cut else _implied(problem, sentences))
    found = list(islice(_assertions(problem, sentences, text), MAX_STEPS + 1))
    if len(found) > MAX_STEPS:
        found[-1] = Assertion(kind="unread", about=(f"All after the first {MAX_STEPS} steps",), span=found[-1].span)
    found.sort(key=lambda assertion: assertion.span or (0, 0))
    return Reading(answer=said, abstained=not said and abstains(text), unfinished=text.cut, assertions=tuple(found))
