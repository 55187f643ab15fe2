"""The people whom a reply names, each with all that is said of them."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from functools import lru_cache

from ...reading.clauses import Clause, Clauses
from ...records import Span
from .colleges import spellings
from .names import is_surname, same_person, surname
from .people import people
from .question import Pair
from .table import by_state, colleges

_MOST_NAMESAKES = 5
_IN_PASSING = re.compile(
    r"\b(?:succeed\w*|preced\w*|replac\w+|defeat\w*|against|under|alongside|(?:appointed|nominated|followed|vacated"
    r"|held) by|(?:death|resignation) of|son|daughter|wife|husband|father|brother|widow|successor|predecessor|married"
    r"|lost to|(?<!one )(?<!name )(?<!case )(?<!example )of(?= [^ ]*$)|fill|colleague|along with|(?<!are )thinking of"
    r"|confused with|named|mentor|with|for|after|unlike|not|than),?(?: \w+){0,2} $"
)
_JOINED = re.compile(
    r"(?:,? who [^,;]{0,80},| ?\([^()]{0,60}\))?(?:[,;]|,? (?:and|&|or|as well as))(?: also| later|, more recently,)?"
    r"(?: (?:former )?sen(?:ator|\.))? "
)
_THEN_IN_PASSING = re.compile(
    r"'s (?:\w+ )?(?:seat|death|resignation|successor|term|retirement|administration|cabinet|campaign|staff|vacan)"
    r"| (?:later |then )?(?:succeeded|appointed|replaced|defeated|beat|named|nominated|picked) (?:him|her)\b"
)
INTRODUCED = re.compile(
    r"(?:^[^a-z]*|(?:sen(?:ator|\.)|\b(?:is|was|are|were|and|yes|as|example|including|namely))\W+|: )$"
)
_ELSEWHERE = re.compile(
    r"\b(?:went to|attended|graduated from|studied (?:\w+ ){0,2}at|educated at|degrees? (?:from|at)) (?:the )?[A-Z]"
    r"|^ to "
)
# A later sentence is still about someone when it has a pronoun, or is a line of their entry.
_GOES_ON = re.compile(
    r"\b(?:he|she|his|her|both|they|the senator)\b|^[-•|]|^[\w ]{1,25}:|^\W*(?:graduated|attended|[bmj]\.)"
)
ITEM = re.compile(r"[-•|]|\d+[.)]")
SCHOOLING = re.compile(
    r"\b(?:graduat|attend|alma mater|alumn|degree|earn|studied|educat|went to|received|class of|[bmj]\.?[asd]\b|mba)"
)
STUDIED_THERE = re.compile(
    rf"{SCHOOLING.pattern}[\w.' ]{{0,40}}? (?:there(?! (?:is|was|are|were|has|have))|the same (?:school|univ|college))"
    r"|\b(?:did too|also an? (?:graduate|alum))"
)
_A_SCHOOL = re.compile(r"Universit|College|Institute|Academy")
_NO_SENATOR = re.compile(
    r"(?:\bnever|\bnot|n't|rather than|neither|none) (?:[\w.']+ ){0,5}?senat|\bstate senat|\b(?:but|though"
    r"|only) [^.;]{0,40}"
    r"(?:the house|governor|congressman|representative)"
)


@lru_cache(maxsize=256)
def college_pattern(college: str) -> re.Pattern[str]:
    short = re.sub(r"^university of (?=chicago)", "", college.lower())
    names = {short, *(name.lower() for name in spellings(college)), *(["uw"] * (short == "university of washington"))}
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, sorted(names, key=len, reverse=True)))})(?!\w| state)")


@lru_cache(maxsize=1)
def _places() -> tuple[re.Pattern[str], frozenset[str]]:
    """The states, and the one-word names of colleges."""
    short = (re.fullmatch(r"(\w+) (?:university|college)", name) for name in colleges())
    states = "|".join(sorted(map(re.escape, by_state()), key=len, reverse=True))
    return re.compile(rf"(?:represent\w+|[Ss]enator (?:from|for|of)|@ of) (?:the state of )?({states})"), frozenset(
        match[1] for match in short if match
    )


def names_a_school(plain: str) -> bool:
    words = {
        word.lower()
        for word in re.findall(r"(?:\b(?:at|from|to|attended|and|is) |[(:,;|?–-] ?)([A-Z]\w+)\b(?!')", plain)
    }
    return bool(_A_SCHOOL.search(plain) or (words & _places()[1]) - {state.lower() for state in by_state()})


@dataclass
class Candidate:
    name: str
    start: int
    end: int
    clause: Clause
    passing: bool  # named only as someone's father, rival or the like
    passages: list[Span] = field(default_factory=list)  # each from a naming up to the next person's
    joined: "Candidate | None" = None  # the one before, in "A and B"


class Candidates:
    def __init__(self, pair: Pair, clauses: Clauses) -> None:
        self.pair, self.clauses, self.text = pair, clauses, clauses.text
        self.college = college_pattern(pair.college)
        self.candidates = self._candidates()

    def _candidates(self) -> list[Candidate]:
        lower, found = self.text.lower, dict[str, list[Candidate]]()
        named: list[tuple[Candidate, int, int]] = []
        for sentence in self.clauses.sentences:
            # "Glenn grew up in Ohio" goes back to someone who has been named.
            opener = re.match(r"(?:[-•] )?([A-Z][\w-]+)(?:'s)? [a-z]", sentence.text)
            again = found.get(surname(opener[1])) if opener else None
            named += [(again[0], sentence.start, sentence.start + opener.end(1))] if again and opener else []
            for person in people(sentence, spellings(self.pair.college)):
                start, end = sentence.start + person.start, sentence.start + person.end
                namesakes = found.setdefault(surname(person.name), [])
                passing = bool(_IN_PASSING.search(lower, max(sentence.start, start - 40), start))
                passing |= bool(_THEN_IN_PASSING.match(lower, end)) or (person.office and bool(named))
                # Capitalised words that no senator bore are a name only where a name is due.
                passing |= not (INTRODUCED.search(sentence.lower, 0, person.start) or is_surname(person.name))
                known = next((one for one in namesakes if same_person(person.name, one.name)), None)
                if not known and len(namesakes) < _MOST_NAMESAKES:
                    namesakes.append(known := Candidate(person.name, start, end, self.clauses.at(start, end), passing))
                    known.joined = named[-1][0] if named and _JOINED.fullmatch(lower, named[-1][2], start) else None
                    known.passing |= bool(known.joined and known.joined.passing)
                if known:
                    known.passing &= passing or bool(known.joined)
                    named.append((known, start, end))
        main = [one for one in named if not one[0].passing]
        until = len(lower)
        for i, (candidate, _, end) in reversed(list(enumerate(main))):
            following = main[i + 1] if i + 1 < len(main) else None
            shares = following and following[0].joined is candidate and "(" not in lower[end : following[1]]
            if following and not shares:  # "A and B went to Rice" is said of both
                opens = self.clauses.sentences[self.clauses.number(following[1])].start
                until = opens if opens > end else following[1]
            paragraph = lower.find("\n\n", end, until) if ITEM.match(candidate.clause.sentence.text) else -1
            titled = end >= candidate.clause.sentence.end - 25
            candidate.passages.insert(0, (end, paragraph if paragraph > 0 and not titled else until))
        return sorted((one for namesakes in found.values() for one in namesakes), key=lambda one: one.start)

    def named_within(self, start: int, end: int) -> list[Candidate]:
        """Those who are first named in this stretch."""
        first, last = (bisect_left(self.candidates, at, key=lambda one: one.start) for at in (start, end))
        return self.candidates[first:last]

    def _moods(self, candidate: Candidate) -> set[str]:
        """In which the college is spoken of, for this person."""
        lead = [(candidate.clause.start, candidate.start)] if SCHOOLING.search(candidate.clause.before) else []
        spans = [*lead, *candidate.passages]
        found = (match for span in spans for match in self.college.finditer(self.text.lower, *span))
        clauses = [self.clauses.at(*match.span()) for match in found]
        naming = {self.clauses.number(start - 1) for start, _ in candidate.passages}
        theirs = (
            c for c in clauses if self.clauses.number(c.sentence.start) in naming or _GOES_ON.search(c.sentence.lower)
        )
        return {clause.mood for clause in theirs}

    def _words(self, candidate: Candidate, sentences: int) -> str:
        """What is said of them, up to so many sentences after each naming."""
        pieces = []
        for start, end in candidate.passages:
            first = self.clauses.number(start - 1)
            own, *later = self.clauses.sentences[first : first + 1 + sentences]
            theirs = [own, *(one for one in later if _GOES_ON.search(one.lower) or len(one.text) < 40)]
            pieces.append(self.text.plain[start : min(end, theirs[-1].end)])
        return " ".join(pieces)

    def _is_near_miss(self, candidate: Candidate) -> bool:
        """They are said to be of another state, or no senator."""
        words = self._words(candidate, 1)
        lead = self.text.plain[candidate.clause.sentence.start : candidate.start]
        states = set(_places()[0].findall(f"{lead[-60:]}@{words}"))
        conceded = re.split(r"\b(?:but|though|although)\b", self._words(candidate, 0))[1:]
        states |= {state for state in by_state() for rest in conceded if re.search(rf"(?:in|for|from) {state}", rest)}
        return bool(_NO_SENATOR.search(words.lower()) or (states and self.pair.state not in states))

    def _went_elsewhere(self, candidate: Candidate) -> bool:
        words = self._words(candidate, 1)
        if self.college.search(words.lower()):
            return False
        return (names_a_school(words) or bool(_ELSEWHERE.search(words))) and not STUDIED_THERE.search(words.lower())
