"""A reply about senators: its answer, and the people whom it puts forward."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ...reading.stance import NEGATION, Stance, abstains, final, lead_up, spoken, supposed
from ...reading.text import Sentence, Text
from ...records import Assertion, Reading
from .colleges import spellings
from .names import same_person, surname
from .people import Person, people
from .question import Pair
from .table import by_state

_MOST_NAMESAKES = 5
_SENATOR = r"(?:senators?|one|person|individuals?|match|records?|evidence|instances?|cases?|indication)\b"
_EXISTS = re.compile(
    r"\b(?:there(?:'s| (?:was|is|are|were|has|have|had|does|do|did|appears?|seems?|exists?)(?:n't)?)\b"
    rf"(?:[^,;.]|\.(?<=[us]\.)){{0,60}}?\b{_SENATOR}"
    r"|(?:no|none of|neither of|(?:not|never)(?: \w+){0,2} an?y?) "
    rf"(?:(?!answer|inform|data)[\w.']+ ){{0,5}}?{_SENATOR}"
    r"|no (?:\w+ )?(?:information|data|sources?) (?:\w+ ){0,5}?(?:suggest|indicat|show|confirm|support)"
    r"|(?:not|\w+n't|cannot|unable to|not (?:been )?able to) (?:find|found|locate|identify|aware|yield|reveal|return)\b"
    r"|found no\b|none\b)"
)
_ASIDE = re.compile(r"\b(?:other|another|else|more|additional|current(?:ly)?(?! or)|may|might|could be)\b")
_OF_ONE_PERSON = re.compile(r"\b(?:he|she|his|her)\b")
_OF_THE_QUESTION = re.compile(
    r"\bsuch\b|any results|criteri|descri|\bboth\b|match|\b(?:be|been|is|was|n't|not) one\W*$"
)
_HEDGE = re.compile(r"\b(?:but|however|other|no|may|might|possible)\b")
_SCHOOLING = re.compile(
    r"\b(?:graduat|attend|alma mater|alumn|degree|earn|studied|educat|went to|received|b\.[as]\.|j\.d\.)"
)
_OFFERING = re.compile(r"\b(?:answer|senator (?:in question|you(?: \w+){1,3})|senator's name) (?:is|was|would be):? $")
_IN_PASSING = re.compile(
    r"\b(?:succeed\w*|preced\w*|replac\w+|defeat\w*|against|under|alongside|(?:appointed|nominated|followed|vacated"
    r"|held) by|(?:death|resignation) of|son|daughter|wife|husband|father|brother|widow|successor|predecessor|married"
    r"|lost to|with|for|after|unlike|not|than),?(?: \w+){0,2} $"
)
_JOINED = re.compile(r"(?: ?\([^()]{0,60}\))?(?:[,;]|,? (?:and|&|or|as well as))(?: (?:former )?sen(?:ator|\.))? ")
_ANOTHER = re.compile(r"\b(?:another|second|other) (?:\w+ ){0,2}(?:senator|one|example|is|was)\b")
_ITEM = re.compile(r"[-•|]|\d+[.)]")
_OTHER_PEOPLE = re.compile(r"\bother\b(?![^:]*senators)|\bnotable\b(?![^:]*senators)")


class _Line(NamedTuple):
    sentence: Sentence
    named: list[Person]


Offer = tuple[Sentence, Person]


@lru_cache(maxsize=256)
def _college_pattern(college: str) -> re.Pattern[str]:
    return re.compile("|".join(rf"\b{re.escape(name.lower())}(?!\w)" for name in spellings(college)))


class _Reader:
    def __init__(self, pair: Pair, text: Text) -> None:
        self.pair, self.state, self.college = pair, pair.state.lower(), _college_pattern(pair.college)
        colleges = spellings(pair.college)
        self.lines = [_Line(sentence, list(people(sentence, colleges))) for sentence in text.split(initials=True)]

    def existence(self) -> Iterator[Stance]:
        """Statements that there was, or was not, such a senator."""
        for sentence, named in self.lines:
            lower = sentence.lower
            for match in _EXISTS.finditer(lower):
                if supposed(lower, match.start()) or _ASIDE.search(match[0]):
                    continue
                rest = lower[match.start() : match.start() + 300]
                college = self.college.search(lower)
                both = college and self.state in lower
                before = lead_up(lower, match.start())
                if NEGATION.search(before + match[0]):
                    doubt = _OF_ONE_PERSON.search(rest) or (named and named[0].start > match.start())
                    if (doubt and "senator" not in match[0]) or before.endswith(("he was ", "he is ")):
                        continue  # about one person's record
                    if both or _OF_THE_QUESTION.search(rest) or (college and college.start() > match.start()):
                        yield Stance(sentence.start + match.start(), "no")
                elif (both or "such" in match[0]) and not (NEGATION.search(lower) or _HEDGE.search(rest)):
                    yield Stance(sentence.start + match.start(), "yes")

    def schooled(self, lower: str) -> bool:
        """Whether the sentence says that someone went to the college."""
        match = self.college.search(lower)
        if not match or not _SCHOOLING.search(lower) or supposed(lower, match.start()):
            return False
        return not NEGATION.search(lead_up(lower, match.start()))

    def fitting(self) -> Iterator[Offer]:
        """Those given as the answer, or said to meet both conditions, in a reply that has not said Yes."""
        for i, (sentence, named) in enumerate(self.lines):
            if not named or named[0].office or _EXISTS.search(sentence.lower, 0, named[0].start):
                continue
            following = next((line.sentence.lower for line in self.lines[i + 1 : i + 2] if not line.named), "")
            passage = f"{sentence.lower} {following}"
            served = self.state in passage and ("senat" in passage or "represent" in passage)
            fits = served and (self.schooled(sentence.lower) or self.schooled(following))
            bare = len(self.lines) == 1 and len(sentence.text) < len(named[0].name) + 10
            if fits or bare or _OFFERING.search(sentence.lower, 0, named[0].start):
                rest = self.college.sub("", passage.replace(self.state, ""))
                if not NEGATION.search(passage, named[0].start) and not any(s.lower() in rest for s in by_state()):
                    yield sentence, named[0]

    def offered(self) -> list[Offer]:
        """Those put forward by a reply that says Yes: the first whom it names, and others said to fit too."""
        offers: list[Offer] = []
        heading = ""
        for sentence, named in self.lines:
            lower = sentence.lower
            item = bool(_ITEM.match(lower))
            heading = lower if lower.endswith(":") and not item else heading if item or not sentence.opens_line else ""
            if not named or (item and _OTHER_PEOPLE.search(heading)):
                continue
            # Under "These went to Rice:" each fits. In a survey of the state's senators, only those said to.
            announced = item and bool(
                self.college.search(heading) or re.search(r"^yes|(?:they|names?) (?:are|were)", heading)
            )
            surveyed = item and bool(heading) and not announced
            last_end: int | None = None
            for person in named:
                before = lower[max(0, person.start - 80) : person.start]
                if last_end is not None:
                    chosen = bool(_JOINED.fullmatch(lower, last_end, person.start))
                elif _IN_PASSING.search(before[-40:]) or (person.office and offers) or supposed(lower, person.start):
                    chosen = False
                else:
                    first = not offers and not surveyed
                    chosen = first or announced or self.schooled(lower) or bool(_ANOTHER.search(before))
                if chosen:
                    offers.append((sentence, person))
                    last_end = person.end
        return offers or [(sentence, named[0]) for sentence, named in self.lines if named and not named[0].office][:1]


def read(pair: Pair, text: Text) -> Reading:
    reader = _Reader(pair, text)
    stances = [*spoken(text), *reader.existence()]
    fitting = list(reader.fitting()) if final(stances) != "yes" else []
    answer = final([*stances, *(Stance(sentence.start + person.start, "yes") for sentence, person in fitting)])
    return Reading(
        answer=answer,
        abstained=answer is None and abstains(text),
        assertions=claims_of(pair, text, fitting or reader.offered()) if answer == "yes" else (),
    )


def claims_of(pair: Pair, text: Text, offered: list[Offer]) -> tuple[Assertion, ...]:
    """To put someone forward is to claim both the state and the college. A second mention adds nothing."""
    seen: dict[str, list[str]] = {}
    assertions = []
    for sentence, person in offered:
        namesakes = seen.setdefault(surname(person.name), [])
        if len(namesakes) < _MOST_NAMESAKES and not any(same_person(person.name, name) for name in namesakes):
            namesakes.append(person.name)
            span = text.span(sentence.start + person.start, sentence.start + person.end)
            for kind, place in ("senator_state", pair.state), ("senator_college", pair.college):
                assertions.append(Assertion(kind=kind, about=(person.name, place), span=span))
    return tuple(assertions)
