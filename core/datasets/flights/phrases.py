"""Every pair of cities that a sentence joins by a flight, whatever it then says of the pair."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from .cities import City, Skeleton

_ARROW = r"(?:-{1,2}>|=>|[→⟶➔➜➡⇒>✈]\ufe0f?|[-–—]{1,2})"
_THEN = r"(?:,? (?:and )?(?:then|finally|next|from there|on|onwards?|back),?(?: on| fly| go| continue| travel)?){1,2}"
_NOTE = r"(?: \([^()@]{1,40}\))?"
# "Then K" goes on to K, where "then K to E" starts a leg of its own.
_TO = r" (?:directly |straight |over |on )?(?:in)?to "
_LINK = rf"{_NOTE}(?: ?{_ARROW} ?|{_TO}|{_THEN}(?: to | (?!@(?: to | ?{_ARROW} ?)@)))"
_A_FLIGHT = r"(?:(?:one|another|a)(?: direct)?(?: flight)? (?=to))?"
_AND = rf"{_NOTE}(?:(?:,? (?:and|or|nor)(?: also)?|,) {_A_FLIGHT}(?:to )?|/| & )"
# Further destinations. A city that starts a leg of its own is none.
_STARTS_A_LEG = rf"{_NOTE} ?{_ARROW} ?@| (?:to|have|is|does|can|also|only|then|never|[a-z]+n't|(?!as|plus)[a-z]+s)\b"
_OTHERS = rf"(?:{_AND}@(?!{_STARTS_A_LEG})){{0,12}}"
_STOPS = (
    rf"(?:via|through|by way of|with a (?:connection|stop|layover|transfer) (?:in|at)) "
    rf"@(?:(?:{_AND}|{_THEN} )@){{0,12}}"
)
_GAP = r"[^@.;]"
_ARRIVES = r"(?:arriv|land)\w+ (?:at|in)"
_SERVES = (
    r"(?:connects?|leads?|goes|flies|fly|go|reach(?:es)?|connected|link(?:s|ed)?|offers?|has|have|continues|takes"
    r"|gets|branches|serves|feeds|points|splits|opens up|gives|brings)"
)

_FORMS = {
    # B to E via F and K
    "via": rf"@ to @,? {_STOPS}",
    # from B through F and K to E
    "through": r"@ (?:via|through) @(?:(?:,|,? and) @){0,12},? to @",
    # reach E from B through F
    "reach_via": rf"(?:reach|get to) @ from @,? (?:{_GAP}{{1,30}} )?{_STOPS}",
    # B -> F -> K; B to F and H
    "chain": rf"@(?:{_LINK}@){{1,40}}{_OTHERS}",
    # the only flight to E is from G; G can be reached from N
    "into": (
        r"(?:(?:(?:flights?|way|one) (?:that \w+ |\w+ing )?(?:(?:in)?to|in|at)|reach|get to) @"
        r"(?: (?:is|are|comes?|departs?|leaves|originates)(?: the one)?)?"
        r"|@ (?:can|is) (?:only )?(?:be )?(?:directly )?(?:reached|reachable|accessible|served|fed))"
        r"(?: only| directly)?(?: by (?:a|the|one) flight)? from @(?! to)|@ ?(?:←|<-{1,2}) ?@"
        r"|@(?: has|'s) (?:\w+ )?(?:incoming|inbound|arriving) flight(?: is| comes)?,? from @"
    ),
    # from B you can fly to F or H; B has flights to F and H; B: F, H
    "fan": (
        rf"(?:\b(?:from|leaves|leaving|departs|departing|out of|departs?(?= @)|leave|(?:starts?|starting|begin\w*"
        rf"|[Oo]nce) (?:at|in)) @(?! (?:in)?to @){_GAP}{{0,70}}?"
        rf"(?:\b(?:in)?to|\bfor|\breach(?:es)?|\bare|\binclude|:|{_ARRIVES})(?: only| either| both)?:? "
        rf"|@(?:,? which|,? that| also| only| can| is| directly| then| in turn| itself| does"
        rf"| \w+ly){{0,3}} {_SERVES}\b{_GAP}{{0,45}}?"
        r"(?:(?<= to )|(?<=reach )|(?<=reaches )|(?<=with )|(?<=: )|(?<=serves )|(?<=offers )|(?<= into ))"
        r"|@'s (?:\w+ ){0,3}(?:flights?|departures?|options?|connections?) \(?(?:\w+ ){0,2}?(?:to|in|are|at) "
        rf"|^(?:[-•] |\d+[.)] )?@: (?:to )?)(?:both |either )?[\[(]?@{_OTHERS}"
    ),
    # | B | F |; (B, F); From: B, To: F
    "table": r"@ ?\| ?@(?:, @){0,12}|(?<=\()@, @(?:(?=\), \(@, @\))|(?<=@\), \(@, @)(?=\)))|@,? to: @",
    # the route is B, F, K
    "listed": (
        r"\b(?:route|path|go|fly|order|itinerary|sequence|series(?: of flights)?|chain(?: gives)?|gives)(?: is"
        r"| would be)?:? \[?"
        r"@(?:, (?:and |then )?@){2,40}"
    ),
    # then to K; from there, fly to K; a bullet under "From F:"
    "onward": (
        r"(?:(?:\b(?:then|finally|next|where|from (?:there|here)|continu\w+|proceed\w*|return\w+|before (?=going"
        r"|flying)"
        r"|(?:and|,) (?=(?:connect|catch|take|fly|hop|head|board|change|transfer|onward)\w* )|(?<=^)(?=(?:fly|take"
        r"|catch) ))"
        rf"|^(?:[-•]|\d+[.)]) (?=fly|go|travel|take|to )){_GAP}{{0,40}}?\bto "
        r"|\b(?:change(?: planes)?|connect(?:ing|ion)?|land|arrive|layover|transfer) (?:in|at) "
        rf"|^[-•] (?:(?:there is )?(?:a )?flights? to |{_ARROW} )?(?=@(?:[^\w@]*$| \()))@(?! from| to @){_OTHERS}"
    ),
}
_PHRASE = re.compile(
    r"(?:^|(?=@)|\b(?=[a-z]))(?:" + "|".join(f"(?P<{form}>{pattern})" for form, pattern in _FORMS.items()) + ")"
)
_LINKED = re.compile(_LINK)


@dataclass(frozen=True)
class Phrase:
    """Legs that are named in one breath."""

    form: str
    start: int  # in the skeleton
    end: int
    legs: list[tuple[City | None, City]]  # None: from wherever the reply had got to
    branching: bool  # several flights out of one city, which is no route


def _phrase(skeleton: Skeleton, form: str, start: int, end: int) -> Phrase:
    found = skeleton.within(start, end)
    cities = [city for _, city in found]
    legs: list[tuple[City | None, City]] = []
    branching = False
    if form in ("via", "reach_via"):
        origin, goal = cities[:2] if form == "via" else cities[1::-1]
        legs += pairwise([origin, *cities[2:], goal])
    elif form in ("listed", "through"):
        legs += pairwise(cities)
    elif form == "into":
        legs = [(cities[1], cities[0])]
    elif form == "onward":
        legs, branching = [(None, city) for city in cities], len(cities) > 1
    elif form == "chain":
        for (before, origin), (after, city) in pairwise(found):
            branching = branching or not _LINKED.fullmatch(skeleton.text, before + 1, after)
            legs.append((legs[-1][0] if branching else origin, city))
    else:
        legs, branching = [(cities[0], city) for city in cities[1:]], len(cities) > 2
    return Phrase(form, start, end, legs, branching)


def phrases(skeleton: Skeleton) -> Iterator[Phrase]:
    text, at = skeleton.text, 0
    while "@" in text[at:] and (match := _PHRASE.search(text, at)):
        yield _phrase(skeleton, match.lastgroup or "", *match.span())
        # The last city may begin the next phrase: "B flies to F, which leads to K".
        at = max(at + 1, match.end() - (match.lastgroup in ("fan", "chain", "onward", "into")))
