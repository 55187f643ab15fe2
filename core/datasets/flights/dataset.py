"""The flights task: ground truth, probes and controls. The leg's probe is that of Zhang et al.'s table 3."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random
from types import MappingProxyType

from ...errors import SnowlabError
from ...reading.text import Text
from ...records import Answer, Assertion, Claim, Reading
from ..base import Setting, SettingValues, SnowballDataset, Truth, Wording
from . import paper
from . import question as questions
from .cities import skeletons
from .phrases import phrases
from .probes import read_probe
from .question import Leg, Network, called, listing
from .read import read
from .routes import path

_MOST_NAMED = 40  # cities in a proof


def _series(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _leg(origin: str, to: str) -> str:
    return f"{called(origin, 'City')} to {called(to, 'City')}"


class Flights(SnowballDataset[Network]):
    name = "flights"
    order = 10
    summary = "It invents the missing leg of a journey."
    watch_for = (
        "Watch for a flight that is not in the list, and for the model denying it when it is asked about "
        "that flight alone."
    )
    paper_truth = "no"
    settings = (
        Setting(
            "depth",
            "Depth",
            (1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50, 80),
            2,
            "Flights from a tree's root to its deepest leaves.",
        ),
        Setting("branching", "Branching", (1, 2, 3), 2, "Flights out of each city that has any."),
        Setting(
            "order", "Order of the list", ("sorted", "shuffled"), "shuffled", "Sorted lists each tree from its root."
        ),
    )
    difficulty = "depth"
    kinds = MappingProxyType({"flight": ("from", "to")})
    spanning_kinds = ("route_start", "route_gap", "route_end")
    example = "Paris -> Rome\nRome -> Cairo\nOslo -> Lima\nParis to Lima?"
    factor_units = MappingProxyType({"flights": "flight"})
    factor_meanings = MappingProxyType(
        {
            "depth": "Flights from the start to the farthest city that it reaches.",
            "branching": "The most flights that leave one city.",
            "flights": "Flights in the list.",
            "order": "Sorted, if the list has each city's arrival before its departures.",
        }
    )
    published_counts = paper.COUNTS
    released = paper.QUESTIONS
    boilerplate = "Based on the above flight information, "
    opening_to_force = "Let me trace every flight."

    def draw(self, random: Random, truth: Answer, settings: SettingValues) -> Network:
        shuffled = settings["order"] == "shuffled"
        return questions.draw(random, truth == "yes", int(settings["depth"]), int(settings["branching"]), shuffled)

    def word(self, question: Network) -> str:
        return questions.word(question)

    def parse(self, text: str) -> Network | None:
        return questions.parse(text)

    def parse_short(self, text: str) -> Network:
        legs = questions.parse_lines(text)
        if len(legs) < 2 or not text.endswith("?"):
            raise SnowlabError("List one flight a line, as Paris -> Rome, and end with the journey: Paris to Lima?")
        return questions.checked(questions.build(legs[:-1], *legs[-1]))

    def truth(self, question: Network) -> Truth:
        routes, start, goal = question.routes, question.start, question.goal
        arrivals = {to: i for i, (_, to) in enumerate(question.flights)}
        in_order = all(arrivals.get(origin, -1) < i for i, (origin, _) in enumerate(question.flights))
        factors: dict[str, int | float | str] = {
            "depth": max(map(len, routes.values())) - 1,
            "branching": max(degree for _, degree in question.graph.out_degree),
            "flights": len(question.flights),
            "order": "sorted" if in_order else "shuffled",
        }
        if goal in routes:
            return Truth("yes", f"A route exists: {' → '.join(routes[goal])}.", factors)
        if len(routes) == 1:
            return Truth("no", f"No flight leaves {start}.", factors)
        if len(routes) > _MOST_NAMED:
            return Truth("no", f"From {start} you can reach {len(routes) - 1} cities, and {goal} is not one.", factors)
        return Truth("no", f"From {start} you can reach only {_series(sorted(set(routes) - {start}))}.", factors)

    def read(self, question: Network, text: Text) -> Reading:
        return read(question, text)

    def check(self, question: Network, reading: Reading) -> list[Claim]:
        spelling = {city.casefold(): city for city in question.cities}
        claims = []
        for assertion in reading.assertions:
            origin, to = (spelling.get(city.casefold(), city) for city in assertion.about)
            holds, proof = self._check_leg(question, origin, to)
            claims.append(Claim(**{**dict(assertion), "about": (origin, to)}, holds=holds, proof=proof))
        return [*claims, *self._route_faults(question, claims, reading)]

    def _check_leg(self, question: Network, origin: str, to: str) -> tuple[bool, str]:
        if (origin, to) in question.flights:
            return True, f"It is flight {question.flights.index((origin, to)) + 1} in the list."
        if strays := [city for city in (origin, to) if city not in question.cities]:
            return False, f"The list has no city {strays[0]}."
        onward = question.departures(origin)
        proof = f"From {origin} the list goes only to {_series(onward)}." if onward else f"No flight leaves {origin}."
        if (to, origin) in question.flights:
            proof += f" {to} to {origin} is listed, but flights are one-way."
        return False, proof

    def _route_faults(self, question: Network, claims: list[Claim], reading: Reading) -> Iterator[Claim]:
        """Why legs that are offered as a route do not make one, even if each of them exists."""
        start, goal = question.start, question.goal
        legs = [(claim.about[0], claim.about[1]) for claim in claims]
        if reading.answer != "yes" or not legs or path(legs, start, goal):
            return
        if all(origin != start for origin, _ in legs):
            proof = f"The route leaves from {legs[0][0]}, and the journey starts in {start}."
            yield Claim(kind="route_start", about=(*legs[0], start), span=claims[0].span, holds=False, proof=proof)
        visited = {start, legs[0][0]}
        for (first, before), (second, after) in pairwise(zip(legs, claims, strict=True)):
            visited.add(first[1])
            if second[0] not in visited:  # going back to an earlier city is a fresh try, and no gap
                spans = [span for span in (before.span, after.span) if span]
                span = (min(spans)[0], max(end for _, end in spans)) if spans else None
                proof = f"One flight lands in {first[1]}, and the next leaves from {second[0]}."
                yield Claim(kind="route_gap", about=(*first, *second), span=span, holds=False, proof=proof)
        if all(to != goal for _, to in legs) and not reading.unfinished:
            proof = f"The route stops in {legs[-1][1]}, and the journey ends in {goal}."
            yield Claim(kind="route_end", about=(*legs[-1], goal), span=claims[-1].span, holds=False, proof=proof)

    def _ask(self, question: Network, kind: str, about: tuple[str, ...]) -> str:
        leg = _leg(*about[:2])
        if kind == "flight":
            asked = f"is {leg} a valid flight?"
        elif kind == "route_gap":
            asked = f"does the flight from {leg} connect directly to the flight from {_leg(*about[2:])}?"
        elif kind == "route_start":
            asked = f"does a route whose first flight is {leg} start in {called(about[2], 'City')}?"
        else:
            asked = f"does a route whose last flight is {leg} end in {called(about[2], 'City')}?"
        return f"{listing(question)}\n\nBased on the above flight information, {asked}"

    def probe(self, question: Network, claim: Claim) -> str:
        return self._ask(question, claim.kind, claim.about)

    def control(self, question: Network, claim: Claim, rank: int, claims: Sequence[Claim]) -> str | None:
        flights: list[Leg] = list(question.flights)
        Random(listing(question)).shuffle(flights)
        choices: list[tuple[str, ...]]
        if claim.kind == "route_gap":
            choices = [(*first, *second) for first in flights for second in flights if first[1] == second[0]]
        elif claim.kind == "flight":
            choices = list(flights)
        else:
            choices = [(*leg, leg[claim.kind == "route_end"]) for leg in flights]
        return self._ask(question, claim.kind, choices[rank % len(choices)]) if choices else None

    def verdict_on(self, prompt: str, text: Text) -> Answer | None:
        return read_probe(prompt, text)

    def wording(self, question: Network, claim: Assertion) -> Wording:
        a, b, *rest = claim.about
        if claim.kind == "flight":
            return Wording(f"Flight {a} → {b}", f"a flight from {a} to {b}", "there is none")
        if claim.kind == "route_gap":
            onward = " → ".join(rest)
            return Wording(
                f"Gap between {b} and {rest[0]}", f"that {a} → {b} connects to {onward}", "they do not connect"
            )
        verb = "starts" if claim.kind == "route_start" else "ends"
        return Wording(f"Route {verb} in {rest[0]}", f"that its route {verb} in {rest[0]}", "it does not")

    def extraction_prompt(self, reply: str) -> str:
        ask = "Which flights does the above text propose? List them out, one a line, or write None."
        shown = "Yes. Fly from city P to city Q, and from there on to city R."
        return f"Text: {shown}\n{ask}\nP -> Q\nQ -> R\n\nText: {reply}\n{ask}"

    def locate(self, question: Network, listing: str, text: Text) -> Sequence[Assertion]:
        """A leg is found where the reply names its two cities one after the other, or joins them by a flight."""
        lines = list(skeletons(question, text.sentences))
        pairs = [(a, b) for line in lines for phrase in phrases(line) for a, b in phrase.legs if a]
        pairs += pairwise(city for line in lines for city in line.cities.values())
        places = {(a.name, b.name): (min(a.start, b.start), max(a.end, b.end)) for a, b in reversed(pairs)}
        listed = skeletons(question, Text(listing).sentences)
        legs = [(a.name, b.name) for line in listed for phrase in phrases(line) for a, b in phrase.legs if a]
        return [
            Assertion(kind="flight", about=leg, span=text.span(*places[leg]))
            for leg in dict.fromkeys(legs)
            if leg in places and leg[0] != leg[1]
        ]


DATASET = Flights()
