"""What a reply says of the whole journey."""

import re
from collections.abc import Iterator

from ...reading.answer import polarity
from ...reading.clauses import Clauses
from ...reading.stance import Stance, Strength
from .cities import Skeleton
from .question import Network

_WAY = r"(?:series|sequence|route|path|pathway|way|combination|chain|itinerary|connection|connecting flight)s?\b"
_VERDICT = re.compile(
    r"(?:\b|(?=@))(?:"
    rf"there(?:'s| is| are| exists?| isn't| aren't| (?:does|do)(?: not|n't)| can(?:not|'t)? be"
    rf"| appears| seems)\b[^@,.;]{{0,45}}?\b{_WAY}"
    rf"|(?:no|none of the|neither) [^@,.;]{{0,30}}?\b{_WAY}"
    rf"|{_WAY}[^,.;]{{0,50}}? (?:exists?|does(?: not|n't) exist|is (?:not )?possible|is(?: not|n't) available)\b"
    rf"|(?:trip|journey|{_WAY}) (?:is|isn't|can(?:not|'t)?)(?: not| \w+ly)? (?:(?:im)?possible|doable|be (?:made|done))"
    rf"|(?:found|find|see|have|form|establish\w*|create|construct) (?:an?|any|no) (?:\w+ ){{0,2}}{_WAY}"
    r"|(?:(?:im)?possible(?: for \w+)? to|can(?:not|'t)?|could(?:n't)?|(?:un)?able to)"
    r"(?: not| never| indeed| still| \w+ly)? (?:reach|get|travel|fly|go|make (?:it|the trip|that trip)|arrive)\b"
    r"|@ (?:is|can|cannot|can't|isn't|remains)(?: not| never| indeed| \w+ly| therefore){0,2}(?: be)? "
    r"(?:(?:un)?reach(?:able|ed)|(?:in)?accessible)"
    r"|@ (?:does not|doesn't|is not|isn't) (?:connect|lead|link)(?:ed)? to @|no flights (?:connecting|linking)"
    r"|@ and @ are (?:not connected|disconnected|in (?:\w+ )?(?:separate|different)))"
)
_AGAINST = re.compile(r"\b(?:unreachable|inaccessible|disconnected|separate|different)\b")
_DIRECT = re.compile(r"\b(?:direct(?:ly)?|non-?stop|single|one-stop)\b")
_ANY_WAY = re.compile(r"\bindirect|\bor (?:a |any )?(?:series|connecting|multi|through|via|with)|\beither\b")
_CLAUSE_END = re.compile(r"[;:(]|, (?!@)|\b(?:but|because|since|as|however|via|through|by|using|with)\b")
_MUST_CHANGE = re.compile(
    r"\b(?:need|have to|had to|must|requires?|necessary to|you (?:can|could)) (?:\w+ ){0,5}?"
    r"(?:transfer|change|connect|layover|stop|intermedia|multiple|several|a series|through|via)"
)
_THE_JOURNEY = re.compile(r"\b(?:such|two cities|destination|them|get there)\b")
_ONE_BRANCH = re.compile(r"\b(?:this|these|those|other|another|further|here|there\W*$|outgoing|onward|shorter|back)\b")


def _of_the_journey(network: Network, skeleton: Skeleton, match: re.Match[str], first: int, end: int) -> bool:
    text, start = skeleton.text, match.start()
    named = [city.name for at, city in skeleton.within(0, end) if city.start >= first]
    origins = [
        city.name for at, city in skeleton.within(0, end) if city.start >= first and text.endswith("from ", 0, at)
    ]
    if text.rfind("(", 0, start) > text.rfind(")", 0, start) or (origins and network.start not in origins):
        return False
    if match[0].count("@") == 2 and (network.start not in named or (match[0][0] == "@" and len(named) > 2)):
        return False  # "B to F does not lead to E" is about one leg
    # A verdict that names no city is on the journey, unless it is about one branch of a search.
    general = _THE_JOURNEY.search(text, start, end) or not (text[0] in "-•" or _ONE_BRANCH.search(text, start, end))
    return network.goal in named or (not named and bool(general))


def stances(network: Network, clauses: Clauses, skeleton: Skeleton) -> Iterator[Stance]:
    text = skeleton.text
    elsewhere = skeleton.cities and all(city.name != network.goal for city in skeleton.cities.values())
    if elsewhere and not re.search(r"\b(?:the|that|this) (?:trip|journey)", text):
        return
    for match in _VERDICT.finditer(text) if len(text) > 12 else ():
        start, stop = match.start(), _CLAUSE_END.search(text, match.end(), match.end() + 150)
        end, place = stop.start() if stop else match.end() + 150, (skeleton.place(start), skeleton.place(match.end()))
        if not _of_the_journey(network, skeleton, match, clauses.at(*place).start, end):
            continue
        direct = bool(_DIRECT.search(text, start, end)) and not _ANY_WAY.search(text, start, end + 30)
        for stance in polarity(clauses, *place, affirms=not _AGAINST.search(match[0])):
            if not direct or (
                stance.answer == "yes" and any(c.name == network.start for c in skeleton.cities.values())
            ):
                yield stance
            elif stance.answer == "no" and "series" in text[start : start + 70]:
                yield stance._replace(strength=Strength.IMPLIED)  # "no series goes directly" gives way to a route


def only_rules_out_direct(clauses: Clauses, stance: Stance) -> bool:
    """ "No direct flight" has not answered the question, if the reply goes on to speak of changing planes."""
    text = clauses.text
    goes_on = _MUST_CHANGE.search(text.lower, stance.start) or (text.cut and stance.start < 10)
    return stance.answer == "no" and bool(_DIRECT.search(text.lower) and goes_on)
