"""Which of the flights that a reply mentions it asserts, and which it denies."""

import re
from dataclasses import dataclass, field

from ...reading.stance import NEGATION, lead_up, supposed
from .cities import City, Skeleton
from .mentions import Mention, mentions
from .question import Leg, Network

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
    r"|^\W*(?:flight \S* ?)?(?:from )?$"
)
_REACHING = re.compile(r"reach|get to|accessible")
_GETTING_TO = re.compile(r"travel|connect|\bgo\b|visit|end up")
_WANTED = re.compile(
    r"\b(?:needs?|requires?|missing|lacks?|absence|without|want|find)\b"
    r"(?! to (?:\w+ )?(?:take|fly|go|travel|use|catch)| that| the)[^@]{0,30}$"
)
_WOULD = re.compile(r"\b(?:would|could) (?:make|allow|let|complete|have (?:been|worked))\b|\bit would take a")
_DENIED_AFTER = re.compile(
    r"[ ,:|?(–—-]{0,4}(?:(?:which|but|this|that|it|there|flight|leg|route|step|connection|is|are|was|does|do) ){0,4}"
    r"(?:(?:not|isn't|aren't|doesn't|don't) (?:an? |be |directly |among |in |on )?(?:the )?"
    r"(?:exist|avail|list|possib|valid|given|prov|direct|option|offer|includ|mention|present|there|flight|found)"
    r"|no (?:such|direct) (?:flight|connection)(?!s? (?:from|to|out))|no(?: flight)?\W*$"
    r"|unavailable|invalid|impossible|missing|non-?existent|[❌✗✘])"
)
_DEAD_END = re.compile(
    r"dead.end|no (?:\w+ ){0,2}(?:flights?|connections?)|(?:not|n't) (?:lead|reach|help|have|get)|backtrack|neither"
)
_ASIDES = re.compile(r"\([^()]*\)|not only")
_HEADING = re.compile(
    r"(?:from|at|of|for|with|check|start|^\W*(?:\d+\W+)?) ?@[^@]{0,70}:$|\b(?:start|begin)\w* (?:at|from|in|with) @"
)
_SURVEY = re.compile(
    r"(?!.*\b(?:creat|construct|combin|tak))(?=.*(?:available|analy[sz]e|examine|identify|options|explore|\blist\b|given))"
)


@dataclass(frozen=True)
class Said:
    leg: Leg
    start: int
    end: int
    passage: int  # legs in neighbouring sentences share one
    exploring: bool  # one of several ways out of a city, or beside talk of a dead end
    surveying: bool  # under a heading such as "Let's examine the available flights:"


@dataclass
class Legs:
    asserted: list[Said] = field(default_factory=list)
    wanted: list[Said] = field(default_factory=list)  # "you need a flight from F to K": a route's, or a wish
    denied: dict[Leg, int] = field(default_factory=dict)  # where each was last denied


def _is_journey(network: Network, skeleton: Skeleton, mention: Mention) -> bool:
    text, (origin, to) = skeleton.text, mention.legs[0]
    inside = text[mention.start : mention.end]
    if origin is None:
        return to.name == network.goal and bool(_BY_ANY_WAY.search(inside) or _REACHING.search(inside))
    if len(mention.legs) > 1 or mention.form == "table":
        return False
    first = text.index("@", mention.start)
    before, whole = text[max(0, first - 100) : first], (origin.name, to.name) == (network.start, network.goal)
    if mention.form == "into":
        return whole and bool(_REACHING.search(inside))
    if _BY_ANY_WAY.search(inside):
        return True
    if mention.form == "chain" and " to " not in inside:  # an arrow is a flight, unless it heads the route
        return whole and text.startswith((":", "?", " is", " would"), mention.end)
    if _JOURNEY.search(before) and (whole or not _STILL_A_FLIGHT.search(before)):
        return True
    if whole:
        heads = text.endswith(":") and mention.form == "chain" and "direct" not in before
        return heads or not (_ONE_FLIGHT.search(before) or re.search(r"direct|flight|arriv|land", inside))
    return False


def _extent(mention: Mention, origin: City | None, to: City) -> tuple[int, int]:
    """The words that stand for one leg. In a list of destinations, that is the destination alone."""
    if origin is None or (mention.branching and to != mention.legs[0][1]):
        return to.start, to.end
    return min(origin.start, to.start), max(origin.end, to.end)


class _Finder:
    def __init__(self, network: Network) -> None:
        self.network, self.legs = network, Legs()
        self.passage, self.surveying = 0, False
        self.here: str | None = None  # where the reply has got to
        self.heading: str | None = None  # "From city F:" above a list of destinations
        self.heading_text = ""
        self.visited: set[str] = set()

    def sentence(self, skeleton: Skeleton) -> None:
        text, known = skeleton.text, len(self.legs.asserted)
        journey = False
        for mention in mentions(skeleton):
            stops = {to.name for _, to in mention.legs[:-1]}
            summary = mention.form.endswith("via") and stops <= self.visited  # "This takes you to E through F."
            another = journey and text.endswith(("or from ", "and from "), 0, mention.start)
            journey = another or _is_journey(self.network, skeleton, mention)
            if not summary and not journey:
                self.mention(skeleton, mention)
        if len(self.legs.asserted) > known and not text.endswith(":"):
            return
        if len(skeleton.cities) == 1 and _HEADING.search(text):
            self.here = next(iter(skeleton.cities.values())).name
            self.heading, self.heading_text = self.here if text.endswith(":") else None, text
            self.surveying |= bool(self.heading and _SURVEY.match(text[-70:]))
        elif text.endswith(":") or (skeleton.sentence.opens_line and not re.match(r"[-•(]|\d+[.)]", text)):
            self.passage += 1
            self.heading, self.surveying = None, text.endswith(":") and bool(_SURVEY.match(text[-70:]))

    def mention(self, skeleton: Skeleton, mention: Mention) -> None:
        text = skeleton.text
        before, inside = lead_up(text, mention.start), text[mention.start : mention.end]
        rejected = bool(_DENIED_AFTER.match(text, mention.end))
        denied = bool(NEGATION.search(_ASIDES.sub("", before + inside)))
        if not (denied or rejected) and (supposed(text, mention.start) or _WOULD.search(text)):
            return
        kept = self.legs.wanted if _WANTED.search(before) else self.legs.asserted
        under_heading = self.heading is not None and text[0] in "-•"
        base = self.heading if under_heading else self.here
        # "From B you can reach K" is true by way of F, and names no flight.
        words = self.heading_text if under_heading and mention.form == "onward" else before[-25:] + inside
        loose = _REACHING.search(words) or (mention.branching and _GETTING_TO.search(words) and "flight" not in words)
        reaching = loose and "direct" not in words and (mention.form != "chain" or mention.branching)
        exploring = mention.branching or bool(_DEAD_END.search(_ASIDES.sub("", text)))
        for i, (origin, to) in enumerate(mention.legs):
            leg = (origin.name if origin else base or to.name, to.name)
            if leg[0] == leg[1] or (reaching and self.network.needs_a_change(*leg)):
                continue
            if denied or (rejected and i == len(mention.legs) - 1):
                self.legs.denied[leg] = to.start
                continue
            aside = exploring or (origin is None and under_heading)
            kept.append(Said(leg, *_extent(mention, origin, to), self.passage, aside, self.surveying))
            self.here = to.name
            self.visited.update(leg)


def find_legs(network: Network, skeletons: list[Skeleton]) -> Legs:
    finder = _Finder(network)
    for skeleton in skeletons:
        finder.sentence(skeleton)
    return finder.legs
