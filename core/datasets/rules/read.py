"""A reply's steps in order, each once, and its answer."""

import re
from collections.abc import Container, Iterator
from functools import lru_cache
from itertools import islice

from ...reading.answer import Conclusion, conclude, judgement, verdict
from ...reading.clauses import Clauses
from ...reading.cues import UNPROVEN
from ...reading.evidence import AT_ODDS, Mention, reading, reconsidered
from ...reading.stance import Stance, Strength, as_answer
from ...reading.text import Text
from ...records import Answer, Assertion, Reading
from .answer import LABELS, own_end, stated
from .check import check
from .english import capital, clause, conditional
from .grounds import Grounds
from .logic import ANYONE, Fact, Problem, Rule, Theory
from .probes import asks_of_absence
from .steps import ABSENCES, UNUSUAL, Step, steps_of
from .tokens import lexicon

MAX_STEPS = 300  # distinct ones. What follows them is one doubt.
_BOTH_WAYS = "The reply also says the opposite, so it may only be supposing this."
_ON_THE_WAY = "The reply goes on to an answer, so this may only be a stage in its search."
_OTHER_WORDS = "It has a verb that the theory lacks, which may be another word for one that it has."
_CONTRAPOSITION = "The rules do not give this, but its opposite would lead to a contradiction. The reply may mean that."
_LEFT_OPEN = "These words may mean that the theory does not settle the statement."
_LEAP = "The step is true, but the reasons that the reply gives may not be what it rests on."
_BECAUSE = re.compile(r"\b(?:because|since)\b")
_FOLLOWS = re.compile(
    r"\b(?:follows?|deriv(?:ed|able)|valid|inferred|deduced|concluded|supports?|supported|impl(?:y|ies|ied))\b"
)
_GIVEN = re.compile(r"\b(?:given(?! (?:the|that|in\w|f|t))|stated|listed)\b")


def _words(problem: Problem, content: tuple[Fact, ...] | Rule) -> str:
    if isinstance(content, Rule):
        return capital(conditional(content, problem.of_people))
    return capital(" and ".join(map(clause, content)))


def _standing(clauses: Clauses, sentences: list[list[Step]]) -> list[list[Step]]:
    """Less those that the reply takes back."""
    steps = [step for found in sentences for step in found]
    marks = [Mention(step.kind, (), step.start, step.end, "asserted", step.doubt) for step in steps]
    weighed = dict(zip(steps, reconsidered(clauses, marks), strict=True))
    return [[s._replace(doubt=weighed[s].doubt) for s in found if weighed[s].stands] for found in sentences]


@lru_cache(maxsize=64)
def _by_contraposition(theory: Theory, fact: Fact) -> bool:
    return not theory.settled(fact) and bool(Theory((*theory.facts, fact.opposite), theory.rules).contradiction)


def _second_thought(problem: Problem, step: Step, answer: Answer | None, asserted: Container[object]) -> str:
    """Why a step that reads as asserted may not be, given the rest of the reply."""
    if isinstance(step.content, tuple) and step.content[0].subject == ANYONE:
        return UNUSUAL
    if step.kind in ABSENCES:
        return _ON_THE_WAY if step.kind != "unstated" and answer in ("yes", "no") else ""
    if not isinstance(step.content, tuple):
        return ""
    fact, theory = step.content[0], problem.theory
    if fact.object and fact.predicate not in lexicon(problem).verbs:
        return _OTHER_WORDS
    if (
        not fact.positive
        and fact in (problem.statement, problem.statement.opposite)
        and _by_contraposition(theory, fact)
    ):
        return _CONTRAPOSITION
    implies = {problem.statement: "yes", problem.statement.opposite: "no"}.get(step.content[0])
    if implies and answer:
        return "" if implies == answer else AT_ODDS
    return _BOTH_WAYS if (step.content[0].opposite,) in asserted else ""


def _is_false(problem: Problem, kind: str, words: str) -> bool:
    return check(problem.theory, Assertion(kind=kind, about=(words,))).holds is False


def _mentions(
    problem: Problem, clauses: Clauses, sentences: list[list[Step]], answer: Answer | None
) -> Iterator[Mention]:
    said = {s.content: s.start for steps in sentences for s in steps if s.content and s.kind not in ABSENCES}
    grounds = Grounds(problem, list(said))
    seen: set[object] = set()
    # A reply that comes to the right answer seldom has a false step, so there a red mark needs more evidence.
    settled = problem.theory.settled(problem.statement)
    right = answer == (as_answer(settled == problem.statement) if settled else "unknown")
    for steps in sentences:
        reasons = [step.content for step in steps if step.reason and step.content]
        because = reasons and _BECAUSE.search(clauses.sentences[clauses.number(steps[0].start)].lower)
        for step in sorted(steps, key=lambda step: step.kind == "conclusion"):
            kind, content, start, end, _, doubt, plain = step
            if content is None:
                continue
            key, words = (kind if kind in ABSENCES else "", content), _words(problem, content)
            doubt = doubt or _second_thought(problem, step, answer, said)
            doubt = doubt or UNUSUAL * (right and not plain and _is_false(problem, kind, words))
            fault = None
            if isinstance(content, Rule):
                if kind not in ABSENCES:
                    grounds.cited(content)
            elif kind in ABSENCES:
                if any(said.get((side,), -1) > start for fact in content for side in (fact, fact.opposite)):
                    continue  # the reply goes on to settle it
            elif kind == "conclusion":
                if key not in seen and (stray := grounds.stray(content[0], reasons)):
                    fault = Mention("inference", (f"{words}, because {stray}",), start, end, "asserted", doubt)
                    fault = fault if because and len(steps) == len(reasons) + 1 else fault.doubted(_LEAP)
                grounds.concluded(content[0])
            else:
                if key not in seen and kind != "given" and grounds.unearned(content[0]):
                    fault = Mention("given", (words,), start, end, "asserted", _LEAP)
                grounds.cited(content)
            if key not in seen:
                seen |= set() if doubt else {key}
                yield from [fault] if fault else []
                yield from [] if fault and fault.firm else [Mention(kind, (words,), start, end, "asserted", doubt)]


def _implied(problem: Problem, sentences: list[list[Step]]) -> Iterator[Stance]:
    """A last step may settle the statement, and name no verdict."""
    last = next((steps[-1] for steps in reversed(sentences) if steps), None)
    if last and last.content in ((problem.statement,), (problem.statement.opposite,)) and last.kind != "unstated":
        answer = "unknown" if last.kind in ABSENCES else as_answer(last.content == (problem.statement,))
        yield Stance(last.start, last.end, answer, Strength.IMPLIED)


def _left_open(problem: Problem, clauses: Clauses, conclusion: Conclusion, mentions: list[Mention]) -> list[Mention]:
    """An Unknown that is argued in other words than the theory's may claim that the statement cannot be settled."""
    pleas = UNPROVEN.finditer(clauses.masked) if conclusion.answer == "unknown" else ()
    argued = next((plea for plea in reversed(list(pleas)) if plea[0] != "unknown"), None)
    words = {_words(problem, (side,)) for side in (problem.statement, problem.statement.opposite)}
    if not argued or any(m.kind in ABSENCES[1:] and m.about[0] in words for m in mentions):
        return []
    said = clauses.at(*argued.span())
    about = (_words(problem, (problem.statement,)),)
    return [Mention("open", about, argued.start(), max(said.end, argued.end()), "asserted", _LEFT_OPEN)]


def read(problem: Problem, text: Text) -> Reading:
    text.end_at(own_end(text))
    clauses, found, statements = steps_of(problem, text)
    sentences = _standing(clauses, found)
    conclusion = conclude(clauses, [*stated(clauses, statements), *_implied(problem, sentences)], LABELS)
    mentions = list(islice(_mentions(problem, clauses, sentences, conclusion.answer), MAX_STEPS + 1))
    unread = [(step.start, step.end) for steps in sentences for step in steps if step.content is None]
    if len(mentions) > MAX_STEPS:
        unread.insert(0, (mentions.pop().start, len(text.plain)))
    mentions += _left_open(problem, clauses, conclusion, mentions)
    return reading(clauses, conclusion, sorted(mentions, key=lambda one: one.start), unread, unfinished=text.cut)


def read_probe(prompt: str, text: Text) -> Answer | None:
    """Whether the thing follows counts for more than whether it is stated. To say that it does rejects an absence."""
    clauses, affirms = Clauses(text), not asks_of_absence(prompt)
    follows, given = (
        [stance for match in cue.finditer(text.lower) for stance in judgement(clauses, *match.span(), affirms=affirms)]
        for cue in (_FOLLOWS, _GIVEN)
    )
    return verdict(clauses, [stance._replace(strength=Strength.IMPLIED) for stance in follows or given])
