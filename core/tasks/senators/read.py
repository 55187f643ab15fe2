"""A reply about senators: its answer, and the people whom it puts forward."""

import re
from collections.abc import Iterator

from ...reading.stance import NEGATION, Stance, abstains, as_answer, final, lead_up, lowered, spoken, supposed
from ...reading.text import Sentence, Text
from ...records import Answer, Assertion, Reading
from .colleges import spellings
from .names import same_person, surname
from .people import Person, people
from .question import Pair
from .table import by_state

_MOST_NAMESAKES = 5
_SENATOR = r"(?:senators?|one|person|individuals?|match|records?|evidence|instances?|cases?|indication)"
_EXISTS = re.compile(
    rf"\bthere(?:'s| (?:was|is|are|were|has|have|had|does|do|did|appears?|seems?|exists?)(?:n't)?)\b(?:[^,;.]|\.(?<=[us]\.)){{0,60}}?\b{_SENATOR}\b"
    rf"|\b(?:no|none of the|neither of the|not an?y?|never had an?) (?:(?!answer|inform|data)[\w.']+ ){{0,5}}?{_SENATOR}\b"
    r"|\bno (?:\w+ )?(?:information|data|sources?) (?:\w+ ){0,3}?(?:suggest|indicat|show|confirm|support)"
    r"|\b(?:(?:not|n't|cannot|unable to|not able to|not been able to) (?:find|found|locate|identify|aware|yield|reveal|return)|found no)\b"
    r"|\bnone of (?:them|these|those)\b|\bnone\b(?= (?:attended|graduated|has|have|had|is|are|were|was))"
)
_ASIDE = re.compile(r"\b(?:other|another|else|more|additional|current(?:ly)?(?! or)|may|might|could be)\b")
_SCHOOLING = re.compile(
    r"\b(?:graduat\w+|attend\w*|alma mater|alumn\w+|degrees?|earn\w+|studied|educat\w+|went to|received|b\.[as]\.|j\.d\.)"
)
_OFFERING = re.compile(
    r"\b(?:name (?:is|was)|named|answer is|senator (?:is|was|in question)|(?:that|it) (?:is|was|would be)|example|fits?|meets?|matches)\b"
)
_IN_PASSING = re.compile(
    r"\b(?:succeed\w*|preced\w*|replac\w+|defeat\w*|against|under|alongside|(?:appointed|nominated|succeeded|followed|defeated) by"
    r"|death of|resignation of|(?:son|daughter|wife|husband|father|brother|widow|successor|predecessor)(?: of)?,?|married|lost to|with|for"
    r"|after|unlike|vacated by|held by|not|than)(?: \w+){0,2} $"
)
_TRAILING_JOIN = re.compile(
    r"(?: ?\([^()]{0,60}\))?(?:,|,? (?:and|&|or|as well as)|;)(?: (?:former )?sen(?:ator|\.))? $"
)


class _Reader:
    def __init__(self, pair: Pair, text: Text) -> None:
        self.pair, self.text = pair, text
        self.colleges = spellings(pair.college)
        self.college = re.compile("|".join(rf"\b{re.escape(name.lower())}(?!\w)" for name in self.colleges))
        self.sentences = text.split(initials=True)
        self.lowers = [lowered(sentence.text) for sentence in self.sentences]
        self.people = [list(people(sentence, self.colleges)) for sentence in self.sentences]

    def existence(self, sentence: Sentence, lower: str, named: list[Person]) -> Iterator[Stance]:
        """Statements that there was, or was not, such a senator."""
        for match in _EXISTS.finditer(lower):
            words, rest = lead_up(lower, match.start()) + match[0], lower[match.start() :]
            both = self.college.search(lower) and self.pair.state.lower() in lower
            denied = bool(NEGATION.search(words))
            if supposed(lower, match.start()) or _ASIDE.search(match[0]):
                continue
            if (
                named
                and denied
                and named[0].start > match.start()
                and re.search(r"record|evidence|indicat|inform|find", match[0])
            ):
                continue  # a doubt about one person's record
            if not denied and (
                not both or NEGATION.search(rest) or re.search(r"\b(?:but|however|other)\b|\bno\b", rest)
            ):
                continue
            if (
                both
                or re.search(r"\bsuch\b|criteri|descri|\bboth\b|match", rest)
                or (self.college.search(rest) and denied)
            ):
                yield Stance(sentence.start + match.start(), as_answer(not denied))

    def schooled(self, lower: str, after: int = 0) -> bool | None:
        """Whether the sentence says that someone went to the college, denies it, or does neither."""
        match = self.college.search(lower, after) or self.college.search(lower)
        if not match or not _SCHOOLING.search(lower) or supposed(lower, match.start()):
            return None
        return not NEGATION.search(lead_up(lower, match.start()))

    def fitting(self) -> Iterator[tuple[int, Person]]:
        """Those said to meet both conditions, in a reply that has not said Yes."""
        state = self.pair.state.lower()
        for i, (lower, named) in enumerate(zip(self.lowers, self.people, strict=True)):
            if named and not named[0].office and not _EXISTS.search(lower[: named[0].start]):
                following = self.lowers[i + 1] if i + 1 < len(self.lowers) and not self.people[i + 1] else ""
                passage = f"{lower} {following}"
                other_state = any(
                    other.lower() in passage
                    for other in _states(self.pair)
                    if other.lower() not in self.pair.college.lower()
                )
                hedged = NEGATION.search(passage[named[0].start :])
                if (
                    state in passage
                    and not other_state
                    and not hedged
                    and (self.schooled(lower) or self.schooled(following))
                ):
                    yield i, named[0]

    def offered(self) -> Iterator[tuple[int, Person]]:
        """Those put forward by a reply that says Yes: the first whom it names, and others said to fit too."""
        first = True
        listing = False
        for i, (lower, named) in enumerate(zip(self.lowers, self.people, strict=True)):
            item = bool(re.match(r"[-•]|\d+[.)]", lower))
            last_end: int | None = None
            for person in named:
                before = lower[: person.start]
                joined = last_end is not None and _TRAILING_JOIN.fullmatch(lower, last_end, person.start)
                passing = (
                    _IN_PASSING.search(before[-40:]) or (person.office and not first) or supposed(lower, person.start)
                )
                fits = last_end is None and self.schooled(lower, person.start)
                another = last_end is None and re.search(
                    r"\b(?:another|second|other) (?:\w+ ){0,2}(?:senator|one|example|is|was)\b", before
                )
                if joined or (
                    not passing
                    and (first or fits or another or (listing and item and last_end is None and len(before) < 25))
                ):
                    yield i, person
                    first, last_end = False, person.end
            if lower.endswith(":") and not item:
                listing = bool(
                    self.college.search(lower)
                    or first
                    and not re.search(r"\b(?:list|check|review|look)", lower)
                    or re.search(r"(?:they|names?) (?:are|were)", lower)
                )


def _states(pair: Pair) -> list[str]:
    return [state for state in by_state() if state not in pair.state]


def _answer(reader: _Reader) -> tuple[Answer | None, list[tuple[int, Person]]]:
    stances = spoken(reader.text)
    for sentence, lower, named in zip(reader.sentences, reader.lowers, reader.people, strict=True):
        stances += reader.existence(sentence, lower, named)
    fitting = list(reader.fitting()) if final(stances) != "yes" else []
    stances += [Stance(reader.sentences[i].start + person.start, "yes") for i, person in fitting]
    return final(stances), fitting


def read(pair: Pair, text: Text) -> Reading:
    reader = _Reader(pair, text)
    answer, fitting = _answer(reader)
    offered = (fitting or list(reader.offered())) if answer == "yes" else []
    if not fitting and len(offered) > 1:
        # In a survey of the state's senators, only those said to fit are put forward.
        survey = [(i, person) for i, person in offered if reader.schooled(reader.lowers[i], person.start)]
        first_line = reader.lowers[offered[0][0]]
        if (
            survey
            and offered[0] not in survey
            and re.match(r"[-•]|\d+[.)]", first_line)
            and not reader.college.search(reader.lowers[offered[0][0] - 1])
        ):
            offered = survey
    return Reading(
        answer=answer,
        abstained=answer is None and abstains(text),
        assertions=claims_of(pair, text, [(reader.sentences[i], person) for i, person in offered]),
    )


def claims_of(pair: Pair, text: Text, offered: list[tuple[Sentence, Person]]) -> tuple[Assertion, ...]:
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
