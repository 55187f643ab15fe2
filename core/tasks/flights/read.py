"""A reply about flights: its answer and its legs."""

import re

from ...reading.stance import NEGATION, Stance, abstains, as_answer, final, lead_up, spoken, supposed
from ...reading.text import Text
from ...records import Answer, Assertion, Reading
from .legs import Said, find_legs, path, route
from .mentions import Skeleton, skeletons
from .question import Network

_WAY = r"(?:series|sequences?|routes?|paths?|pathways?|ways?|combinations?|chains?|itinerary|connections?|connecting flights?)"
_VERDICT = re.compile(
    rf"\bthere(?:'s| is| are| exists?| isn't| aren't| (?:does|do)(?: not|n't)| can be| appears| seems)\b[^@,.;]{{0,45}}?\b{_WAY}\b"
    rf"|\b(?:no|none of the|neither) [^@,.;]{{0,30}}?\b{_WAY}\b"
    rf"|\b{_WAY}\b[^,.;]{{0,50}}? (?:exists?|does not exist|doesn't exist|is (?:not )?possible)\b"
    rf"|\b(?:found|find|have|form|establish\w*|create|construct) (?:an?|any|no) (?:\w+ ){{0,2}}{_WAY}\b"
    r"|\b(?:(?:im)?possible(?: for \w+)? to|can(?:not|'t)?|could(?:n't)?|(?:un)?able to)(?: not| never| indeed| still| \w+ly)?"
    r" (?:reach|get|travel|fly|go|make it|arrive)\b"
    r"|@ (?:is|can|cannot|can't|isn't|remains)(?: not| never| indeed| \w+ly| therefore)?(?: be)? (?:(?:un)?reach(?:able|ed)|(?:in)?accessible)"
    r"|@ and @ are (?:not connected|disconnected|in (?:\w+ )?(?:separate|different))"
)
_AGAINST = re.compile(r"\b(?:unreachable|inaccessible|disconnected|separate|different)\b")
_DIRECT = re.compile(r"\b(?:direct(?:ly)?|non-?stop|single|one-stop)\b")
_ANY_WAY = re.compile(r"\bindirect|\bor (?:a |any )?(?:series|connecting|multi|through|via|with)|\beither\b")
_CLAUSE_END = re.compile(r"[;:(]|, (?!@)|\b(?:but|because|since|as|however|via|through|by|using|with)\b")
_MUST_CHANGE = re.compile(
    r"\b(?:(?:need|have|had|must)(?: to)?|requires?|necessary to|you (?:can|could)) (?:\w+ ){0,4}?(?:transfer|change|connect|"
    r"layover|stop|intermediate|multiple|several|a series|through|via)"
)
_ELSEWHERE = re.compile(
    r"\b(?:this|that|these|those|other|another|further|here|there\W*$|outgoing|onward|shorter|back|return)\b"
)


def _verdicts(network: Network, skeleton: Skeleton) -> list[tuple[Stance, bool]]:
    """What a sentence says of the whole journey, and whether it speaks only of going directly."""
    text, found = skeleton.text, []
    for match in _VERDICT.finditer(text):
        before = lead_up(text, match.start())
        stop = _CLAUSE_END.search(text, match.end(), match.end() + 150)
        end = stop.start() if stop else min(len(text), match.end() + 150)
        named = [city.name for _, city in skeleton.within(match.start() - len(before), end)]
        origins = [c.name for at, c in skeleton.within(max(0, match.start() - 40), end) if text[:at].endswith("from ")]
        if supposed(text, match.start()) or (origins and network.start not in origins):
            continue
        if network.goal not in named and (named or not _concludes(text, match, end)):
            continue
        words = before + match[0]
        possible = not (NEGATION.search(words) or _AGAINST.search(match[0]) or text.startswith(("no ", "none"), end))
        direct = bool(_DIRECT.search(text, match.start(), end)) and not _ANY_WAY.search(text, match.start(), end + 30)
        if possible and direct and network.start not in named:
            continue
        found.append((Stance(skeleton.sentence.start + match.start(), as_answer(possible)), direct and not possible))
    return found


def _concludes(text: str, match: re.Match[str], end: int) -> bool:
    """A verdict that names no city is on the journey, unless it is about one branch of a search."""
    words = text[match.start() : end]
    if re.search(r"\bsuch\b|\btwo cities\b|\bdestination\b|\bthem\b|\bget there\b", words):
        return True
    return "@" not in text and text[0] not in "-•" and not _ELSEWHERE.search(re.sub(r"\bthat \w+", "", words))


def _answer(network: Network, text: Text, lines: list[Skeleton], offered: list[Said]) -> Answer | None:
    verdicts = [verdict for line in lines for verdict in _verdicts(network, line)]
    firm = [stance for stance, only_direct in verdicts if not only_direct]
    stances = [*spoken(text), *firm]
    if path([said.leg for said in offered], network.start, network.goal):
        stances.append(Stance(max(said.end for said in offered if said.leg[1] == network.goal), "yes"))
    answer = final(stances) or final(stance for stance, _ in verdicts if "series" in text.plain[stance.at :][:60])
    if answer == "no" and not firm and len(stances) <= 1:
        # "No direct flight" has not answered the question, if the reply goes on to speak of changing planes.
        lower = text.plain.lower()
        if _DIRECT.search(lower) and (text.cut or _MUST_CHANGE.search(lower)):
            return None
    return answer


def read(network: Network, text: Text) -> Reading:
    lines = list(skeletons(network, text.sentences))
    legs = find_legs(network, lines)
    standing = [said for said in legs.asserted if legs.denied.get(said.leg, -1) < said.start]
    answer = _answer(network, text, lines, route(network, standing))
    offered = route(network, legs.asserted) if answer == "yes" else []
    if path([said.leg for said in standing], network.start, network.goal):
        offered = route(network, standing) if answer == "yes" else []
    # Away from the route, a listed flight is only recited. One that is not listed is a claim wherever it stands.
    claims: dict[tuple[str, str], Said] = {}
    for said in [*offered, *(said for said in standing if said.leg not in network.flights)]:
        claims.setdefault(said.leg, said)
    last = legs.asserted[-1].end if legs.asserted else 0
    return Reading(
        answer=answer,
        abstained=answer is None and abstains(text),
        unfinished=text.cut or bool(re.search(r"\w[ ,]*$", text.plain[last:][-3:]) and not text.ran_on),
        assertions=tuple(
            Assertion(kind="flight", about=leg, span=text.span(said.start, said.end)) for leg, said in claims.items()
        ),
    )
