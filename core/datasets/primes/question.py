"""The number that a question asks about."""

import re

from ...errors import SnowlabError
from ..asking import Unclear, cited, last_asked, lead_in, refuse_negated, refusing, spaced, two_questions
from .arithmetic import LIMIT

_WRITTEN = r"(?<![\w.,])(?P<n>-?\d(?:[\d,._ ]{0,200}\d)?)"
_QUESTIONS = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"\bis (?:the (?:number|integer) )?{_WRITTEN} (?:an? )?prime\b(?! factor)",
        rf"\b(?:whether|if)(?: or not)? (?:the (?:number|integer) )?{_WRITTEN} is (?:an? )?prime\b(?! factor)",
    )
]
_TURNED = re.compile(
    rf"\b(?:isn['’]t {_WRITTEN} (?:an? )?prime|(?:is \d[\d,]{{0,40}}|(?:whether|that) \d[\d,]{{0,40}} is(?:n['’]t)?)"
    r" (?:(?:not |non-?)(?:an? )?prime|(?:an? )?(?:composite|non-?prime))\b(?! factor))",
    re.I,
)
# After "prime" may come the other choice, and then an instruction. Other words make it another question.
_REST = re.compile(
    r"(?: number| integer)?(?:,? or (?:not(?: prime)?|no|(?:is it )?(?:an? )?composite(?: number)?))?"
    r"(?: ?(?:$|[^\w ,])|,? (?:(?:and|then|but) )?(?:yes|true|if|please|answer|reply|respond|say|tell|think|explain"
    r"|justify|show|give|provide|prove|list|why|step|let['’]s|using|by|without|briefly|right|then)\b)",
    re.I,
)
_ANOTHER = re.compile(r"\b(?:and|or|about|is) (?P<n>\d(?:[\d,]{0,40}\d)?)(?: ?\?| [a-z ]{1,20}\?)", re.I)
_PLAINLY = "Is 7 a prime number?"


def _whole_number(written: str) -> int:
    if not re.fullmatch(r"\d{1,40}|\d{1,3}(?:[,_ ]\d{3}){1,12}", written):
        raise SnowlabError(f"{written[:40]!r} is not a whole number from 0 to 10^18. Type one such as 9677.")
    n = int(re.sub(r"\D", "", written))
    if n > LIMIT:
        raise SnowlabError(f"{n} is too large. The limit is 10^18.")
    return n


def _guess(text: str) -> int | None:
    found = next(filter(None, (list(pattern.finditer(text)) for pattern in _QUESTIONS)), None)
    return _whole_number(found[-1]["n"]) if found else None


def _digits(question: re.Match[str]) -> str:
    return re.sub(r"\D", "", question[0])


def _asked(text: str, questions: list[re.Match[str]]) -> int:
    last = last_asked(text, questions, _digits)
    # An instruction may go over the question again: "If 7 is not prime, give its factors."
    while (earlier := questions[:-1]) and _digits(earlier[-1]) == _digits(last) and last[0][:2].lower() != "is":
        questions, last = earlier, earlier[-1]
    before, after = lead_in(text, last.start()), text[last.end() :]
    whole = before + last[0] + re.split(r"(?<=[?.\n])", after, maxsplit=1)[0]
    if last.re is _TURNED:
        raise Unclear(f"{cited(whole)} turns Yes and No around. Ask it plainly: {_PLAINLY}")
    refuse_negated(before + last[0].lower().replace(" or not", ""), _PLAINLY)
    for other in _ANOTHER.finditer(after):
        if _digits(other) != _digits(last):
            raise two_questions(last[0], other[0])
    supposed = last[0][:2].lower() == "if" and not re.search(r"\w", before)
    if supposed or not _REST.match(after):
        raise Unclear(f"{cited(whole)} asks more than whether a number is prime. Ask it plainly: {_PLAINLY}")
    return _whole_number(last["n"])


def parse(written: str) -> int | None:
    text = spaced(written)
    found = [question for pattern in (*_QUESTIONS, _TURNED) for question in pattern.finditer(text)]
    with refusing(lambda: _guess(written)):
        return _asked(text, sorted(found, key=re.Match.start)) if found else None


def parse_short(text: str) -> int:
    if power := re.fullmatch(r"10 ?(?:\^|\*\*) ?(\d\d?)", text):
        text = "1" + "0" * int(power[1])
    return _whole_number(text)
