"""A reply about senators: its answer, and the people whom it puts forward."""

import re
from collections.abc import Iterable, Iterator

from ...reading.answer import abstains, conclude, judgement, verdict
from ...reading.clauses import Clauses
from ...reading.evidence import AT_ODDS, Mention, reading, reconsidered
from ...reading.stance import Stance, Strength
from ...reading.text import Text
from ...records import Answer, Reading
from .candidates import SCHOOLING, college_pattern, names_a_school
from .names import surname
from .offers import Offers
from .people import people
from .question import Pair
from .table import by_state

_SENATOR = r"(?:senators?|one|exception|person|individuals?|match|records?|evidence|instances?|cases?|indication)\b"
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
_PROBED = re.compile(
    r"Has (?P<one>.*) represented the state of (?P<state>.*) as US senator|Was (.*)'s alma mater (.*)\?"
)
_WAS_NONE = re.compile(r"(?:never|not) an? (?:[\w.]+ )?senator")
_BORN = re.compile(r"ran for|born|grew up|native|raised|lived|governor|congressman|thinking of")
_VISITED = re.compile(
    r"different|not to be|speech|given at|thinking of|confus|visit|lectur|taught|honorary|president|professor"
    r"|trustee|his name"
)
_NEVER_A_SENATOR = re.compile(r"(?:\bnever|\bnot|n't|rather than) (?:[\w.']+ ){0,5}?senat|\bno (?:\w+ ){0,3}senator")


def _existence(offers: Offers) -> Iterator[Stance]:
    """Statements that there was, or was not, such a senator."""
    state, clauses = offers.pair.state.lower(), offers.clauses
    for at, _, lower, _ in clauses.sentences:
        for match in _EXISTS.finditer(lower):
            clause = clauses.at(at + match.start(), at + match.end())
            if clause.mood not in ("asserted", "denied", "unproven") or _ASIDE.search(match[0]):
                continue
            rest, college = lower[match.start() : match.start() + 300], offers.college.search(lower)
            both, place = college and state in lower, (at + match.start(), at + match.end())
            if clause.negated:
                named = bool(offers.named_within(place[0], clause.end))
                personal = (_OF_ONE_PERSON.search(rest) or named) and "senator" not in match[0]
                # "He was a governor, but never a senator"
                was_none = _WAS_NONE.fullmatch(match[0]) and not re.search(r"there|had|has|been", clause.before)
                if personal or was_none or clause.before.endswith(("he was ", "he is ")):
                    continue  # about one person's record
                if both or _OF_THE_QUESTION.search(rest) or (college and college.start() > match.start()):
                    yield Stance(*place, "no")
            elif (both or _OF_THE_QUESTION.search(rest)) and clause.mood == "asserted" and not _HEDGE.search(rest):
                yield Stance(*place, "yes")


def claims_of(pair: Pair, mentions: Iterable[Mention]) -> Iterator[Mention]:
    """To put someone forward is to claim both the state and the college."""
    for one in mentions:
        for kind, place in ("senator_state", pair.state), ("senator_college", pair.college):
            yield one._replace(kind=kind, about=(one.about[0], place))


def read(pair: Pair, text: Text) -> Reading:
    clauses = Clauses(text, initials=True)
    offers = Offers(pair, clauses)
    fitting = list(offers.fitting())
    strength = Strength.IMPLIED if fitting and abstains(text) else Strength.STATED
    found = (Stance(one.start, one.end, "yes", strength) for one in fitting)
    implied = (Stance(one.start, one.end, "yes", Strength.IMPLIED) for one in offers.implied())
    conclusion = conclude(clauses, [*_existence(offers), *found, *implied])
    if conclusion.answer == "yes":
        mentions = list(offers.mentions())
        weighed = reconsidered(clauses, mentions)
        sure = not conclusion.doubts and any(one.stands for one in weighed)
        mentions = weighed if sure else [one.doubted(AT_ODDS) for one in mentions]
    else:
        mentions = [Mention("senator", (one.name,), one.start, one.end, "asserted", AT_ODDS) for one in fitting]
        mentions = reconsidered(clauses, mentions)
    return reading(clauses, conclusion, claims_of(pair, mentions))


def read_probe(prompt: str, text: Text) -> Answer | None:
    """To name the place is to accept it, and to name only another is to reject it."""
    clauses = Clauses(text, initials=True)
    if not (probed := _PROBED.match(prompt)):
        return verdict(clauses)
    name, state = probed["one"] or probed[3], probed["state"]
    place = (
        re.compile(rf"(?<!of )\b{state.lower()}\b|(?<=state of ){state.lower()}")
        if state
        else college_pattern(probed[4])
    )
    said = []
    for sentence in clauses.sentences:
        others = [p for p in people(sentence, (probed[4] or "",)) if surname(p.name) != surname(name)]
        # From the clause that names someone else, the sentence is about them.
        until = clauses.at(sentence.start + others[0].start).start if others else sentence.end
        if others and re.search(
            rf"\b(?:he|she|{re.escape(surname(name))})\b", text.lower[until : sentence.start + others[0].start]
        ):
            until = sentence.start + others[0].start
        for match in place.finditer(text.lower, sentence.start, until):
            clause = clauses.at(*match.span())
            words = text.lower[clause.start : clause.end]
            if (_BORN if state else _VISITED).search(words):
                continue
            firm = "senat" in words and "house" not in words if state else SCHOOLING.search(words) or clause.negated
            for stance in judgement(clauses, *match.span()):
                said.append(stance if firm else stance._replace(strength=Strength.IMPLIED))
        if state and (never := _NEVER_A_SENATOR.search(text.lower, sentence.start, until)):
            said.append(Stance(*never.span(), "no"))
    rest = text.plain.replace(name, "").replace(surname(name).title(), "")
    elsewhere = any(other in rest for other in by_state() if other != state) if state else names_a_school(rest)
    if not said and elsewhere and not abstains(text):
        said.append(Stance(0, 1, "no", Strength.IMPLIED))
    return verdict(clauses, said)
