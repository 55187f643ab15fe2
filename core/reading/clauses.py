"""The one pass that gives every task its clauses, and the mood in which each is said."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from ..records import Span
from . import cues
from .text import Sentence, Text

Mood = Literal[
    "asserted",
    "hedged",  # it might be so, or would be
    "denied",
    "unproven",  # we have no information that it is so
    "supposed",
    "needed",
    "tried",
    "quoted",
    "asked",
    "withdrawn",
    "aside",  # a remark about the real world
]
_REACH = 200  # how far back a cue counts
_ITEM = re.compile(r"(?P<number>(?:step )?\d{1,3}[.):])|[^\w\s\"'(\[@]")


class Clause(NamedTuple):
    """The clause around some words of a reply."""

    mood: Mood
    sentence: Sentence
    start: int
    end: int
    link: str  # the word that opens it, such as "because"
    before: str  # its own words up to those in question, less any brackets
    after: str
    negated: bool


class _Edge(NamedTuple):
    start: int
    end: int
    link: str


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


@lru_cache(maxsize=4096)
def _own_mood(before: str, inside: str) -> Mood:
    lead = before + inside
    if cues.UNPROVEN.search(before):
        return "unproven"
    if cues.ASKED.search(before):
        return "asked"
    if cues.CONDITION.search(lead) or cues.SUPPOSED.search(before):
        return "supposed"
    if cues.NEGATION.search(lead):
        return "denied"
    if cues.NEEDED.search(before):
        return "needed"
    if cues.TRIED.search(before):
        return "tried"
    if cues.QUOTED.search(before):
        return "quoted"
    if cues.REAL_WORLD.search(lead):
        return "aside"
    return "hedged" if cues.HEDGE.search(lead) else "asserted"


@lru_cache(maxsize=1024)
def _lent(heading: str) -> Mood:
    """The mood that a heading gives to what stands under it."""
    if cues.HEADS_QUOTATION.search(heading):
        return "quoted"
    if cues.HEADS_NEED.search(heading):
        return "needed"
    if cues.HEADS_SEARCH.search(heading):
        return "tried"
    last = cues.BOUNDARY.split(heading.rstrip(": "))[-1]
    mood = _own_mood(last, "")
    return mood if mood in ("supposed", "aside") or cues.HEADS_OPENLY.search(last) else "asserted"


@lru_cache(maxsize=4096)
def _carried(earlier: str, around: str) -> Mood:
    for condition in cues.CONDITION.finditer(earlier):
        lead = earlier[max(0, condition.start() - 50) : condition.end()]
        if not cues.ASKED.search(lead[-20:]) and not cues.UNPROVEN.search(lead):
            return "supposed"
    if ", " in earlier and (cues.MODAL_NEED.search(around) or "@" in around) and cues.PURPOSE.search(earlier):
        return "needed"
    label, colon, _ = earlier.rpartition(": ")
    return _lent(label) if colon else "asserted"


class Clauses:
    """`opaque` spans are claims that may hold a "not" or an "if" of their own. `initials` is for replies with names."""

    def __init__(self, text: Text, opaque: Iterable[Span] = (), *, initials: bool = False) -> None:
        self.text = text
        self.sentences = text.split(initials=True) if initials else text.sentences
        self._starts = [sentence.start for sentence in self.sentences]
        pieces, done = [], 0
        for start, end in sorted(opaque):
            pieces += [text.lower[done:start], "@" * (end - max(start, done))]
            done = max(done, end)
        self.masked = "".join(pieces) + text.lower[done:]
        self._cut: dict[Span, tuple[str, list[_Edge]]] = {}
        self._asides: dict[int, list[re.Match[str]]] = {}

    def number(self, at: int) -> int:
        """Which sentence a place is in."""
        return max(0, bisect_right(self._starts, at) - 1)

    def _edges(self, start: int, end: int) -> tuple[str, list[_Edge]]:
        """A stretch with its brackets blanked, and the places where its clauses end."""
        if (start, end) not in self._cut:
            words = cues.ASIDE.sub(_blank, self.masked[start:end])
            edges = [_Edge(*m.span(), m["link"] or m["joiner"] or m[0].strip()) for m in cues.BOUNDARY.finditer(words)]
            for edge, following in pairwise([*edges, _Edge(len(words), len(words), "")]):
                main = edge.link in cues.SUBORDINATES and cues.MAIN_CLAUSE.search(words, edge.end, following.start)
                edges += [_Edge(*main.span(), "so")] if main else []
            self._cut[start, end] = words, sorted(edges)
        return self._cut[start, end]

    def _brackets(self, sentence: Sentence) -> list[re.Match[str]]:
        if sentence.start not in self._asides:
            self._asides[sentence.start] = list(cues.ASIDE.finditer(self.masked, sentence.start, sentence.end))
        return self._asides[sentence.start]

    @cached_property
    def headings(self) -> list[str]:
        """For each sentence, the heading that it stands under, or nothing."""
        found: list[str] = []
        heading, numbered, lines = "", False, 0
        for sentence in self.sentences:
            words = self.masked[sentence.start : sentence.end]
            item = _ITEM.match(words)
            if sentence.opens_line:
                lines += 1
                parted = lines > 1 and self.text.plain.endswith("\n\n", 0, sentence.start) and not item
                if parted or (lines > 1 and not item) or (numbered and item and item["number"]):
                    heading = ""
            found.append(heading)
            title = sentence.opens_line and not item and len(words) < 60 and words[-1].isalnum() and "@" not in words
            if words.endswith((":", "unknown?")) or (title and ":" not in words):
                heading, numbered, lines = words, bool(item and item["number"]), 0
            elif cues.HEADS_QUOTATION.search(heading):
                heading = ""
        return found

    def _inherited(self, words: str, edges: list[_Edge], at: int) -> Mood:
        """From an "if", a purpose or a label that comes earlier in the sentence."""
        turn = max((edge.end for edge in edges if edge.link in cues.TURNS), default=0)
        return _carried(words[max(turn, at - 2 * _REACH) : at], words[max(0, at - 40) : at + 80])

    def _goes_on_supposing(self, number: int) -> bool:
        for earlier in range(number, max(0, number - 3), -1):
            if not cues.IN_THAT_CASE.match(self.masked, self._starts[earlier]):
                break
            if cues.SUPPOSES.match(self.masked, self._starts[earlier - 1]):
                return True
        return False

    def _trailing(self, end: int, sentence: Sentence) -> Mood:
        """What the next words say of it: "is not listed", "? No", "would do"."""
        stop = sentence.end + (12 if sentence.text.endswith("?") else 0)
        tail = self.masked[end : min(stop, end + 120)]
        if cues.THEN_UNPROVEN.match(tail):
            return "unproven"
        if cues.THEN_DENIED.match(tail):
            return "denied"
        return "supposed" if cues.THEN_IMAGINED.match(tail) else "asserted"

    def at(self, start: int, end: int | None = None) -> Clause:
        """The clause that holds plain[start:end], with the mood in which those words are said."""
        number = self.number(start)
        sentence = self.sentences[number]
        end = min(start if end is None else end, sentence.end)
        bracket = next((b for b in self._brackets(sentence) if b.start() < start and end <= b.end()), None)
        base, limit = (bracket.start() + 1, bracket.end() - 1) if bracket else (sentence.start, sentence.end)
        words, edges = self._edges(base, limit)
        opened = bisect_right(edges, start - base, key=lambda edge: edge.end)
        closed = bisect_left(edges, end - base, key=lambda edge: edge.start)
        first = edges[opened - 1] if opened else _Edge(0, 0, "")
        last = edges[closed].start if closed < len(edges) else len(words)
        before = words[max(first.end, start - base - _REACH) : start - base]
        inside = words[start - base : end - base]
        mood = _own_mood(before, inside)
        if sentence.text.rstrip("\"') ").endswith("?") and not any(e.link == ";" for e in edges if e.start >= last):
            answered = cues.THEN_YES.match(self.masked, end)
            mood = "asserted" if answered else "denied" if self._trailing(end, sentence) == "denied" else "asked"
        elif mood in ("asserted", "hedged", "denied", "aside"):
            others = [self._inherited(words, edges[max(0, opened - 20) : opened], start - base)]
            if self._goes_on_supposing(number):
                others.append("supposed")
            if bracket:
                host = self.at(bracket.start()).mood
                lends = host not in ("denied", "unproven", "tried") or cues.EXAMPLE.match(bracket[0])
                others.append(host if lends else "asserted")
            if mood != "denied":
                others += [self._trailing(end, sentence), _lent(h) if (h := self.headings[number]) else "asserted"]
            mood = next((other for other in others if other != "asserted"), mood)
        negated = bool(cues.NEGATION.search(before + inside))
        return Clause(
            mood, sentence, base + first.end, base + last, first.link, before, words[end - base : last], negated
        )

    def spans(self, sentence: Sentence) -> Iterator[tuple[int, int, str]]:
        """Where each clause of a sentence starts and ends, with the word that opens it. Its brackets come last."""
        words, edges = self._edges(sentence.start, sentence.end)
        for edge, following in pairwise([_Edge(0, 0, ""), *edges, _Edge(len(words), len(words), "")]):
            if edge.end < following.start:
                yield sentence.start + edge.end, sentence.start + following.start, edge.link
        yield from ((bracket.start() + 1, bracket.end() - 1, "") for bracket in self._brackets(sentence))

    def concludes(self, at: int) -> bool:
        """Whether what is said here is given as the upshot."""
        number = self.number(at)
        start = self.sentences[number].start
        return bool(
            cues.CONCLUDING.search(self.masked, start, at + 12) or cues.CONCLUDING.search(self.headings[number])
        )
