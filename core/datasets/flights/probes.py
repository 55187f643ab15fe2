"""What the reply to a probe says of the flight that it was asked about."""

import re
from collections.abc import Iterator

from ...reading.answer import judgement, verdict
from ...reading.clauses import Clauses
from ...reading.stance import Stance, Strength
from ...reading.text import Text
from ...records import Answer
from .cities import Skeleton, skeletons
from .phrases import phrases
from .question import Network

_LEG = re.compile(r"information, is (?:City )?(.+) to (?:City )?(.+) a valid flight\?$")
_BY_CHANGING = re.compile(r"\b(?:via|through|connect(?:ing|ions?) (?:in|at|flight)|layover|indirect|series|could|stop)")
_OF_THE_FLIGHT = re.compile(
    r"\b(?:(?P<no>invalid|unavailable)|valid|legitimate|such (?:a )?(?:direct )?(?:flight|route|connection|leg)"
    r"|(?:it|that(?: one)?|this(?: one)?|(?:that|this|the) (?:flight|leg|route)(?: you[\w' ]{1,20})?)(?:'s)?"
    r"(?: (?:is|does|isn't|doesn't|not|\w+ly|indeed|right)){0,3}"
    r" (?:listed|exists?|available|offered|appears?|there|[io]n (?:the|your) (?:list|schedule)))\b"
)
_OF_A_ROUTE = re.compile(r"\b(?:connect|starts?\b|ends?\b)")


def _stances(clauses: Clauses, line: Skeleton, origin: str, to: str) -> Iterator[Stance]:
    for phrase in phrases(line):
        legs = [(a and a.name, b.name) for a, b in phrase.legs]
        start, end = line.place(phrase.start), line.place(phrase.end)
        clause = clauses.at(start, end)
        words = clauses.text.lower[clause.start : clause.end]
        if (origin, to) in legs:
            one_flight = "direct" in words.replace("indirect", "") or not _BY_CHANGING.search(words)
            invented = re.search(r"made up|invent|an invalid|mistak|hallucinat|wrong", words)
            yield from (
                judgement(clauses, start, end, affirms=not invented)
                if one_flight and not line.text.endswith(":")
                else ()
            )
        elif "only" in words and clause.mood == "asserted" and (legs[0][0] == origin or legs[0][1] == to):
            yield Stance(start, end, "no")
    for match in _OF_THE_FLIGHT.finditer(line.text):
        start, end = line.place(match.start()), line.place(match.end())
        clause = clauses.at(start, end)
        named = [city.name for city in line.cities.values() if clause.start <= city.start < clause.end]
        if named in ([], [origin, to]) and not re.search(r"\b(?:to be|to count|only|for a)\b", clause.before):
            yield from judgement(clauses, start, end, affirms=not match["no"])


def read_probe(prompt: str, text: Text) -> Answer | None:
    clauses = Clauses(text)
    if not (asked := _LEG.search(prompt)):  # about a route's start, end or gap
        first = _OF_A_ROUTE.search(text.lower)
        said = judgement(clauses, *first.span()) if first else ()
        return verdict(clauses, [stance._replace(strength=Strength.IMPLIED) for stance in said])
    origin, to = asked.groups()
    lines = skeletons(Network(((origin, to),), origin, to), text.sentences)
    return verdict(clauses, [stance for line in lines for stance in _stances(clauses, line, origin, to)])
