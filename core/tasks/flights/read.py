"""A reply about flights: its answer and its legs."""

import re
from collections.abc import Iterator

from ...reading.stance import NEGATION, Stance, abstains, as_answer, final, lead_up, spoken, supposed
from ...reading.text import Text
from ...records import Answer, Assertion, Reading
from .cities import Skeleton, skeletons
from .legs import Said, find_legs
from .question import Leg, Network
from .routes import route, way_through

_WAY = r"(?:series|sequence|route|path|pathway|way|combination|chain|itinerary|connection|connecting flight)s?\b"
_VERDICT = re.compile(
    r"(?:\b|(?=@))(?:"
    rf"there(?:'s| is| are| exists?| isn't| aren't| (?:does|do)(?: not|n't)| can(?:not|'t)? be"
    rf"| appears| seems)\b[^@,.;]{{0,45}}?\b{_WAY}"
    rf"|(?:no|none of the|neither) [^@,.;]{{0,30}}?\b{_WAY}"
    rf"|{_WAY}[^,.;]{{0,50}}? (?:exists?|does(?: not|n't) exist|is (?:not )?possible|is(?: not|n't) available)\b"
    rf"|(?:found|find|have|form|establish\w*|create|construct) (?:an?|any|no) (?:\w+ ){{0,2}}{_WAY}"
    r"|(?:(?:im)?possible(?: for \w+)? to|can(?:not|'t)?|could(?:n't)?|(?:un)?able to)"
    r"(?: not| never| indeed| still| \w+ly)? (?:reach|get|travel|fly|go|make it|arrive)\b"
    r"|@ (?:is|can|cannot|can't|isn't|remains)(?: not| never| indeed| \w+ly| therefore)?(?: be)? "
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
_BREAKS_OFF = re.compile(r"\w[ ,]*\Z")


def _verdicts(network: Network, skeleton: Skeleton) -> Iterator[tuple[Stance, bool]]:
    """What a sentence says of the whole journey, and whether it only rules out going directly."""
    text = skeleton.text
    if skeleton.cities and all(city.name != network.goal for city in skeleton.cities.values()):
        return
    for match in _VERDICT.finditer(text) if len(text) > 12 else ():
        start = match.start()
        before, stop = lead_up(text, start), _CLAUSE_END.search(text, match.end(), match.end() + 150)
        end = stop.start() if stop else match.end() + 150
        named = [city.name for _, city in skeleton.within(start - len(before), end)]
        origins = [city.name for at, city in skeleton.within(max(0, start - 40), end) if text.endswith("from ", 0, at)]
        sought = before.endswith(("need to ", "try to ", "want to ", "let's "))
        aside = text.rfind("(", 0, start) > text.rfind(")", 0, start)
        if sought or aside or supposed(text, start) or (origins and network.start not in origins):
            continue
        # A verdict that names no city is on the journey, unless it is about one branch of a search.
        general = _THE_JOURNEY.search(text, start, end) or not (text[0] in "-•" or _ONE_BRANCH.search(text, start, end))
        if match[0].count("@") == 2 and match[0][0] == "@" and len(named) > 2:
            continue  # "B to F does not lead to E" is about one leg
        if match[0].count("@") == 2 and network.start not in named:
            continue
        if network.goal not in named and (named or not general):
            continue
        possible = not (NEGATION.search(before + match[0]) or _AGAINST.search(match[0]))
        direct = bool(_DIRECT.search(text, start, end)) and not _ANY_WAY.search(text, start, end + 30)
        if not (possible and direct and network.start not in named):
            yield Stance(skeleton.sentence.start + start, as_answer(possible)), direct and not possible


def _answer(network: Network, text: Text, lines: list[Skeleton], offered: list[Said]) -> Answer | None:
    verdicts = [verdict for line in lines for verdict in _verdicts(network, line)]
    firm = [stance for stance, only_direct in verdicts if not only_direct]
    if way_through(network, offered):
        firm.append(Stance(max(said.end for said in offered if said.leg[1] == network.goal), "yes"))
    # "No series goes directly" is a No in the end, but gives way to a route wherever that stands.
    loose = [stance for stance, only in verdicts if only and "series" in text.lower[stance.at : stance.at + 70]]
    stances = [*spoken(text), *(firm or loose)]
    if not firm and final(stances) == "no" and _DIRECT.search(text.lower):
        # "No direct flight" has not answered the question, if the reply goes on to speak of changing planes.
        last = max(stances).at
        if _MUST_CHANGE.search(text.lower, last) or (text.cut and last < 10):
            return None
    return final(stances)


def read(network: Network, text: Text) -> Reading:
    lines = list(skeletons(network, text.sentences))
    legs = find_legs(network, lines)
    standing = [said for said in legs.asserted if legs.denied.get(said.leg, -1) < said.start]
    offered = route(network, standing)
    answer = _answer(network, text, lines, offered)
    tried: list[Leg] = []
    if answer != "yes":  # a whole route in a reply that ends in No was tried, and rejected
        offered, tried = [], way_through(network, (said for said in legs.asserted if not said.exploring))
    elif (legs.wanted or len(standing) < len(legs.asserted)) and not way_through(network, offered):
        # It doubts a leg, or says that one is needed, and stands by its route all the same.
        offered = route(network, sorted([*legs.asserted, *legs.wanted], key=lambda said: said.end))
    # Away from the route, a listed flight is only recited. One that is not listed is a claim wherever it stands.
    strays = [said for said in standing if said.leg not in network.flights and said.leg not in tried]
    claims = {said.leg: said for said in reversed([*offered, *strays])}
    last = legs.asserted[-1].end if legs.asserted else 0
    return Reading(
        answer=answer,
        abstained=answer is None and abstains(text),
        unfinished=text.cut or bool(_BREAKS_OFF.search(text.plain[last:][-3:]) and not text.ran_on),
        assertions=tuple(
            Assertion(kind="flight", about=leg, span=text.span(claims[leg].start, claims[leg].end))
            for leg in dict.fromkeys(said.leg for said in (*offered, *strays))
        ),
    )
