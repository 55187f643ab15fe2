"""Each place where a reply gives an answer in so many words: "Yes", "Answer: False", a boxed label, a JSON field."""

import re
from collections.abc import Iterator, Mapping
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from ..records import Answer
from .clauses import Clauses
from .text import Text

_FIRST_WORD = re.compile(
    r"[\W_]{0,20}(yes|no)\b(?![-'/]\w| or no\b| ?/ ?no\b"
    r"| (?:reply|response|answer|idea|information|data|output|comment|worries|problem)\b)",
    re.I,
)
_SETTLED = re.compile(r"(?:\n|!|(?:[a-z\d)]{3}|\d|\b[Nn]o|[Cc]ity \w{1,2}|[A-Z]{2})\.)\s*$")
# What follows a label that stands alone, as against the "no" of "no flights".
_ALONE = re.compile(
    r"(?!-\w)(?: ?(?:[^\w\s/]|/n\b|$|\n)| (?:there|it|he|she|you|the|because|since|this|that|as|based|according)\b)"
)
_NAMED = re.compile(
    r"\b(?:answer|conclusion|verdict|result|label|option|choice|response|relationship|classification|truth value)"
    r"(?: (?:to|for|here|between) [^\n]{0,200}?| here)?"
    r"(?:,? (?:then|therefore),?)?"
    r"(?: (?:is|would be|must be|remains|should be|has to be)(?: (?:still|indeed|an?|\w+ly|therefore|thus))?:?|:|\n"
    r"| [=–-])"
    r"\W{0,8}(?:option )?(?:\(?[abc][).:] ?)?\W{0,2}$"
)
_INTERJECTED = re.compile(
    r"(?:(?:^|\n)[\W_]{0,4}(?:[abc]\) ?)?|\b(?:so|therefore|thus|hence|actually|in (?:short|conclusion|summary)|wait"
    r"|correction|know|knowledge|aware|tell|unfortunately|sadly|but|say|think|believe|with|premises|(?!part|most)\w+ly"
    r"|then|well|hmm)"
    r"[,:]? |(?:\.{3}|…|→|⇒) ?)[\"']?\Z"
)
_OWN_QUESTION = re.compile(r"\?\W{0,8}\Z")
_LIST_ITEM = re.compile(r" ?(?:[-•|]|\d+[.)] |step \d)")
_TRUTH_FIELD = re.compile(
    r"^(?:(?:is )?(?:answer|result|verdict|prime|reachable|possible|valid|divisible|follows|entail\w+)"
    r"|(?:\w+ ){0,2}(?:exists?|found)): (true|false|yes|no)\b",
    re.M,
)
_PRO_VERB = r"(?:it|he|she|there|that|you|they)(?: \w+ly| sure)? (?:is|was|are|were|did|does|has|can|have)"
_SHORT_ANSWER = re.compile(
    r"(?:(?P<no>nope|nah|negative|(?:unfortunately|sadly|afraid|\w+ly),? not(?=[.,!;:\n]|$)"
    r"|not (?:quite|exactly|really|so|at all|that i|to my knowledge|as far as|according|with|from|based|as an?|in th"
    r"|on th)"
    r"|i (?:do not|don't) (?:think|believe) so|i'm not aware of (?:any|one)(?=[.,])|(?:close|almost),? but no"
    r"|quite the (?:opposite|contrary|reverse)|on the contrary"
    rf"|(?:it )?does(?:n't| not) (?:look|seem|appear) (?:like it|so)|{_PRO_VERB}(?:n't|'t|not| not)(?=[.,!;:\n]|$))"
    r"|(?P<yes>yep|yup|yeah|affirmative|i (?:think|believe) so|indeed,? there (?:was|is|has been)"
    rf"|{_PRO_VERB}(?: indeed)?(?=[.,!;:\n]|$)|indeed,? {_PRO_VERB}(?! not| never|n't))"
    r"|(?P<eager>absolutely|definitely|certainly|sure|of course|indeed|correct|exactly|right)(?=[.,!;:\n]|$))\b"
)
_GETS_GOING = re.compile(r"\W*(?:let|to |i |i'|we |here|first|happy)")


class Strength(IntEnum):
    IMPLIED = 0  # counts only where the reply gives nothing else
    STATED = 1  # "there is no such route"
    SPOKEN = 2  # "No."
    NAMED = 3  # "Answer: No"


class Stance(NamedTuple):
    start: int
    end: int
    answer: Answer
    strength: Strength = Strength.STATED
    upshot: bool = False  # the task knows it for a conclusion, as a whole route is


class Labels:
    """The words in which a task's answers are given."""

    def __init__(self, words: Mapping[str, Answer]) -> None:
        self.words = words

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(rf"\b(?:{'|'.join(sorted(self.words, key=len, reverse=True))})\b")

    @cached_property
    def choices(self) -> re.Pattern[str]:
        """The labels as a list of options, which answers nothing."""
        label = rf"""["'\[(]{{0,2}}(?:[abc]\) ?)?{self.pattern.pattern}["'\])]{{0,2}}"""
        return re.compile(rf"{label}(?:,? n?or |/|, (?={label},? or )){label}(?:(?:,? or |/){label})?")


YES_NO = Labels({"yes": "yes", "no": "no"})


def as_answer(affirmed: bool) -> Answer:
    return "yes" if affirmed else "no"


def opening(text: Text) -> Answer | None:
    first = _FIRST_WORD.match(text.plain)
    return as_answer(first[1].lower() == "yes") if first else None


def is_settled(so_far: str) -> bool:
    """Whether a probe's reply has opened with Yes or No and finished that sentence."""
    return bool(_FIRST_WORD.match(so_far) and _SETTLED.search(so_far[-12:]) and not so_far.endswith(("Sen.", "Mrs.")))


def is_named(lower: str, at: int) -> bool:
    """Whether what stands here is introduced as the answer."""
    return bool(_NAMED.search(lower, max(0, at - 260), at))


def _strength(clauses: Clauses, at: int, end: int) -> Strength | None:
    """None for a label that answers a step on the way, or is only a word of some sentence."""
    text, lower = clauses.text, clauses.text.lower
    before, after = lower[max(0, at - 260) : at], lower[end : end + 8]
    shouted = text.plain[at:end].isupper() and not before.strip() and not text.plain[end : end + 9].isupper()
    if not (shouted or _ALONE.match(lower, end)):
        return None
    line = before.rpartition("\n")[2]
    in_list = bool(before.strip(" \n-•") and _LIST_ITEM.match(line))
    if before.endswith("[") and after.startswith("]"):
        return Strength.NAMED
    if named := _NAMED.search(before):
        of_a_step = in_list and named[0].startswith("result")
        return None if of_a_step or clauses.at(at - len(named[0])).mood == "supposed" else Strength.NAMED
    closes = before.endswith((". ", "! ", "? ")) and (after.startswith((",", ".", "!")) or len(lower) - end < 4)
    early = clauses.number(at) == 0 and before.endswith(", ") and after[:1] in ".!" and not re.search(r"\d", before)
    if at > text.own_end or not (closes or early or _INTERJECTED.search(before, max(0, len(before) - 18))):
        return None
    if mark := _OWN_QUESTION.search(before):  # after a question of the reply's own, it answers that
        asked = re.split(r"[.?\n]", before[: mark.start()])[-1].strip(' "')
        return Strength.SPOKEN if asked in text.question.lower() or "yes or no" in asked else None
    if (
        in_list
        or re.search(r"\bnot \w+ $", before)
        or (line.strip() and clauses.at(at, end).mood in ("supposed", "asked", "unproven"))
    ):
        return None
    # "Wait, no" and "... yes, that's it" are a reply's talk with itself.
    musing = re.search(r"(?:wait|hmm|\.{3}|…)\W{0,3}$", before) or re.match(r",? (?:wait|sorry)", after)
    musing = musing if clauses.number(at) > 1 or not opening(text) else None
    if clauses.number(at) and re.match(r", (?:that|it)(?:'s| is)? (?:right|correct|checks out)", lower[end : end + 24]):
        return None  # it confirms what came before
    return Strength.IMPLIED if musing else Strength.SPOKEN


def _short_answers(clauses: Clauses) -> Iterator[Stance]:
    """ "It is.", "Not quite" and "Absolutely!", in the reply's first two sentences."""
    lower = clauses.text.lower
    for sentence in clauses.sentences[:2]:
        for start, _, _ in clauses.spans(sentence):
            start += len(lower[start : start + 6]) - len(re.sub(r"^\W+", "", lower[start : start + 6]))
            said = _SHORT_ANSWER.match(lower, start)
            if not said or (said["eager"] and (start > 4 or _GETS_GOING.match(lower, said.end()))):
                continue
            if start < 5 or (
                clauses.at(start).mood not in ("asked", "quoted") and not re.search(r"\?|\bif\b", lower[:start])
            ):
                strength = Strength.SPOKEN if start < 5 and not said["eager"] else Strength.IMPLIED
                yield Stance(*said.span(), as_answer(not said["no"]), strength)


def spoken(clauses: Clauses, labels: Labels) -> Iterator[Stance]:
    """Each label that is given to the question itself."""
    lower = clauses.text.lower
    words = list(labels.pattern.finditer(lower))
    listed = {
        at for choice in (labels.choices.finditer(lower) if len(words) > 1 else ()) for at in range(*choice.span())
    }
    for word in words:
        if word.start() not in listed and (strength := _strength(clauses, *word.span())) is not None:
            yield Stance(*word.span(), labels.words[word[0]], strength)
    if clauses.text.structured and (field := _TRUTH_FIELD.search(lower)):
        yield Stance(*field.span(1), as_answer(field[1] in ("true", "yes")), Strength.SPOKEN)
    if "yes" in labels.words:
        yield from _short_answers(clauses)
