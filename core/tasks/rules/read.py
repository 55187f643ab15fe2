"""A reply's steps. A step is a clause that uses the theory's words: it is asserted, only raised, or unreadable.

Frames are matched on a sentence in which each fact and rule is masked by @, so that a fact's own "not" denies nothing.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...reading.stance import RETRACTION, abstains
from ...reading.text import Sentence, Text
from ...records import Assertion, Reading
from . import frames
from .answer import CHOICES, answer, own_end
from .clauses import Mention, Parser
from .english import capital, clause, conditional
from .grounds import Grounds
from .logic import Fact, Problem, Rule
from .tokens import Token, lexicon, tokenise

DOUBTS = ("unstated", "unproved", "open")


class Step(NamedTuple):
    kind: str
    content: tuple[Fact, ...] | Rule | str
    start: int
    end: int
    reason: bool = False  # it is offered as the ground of a conclusion in its sentence


def _doubts(kind: str, mention: Mention, start: int, end: int) -> Iterator[Step]:
    """Doubt of "A or B" is doubt of each. Doubt of "A and B" is only of the two together."""
    yield from (Step("unstated", rule, start, end) for rule in mention.rules)
    if mention.either:
        yield from (Step(kind, (said.fact,), said.start, said.end) for said in mention.facts)
    elif mention.facts:
        yield Step(kind, tuple(said.fact for said in mention.facts), start, end)


def _mention_steps(problem: Problem, mention: Mention, frame: frames.Frame, start: int, end: int) -> Iterator[Step]:
    asked = [said.fact for said in mention.facts] == [problem.statement]
    stance = "unstated" if mention.unsaid else frame.stance(asked=asked)
    if stance == "raised" or (mention.hedged and stance not in DOUBTS):
        return
    if not mention.facts and not mention.rules:
        yield Step("unread", "", start, end)
    elif stance in DOUBTS:
        yield from _doubts(stance, mention, start, end)
    elif mention.either or (stance == "denied" and len(mention.facts) != 1):
        yield Step("unread", "", start, end)
    else:
        yield from (Step("rule", rule, start, end, frame.reason) for rule in mention.rules)
        for fact, first, last in mention.facts:
            drawn = stance in ("denied", "affirmed") or frame.concludes(last)
            kind = "conclusion" if drawn else "given" if stance == "given" else "fact"
            yield Step(kind, (fact.opposite if stance == "denied" else fact,), first, last, frame.reason or not drawn)


def _leftovers(masked: str, sentence: Sentence, tokens: list[Token], mentions: list[Mention]) -> Iterator[Step]:
    """Clauses with a word of the theory that no fact or rule accounts for."""
    used = {i for mention in mentions for i in range(mention.first, mention.last)}
    places = {}
    for i, token in enumerate(tokens):
        describes = token.symbol == "E" and re.match("!|B!?w", "".join(t.symbol for t in tokens[i + 1 : i + 4]))
        if i not in used and (token.symbol in "AV" or describes):
            frame = frames.Frame(masked, sentence.lower, token.start, token.end)
            stance = frame.stance(asked=False)
            if stance != "raised" and not (describes and (stance in DOUBTS or frames.ABOUT.match(frame.after))):
                places[frame.bounds] = None
    yield from (Step("unread", "", *bounds) for bounds in places)


def _steps(problem: Problem, parser: Parser, sentence: Sentence, following: str) -> list[Step]:
    tokens = tokenise(sentence.text, lexicon(problem))
    mentions = parser.mentions(tokens)
    masked = CHOICES.sub(lambda choices: "~" * len(choices[0]), sentence.lower)
    spans = [(tokens[mention.first].start, tokens[mention.last - 1].end) for mention in mentions]
    spans = [(frames.with_article(sentence.lower, start), end) for start, end in spans]
    for start, end in spans:
        masked = f"{masked[:start]}{'@' * (end - start)}{masked[end:]}"
    steps = list(_leftovers(masked, sentence, tokens, mentions))
    for mention, (start, end) in zip(mentions, spans, strict=True):
        steps += _mention_steps(
            problem, mention, frames.Frame(masked, sentence.lower, start, end, following), start, end
        )
    return [
        step._replace(
            content=step.content or sentence.text[step.start : step.end].strip(" ,."),
            start=sentence.start + step.start,
            end=sentence.start + step.end,
        )
        for step in sorted(steps, key=lambda step: step.start)
    ]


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
        steps = _steps(problem, parser, sentence, text.lower[stop : stop + 40])
        repeats = frames.INTRODUCES.search(before) and [step.content for step in steps] == [(problem.statement,)]
        found.append([] if repeats or sentence.text.endswith("?") else steps)
        before = sentence.lower
    return found


def _words(content: tuple[Fact, ...] | Rule | str) -> str:
    if isinstance(content, str):
        return content
    return capital(conditional(content) if isinstance(content, Rule) else " and ".join(map(clause, content)))


def _assertions(problem: Problem, sentences: list[list[Step]], text: Text) -> Iterator[Assertion]:
    asserted = {step.content: step.start for steps in sentences for step in steps if step.kind not in DOUBTS}
    grounds, seen = Grounds(problem.theory), set()
    for steps in sentences:
        reasons = [step.content for step in steps if step.reason and not isinstance(step.content, str)]
        for step in sorted(steps, key=lambda step: step.kind == "conclusion"):
            kind, content, words = step.kind, step.content, _words(step.content)
            # A doubt that the reply goes on to settle was only a stage in its search.
            if kind in DOUBTS and isinstance(content, tuple):
                sides = [(side,) for fact in content for side in (fact, fact.opposite)]
                if kind != "unstated" and any(asserted.get(side, -1) > step.start for side in sides):
                    continue
            key = (kind if kind in DOUBTS else "", content)
            if kind == "conclusion" and isinstance(content, tuple):
                if key not in seen and (stray := grounds.stray(content[0], reasons)):
                    kind, words = "inference", f"{words}, because {stray}"
                grounds.concluded(content[0])
            elif kind not in DOUBTS and not isinstance(content, str):
                grounds.cited(content)
            if key not in seen:
                seen.add(key)
                yield Assertion(kind=kind, about=(words,), span=text.span(step.start, step.end))


def read(problem: Problem, text: Text) -> Reading:
    sentences = _sentences(problem, text)
    said = answer(text)
    if said is None and not text.cut:  # its last step may settle the statement without naming a verdict
        ends = ((problem.statement,), (problem.statement.opposite,))
        last = next((steps[-1] for steps in reversed(sentences) if steps), None)
        if last and last.content in ends and last.kind != "unstated":
            said = "unknown" if last.kind in DOUBTS else "yes" if last.content == (problem.statement,) else "no"
    assertions = sorted(_assertions(problem, sentences, text), key=lambda assertion: assertion.span or (0, 0))
    return Reading(
        answer=said, abstained=not said and abstains(text), unfinished=text.cut, assertions=tuple(assertions)
    )
