"""The flights that a reply mentions, each with the mood in which it is said."""

import re
from dataclasses import dataclass

from ...reading import cues
from ...reading.clauses import Clause, Clauses, Mood
from ...reading.evidence import Mention
from .cities import City, Skeleton
from .phrases import Phrase, phrases
from .question import Leg, Network

LOOSE = "The words may mean that one city can be reached from the other, and name no single flight."
NO_ORIGIN = "The reply does not say which city this flight leaves from."
VISITS = "This may be the order in which a search visits the cities, and no route."
# "A route from B to E" and "to get from B to E" speak of a journey, and not of one flight.
_JOURNEY = re.compile(
    r"\b(?:(?:series|sequence|combination|chain|set)\b[^@:]{0,60}"
    r"|(?:routes?|paths?|ways?|journey|trip|itinerary|pathway|connecting flights"
    r"|(?:indirect|multi-\w+) \w+)\b[^@:]{0,35}"
    r"|(?:get|getting|to (?:travel|go|fly)|reach\w*)(?: you| us)? )(?:from|between|connects?|connecting|links?) $"
)
_BY_ANY_WAY = re.compile(r"\b(?:route|path|way|series|indirect\w*|eventually|ultimately)\b")
_STILL_A_FLIGHT = re.compile(
    r"\b(?:(?:need|have|has|is|be) to (?:travel|go|fly) from |(?:first|then|next|by|take)\b[^@]{0,25})$"
)
_ONE_FLIGHT = re.compile(
    r"\b(?:direct(?:ly)?|non-?stop|(?:a|the|one|\w+st|final|another) flight)\b[^@]{0,14}$"
    r"|^\W*(?:\d+\W+)?(?:flight \S* ?)?(?:from )?$"
)
_SEEKING = re.compile(r"\b(?:look|search)(?:ing)? for\b")
_REACHING = re.compile(r"reach|get to|accessible")
_GETTING_TO = re.compile(r"travel|connect|\bgo\b|visit|end up|lead|get|take|branch|open|end")
# Wordings that can only mean a flight. Away from a route that is offered, any other needs a second look.
_PLAINLY_A_FLIGHT = re.compile(
    r"@(?: ?[^\w\s,@]{1,3} ?| (?:directly )?to )[\[({]?@|@(?:,? which| also| only| then)* (?:flies|goes|leads|connects"
    r"|continues|serves|(?:has|offers) (?:[\w-]+ ){0,3}(?:flights?|connections?|departures?)\W?)(?: \w+ly| on| only)? "
    r"(?:to )?(?:both )?@|from @[^@]{0,45}\b(?:fl(?:y|ights?)|go|routes?|are)\b[^@]{0,20}to (?:either )?@"
    r"|from @ are to @|^[-•] to @"
)
_DEAD_END = re.compile(
    r"dead.end|no (?:\w+ ){0,2}(?:flights?|connections?)|(?:not|n't) (?:lead|reach|help|have|get)|backtrack|neither"
)
_FELLOW_ORIGINS = re.compile(r"(?:@(?:,| and| or|, and|, or|/) ?)+$")
_HEADING = re.compile(
    r"(?:from|at|of|for|with|check|start|^\W*(?:\d+\W+)?) ?@[^@]{0,70}:$|\b(?:start|begin)\w* (?:at|from|in|with) @"
)
_SURVEY = re.compile(
    r"(?!.*\b(?:creat|construct|combin|tak))(?=.*(?:available|analy[sz]e|examine|identify|options|explore|\blist\b|given))"
)


@dataclass(frozen=True)
class Said:
    mention: Mention
    passage: int  # legs in neighbouring sentences share one
    exploring: bool  # one of several ways out of a city, or beside talk of a dead end
    plain: bool  # in a wording that can only mean a flight
    negated: bool
    surveying: bool  # under a heading such as "Let's examine the available flights:"

    @property
    def leg(self) -> Leg:
        return self.mention.about[0], self.mention.about[1]


def is_journey(network: Network, skeleton: Skeleton, phrase: Phrase) -> bool:
    text, (origin, to) = skeleton.text, phrase.legs[0]
    inside = text[phrase.start : phrase.end]
    if origin is None:
        return to.name == network.goal and bool(_BY_ANY_WAY.search(inside) or _REACHING.search(inside))
    if len(phrase.legs) > 1 or phrase.form == "table":
        return False
    first = text.index("@", phrase.start)
    before, whole = text[max(0, first - 100) : first], (origin.name, to.name) == (network.start, network.goal)
    if phrase.form == "into":
        return bool(_REACHING.search(inside)) and "direct" not in inside and whole
    if _BY_ANY_WAY.search(inside):
        return True
    if phrase.form == "chain" and " to " not in inside:  # an arrow is a flight, unless it heads the route
        return whole and text.startswith((":", "?", " is", " would"), phrase.end)
    if _JOURNEY.search(before) and (whole or not _STILL_A_FLIGHT.search(before)):
        return True
    if whole and re.search(r"\b(?:last|final|second|ends?)\b", inside):
        return True
    if whole:
        heads = text.endswith(":") and phrase.form == "chain" and "direct" not in before
        return heads or not (_ONE_FLIGHT.search(before) or re.search(r"direct|flight|arriv|land", inside))
    return False


def _extent(phrase: Phrase, origin: City | None, to: City) -> tuple[int, int]:
    """The words that stand for one leg. In a list of destinations, that is the destination alone."""
    if origin is None or (phrase.branching and to != phrase.legs[0][1]):
        return to.start, to.end
    return min(origin.start, to.start), max(origin.end, to.end)


def _mood(clause: Clause) -> Mood:
    """ "You need to fly to F" gives directions, where "you need a flight to F" may only wish for one."""
    needs_to_fly = clause.mood == "needed" and re.search(
        r"\bto (?:\w+ )?(?:take|fly|go|travel|use|catch)", clause.before
    )
    return "hedged" if needs_to_fly else "denied" if clause.mood == "unproven" else clause.mood


class _Finder:
    def __init__(self, network: Network, clauses: Clauses) -> None:
        self.network, self.clauses = network, clauses
        self.said: list[Said] = []
        self.covered: set[City] = set()
        self.passage, self.surveying = 0, False
        self.here: str | None = None  # where the reply has got to
        self.heading: str | None = None  # "From city F:" above a list of destinations
        self.heading_text = ""
        self.visited: set[str] = set()

    def sentence(self, skeleton: Skeleton) -> None:
        text, known = skeleton.text, len(self.said)
        journey = False
        for phrase in phrases(skeleton):
            stops = {to.name for _, to in phrase.legs[:-1]}
            summary = phrase.form.endswith("via") and stops <= self.visited  # "This takes you to E through F."
            summary |= (
                phrase.form == "onward" and " to " not in text[phrase.start : phrase.end] and self._has_been(phrase)
            )
            another = journey and text.endswith(("or from ", "and from "), 0, phrase.start)
            journey = another or is_journey(self.network, skeleton, phrase)
            self.covered.update(city for _, city in skeleton.within(phrase.start, phrase.end))
            if not summary and not journey:
                self.phrase(skeleton, phrase)
        if any(said.mention.stands for said in self.said[known:]) and not text.endswith(":"):
            return
        if len(skeleton.cities) == 1 and _HEADING.search(text):
            self.here = next(iter(skeleton.cities.values())).name
            self.heading, self.heading_text = self.here if text.endswith(":") else None, text
            self.surveying |= bool(self.heading and _SURVEY.match(text[-70:]))
        elif text.endswith(":") or (skeleton.sentence.opens_line and not re.match(r"[-•(]|\d+[.)]", text)):
            self.passage += 1
            self.heading, self.surveying = None, text.endswith(":") and bool(_SURVEY.match(text[-70:]))

    def _has_been(self, phrase: Phrase) -> bool:
        return all(to.name in self.visited for _, to in phrase.legs)

    def _is_visiting_order(self, phrase: Phrase) -> bool:
        """A long chain of the cities that can really be reached, which mostly are not joined by flights."""
        legs = [(origin.name, to.name) for origin, to in phrase.legs if origin and not phrase.branching]
        unlisted = sum(leg not in self.network.flights for leg in legs)
        return len(legs) > 3 and unlisted > 1 and all(to in self.network.routes for _, to in legs)

    def phrase(self, skeleton: Skeleton, phrase: Phrase) -> None:
        text, network = skeleton.text, self.network
        clause = self.clauses.at(skeleton.place(phrase.start), skeleton.place(phrase.end))
        inside = text[phrase.start : phrase.end]
        mood: Mood = "tried" if _SEEKING.search(inside) else _mood(clause)
        before = text[max(0, phrase.start - 25) : phrase.start]
        under_heading = self.heading is not None and text[0] in "-•"
        base = self.heading if under_heading else self.here
        # "From B you can reach K" is true by way of F, and names no flight.
        words = self.heading_text if under_heading and phrase.form == "onward" else before + inside
        reaching = _REACHING.search(words) or (phrase.branching and _GETTING_TO.search(words) and "flight" not in words)
        vague = "direct" not in words and (phrase.form != "chain" or phrase.branching)
        loose = vague and (reaching or not re.search(r"fl[yi]|non-?stop|depart|\bleg|[:|→>]", words))
        # Three or more cities that can all be reached are a list of what can be.
        ends = [(origin.name if origin else base or "", to.name) for origin, to in phrase.legs]
        reaching = reaching or (
            loose and len(ends) > 2 and all(e in network.flights or network.needs_a_change(*e) for e in ends)
        )
        far = bool(_REACHING.search(words)) and phrase.branching
        exploring = phrase.branching or bool(_DEAD_END.search(cues.ASIDE.sub("", text)))
        fellows = _FELLOW_ORIGINS.search(text, max(0, phrase.start - 40), phrase.start)
        others = [city.name for _, city in skeleton.within(*fellows.span())] if fellows else []
        # "B → F → E is not possible" denies the chain, and none of its legs in particular.
        whole = mood == "denied" and len(phrase.legs) > 1 and not phrase.branching
        # In "to A and C → A, C" the arrow sums up.
        worded = phrase.form == "into" or _PLAINLY_A_FLIGHT.search(before[-12:] + inside)
        plain = bool(worded) and not (others and phrase.branching)
        whole_route = (
            len(ends) > 1 and not phrase.branching and (ends[0][0], ends[-1][1]) == (network.start, network.goal)
        )
        self.passage += whole_route
        visits = self._is_visiting_order(phrase)
        for i, (origin, to) in enumerate(phrase.legs):
            leg = (origin.name if origin else base or to.name, to.name)
            indirect = leg not in network.flights and network.needs_a_change(*leg)
            next_level = not origin and not under_heading and phrase.branching and to.name in network.routes
            if leg[0] == leg[1] or (vague and reaching and indirect) or (next_level and leg not in network.flights):
                continue
            shared = any((other, to.name) in network.flights for other in others)
            if shared and phrase.branching and leg not in network.flights:
                continue  # one level of a search, and then the next
            doubt = (
                NO_ORIGIN if shared or not (origin or under_heading) else LOOSE if loose and (indirect or far) else ""
            )
            doubt = VISITS if visits else doubt
            said = "tried" if whole and (i < len(phrase.legs) - 1 or leg in network.flights) else mood
            mention = Mention("flight", leg, *_extent(phrase, origin, to), said, doubt * (leg not in network.flights))
            aside = exploring or (not origin and under_heading)
            self.said.append(Said(mention, self.passage, aside, plain, clause.negated, self.surveying))
            if said in ("asserted", "hedged", "needed"):
                self.here = to.name
                self.visited.update(leg)
        self.passage += whole_route


def find_legs(network: Network, clauses: Clauses, skeletons: list[Skeleton]) -> tuple[list[Said], set[City]]:
    """With them, each naming of a city that some phrase accounts for."""
    finder = _Finder(network, clauses)
    for skeleton in skeletons:
        finder.sentence(skeleton)
    return finder.said, finder.covered
