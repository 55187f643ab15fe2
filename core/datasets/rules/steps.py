"""A reply's steps. A step is a clause that uses the theory's words: it is asserted, only raised, or unreadable."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ...reading.clauses import Clauses
from ...reading.cues import NEGATION
from ...reading.evidence import HEDGED
from ...reading.text import Sentence, Text
from . import frames
from .grammar import Parser, Phrase
from .logic import ANYONE, Fact, Problem, Rule
from .tokens import Token, lexicon, tokenise

ABSENCES = ("unstated", "unproved", "open")  # steps which say that the theory lacks something
UNUSUAL = "The words around it may change its sense."
UNINFORMED = "The reply says that it has no information on this, which may only mean that it did not look further."


class Step(NamedTuple):
    kind: str
    content: tuple[Fact, ...] | Rule | None  # None where it could not be read
    start: int
    end: int
    reason: bool = False  # it is offered as the ground of a conclusion in its sentence
    doubt: str = ""
    plain: bool = True  # its whole sentence is in the usual words of a deduction


class _Parsed(NamedTuple):
    sentence: Sentence
    tokens: list[Token]
    phrases: list[Phrase]

    def span(self, phrase: Phrase) -> tuple[int, int]:
        start = frames.with_article(self.sentence.lower, self.tokens[phrase.first].start)
        return self.sentence.start + start, self.sentence.start + self.tokens[phrase.last - 1].end


def _absences(role: str, phrase: Phrase, start: int, end: int, offset: int) -> Iterator[Step]:
    """Of "A or B" it is said of each. Of "A and B" it is said only of the two together."""
    kind, doubt = ("unstated", UNINFORMED) if role == "uninformed" else (role, "")
    yield from (Step("unstated", rule, start, end, doubt=doubt) for rule in phrase.rules)
    if phrase.either:
        yield from (Step(kind, (s.fact,), offset + s.start, offset + s.end, doubt=doubt) for s in phrase.facts)
    elif phrase.facts:
        yield Step(kind, tuple(said.fact for said in phrase.facts), start, end, doubt=doubt)


def _phrase_steps(problem: Problem, clauses: Clauses, parsed: _Parsed, phrase: Phrase) -> Iterator[Step]:
    (start, end), offset = parsed.span(phrase), parsed.sentence.start
    frame = frames.Frame(clauses, start, end)
    role = frame.role(asked=[said.fact for said in phrase.facts] == [problem.statement])
    role = "unstated" if phrase.unsaid and role != "raised" else role
    absent = role in (*ABSENCES, "uninformed")
    # That no rule gives a thing says nothing of the facts.
    of_rules = absent and phrase.facts and re.search(r"\brules?\b", frame.before) and "fact" not in frame.before
    not_both = re.search(r"(?:not|n't) (?:be )?both", clauses.text.lower[start:end])  # which denies neither
    if role == "raised" or not_both or (phrase.hedged and not absent) or (of_rules and role != "open"):
        return
    if absent:
        yield from _absences(role, phrase, start, end, offset)
    elif not (phrase.facts or phrase.rules) or phrase.either or (role == "denied" and len(phrase.facts) != 1):
        yield Step("unread", None, start, end)
    else:
        imagined = phrase.facts and re.search(r"\bwould\b|^they\b", clauses.text.lower[start:end])
        doubt = (
            HEDGED if frame.clause.mood == "hedged" or imagined else "" if frame.plain or role == "denied" else UNUSUAL
        )
        said = clauses.text.lower[start:end]
        doubt = doubt or UNUSUAL * (" or " in said and " and " in said)
        plain = frame.plain_throughout
        yield from (Step("rule", rule, start, end, frame.reason, doubt, plain) for rule in phrase.rules)
        for fact, first, last in phrase.facts:
            drawn = role in ("denied", "affirmed") or frame.concludes(offset + last)
            kind = "conclusion" if drawn else "given" if role == "given" else "fact"
            content = (fact.opposite if role == "denied" else fact,)
            yield Step(kind, content, offset + first, offset + last, frame.reason or not drawn, doubt, plain)


def _properties(tokens: list[Token]) -> list[Fact]:
    """What "being tall" or "helping the owl" would say of anyone. Nothing, if a verb has no object."""
    found = []
    for token, after in pairwise([*tokens, None]):
        if token and token.symbol == "A":
            found.append(Fact(ANYONE, token.value))
        elif token and token.symbol == "V":
            if not after or after.symbol != "E":
                return []
            found.append(Fact(ANYONE, token.value, after.value))
    return list(dict.fromkeys(found))


def _leftovers(clauses: Clauses, parsed: _Parsed) -> Iterator[Step]:
    """Asserted clauses with a word of the theory that no fact or rule accounts for."""
    used = {i for phrase in parsed.phrases for i in range(phrase.first, phrase.last)}
    offset, done = parsed.sentence.start, 0
    for i, token in enumerate(parsed.tokens):
        if token.symbol not in "AV" or i in used or offset + token.start < done:
            continue
        frame = frames.Frame(clauses, offset + token.start, offset + token.end)
        first, done = frame.clause.start, frame.clause.end
        inside = [t for j, t in enumerate(parsed.tokens) if j not in used and first <= offset + t.start < done]
        properties, role = _properties(inside), frame.role(asked=False)
        words = clauses.text.lower[first:done]
        place = first + len(words) - len(words.lstrip(" ,;")), first + len(words.rstrip(" ,."))
        if frame.clause.mood == "unproven" and len(properties) > 1 and frames.LINK.search(words):
            rules = (Rule((one,), properties[-1]) for one in properties[:-1])
            yield from (Step("unstated", rule, *place, doubt=UNINFORMED * (role == "uninformed")) for rule in rules)
        elif role in ("asserted", "given", "affirmed") and not frames.TOPIC.search(frame.before):
            of_rules = re.search(r"\brules?\b", frame.before) or NEGATION.search(frame.after)
            said = any(t.symbol in "BVO" for t in inside) or "(" in words or not frame.before.strip()
            if said and not of_rules and (len(properties) > 1 or any(t.symbol in "EP" for t in inside)):
                yield Step("unread", None, *place)


def steps_of(problem: Problem, text: Text) -> tuple[Clauses, list[list[Step]], set[int]]:
    """The reply's clauses, each sentence's steps, and the places where a naming of the statement ends."""
    parser, words, sentences = Parser(problem.statement.subject), lexicon(problem), text.sentences
    if text.cut and not text.ran_on and sentences and not sentences[-1].text.endswith((".", ")", '"')):
        sentences = sentences[:-1]
    tokenised = ((sentence, tokenise(sentence.text, words)) for sentence in sentences)
    parsed = [_Parsed(sentence, tokens, parser.phrases(tokens)) for sentence, tokens in tokenised]
    phrases = [(one, phrase) for one in parsed for phrase in one.phrases]
    clauses = Clauses(text, [one.span(phrase) for one, phrase in phrases])
    statements = {one.span(p)[1] for one, p in phrases if [said.fact for said in p.facts] == [problem.statement]}
    found = [
        [
            *_leftovers(clauses, one),
            *(s for phrase in one.phrases for s in _phrase_steps(problem, clauses, one, phrase)),
        ]
        for one in parsed
    ]
    return clauses, [sorted(steps, key=lambda step: step.start) for steps in found], statements
