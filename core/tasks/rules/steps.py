"""A sentence's steps. A step is a clause that uses the theory's words: it is asserted, only raised, or unreadable.

Frames are matched on a sentence in which each fact and rule is masked by @, so that a fact's own "not" denies nothing.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ...reading.text import Sentence
from . import frames
from .answer import CHOICES
from .clauses import Mention, Parser
from .logic import ANYONE, Fact, Problem, Rule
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


def _properties(tokens: list[Token]) -> list[Fact] | None:
    """What "being tall" or "helping the owl" would say of anyone. None if a verb has no object."""
    found = []
    for token, after in pairwise([*tokens, None]):
        if token and token.symbol == "A":
            found.append(Fact(ANYONE, token.value))
        elif token and token.symbol == "V":
            if not after or after.symbol != "E":
                return None
            found.append(Fact(ANYONE, token.value, after.value))
    return list(dict.fromkeys(found))


def _loose_doubts(frame: frames.Frame, tokens: list[Token]) -> list[Step]:
    """Nothing links being tall to being calm; tall is not mentioned for Ivy."""
    properties, names = _properties(tokens) or [], [token.value for token in tokens if token.symbol == "E"]
    if len(properties) > 1 and frames.LINK.search(frame.words):
        return [Step("unstated", Rule((first,), properties[-1]), *frame.bounds) for first in properties[:-1]]
    if len(properties) == len(names) == 1 and not properties[0].object and "!" not in [t.symbol for t in tokens[-3:]]:
        return [Step("unstated", (properties[0].of(names[0]),), *frame.bounds)] * ("mention" in frame.words)
    return []


def _leftovers(masked: str, sentence: Sentence, tokens: list[Token], mentions: list[Mention]) -> Iterator[Step]:
    """Clauses with a word of the theory that no fact or rule accounts for."""
    used = {i for mention in mentions for i in range(mention.first, mention.last)}
    loose = [token for i, token in enumerate(tokens) if i not in used]
    symbols, done = "".join(token.symbol for token in tokens), 0
    for match in re.finditer("[AV]|E(?=!|B!?w)", symbols):
        token = tokens[match.start()]
        if match.start() in used or token.start < done:
            continue
        frame = frames.Frame(masked, sentence.lower, token.start, token.end)
        stance = frame.stance(asked=False)
        if stance == "raised" or frames.TOPIC.search(frame.before):
            continue
        if token.symbol == "E" and (stance in DOUBTS or frames.ABOUT.match(frame.after)):
            continue
        first, done = frame.bounds
        doubts = _loose_doubts(frame, [t for t in loose if first <= t.start < done]) if stance in DOUBTS else []
        yield from doubts or [Step("unread", "", first, done)]


def steps_of(problem: Problem, parser: Parser, sentence: Sentence, following: str) -> list[Step]:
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
