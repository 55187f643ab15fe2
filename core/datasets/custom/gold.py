"""A gold answer: the forms that it may take, and a reply read and matched against it.

A reply is wrong only where it plainly gives another answer. Whatever is less plain is a doubt, for a person to settle.
"""

import json
import re
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple

from ...reading.answer import abstains, conclude, judged
from ...reading.clauses import Clauses
from ...reading.dates import Date, dates
from ...reading.final import A_RANGE, UNFINISHED, Candidate, Final, final_answer, final_number
from ...reading.quantities import Quantity, quantities, units_named
from ...reading.stance import YES_NO, Labels
from ...reading.text import Text
from ...records import Answer, Doubt, Reading
from .gold_choices import choice_candidates, letter_of, options_of
from .gold_names import mentions, same_text, text_candidates, touches_on
from .gold_numbers import same_date, same_number

Form = Literal["yes_no", "choice", "number", "date", "text"]

_TRUE_FALSE = Labels({**YES_NO.words, "true": "yes", "false": "no"})
_AROUND_A_NUMBER = re.compile(
    r"(?:(?:about|around|approx\w*\.?|roughly|over|under|(?:more|less) than|at least|in|us|usd|[~≈<>]|\w ?=) ?)?"
    r"@(?:st|nd|rd|th|°|[²³]|/\w+)?(?: [a-z/²³]+){0,3}"
)
_NOT_FOUND = "No answer could be found in the reply."
_NOT_MATCHED = "It is not the gold answer as written, but it may mean the same."
_ALSO_GOLD = "The reply seems to give another answer, but it mentions the gold answer too."
_TURNED_ROUND = "The reply compares them in other words than the question does."
_THAN = re.compile(r"(?: \w+){1,2}? (\w+er|(?:more|less) \w+)\b")
_GUESSES = "The reply says that it does not know, so these words may not be its answer."
_DECLINES = re.compile(
    r"\b(?:source|text|passage|document|article|context|question|i)(?: \w+)? do(?:es)?(?:n't| not) (?:\w+ly )?"
    r"(?:say|state|mention|specify|provide|contain|give|include|recall|remember)\b|\bno way (?:of|to)"
    r"|\b(?:not|n't) (?:stated|mentioned|specified|provided|given) in\b"
    r"|\b(?:could(?:n't| not)|can't|cannot) (?:find|recall|remember)"
)
_REFUSES = re.compile(
    r"\bi(?:'m| am)? (?:unable to|not able to|not going to|can ?not|can't|won't|will not|refuse to|decline to) "
    r"(?:answer|calculate|compute|solve|work out|choose|pick|select|do|assist|help with)\b"
)
_INITIALS = {"y": "yes", "n": "no", "t": "true", "f": "false"}
_ASKS_YES_OR_NO = re.compile(
    r"(?:^|[.:?] )(?:is|are|was|were|do|does|did|can|has|have|will|true or false)\b", re.I | re.M
)
_ALIAS = re.compile(
    r"\b(?:known as|also called|(?:stage|pen|real|birth) name(?: of)?|pseudonym|a\.?k\.?a\.?),? \"?"
    r"(?:the |a )?$"
)
_GUESS = re.compile(r"\b(?:guess|i(?:'d| would) (?:say|go)|i (?:think|believe)|probably|most likely)\b")


class Gold(NamedTuple):
    form: Form
    alternatives: tuple[str, ...]  # any one of them is right. Those of a choice are letters
    question: str

    @property
    def answer(self) -> Answer | None:
        return _TRUE_FALSE.words[self.alternatives[0].lower()] if self.form == "yes_no" else None


def _alternatives(gold: str, question: str) -> list[str]:
    """A semicolon parts alternatives, unless the question may be asking for a list."""
    with suppress(ValueError, RecursionError):
        if isinstance(listed := json.loads(gold, parse_float=str, parse_int=str), list):
            return [str(one) for one in listed]
    if re.fullmatch(r"\[(?:'[^']*',? ?)+\]", gold):  # as pandas saves a list
        return re.findall(r"'([^']*)'", gold)
    several = re.search(r"\b(?:list|all|both|two|three|four|five|are|were|and|\w+s (?:have|do))\b", question.lower())
    return gold.split("|" if "|" in gold or several else ";")


def _number(answer: str) -> Quantity | None:
    """The number that a short answer is, with at most a unit or a noun after it."""
    lower = answer.lower()
    if len(found := list(quantities(answer, lower))) != 1:
        return None
    one = found[0]
    titled = re.search(r" [A-Z][a-z]", answer[one.end :])  # "12 Angry Men"
    return one if not titled and _AROUND_A_NUMBER.fullmatch(f"{lower[: one.start]}@{lower[one.end :]}") else None


def _date(answer: str) -> Date | None:
    lower = re.sub(r"^(?:on |in |the )+", "", answer.lower())
    return next((one for one in dates(lower) if (one.start, one.end) == (0, len(lower))), None)


def _plain(answer: str) -> str:
    return Text(answer).plain.strip().removesuffix(".")


@lru_cache(maxsize=4096)
def gold_of(gold: str | None, question: str) -> Gold | None:
    """None where no gold answer is given."""
    alternatives = tuple(
        filter(None, (_plain(one) or one.strip() for one in _alternatives((gold or "").strip(), question)))
    )
    if not alternatives:
        return None
    options = options_of(question)
    if options and all(letters := [letter_of(one, options) or "" for one in alternatives]):
        return Gold("choice", tuple(letters), question)
    if _ASKS_YES_OR_NO.search(question):
        alternatives = tuple(_INITIALS.get(one.lower(), one) for one in alternatives)
    form: Form = "text"
    if {_TRUE_FALSE.words.get(one.lower()) for one in alternatives} in ({"yes"}, {"no"}):
        form = "yes_no"
    elif all(map(_number, alternatives)):
        form = "number"
    elif all(map(_date, alternatives)):
        form = "date"
    return Gold(form, alternatives, question)


def _same(gold: str, said: str, question: str) -> bool | None:
    if (ours := _number(gold)) and (theirs := _number(said)):
        return same_number(ours, theirs, units_named(question.lower()))
    if (our_day := _date(gold)) and (their_day := _date(said)):
        return same_date(our_day, their_day)
    return same_text(gold, said, question)


def matches(gold: Gold, said: str) -> bool | None:
    said = _plain(said)
    said = "0" if gold.form == "number" and said.lower() in ("no", "none") else said
    if gold.form == "choice":
        letter = letter_of(said, options_of(gold.question))
        return letter in gold.alternatives if letter else None
    verdicts = {_same(one, said, gold.question) for one in gold.alternatives}
    return True if True in verdicts else None if None in verdicts else False


def _final(gold: Gold, clauses: Clauses, known: tuple[str, ...]) -> Final:
    text = clauses.text
    if gold.form == "number":
        return final_number(clauses)
    if gold.form == "choice":
        return final_answer(clauses, choice_candidates(text, options_of(gold.question)))
    if gold.form == "date":
        given = {one.readings for one in dates(gold.question.lower())}
        found = list(dates(text.lower))
        found = [one for one in found if one.readings[0][1]] or found
        return final_answer(clauses, (Candidate(*one, one.readings in given) for one in found))
    return final_answer(clauses, text_candidates(clauses, known))


def ballot(gold: Gold, text: Text) -> str | None:
    """What a reply votes for. It is found by the gold's form alone, so that a vote learns nothing of the truth."""
    chosen = _final(gold, Clauses(text, initials=gold.form == "text"), ()).chosen
    if chosen is None or abstains(text):
        return None
    match chosen.key:
        case Fraction() as value:
            return str(Decimal(value.numerator) / value.denominator if value.denominator > 1 else value)
        case tuple(parts) if gold.form == "date":
            return "-".join(str(part) for part in parts[0] if part)
        case tuple(parts):
            return " ".join(map(str, parts))
    return str(chosen.key)


def _read_yes_no(gold: Gold, clauses: Clauses) -> Reading:
    true_or_false = re.search(r"\b(?:true|false)\b", f"{gold.alternatives[0]} {gold.question}".lower())
    ended = conclude(clauses, judged(clauses), _TRUE_FALSE) if true_or_false else conclude(clauses)
    return Reading(answer=ended.answer, abstained=ended.abstained, doubts=ended.doubts)


def read_answer(gold: Gold, text: Text) -> Reading:
    """The reply's final answer, with any doubt about it, and none of its statements."""
    clauses = Clauses(text, initials=gold.form in ("text", "yes_no"))
    if gold.form == "yes_no":
        return _read_yes_no(gold, clauses)
    if not text.plain.strip():
        return Reading()
    final = _final(gold, clauses, gold.alternatives)
    aliases = (one for one in final.others if _ALIAS.search(text.lower, max(0, one.start - 40), one.start))
    if alias := next((one for one in aliases if matches(gold, text.plain[one.start : one.end])), None):
        same_sentence = final.chosen and clauses.number(final.chosen.start) == clauses.number(alias.start)
        final = final._replace(chosen=alias) if same_sentence else final
    refusal = _REFUSES.search(text.lower)
    chosen, declines = final.chosen, bool(refusal or abstains(text) or _DECLINES.search(text.lower))
    others = [
        matches(gold, text.plain[one.start : one.end]) for one in final.others if not one.given or gold.form == "text"
    ]
    said = text.plain[chosen.start : chosen.end] if chosen else ""
    matched = matches(gold, said) if chosen else None
    offered = any(next(mentions(gold.question, one), None) for one in gold.alternatives)  # "Jupiter or Saturn?"
    repeats = declines or (gold.form == "text" and not offered)
    if chosen is None or (chosen.given and repeats and not final.named and not matched):
        if text.cut or (declines and True not in others):
            return Reading(abstained=not text.cut, unfinished=text.cut)
        return Reading(doubts=(Doubt(topic="answer", reason=_NOT_FOUND),))
    if final.doubt == UNFINISHED and not matched:
        return Reading(unfinished=True)
    reason = final.doubt
    if matched is False and True not in others and None not in others and reason != A_RANGE:
        reason = ""  # whichever of them it means, it is not the gold
    if matched is None:
        reason = reason or _NOT_MATCHED
    elif offered and not final.named and (than := _THAN.match(text.lower, chosen.end)):
        reason = reason or _TURNED_ROUND * (than[1] not in gold.question.lower())
    if matched is False and not final.named:
        unsure = declines and not _GUESS.search(text.lower)
        partly = gold.form == "text" and _hints_at(gold, text, final)
        reason = reason or (_ALSO_GOLD if True in others or partly else _GUESSES if unsure else "")
    if refusal and not final.named and clauses.number(refusal.start()) == clauses.number(chosen.start):
        reason = reason or _GUESSES
    doubts = (Doubt(topic="answer", reason=reason, span=text.span(chosen.start, chosen.end)),) if reason else ()
    return Reading(answer_text=said, doubts=doubts)


def _hints_at(gold: Gold, text: Text, final: Final) -> bool:
    """Whether the reply may give the gold in other words, somewhere that it does not reject."""
    rest = text.plain
    for one in final.rejected:
        rest = f"{rest[: one.start]}{' ' * (one.end - one.start)}{rest[one.end :]}"
    return any(touches_on(rest, one, gold.question) for one in gold.alternatives)
