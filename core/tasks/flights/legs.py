"""Which of the flights that a reply mentions it asserts, and which of those make up its route."""

import re
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from ...reading.stance import NEGATION, lead_up, supposed
from .mentions import City, Mention, Skeleton, mentions
from .question import Leg, Network

# "A route from B to E" and "to get from B to E" speak of a journey, not of one flight.
_JOURNEY = re.compile(
    r"(?:\b(?:series|sequence|combination|chain|set)\b[^@:]{0,60}|\b(?:routes?|paths?|ways?|journey|trip|itinerary|pathway"
    r"|connectivity|connecting flights|(?:indirect|multi-\w+) \w+)\b[^@:]{0,35}|\b(?:get|getting|to (?:travel|go|fly)|reach\w*)"
    r"(?: you| us)? )(?:from |between )$|\b(?:series|sequence|route|path|way)\b[^@:]{0,40}(?:connects?|connecting|links?) $"
)
_ONE_FLIGHT = re.compile(
    r"\b(?:direct(?:ly)?|non-?stop|(?:a|the|one|\w+st|final|another) flight)\b[^@]{0,12}$|^\W*(?:flight \S* ?)?(?:from )?$"
)
_TAKEN = re.compile(r"\b(?:need|have|has|ha[sv]e) to (?:travel|go|fly) from $|\b(?:is|be) to (?:travel|go|fly) from $")
_WANTED = re.compile(
    r"\b(?:need|needs|require|requires|missing|lack|lacks|absence|without|want|find|only)\b(?! to (?:take|fly|go|travel|use|catch))"
    r"(?<!only)(?! (?:that|the))[^@]{0,30}$"
)
_DENIED_AFTER = re.compile(
    r"[ ,:|?(–—-]{0,4}(?:(?:which|but|this|that|it|there|flight|leg|route|step|connection|is|are|was|does|do) ){0,4}"
    r"(?:(?:not|isn't|aren't|doesn't|don't) (?:an? |be |directly |among |in |on )?(?:the )?(?:exist|avail|list|possib|valid|given|prov|direct|"
    r"option|offer|includ|mention|present|there|flight|found)|no (?:such|direct) (?:flight|connection)(?!s? (?:from|to|out))|no\W*$|no flight\W*$|"
    r"unavailable|invalid|impossible|missing|non-?existent|[❌✗✘])"
)
_DEAD_END = re.compile(
    r"dead.end|no (?:\w+ ){0,2}(?:flights?|connections?)|(?:not|n't) (?:lead|reach|help|have|get)|backtrack|neither"
)
_HEADING = re.compile(
    r"(?:from|at|of|for|with|check|start|^\W*(?:\d+\W+)?) ?@[^@]{0,70}:$|\b(?:start|begin)\w* (?:at|from|in|with) @"
)


@dataclass(frozen=True)
class Said:
    leg: Leg
    start: int
    end: int
    passage: int  # legs in neighbouring sentences share one
    exploring: bool  # one of several ways out of a city, or beside talk of a dead end


@dataclass
class Legs:
    asserted: list[Said] = field(default_factory=list)
    denied: dict[Leg, int] = field(default_factory=dict)  # where each was last denied


def _is_journey(network: Network, skeleton: Skeleton, mention: Mention) -> bool:
    origin, to = mention.legs[0]
    if origin is None:
        return to.name == network.goal and bool(
            re.search(r"route|path|way|series|get", skeleton.text[mention.start : mention.end])
        )
    if mention.form in ("via", "reach_via", "listed", "table") or (len(mention.legs) > 1 and not mention.branching):
        return False
    first = skeleton.within(mention.start, mention.end)[0][0]
    before, inside = skeleton.text[max(0, first - 100) : first], skeleton.text[mention.start : mention.end]
    whole = (origin.name, to.name) == (network.start, network.goal)
    if mention.form == "into":
        return "reach" in inside or "get to" in inside or "accessible" in inside if whole else False
    if re.search(r"\b(?:route|path|way|series|indirect\w*|eventually|ultimately)\b", inside):
        return True
    if re.search(r"@ ?[^\w\s,:]+ ?@", inside):  # an arrow is a flight, unless it heads the route
        return whole and skeleton.text[mention.end :].startswith((":", "?", " is", " would"))
    if _JOURNEY.search(before) and not _TAKEN.search(before):
        return whole or not re.search(r"\b(?:first|then|next|by|take|taking)\b[^@]{0,25}$", before)
    if whole and not mention.branching:
        heads = skeleton.text[mention.end :].endswith(":") and mention.form == "chain" and "direct" not in before
        return heads or not (_ONE_FLIGHT.search(before) or re.search(r"direct|flight|arriv", inside))
    return False


def _denied(skeleton: Skeleton, mention: Mention) -> bool:
    text = skeleton.text
    words = lead_up(text, mention.start) + text[mention.start : mention.end]
    return bool(NEGATION.search(re.sub(r"\([^()]*\)|not only", "", words)))


def find_legs(network: Network, skeletons: list[Skeleton]) -> Legs:
    legs, passage = Legs(), 0
    here: str | None = None  # where the reply has got to
    heading: str | None = None  # "From city F:" above a list of destinations
    for skeleton in skeletons:
        text, before = skeleton.text, len(legs.asserted)
        dead_end = bool(_DEAD_END.search(text))
        for mention in mentions(skeleton):
            if _is_journey(network, skeleton, mention):
                continue
            rejected = bool(_DENIED_AFTER.match(text, mention.end))
            denied = _denied(skeleton, mention)
            if not (denied or rejected) and (
                supposed(text, mention.start) or _WANTED.search(lead_up(text, mention.start))
            ):
                continue
            base = heading if heading and text[0] in "-•" else here
            for i, (origin, to) in enumerate(mention.legs):
                name = origin.name if origin else base
                if name is None or name == to.name:
                    continue
                if denied or (rejected and i == len(mention.legs) - 1):
                    legs.denied[name, to.name] = to.start
                    continue
                exploring = mention.branching or dead_end or (origin is None and base == heading and text[0] in "-•")
                legs.asserted.append(Said((name, to.name), *_extent(mention, origin, to), passage, exploring))
                here = to.name
        if len(legs.asserted) == before:
            if len(skeleton.cities) == 1 and _HEADING.search(text):
                here = next(iter(skeleton.cities.values())).name
                heading = here if text.endswith(":") else None
            else:
                passage += skeleton.sentence.opens_line or text.endswith(":")
                heading = heading if text[0] in "-•" else None
    return legs


def _extent(mention: Mention, origin: City | None, to: City) -> tuple[int, int]:
    """The words that stand for one leg. In a list of destinations, that is the destination alone."""
    if origin is None or (mention.form != "into" and mention.branching and to != mention.legs[0][1]):
        return to.start, to.end
    return min(origin.start, to.start), max(origin.end, to.end)


def path(legs: list[Leg], start: str, goal: str) -> list[Leg]:
    """A way from start to goal along these legs, or none. Later legs are preferred: they are the conclusion."""
    onward: dict[str, list[str]] = {}
    for origin, to in reversed(legs):
        onward.setdefault(origin, []).append(to)
    came_by: dict[str, str] = {start: start}
    for city in (queue := [start]):
        for to in onward.get(city, ()):
            if to not in came_by:
                came_by[to] = city
                queue.append(to)
    found, city = [], goal
    while city in came_by and city != start:
        found.append((came_by[city], city))
        city = came_by[city]
    return found[::-1]


def _recites(network: Network, passage: list[Said]) -> bool:
    """A copy of the question's list: many flights, nearly all listed, that mostly do not join up."""
    legs = [said.leg for said in passage]
    joined = sum(first[1] == second[0] for first, second in pairwise(legs))
    listed = sum(leg in network.flights for leg in legs)
    many = len(set(legs)) >= max(3, min(7, len(network.flights)))
    return many and listed >= 0.8 * len(legs) and joined < len(legs) / 2


def route(network: Network, asserted: list[Said]) -> list[Said]:
    """The legs that a reply which answers Yes offers as its route, or routes."""
    passages = [list(group) for _, group in groupby(asserted, lambda said: said.passage)]
    passages = [passage for passage in passages if not _recites(network, passage)]
    plain = [passage for passage in passages if not any(said.exploring for said in passage)]

    def arrives(passage: list[Said]) -> bool:
        return bool(path([said.leg for said in passage], network.start, network.goal))

    if whole := [passage for passage in plain if arrives(passage)]:
        return [said for passage in whole for said in passage]
    spread = [said for passage in passages for said in passage]
    if way := path([said.leg for said in spread], network.start, network.goal):
        return [said for said in spread if said.leg in way]
    return [said for said in spread if not said.exploring]
